"""The path of a report, shown with one that needs no analysis."""

import hashlib
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from tests.reports.samples import pages
from tests.support.cases import DETAILS, open_case
from tests.support.lab import ok
from tests.support.reports import CaseReport


@pytest.fixture
def report(practitioner):
    return CaseReport(practitioner, open_case(practitioner)["id"]).start()


def refusal(answer, status):
    assert answer.status_code == status, answer.text
    return answer.json()["detail"]


def queue(reviewer, **params):
    return [each["state"] for each in ok(reviewer.get("/api/reviews", params=params))["items"]]


def next_step(client, report):
    return ok(client.get(f"/api/cases/{report.case_id}"))["next_step"]["title"]


def test_a_report_is_sent_returned_and_approved(report, practitioner, reviewer):
    assert reviewer.get(report.base).status_code == 404
    ok(report.send(reviewer))
    assert queue(reviewer) == ["in_review"]
    assert next_step(reviewer, report) == "Review the report"
    assert "withdraw it" in refusal(report.edit(remarks="Later"), 409)

    ok(reviewer.post(f"{report.url}/comments", json={"text": "How short?"}))
    assert "Say why" in refusal(report.act(reviewer, "return"), 422)
    ok(report.act(reviewer, "return", text="Give the length."))
    assert (queue(reviewer), queue(reviewer, waiting=False)) == ([], ["returned"])
    assert next_step(practitioner, report) == "The report was returned"
    assert "returned" in refusal(report.act(reviewer, "approve"), 409)

    ok(report.edit(no_evaluation_reason="It lasts one second."))
    report.issue(reviewer)
    kinds = [each["kind"] for each in report.now["conversation"]]
    assert kinds == ["sent", "comment", "returned", "sent", "approved"]
    text = " ".join(pages(report.pdf()))
    for words in ("No evaluation was possible", "It lasts one second.", "approval by Reviewer"):
        assert words in text


def test_only_an_issued_report_loses_its_draft_mark(report, reviewer):
    assert all("DRAFT" in page for page in pages(report.pdf()))
    ok(report.send(reviewer))
    assert all("DRAFT" in page for page in pages(report.pdf()))
    ok(report.act(reviewer, "approve"))
    assert not any("DRAFT" in page for page in pages(report.pdf()))


def test_what_was_sent_is_issued_and_never_changes(report, practitioner, reviewer, admin):
    def rebrand(name, colour):
        logo = io.BytesIO()
        Image.new("RGB", (9, 9), colour).save(logo, "PNG")
        ok(admin.put("/api/laboratory", json={"name": name, "scale": {}}))
        ok(admin.post("/api/laboratory/logo", files={"file": ("a.png", logo.getvalue())}))

    rebrand("First name", "red")
    ok(report.send(reviewer))
    sent, logo = report.document(), reviewer.get(f"{report.url}/logo").content
    rebrand("Second name", "blue")
    ok(report.act(reviewer, "approve"))
    issued, pdf = report.document(), report.pdf()
    changed = [each["title"] for each in issued["sections"] if each not in sent["sections"]]
    assert changed == ["Signatures", "Who did and checked what"]
    assert issued["imprint"]["laboratory"] == "First name"
    assert reviewer.get(f"{report.url}/logo").content == logo
    assert report.now["documents"][0]["pdf_sha256"] == hashlib.sha256(pdf).hexdigest()

    ok(practitioner.put(f"/api/cases/{report.case_id}", json=DETAILS | {"title": "Another"}))
    for answer in (
        report.edit(remarks="Later"),
        report.send(reviewer),
        report.act(reviewer, "return", text="No"),
        report.act(reviewer, "approve"),
        practitioner.post(f"{report.url}/withdraw"),
        practitioner.post(f"{report.url}/comments", json={"text": "Later"}),
        practitioner.delete(report.url),
    ):
        assert "can never change" in refusal(answer, 409)
    assert (report.document(), report.pdf()) == (issued, pdf)
    assert (
        "was issued, there has been a change in the case's reference" in report.now["obstacles"][0]
    )


def test_an_amendment_is_a_new_version_that_names_the_old(report, practitioner, reviewer):
    assert "not issued yet" in refusal(practitioner.post(report.base, json={}), 409)
    first = report.issue(reviewer).now
    report.start()
    assert "why the issued report is being amended" in refusal(report.send(reviewer), 422)
    ok(report.edit(no_evaluation_reason="Too noisy.", amendment_reason="A wrong reason."))
    report.issue(reviewer)
    second, old = ok(practitioner.get(report.base))["reports"]
    assert (second["version"], old["replaced_by"]) == (2, second["identifier"])
    assert old["documents"] == first["documents"]
    assert f"Amends and replaces {first['identifier']}" in pages(report.pdf())[0]


