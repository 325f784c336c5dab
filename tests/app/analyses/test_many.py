"""Several calls, several suspects or none, and sessions in parts."""

import csv
import io
import json

import pytest
import soundfile

from tests.support.cases import change_case
from tests.support.lab import ok
from tests.support.reports import CaseReport
from tests.support.voices import SECOND, SUSPECT, spoken
from voicecase.pipeline.bundles.reproduce import reproduce
from voicecase.pipeline.workspace import Workspace

pytestmark = pytest.mark.slow


def table_of(case, url):
    return ok(case.client.get(f"{url}/comparisons"))


def ratios(case, url):
    return {(r["questioned"], r["known"]): r["log10_lr"] for r in table_of(case, url)["rows"]}


def describe(case, exhibit_id, side, **details):
    ok(case.client.put(f"{case.url}/exhibits/{exhibit_id}", json={"side": side, **details}))


def reproduced(case, folder):
    (folder / "case.zip").write_bytes(case.client.get(f"{case.url}/bundle").content)
    return reproduce(folder / "case.zip", Workspace())


@pytest.fixture
def searched(case, voices, tmp_path):
    """A long call, a short one and one too short for anything, against two suspects."""
    for name, speaker, seconds in (("short", SECOND, 7), ("cough", SUSPECT, 0.8)):
        path = spoken(tmp_path / f"{name}.wav", speaker, 5, seconds)
        case.plan["questioned"].append(case.add(path, "questioned", reference=f"={name}"))
    case.plan["known"].append(case.add(voices["stranger"], "known"))
    return case


def test_each_group_is_accepted_by_itself_and_a_short_call_changes_no_other(searched, tmp_path):
    case, url = searched, searched.validate()
    long, short = ok(case.client.get(url))["validations"]
    assert (long["pairs"], short["pairs"]) == (2, 2)
    assert set(ratios(case, url).values()) == {None}

    ok(case.client.post(f"{url}/acceptance", json={"reason": "Enough.", "validations": [1]}))
    case.lab.run_jobs()
    first = ratios(case, url)
    without = case.accept(case.validate(questioned=case.plan["questioned"][:1]))
    alone = without["comparisons"][0]["ratio"]["log10_lr"]
    assert first["call.wav", "interview.wav"] == alone > 0 > first["call.wav", "stranger.wav"]
    assert first["short.wav", "stranger.wav"] is None
    assert case.client.post(f"{url}/acceptance", json={"validations": [1]}).status_code == 409
    assert case.client.post(f"{url}/acceptance", json={"validations": [9]}).status_code == 404
    report = CaseReport(case.client, case.id).start(analysis_ids=[url.rpartition("/")[2]])
    assert "declaring that none of its suspects" in json.dumps(report.document())
    assert "has not been accepted" in json.dumps(report.document())

    case.accept(url)
    table, both = table_of(case, url), ratios(case, url)
    assert both["short.wav", "stranger.wav"] > 0 > both["short.wav", "interview.wav"]
    assert both["call.wav", "interview.wav"] == alone
    assert "gave 4 likelihood ratios" in table["search"]
    rows = list(
        csv.DictReader(
            io.StringIO(case.client.get(f"{url}/comparisons.csv").content.decode("utf-8-sig"))
        )
    )
    assert [row["validations"] for row in rows] == ["1", "1", "2", "2", "", ""]
    assert (rows[2]["reference"], "needs at least" in rows[4]["refusal"]) == ("'=short", True)
    assert float(rows[2]["questioned_s"]) < 7 < float(rows[0]["questioned_s"])
    assert [bool(row["expected"]) for row in rows[:4]] == [True, False, False, True]

    detail = ok(case.client.get(f"{url}/comparisons/3"))
    assert "the speaker in stranger.wav" in detail["propositions"]["same_speaker"]
    [tippett] = detail["tippetts"]
    assert tippett["marks"][-1]["value"] == both["short.wav", "stranger.wav"]
    assert case.client.get(f"{url}/figures/{tippett['name']}.svg").is_success
    heard = case.client.get(f"{url}/markings/{detail['markings'][0]['place']}/audio").content
    assert soundfile.info(io.BytesIO(heard)).duration == pytest.approx(7, abs=0.1)

    report.issue(case.lab.client("reviewer"))
    names = [each["name"] for each in report.now["documents"]]
    assert names == ["case", "validation-1-1", "validation-1-2"]
    assert all(words in json.dumps(report.document()) for words in ("needs at least", "By chance"))
    again = reproduced(case, tmp_path)
    assert (again.reproduced, len(again.analyses[0].comparisons)) == (True, 4)


