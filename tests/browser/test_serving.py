"""A report gets its laboratory's standing text and its author's own sections, and is amended."""

from PIL import Image
from playwright.sync_api import expect

from tests.reports.samples import word_text
from tests.support.browser import assert_accessible
from tests.support.cases import DETAILS, open_case_in_browser
from tests.support.lab import ok


def press(page, name):
    page.get_by_role("button", name=name).click()


def confirm(page, name):
    press(page, name)
    press(page.get_by_role("dialog"), name)


def write_template(admin):
    admin.goto("/laboratory")
    press(admin, "New template")
    admin.get_by_label("Name of the template").fill("Local court")
    press(admin, "Remove section 1")
    for place, text in enumerate(("The duty of {author}.", "The truth of {case}.")):
        admin.get_by_role("textbox", name="Text").nth(place).fill(text)
    assert_accessible(admin)
    press(admin, "Save the template")
    expect(admin.get_by_role("cell", name="Local court", exact=True)).to_be_visible()


def write_report(page, picture):
    page.get_by_label("Why no evaluation was possible").fill("Too short.")
    page.get_by_label("Template").select_option(label="Local court")
    page.get_by_label("Exhibits received on").fill("2026-03-05")
    press(page, "Add a section or appendix")
    page.get_by_label("Heading").fill("Noises")
    page.get_by_role("textbox", name="Text", exact=True).fill("1. A hum\n2. A door")
    with page.expect_file_chooser() as chooser:
        press(page, "Add a picture")
    chooser.value.set_files(picture)
    page.get_by_label("Caption").fill("A spectrum")
    page.get_by_label("Print it as an appendix").check()
    assert_accessible(page)
    press(page, "Save and read the draft")


def test_a_report_is_written_read_again_issued_and_amended(live, open_page, tmp_path):
    admin, page, reviewer = (open_page(live, r) for r in ("admin", "practitioner", "reviewer"))
    write_template(admin)
    page.goto("/account")
    page.get_by_label("Your qualifications").fill("PhD in phonetics")
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    case_url = open_case_in_browser(page)
    page.goto(f"{case_url}/report")
    Image.new("RGB", (300, 100), "navy").save(tmp_path / "spectrum.png")
    write_report(page, tmp_path / "spectrum.png")
    report = page.get_by_role("article")
    for words in ("PhD in phonetics", "The duty of Practitioner.", "5 March 2026", ". Noises"):
        expect(report).to_contain_text(words)
    expect(report.get_by_alt_text("A spectrum")).to_have_js_property("naturalWidth", 300)

    case = "/api/cases" + case_url.split("/cases")[1]
    ok(live.client("practitioner").put(case, json=DETAILS | {"relevant_population": "tenors"}))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))")
    expect(report).to_contain_text("tenors")
    expect(page.get_by_role("button", name="Send for review")).to_be_disabled()
    assert_accessible(page)
    press(page, "I have read it again")
    press(page, "Send for review")
    expect(page.get_by_role("heading", name="In review")).to_be_visible()
    reviewer.goto(page.url)
    confirm(reviewer, "Approve and issue")
    with reviewer.expect_download() as download:
        reviewer.get_by_role("link", name="Editable copy for Word").click()
    assert "A door" in word_text(download.value.path().read_bytes())

    page.reload()
    press(page, "Write an amendment")
    page.get_by_label("Reason for amending").fill("A doubt.")
    press(page, "Save and read the draft")
    press(page, "Send for review")
    press(page, "Withdraw from review")
    expect(page.get_by_text("is the one that stands")).to_be_visible()
    assert_accessible(page)
    confirm(page, "Discard the amendment")
    expect(page.get_by_role("heading", name="Issued: report")).to_be_visible()