def test_a_reviewer_cannot_approve_words_that_they_have_not_seen(report, practitioner, reviewer):
    ok(report.send(reviewer))
    seen = report.now["revision"]
    ok(practitioner.post(f"{report.url}/withdraw"))
    ok(report.edit(no_evaluation_reason="Other words."))
    ok(report.send(reviewer))
    assert "changed since you" in refusal(report.act(reviewer, "approve", revision=seen), 409)


def test_nothing_is_issued_about_a_case_that_has_changed(report, practitioner, reviewer):
    ok(report.send(reviewer))
    changed = DETAILS | {"relevant_population": "children"}
    ok(practitioner.put(f"/api/cases/{report.case_id}", json=changed))
    assert "a change in the propositions" in refusal(report.act(reviewer, "approve"), 422)
    assert report.now["state"] == "in_review"


def test_a_colleagues_edit_is_not_overwritten(report):
    opened = report.now["revision"]
    ok(report.edit(remarks="Theirs"))
    refusal(report.edit(remarks="Mine", revision=opened), 409)
    assert report.now["remarks"] == "Theirs"


def test_nobody_approves_their_own_work(lab):
    owner = lab.client("practitioner", "reviewer", username="owner")
    report = CaseReport(owner, open_case(owner)["id"]).start()
    assert "their own work" in refusal(report.send(owner), 422)
    assert ok(owner.get(report.base))["reviewers"] == []


@pytest.mark.parametrize("moment", ["before sending", "during the review"])
def test_nobody_approves_work_that_they_contributed_to(lab, report, practitioner, moment):
    helper = lab.client("practitioner", "reviewer", username="helper")
    case = f"/api/cases/{report.case_id}"
    if moment == "during the review":
        ok(report.send(helper))
    ok(practitioner.put(f"{case}/colleagues/{helper.user_id}"))
    ok(helper.put(case, json=DETAILS | {"title": "Reworded"}))
    ok(helper.put(case, json=DETAILS))
    ok(practitioner.delete(f"{case}/colleagues/{helper.user_id}"))
    answer = report.send(helper) if moment == "before sending" else report.act(helper, "approve")
    assert "has worked on this case" in refusal(answer, 422)


def test_withdrawing_closes_the_case_to_a_reviewer_who_never_decided(
    report, practitioner, reviewer
):
    case = f"/api/cases/{report.case_id}"
    ok(report.send(reviewer))
    ok(practitioner.post(f"{report.url}/withdraw"))
    refusal(reviewer.get(case), 404)
    refusal(reviewer.get(f"{case}/bundle"), 404)

    ok(report.send(reviewer))
    ok(report.act(reviewer, "return", text="Say more."))
    ok(report.send(reviewer))
    ok(practitioner.post(f"{report.url}/withdraw"))
    ok(reviewer.get(case))


def test_only_the_chosen_reviewer_decides(lab, report, reviewer):
    ok(report.send(reviewer))
    ok(report.act(reviewer, "return", text="Ask somebody else."))
    ok(report.send(lab.client("reviewer", username="second")))
    for action in ("approve", "return"):
        assert "another reviewer" in refusal(report.act(reviewer, action, text="So"), 403)


def test_two_approvals_at_once_issue_one_report(lab, report, reviewer):
    ok(report.send(reviewer))
    url, body = f"{report.url}/approve", {"revision": report.now["revision"]}
    clients = [reviewer, lab.client("reviewer")]
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda client: client.post(url, json=body).status_code, clients)
    assert sorted(answers) == [204, 409]


def test_a_draft_can_be_discarded_until_it_has_been_sent(report, practitioner, reviewer):
    ok(practitioner.delete(report.url))
    ok(report.start().send(reviewer))
    ok(practitioner.post(f"{report.url}/withdraw"))
    assert "is kept" in refusal(practitioner.delete(report.url), 409)


def test_a_report_belongs_to_its_own_case(report, practitioner):
    other = f"/api/cases/{open_case(practitioner)['id']}/reports/{report.now['id']}"
    refusal(practitioner.get(f"{other}/documents/case"), 404)


def test_a_purge_erases_reports_and_leaves_their_history(report, practitioner, reviewer, site):
    report.issue(reviewer).pdf()
    case = f"/api/cases/{report.case_id}"
    ok(practitioner.post(f"{case}/close"))
    ok(practitioner.post(f"{case}/purge", json={"reference": DETAILS["reference"]}))
    assert ok(practitioner.get(report.base))["reports"] == []
    assert not list(site.files.hashes())
    history = practitioner.get(f"{case}/history").text
    assert all(f"report.{deed}" in history for deed in ("sent", "approved", "downloaded"))
    assert "Too short" not in history