def test_two_questioned_voices_need_no_suspect_and_no_declaration(new_case, voices):
    case = new_case(suspect_not_in_population=False)
    other = case.add(voices["second-call"], "questioned")
    assert "both sides" in case.preview(known=case.plan["questioned"])["refusal"]
    assert "not with both" in case.preview(known=[other, *case.plan["known"]])["refusal"]
    for exhibit_id in (other, *case.plan["questioned"]):
        describe(case, exhibit_id, "questioned", session="One call")
    assert "parts of one session" in ok(case.client.get(case.validate(known=[other])))["failure"]
    describe(case, other, "questioned", session="")
    analysis = case.accept(case.validate(known=[other]))
    assert analysis["comparisons"][0]["ratio"]["log10_lr"] > 0
    assert analysis["propositions"]["same_speaker"] == (
        "The questioned speaker (the voice in call.wav) and the other questioned speaker "
        "(the voice in second-call.wav) are the same person."
    )
    report = CaseReport(case.client, case.id).start(analysis_ids=[analysis["id"]])
    assert report.now["obstacles"] == []
    assert "says nothing of who either is" in json.dumps(report.document())


def test_the_parts_of_an_interview_are_joined(case, voices, finished, tmp_path):
    samples, rate_hz = soundfile.read(voices["interview"])
    parts = []
    for number, own in enumerate((samples[: 9 * rate_hz], samples[9 * rate_hz :])):
        soundfile.write(path := tmp_path / f"part-{number}.wav", own, rate_hz)
        parts.append(case.add(path, "known", speaker_id=case.speaker("known"), session="Tape 1"))
    assert "are joined as one session" in case.preview(known=parts)["arrangement"][1]
    url = case.validate(known=parts)
    joined = case.accept(url)["comparisons"][0]["ratio"]["log10_lr_unbounded"]
    assert joined == pytest.approx(
        finished[2]["comparisons"][0]["ratio"]["log10_lr_unbounded"], abs=0.5
    )
    whole = table_of(*finished[:2])["rows"][0]["known_s"]
    assert table_of(case, url)["rows"][0]["known_s"] == pytest.approx(whole, abs=0.5)
    assert reproduced(case, tmp_path).reproduced
    describe(case, parts[1], "known", session="Tape 2")
    assert "of one session" in ok(case.client.get(url))["outdated"][0]


def test_three_calls_are_pooled_with_two_session_speakers_once_all_are_accepted(
    case, voices, tmp_path
):
    short = spoken(tmp_path / "short.wav", SUSPECT, 5, 7)
    case.plan["questioned"] += [
        case.add(each, "questioned") for each in (voices["second-call"], short)
    ]
    url = case.validate(pooled=True, pooling_grounds="One telephone.")
    ok(case.client.post(f"{url}/acceptance", json={"reason": "Enough.", "validations": [1]}))
    case.lab.run_jobs()
    assert list(ratios(case, url).values()) == [None]
    [comparison] = case.accept(url)["comparisons"]
    parts = [each["log10_lr"] for each in ok(case.client.get(f"{url}/comparisons/0"))["parts"]]
    assert comparison["ratio"]["log10_lr"] == pytest.approx(sum(parts) / 3)
    assert "geometric mean of 3" in comparison["ratio"]["notes"][0]
    assert reproduced(case, tmp_path).reproduced


def test_a_corrected_description_voids_nothing_and_other_cases_block_nothing(case, new_case, lab):
    url = case.validate()
    describe(
        case, case.plan["questioned"][0], "questioned", language="Welsh", recorded_on="2026-03-01"
    )
    analysis = case.accept(url)
    describe(case, case.plan["known"][0], "known", style="shouted", recorded_on="2026-01-01")
    change_case(case.client, case.id, known_speaker="Suspect A")
    now = ok(case.client.get(url))
    assert (now["outdated"], "Suspect A" in now["propositions"]["same_speaker"]) == ([], True)
    assert "speaking style is shouted" in now["comparisons"][0]["ratio"]["differences"][0]

    report, reviewer = CaseReport(case.client, case.id), lab.client("reviewer")
    ok(report.start(analysis_ids=[analysis["id"]]).send(reviewer))
    new_case(username="linked").validate()
    assert report.now["obstacles"] == []
    describe(case, case.plan["known"][0], "known", recorded_on="2026-01-02")
    assert "a change in interview.wav" in report.act(reviewer, "approve").json()["detail"]


def test_calls_of_one_day_are_pooled_only_on_stated_grounds(case, voices):
    case.plan["questioned"].append(case.add(voices["second-call"], "questioned"))
    for exhibit_id in case.plan["questioned"]:
        describe(case, exhibit_id, "questioned", recorded_on="2026-03-01")
    assert "grounds" in case.preview(pooled=True)["refusal"]
    assert (
        "One telephone."
        in case.preview(pooled=True, pooling_grounds="One telephone.")["warnings"][-1]
    )


def test_a_ratio_follows_its_marking_when_the_names_are_corrected(case):
    call = f"{case.url}/exhibits/{case.plan['questioned'][0]}"
    ok(case.client.post(f"{call}/speakers", json={"speaker": {"name": "B", "side": "questioned"}}))
    case.accept(url := case.validate())
    change_case(case.client, case.id, questioned_speaker="Caller A")
    assert table_of(case, url)["rows"][0]["questioned"] == "call.wav (Caller A)"
    assert "the speaker of interest" not in case.client.get(f"{url}/comparisons/0").text
