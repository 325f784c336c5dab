"""A case's custody, and the model's installation, in the browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.cases import open_case_in_browser

TITLE = "<b>王伟</b> محمد Łódź =1+1"


@pytest.fixture(scope="module")
def live(new_live):
    return new_live(workers=False)


def test_a_case_is_edited_shared_closed_and_purged(live, open_page):
    owner, colleague = (open_page(live, "practitioner", username=n) for n in ("owner", "colleague"))
    case_url = open_case_in_browser(owner, "K-1", TITLE)
    expect(owner.get_by_role("heading", level=1)).to_have_text(f"K-1: {TITLE}")

    owner.get_by_role("link", name="Propositions").click()
    owner.get_by_role("button", name="Edit").click()
    owner.get_by_label("Questioned speaker").fill("the caller")
    expect(owner.get_by_text("(the caller)")).to_have_count(2)
    assert_accessible(owner)
    owner.get_by_role("button", name="Save").click()
    owner.get_by_role("combobox", name="Share with a practitioner").click()
    owner.get_by_role("option", name="Colleague").click()
    owner.get_by_role("button", name="Share", exact=True).click()
    expect(owner.get_by_role("button", name="Stop sharing with Colleague")).to_be_visible()

    owner.get_by_role("button", name="Close the case").click()
    owner.get_by_role("dialog").get_by_role("button", name="Close the case").click()
    expect(owner.get_by_text("This case is closed")).to_be_visible()
    colleague.goto(f"{case_url}/propositions")
    expect(colleague.get_by_text("(the caller)")).to_have_count(2)
    expect(colleague.get_by_role("button", name="Edit")).to_have_count(0)

    owner.get_by_role("button", name="Purge the case").click()
    expect(owner.get_by_role("button", name="Purge for good")).to_be_disabled()
    owner.get_by_label("type the reference").fill("K-1")
    owner.get_by_role("button", name="Purge for good").click()
    expect(owner.get_by_role("heading", level=1)).to_contain_text("Purged case: no. ")
    expect(owner.get_by_text("Case purged")).to_be_visible()


def test_the_admin_installs_a_model_from_a_file(live, open_page, shared):
    admin = open_page(live, "admin")
    admin.get_by_role("link", name="Neural model").click()
    expect(admin.get_by_text("Speaker embedding: not installed")).to_be_visible()
    admin.locator("input[type=file]").set_input_files(shared / "models/README.md")
    expect(admin.get_by_role("alert").filter(has_text="ONNX")).to_be_visible()
    admin.locator("input[type=file]").set_input_files(shared / "models/campplus.onnx")
    expect(admin.get_by_role("heading", name="Speaker embedding: installed")).to_be_visible()
    assert_accessible(admin)
