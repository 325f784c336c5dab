"""Second voices and controls, in synthetic speech."""

import json

import numpy as np
import pytest
import soundfile

from tests.support.conversations import as_segments
from tests.support.lab import ok
from tests.support.reports import CaseReport
from tests.support.voices import SECOND, SUSPECT, spoken
from voicecase.engine.audio.segments import Segment, total_s, within
from voicecase.pipeline.bundles.reproduce import reproduce
from voicecase.pipeline.workspace import Workspace


def after_each_other(path, *parts):
    samples = [soundfile.read(spoken(path, *each))[0] for each in parts]
    soundfile.write(path, np.concatenate(samples), 8000)
    return path


def mark(case, exhibit_id, start_s, end_s, base_version=0, **params):
    content = {
        "base_version": base_version,
        "channel": 1,
        "speech": [{"start_s": start_s, "end_s": end_s}],
    }
    return ok(
        case.client.post(f"{case.url}/exhibits/{exhibit_id}/markings", json=content, params=params)
    )


def reported(case, analysis, tmp_path):
    """The report's conclusion, once the bundle is seen to reproduce."""
    (path := tmp_path / "case.zip").write_bytes(case.client.get(f"{case.url}/bundle").content)
    assert reproduce(path, Workspace()).reproduced
    report = CaseReport(case.client, case.id).start(analysis_ids=[analysis["id"]])
    return json.dumps(report.document()["sections"][0])


def test_a_second_voice_needs_mending_or_a_reason_which_the_report_prints(new_case, tmp_path):
    case = new_case(after_each_other(tmp_path / "both.wav", (SUSPECT, 5, 15), (SECOND, 5, 5)))
    url, [exhibit_id] = case.validate(), case.plan["questioned"]
    [found] = ok(case.client.get(url))["second_voices"]
    spans = as_segments(found["marking"]["second_voice"])
    assert total_s(within(spans, [Segment(15, 20)])) > max(3, 0.7 * total_s(spans))
    assert (
        "may hold a second voice"
        in case.client.post(f"{url}/acceptance", json={"reason": "So."}).text
    )
    assert "may hold a second voice" in case.preview(systems=["gmm-ubm"])["refusal"]

    stating = f"{case.url}/exhibits/{exhibit_id}/markings/1/one-voice"
    for _ in range(2):
        ok(case.client.post(stating, json={"reason": "He imitates his brother."}))
    assert case.client.post(stating, json={"reason": "Another reason."}).status_code == 409
    analysis = case.accept(url)
    assert "imitates his brother" in analysis["comparisons"][0]["ratio"]["doubts"][0]
    assert "imitates his brother" in reported(case, analysis, tmp_path)

    mended = mark(case, exhibit_id, 0, 15, base_version=1)
    assert (mended["second_voice"], mended["one_voice"]) == ([], "")
    assert (
        case.client.post(stating.replace("/1/", "/2/"), json={"reason": "None."}).status_code == 409
    )


@pytest.mark.parametrize(("speaker", "alarming"), [(SECOND, False), (SUSPECT, True)])
def test_a_control_goes_with_its_exhibit_and_a_high_ratio_of_theirs_is_told(
    new_case, tmp_path, speaker, alarming
):
    """A control who is the suspect again stands in for a system that hears only the channel."""
    path = after_each_other(tmp_path / "interview.wav", (SUSPECT, 1, 20), (speaker, 6, 12))
    case = new_case(known=path)
    [exhibit_id], new = (
        case.plan["known"],
        {"name": "the officer", "side": "known", "control": True},
    )
    mark(case, exhibit_id, 0, 20, base_version=1)
    exhibit = ok(
        case.client.post(f"{case.url}/exhibits/{exhibit_id}/speakers", json={"speaker": new})
    )
    control = exhibit["speakers"][1]
    mark(case, exhibit_id, 20, 32, marking_id=control["id"])
    assert "is a control" in case.preview(known=[control["id"]])["refusal"]

    analysis = case.accept(url := case.validate())
    [ratio] = [each["ratio"] for each in analysis["comparisons"]]
    assert ratio["log10_lr"] > 0
    assert "the officer in interview.wav" in " ".join(ratio["doubts" if alarming else "notes"])
    assert ok(case.client.get(f"{url}/comparisons"))["rows"][0]["alarming"] == alarming
    assert ("may overstate" in case.client.get(f"{url}/comparisons.csv").text) == alarming
    assert ("hearing the channel" in reported(case, analysis, tmp_path)) == alarming
