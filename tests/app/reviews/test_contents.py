"""What a report says of a case with real results."""

import json

import pytest

from tests.reports.samples import pages
from tests.support.cases import change_case, open_case
from tests.support.lab import ok
from tests.support.reports import JUDGEMENT, SECRET, CaseReport, compared_case, stocked_lab

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def stock(new_lab, tmp_path_factory):
    return stocked_lab(new_lab, tmp_path_factory.getbasetemp())


@pytest.fixture
def lab(stock):
    return stock[0]


def section(report, title):
    (found,) = [each for each in report.document()["sections"] if each["title"] == title]
    return json.dumps(found, ensure_ascii=False)


def test_a_report_shows_the_stored_result_and_every_other_analysis(stock, reviewer):
    compared_case(stock, "elsewhere", reference="Confidential-77")
    case, analysis = compared_case(stock, "author")
    report = CaseReport(case.client, case.id).start(analysis_ids=[analysis["id"]])
    ratio = analysis["comparisons"][0]["ratio"]
    for words in (f"Likelihood ratio: {ratio['lr']}", ratio["statement"], ratio["equivalent"]):
        assert words in section(report, "Conclusion")
    assert ratio["differences"][0] in section(report, "Limitations")

    # An analysis that starts during the review must be in the report that is issued.
    ok(report.send(reviewer))
    second = case.start(match=[])
    assert "a change in analysis 2" in report.act(reviewer, "approve").json()["detail"]
    ok(report.act(reviewer, "return", text="List the new analysis."))
    assert "Analysis 2 is still running" in report.send(reviewer).json()["detail"]
    case.lab.run_jobs()
    ok(report.edit(analysis_ids=[ok(case.client.get(second))["id"]]))
    assert "no likelihood ratio" in report.send(reviewer).json()["detail"]
    ok(report.edit(analysis_ids=[analysis["id"]]))
    report.issue(reviewer)

    others = section(report, "Other analyses of these exhibits")
    assert "Validated, not accepted" in others
    assert "in other cases of this laboratory also used" in others
    text = " ".join(pages(report.pdf()) + pages(report.pdf("validation-1")))
    for words in ("Marked by Author", "Reviewed and approved", "Speaker 1"):
        assert words in text
    assert not any(words in text for words in ("Confidential", "Elsewhere", SECRET, "DRAFT"))
    figure = reviewer.get(f"{report.url}/documents/case/figures/tippett-1.png")
    assert figure.content.startswith(b"\x89PNG")

    # Even a report without an evaluation cannot hide a ratio.
    report.start(no_evaluation_reason="On reflection.", amendment_reason="On reflection.")
    assert f"Likelihood ratio {ratio['lr']}" in section(report, "Other analyses of these exhibits")

    ok(report.edit(analysis_ids=[analysis["id"]], amendment_reason="New propositions."))
    change_case(case.client, case.id, relevant_population="children")
    assert "The propositions have changed" in report.send(reviewer).json()["detail"]
    assert "Likelihood ratio" not in section(report, "Conclusion")

    foreign = f"/api/cases/{open_case(case.client)['id']}/reports"
    assert case.client.post(foreign, json={"analysis_ids": [analysis["id"]]}).status_code == 404


def test_a_ratio_needs_a_judgement_that_its_reviewer_confirms(stock):
    case, analysis = compared_case(stock, "judging")
    reviewer, chosen = stock[0].client("reviewer"), {"analysis_ids": [analysis["id"]]}
    report = CaseReport(case.client, case.id).start(**chosen, judgement="")
    assert "represent the case" in report.send(reviewer).json()["detail"]
    ok(report.edit(**chosen))
    ok(report.send(reviewer))
    assert report.act(reviewer, "approve", confirms_judgement=False).status_code == 422
    ok(report.act(reviewer, "approve"))
    text = " ".join(pages(report.pdf()))
    assert JUDGEMENT in text and "and confirmed the judgement" in text
