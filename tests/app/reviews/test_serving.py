"""What makes a report fit to serve: its cover, standing text, own sections, and Word copy."""

import io

import pytest
from PIL import Image

from tests.reports.samples import MARKUP, pages, word_text
from tests.support.cases import DETAILS, open_case
from tests.support.lab import ok
from tests.support.reports import CaseReport

TEMPLATES = "/api/laboratory/templates"
COURT = {"name": "Court", "sections": [{"title": "Truth", "text": "I, {Author}, for {customer}."}]}
NONE = {"no_evaluation_reason": "Too short."}


@pytest.fixture
def report(practitioner):
    return CaseReport(practitioner, open_case(practitioner)["id"])


def printed(report):
    return " ".join(pages(report.pdf()))


def test_the_pdf_and_the_word_copy_hold_the_commission_and_own_sections(
    report, admin, practitioner, reviewer
):
    scale = ok(admin.get("/api/laboratory"))["scale"]
    ok(admin.put("/api/laboratory", json={"name": "Unit", "address": "1 Quay", "scale": scale}))
    ok(practitioner.put("/api/me/qualifications", json={"qualifications": "PhD"}))
    Image.new("RGB", (300, 100), "navy").save(png := io.BytesIO(), "PNG")
    pictures = f"/api/cases/{report.case_id}/pictures"
    picture = ok(practitioner.post(pictures, files={"file": ("a.png", png.getvalue())}))
    parts = ["Heard:\n- a hum\n- a door", picture | {"caption": "A spectrum"}]
    report.start(
        **NONE,
        customer=MARKUP + " {author}",
        request="Compare them",
        received_on="2026-03-05",
        template_id=ok(admin.post(TEMPLATES, json=COURT))["id"],
        sections=[{"title": "Noises", "parts": parts, "appendix": True}],
    )
    assert report.now["gaps"] == []
    issued = report.issue(reviewer).now
    copy = word_text(practitioner.get(f"{report.url}/documents/case/docx").content)
    for text in (printed(report), copy):
        for words in (
            *("Unit, 1 Quay", "PhD", "Compare them", "5 March 2026", "Noises", "a door"),
            f"I, Practitioner, for {MARKUP} {{author}}.",
            *("Figure 1. A spectrum", "Reviewed and authorised by"),
            f"End of report {issued['identifier']}",
        ):
            assert words in text
    assert "not the issued report" in copy and issued["documents"][0]["pdf_sha256"] in copy

    elsewhere = CaseReport(practitioner, open_case(practitioner, reference="Other")["id"]).start()
    assert elsewhere.edit(sections=[{"title": "Noises", "parts": parts}]).status_code == 404


def test_a_draft_follows_its_template_and_a_sent_report_does_not(report, admin, reviewer):
    template_id = ok(admin.post(TEMPLATES, json=COURT))["id"]

    def save(text, base_version, **more):
        body = COURT | {"sections": [{"title": "Truth", "text": text}], **more}
        return admin.put(f"{TEMPLATES}/{template_id}", json=body | {"base_version": base_version})

    report.start(**NONE, template_id=template_id)
    assert "{judge}, which is no field" in save("To {judge}", 1).json()["detail"]
    ok(save("Second words", 1))
    assert save("Over it", 1).status_code == 409
    ok(report.send(reviewer))
    ok(save("Third words", 2, retired=True))
    assert "Second words" in printed(report) and "version 2" in printed(report)
    assert [each["version"] for each in ok(admin.get(f"{TEMPLATES}/{template_id}"))] == [3, 2, 1]

    ok(report.client.post(f"{report.url}/withdraw"))
    assert "retired" in report.send(reviewer).json()["detail"]


@pytest.mark.parametrize("reread", [False, True], ids=["unnoticed", "noticed by a colleague"])
def test_what_is_sent_is_what_was_shown(report, practitioner, reviewer, reread):
    url, seen = report.start().url, report.now["revision"]
    changed = DETAILS | {"relevant_population": "tenors"}
    ok(practitioner.put(f"/api/cases/{report.case_id}", json=changed))
    if reread:
        assert report.now["revision"] > seen
    sending = {"revision": seen, "reviewer_id": reviewer.user_id}
    assert practitioner.post(f"{url}/send", json=sending).status_code == 409
    ok(practitioner.put(url, json=NONE | {"revision": seen, "remarks": "Typed meanwhile"}))
    ok(report.send(reviewer))
    assert "tenors" in printed(report) and "Typed meanwhile" in printed(report)


def test_which_version_stands_is_plain(report, practitioner, reviewer):
    first = report.start().issue(reviewer).now
    report.start(**NONE, amendment_reason="A doubt.")
    ok(report.send(reviewer))
    ok(practitioner.post(f"{report.url}/withdraw"))
    ok(practitioner.delete(report.url))
    assert (report.now["id"], report.now["replaced_by"]) == (first["id"], None)

    third = report.start(**NONE, amendment_reason="A date.").issue(reviewer).now
    assert first["identifier"] in printed(report)
    listed = ok(practitioner.get(report.base))["reports"]
    standing = [("issued", None), ("issued", third["identifier"]), ("discarded", None)]
    assert [(each["state"], each["replaced_by"]) for each in listed] == standing
    old = practitioner.get(f"{report.base}/{first['id']}/documents/case/pdf")
    assert "-replaced.pdf" in old.headers["content-disposition"]
    bundle = practitioner.get(f"/api/cases/{report.case_id}/bundle").content
    assert f"{first['identifier']}-case-replaced.pdf".encode() in bundle

    ok(
        practitioner.put(
            f"/api/cases/{report.case_id}", json=DETAILS | {"relevant_population": "x"}
        )
    )
    dealt = ok(reviewer.get("/api/reviews", params={"waiting": False}))["items"]
    assert (dealt[0]["changed"], dealt[-1]["replaced_by"]) == (
        ["the propositions"],
        third["identifier"],
    )


def test_a_case_cannot_be_closed_under_its_reviewer(report, practitioner, reviewer):
    ok(report.start().send(reviewer))
    answer = practitioner.post(f"/api/cases/{report.case_id}/close")
    assert "waiting for Reviewer" in answer.json()["detail"]
    assert ok(reviewer.get("/api/reviews"))["total"] == 1
