"""Attempts to get an LR without an accepted validation of exactly the case's inputs."""

import csv
import io
from uuid import UUID

import pytest

from tests.support.cases import change_case
from tests.support.lab import ok
from tests.support.populations import import_population
from voicecase.app.analyses.tables import Analysis
from voicecase.app.jobs import service as jobs


def analysis_id(url):
    return UUID(url.rpartition("/")[2])


def refusal_to_accept(case, url, reason=""):
    answer = case.client.post(f"{url}/acceptance", json={"reason": reason})
    assert answer.status_code in (409, 422), answer.text
    case.lab.run_jobs()
    assert ok(case.client.get(url))["comparisons"] == []
    return answer.json()["detail"]


def mark(case, exhibit_id, **changes):
    url = f"{case.url}/exhibits/{exhibit_id}"
    version = ok(case.client.get(url))["marking_version"]
    marking = ok(case.client.get(f"{url}/markings/{version}"))
    body = {"base_version": version, "channel": 1, "speech": marking["speech"]} | changes
    ok(case.client.post(f"{url}/markings", json=body))


def test_one_speaker_comes_out_above_1_and_two_below(finished):
    _, _, analysis = finished
    same, different = (each["ratio"] for each in analysis["comparisons"])
    assert different["log10_lr"] < 0 < same["log10_lr"]
    assert abs(same["log10_lr"]) <= abs(same["log10_lr_unbounded"])
    assert same["statement"].startswith(f"The evidence is {same['lr']} times as probable")
    assert "Do not multiply" in analysis["cautions"][0]
    marks = {each["label"]: each["value"] for each in analysis["validation"]["tippett"]["marks"]}
    assert marks[f"call.wav: {same['lr']}"] == same["log10_lr"]
    assert marks[f"stranger.wav: {different['lr']}"] == different["log10_lr"]


def test_nothing_of_the_score_exists_before_acceptance(lab, case):
    url = case.start()
    assert "no finished validation" in refusal_to_accept(case, url)
    analysis = ok(case.client.get(url))
    assert analysis["status"] == "awaiting_acceptance"
    assert "log10_lr" not in case.client.get(url).text
    assert {mark["label"] for mark in analysis["validation"]["tippett"]["marks"]} == {"", "Bounds"}
    assert case.client.get(f"{url}/figures/case-tippett.svg").status_code == 404
    assert "call.wav" not in case.client.get(f"{url}/trials.csv").text

    with lab.site.transaction() as db:
        arguments = {"analysis_id": analysis["id"]}
        job = jobs.submit(db, None, "analyses.compare", arguments, title="Out of turn")
    lab.run_jobs()
    assert "only after" in lab.job(job.id).error
    assert ok(case.client.get(url))["comparisons"] == []


def test_a_validation_is_accepted_once_and_by_someone_who_works_on_the_case(lab, finished):
    case, url, analysis = finished
    assert analysis["acceptance"]["by"] == "Practitioner"
    assert case.client.post(f"{url}/acceptance", json={}).status_code == 409
    stranger = lab.client("practitioner", username="stranger")
    assert stranger.post(f"{url}/acceptance", json={}).status_code == 404


def test_a_useless_validation_can_never_be_accepted(lab, case, manifest):
    """Each "speaker" here is two people, so the system cannot tell same from different."""
    rows = list(csv.DictReader(io.StringIO(manifest.read_text("utf-8-sig"))))
    speakers = [row["speaker"] for row in rows[::2]]
    lines = ["file,speaker,session"]
    for place, row in enumerate(rows):
        lines.append(f"{row['file']},{speakers[place // 2 - place % 2]},{row['session']}")
    muddled = manifest.with_name("muddled.csv")
    muddled.write_text("\n".join(lines))
    url = case.validate(population_id=import_population(lab, muddled, "Muddled"))
    analysis = ok(case.client.get(url))
    assert analysis["status"] == "unusable"
    assert "can never support" in refusal_to_accept(case, url, "I have my reasons.")
    assert "cannot be used" in ok(case.client.get(case.url))["next_step"]["title"]


def test_a_doubtful_validation_needs_a_reason_which_the_report_prints(lab, case):
    url = case.validate()
    with lab.site.transaction() as db:
        validation = db.get(Analysis, analysis_id(url)).uses[0].validation
        validation.verdict = "needs_reason"
        validation.result = validation.result.model_copy(update={"verdict": "needs_reason"})
    assert "Write a reason" in refusal_to_accept(case, url, " \n ")
    assert case.accept(url)["status"] == "compared"
    assert "The best data that there are." in case.client.get(f"{url}/report").text


def test_a_changed_input_needs_a_new_analysis(case):
    url, questioned = case.validate(), case.plan["questioned"][0]

    for change, said in (
        ({"relevant_population": "children"}, "propositions have changed"),
        ({"suspect_not_in_population": False}, "declaration"),
    ):
        change_case(case.client, case.id, **change)
        assert said in refusal_to_accept(case, url, "Go on.")
    change_case(case.client, case.id, title="Only the title")
    mark(case, questioned)
    assert ok(case.client.get(url))["outdated"] == []

    mark(case, questioned, speech=[{"start_s": 1, "end_s": 19}])
    assert "marked speech of call.wav has changed" in refusal_to_accept(case, url, "Go on.")
    assert ok(case.client.get(case.url))["next_step"]["path"].startswith("analyses/new?from=")


def test_an_analysis_uses_what_it_froze_and_so_gives_the_same_lr(finished, new_case, voices):
    first, _, expected = finished
    case = new_case()
    case.plan["questioned"].insert(0, case.add(voices["stranger"], "questioned"))
    url = case.validate()
    ok(case.client.post(f"{url}/acceptance", json={"reason": "As before."}))
    mark(case, case.plan["known"][0], speech=[{"start_s": 0, "end_s": 5}])
    first.lab.run_jobs()
    analysis = ok(case.client.get(url))
    assert analysis["comparisons"] == expected["comparisons"]
    assert analysis["outdated"] == ["The marked speech of interview.wav has changed."]


def test_the_validation_is_cut_to_the_exhibits_amounts(lab, case):
    mark(case, case.plan["questioned"][0], speech=[{"start_s": 0, "end_s": 12}])
    url = case.validate()
    with lab.site.transaction() as db:
        validated = db.get(Analysis, analysis_id(url)).uses[0].validation.result.systems[0].amounts
    exhibit = ok(case.client.get(f"{case.url}/exhibits/{case.plan['questioned'][0]}"))
    assert validated["questioned"] == pytest.approx(exhibit["marking"]["net_speech_s"], abs=0.5)
    assert validated["known"] > validated["questioned"] + 3


def test_a_closed_case_takes_no_analysis_and_no_acceptance(case):
    url = case.validate()
    ok(case.client.post(f"{case.url}/close"))
    assert "closed" in refusal_to_accept(case, url, "Go on.")
    assert "closed" in case.client.post(f"{case.url}/analyses", json=case.plan).json()["detail"]
