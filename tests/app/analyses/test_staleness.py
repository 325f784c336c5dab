"""No outdated result looks current, and nothing starts that cannot run."""

import io
import json

import numpy as np
import pytest
import soundfile

from tests.support.exhibits import read_exhibit
from tests.support.lab import ok
from tests.support.reports import CaseReport
from tests.support.voices import SUSPECT, spoken


def mark(case, exhibit_id, end_s, base_version=1, channel=1):
    speech = [{"start_s": 0, "end_s": end_s}]
    content = {"base_version": base_version, "channel": channel, "speech": speech}
    ok(case.client.post(f"{case.url}/exhibits/{exhibit_id}/markings", json=content))


def test_an_outdated_result_says_so_wherever_it_appears(case, tmp_path):
    client, second = (
        case.client,
        case.add(spoken(tmp_path / "call.wav", SUSPECT, 7, 20), "questioned", reference="Q2"),
    )
    old = case.accept(url := case.validate())
    new = case.accept(case.validate(questioned=[second]))
    names = [each["comparisons"][0]["questioned"] for each in (ok(client.get(url)), new)]
    assert names == [["call #1.wav"], ["call #2.wav (Q2)"]]
    assert ok(client.get(case.url))["next_step"]["title"] == "Write the report"

    mark(case, case.plan["questioned"][0], 15)
    reason = "The marked speech of call #1.wav has changed."
    listed = ok(client.get(f"{case.url}/analyses"))["in_this_case"]
    assert [each["outdated"] for each in listed] == [[reason], []]
    step = ok(client.get(case.url))["next_step"]
    assert step["path"] == f"analyses/new?from={old['id']}" and reason in step["text"]
    assert reason in json.dumps(ok(client.get(f"{url}/report"))["sections"][0])
    assert reason in client.get(f"{url}/comparisons.csv").text
    report = CaseReport(client, case.id).start(analysis_ids=[new["id"]])
    assert reason in json.dumps(report.document())


def test_what_cannot_run_is_refused_before_it_starts(case, voices):
    same = case.add(voices["call"], "known")
    assert "the same recording" in case.preview(known=[same])["refusal"]
    assert any(
        "the same recording" in w
        for w in case.preview(known=[same, *case.plan["known"]])["warnings"]
    )
    assert "0 tokens" in case.preview(systems=["formants"])["refusal"]
    mark(case, case.plan["questioned"][0], 0.5)
    assert "needs at least 2" in case.preview()["refusal"]
    assert case.client.post(f"{case.url}/analyses", json=case.plan).status_code == 422


def test_an_analysis_that_stopped_fixes_no_side(case):
    analysis = ok(case.client.get(url := case.start()))
    job = ok(case.client.post(f"/api/jobs/{analysis['job_id']}/cancel"))
    assert job["case_reference"] == ok(case.client.get(case.url))["reference"]
    ok(case.client.put(f"{case.url}/exhibits/{case.plan['known'][0]}", json={"side": "questioned"}))
    assert "interview.wav is no longer on the same side." in ok(case.client.get(url))["outdated"]


@pytest.fixture
def stereo(case, voices, tmp_path):
    """An exhibit that is marked on the first of its two channels."""
    both = [soundfile.read(voices[name], frames=80_000)[0] for name in ("stranger", "call")]
    soundfile.write(path := tmp_path / "both.wav", np.column_stack(both), 8000)
    url = read_exhibit(case.lab, case.client, case.id, path)
    mark(case, exhibit_id := url.rpartition("/")[2], 8, base_version=0)
    return exhibit_id


def test_a_condition_from_another_channel_is_refused(case, stereo):
    proposed = ok(case.client.post(f"{case.url}/exhibits/{stereo}/condition"))
    plan = {"questioned": [stereo], "questioned_condition_id": proposed["id"]}
    assert case.preview(**plan)["refusal"] is None
    mark(case, stereo, 8, channel=2)
    assert "proposed from channel 1 of both.wav" in case.preview(**plan)["refusal"]


def test_a_markings_player_holds_only_what_is_marked(case, stereo):
    heard = case.client.get(f"{case.url}/exhibits/{stereo}/marked-audio").content
    assert soundfile.info(io.BytesIO(heard)).duration == pytest.approx(8)
