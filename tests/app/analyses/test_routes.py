import io

import pypdf
import pytest

from tests.support.cases import open_case, reference_of
from tests.support.lab import ok
from voicecase.engine.validation.evaluate import evaluate
from voicecase.formats.tables.trial_table import parse_trials

pytestmark = pytest.mark.slow

PARTS = ("", "/report", "/report.pdf", "/trials.csv", "/figures/det.svg", "/lookalikes/0/audio")


def test_the_downloads_show_the_stored_validation_and_are_audited(finished):
    case, url, analysis = finished
    trials = parse_trials(case.client.get(f"{url}/trials.csv").content, "trials.csv")
    assert evaluate(trials).metrics.cllr == pytest.approx(analysis["cllr"])

    pdf = pypdf.PdfReader(io.BytesIO(case.client.get(f"{url}/report.pdf").content))
    first_page = " ".join(pdf.pages[0].extract_text().split())
    assert f"Cllr {analysis['validation']['cllr']}" in first_page
    assert f"Case {reference_of(case.client, case.id)}, analysis 1" in first_page

    assert "stranger.wav" in case.client.get(f"{url}/figures/case-tippett.svg").text
    assert case.client.get(f"{url}/figures/ece.png").content.startswith(b"\x89PNG")
    actions = {each["action"] for each in ok(case.client.get(f"{case.url}/history"))["items"]}
    assert {"trials.downloaded", "validation_report.downloaded", "figure.downloaded"} <= actions


@pytest.mark.parametrize("part", PARTS)
def test_an_analysis_is_reached_only_through_its_own_case(lab, finished, admin, reviewer, part):
    case, url, _ = finished
    stranger = lab.client("practitioner", username="stranger")
    own = open_case(stranger)
    assert stranger.get(url + part).status_code == 404
    assert stranger.get(url.replace(case.id, own["id"]) + part).status_code == 404
    assert reviewer.get(url + part).status_code == 404
    assert admin.get(url + part).status_code == 403


def test_nothing_edits_or_deletes_an_analysis_or_its_exhibits(finished):
    case, url, _ = finished
    for method in ("PUT", "PATCH", "DELETE"):
        assert case.client.request(method, url).status_code == 405
    answer = case.client.delete(f"{case.url}/exhibits/{case.plan['known'][0]}")
    assert "every analysis is kept" in answer.json()["detail"]
    moved = case.client.put(
        f"{case.url}/exhibits/{case.plan['known'][0]}", json={"side": "questioned"}
    )
    assert (moved.status_code, "side is fixed" in moved.text) == (409, True)


def test_the_next_step_follows_the_case(lab, case):
    def step():
        found = ok(case.client.get(case.url))["next_step"]
        return found["title"], found["waiting"]

    assert step() == ("Start an analysis", False)
    url = case.start()
    assert step() == ("Analysis 1 is being validated", True)
    lab.run_jobs()
    assert step() == ("Read the validation of analysis 1", False)
    case.accept(url)
    assert ok(case.client.get(case.url))["next_step"]["path"] == "report"
