import re

from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.handlers import IN_WORKERS, submit
from tests.support.lab import PASSWORD
from voicecase.app.jobs.runner import run_queued


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def fill(page, **fields):
    for label, text in fields.items():
        page.get_by_label(re.compile(f"^{label.replace('_', ' ')}")).fill(text)


def see(page, heading):
    expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
    expect(page.get_by_text("Loading…")).to_have_count(0)
    assert_accessible(page)


def test_from_the_first_admins_link_to_a_colleague_who_is_then_disabled(new_live, open_page):
    live = new_live(workers=False)
    live.site.mark_synthetic()
    admin = open_page(live)
    see(admin, "This laboratory has no account yet")
    admin.goto(re.search(r"http\S+/setup#\S+", live.log.read_text())[0])
    see(admin, "Create the first admin")
    fill(admin, Full_name="Lab admin", Username="admin", Password=PASSWORD, Repeat=PASSWORD)
    press(admin, "Create account")
    admin.get_by_role("link", name="Accounts").click()
    see(admin, "Accounts")
    expect(admin.get_by_text("the voices are synthetic")).to_be_visible()
    press(admin, "New account")
    fill(admin, Full_name="王 <b>Łucja</b>", Username="lucja", Temporary_password=PASSWORD)
    press(admin, "Create account")
    row = admin.get_by_role("row").filter(has_text="王 <b>Łucja</b>")
    expect(row).to_contain_text("Temporary password")

    colleague = open_page(live, width=420)
    colleague.goto("/account")
    see(colleague, "Log in")
    fill(colleague, Username="lucja", Password="wrong")
    colleague.keyboard.press("Enter")
    expect(colleague.get_by_role("alert")).to_contain_text("password is wrong")
    fill(colleague, Password=PASSWORD)
    colleague.keyboard.press("Enter")
    see(colleague, "Choose your own password")
    own = "a password of my own"
    fill(colleague, Current_password=PASSWORD, New_password=own, Repeat=own)
    press(colleague, "Change password")
    see(colleague, "Your account")
    fill(colleague, What_it_is_for="Nightly export")
    press(colleague, "Create token")
    expect(colleague.get_by_role("cell", name="Token: Nightly export")).to_be_visible()

    row.get_by_role("button", name="Edit").click()
    admin.get_by_role("switch").uncheck()
    assert_accessible(admin)
    press(admin, "Save")
    expect(row).to_contain_text("Disabled")
    press(colleague, "Menu")
    colleague.get_by_role("link", name="Jobs").click()
    see(colleague, "Log in")

    admin.get_by_role("link", name="Audit trail").click()
    press(admin, "Check the chain")
    expect(admin.get_by_text("The chain is intact")).to_be_visible()
    expect(admin.get_by_text("Login failed")).to_be_visible()
    see(admin, "Audit trail")
    press(admin, "Lab admin")
    admin.get_by_role("menuitem", name="Log out").click()
    see(admin, "Log in")


def test_a_job_is_cancelled_tried_again_and_shows_why_it_failed(new_live, open_page, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", IN_WORKERS)
    live = new_live(workers=False)
    submit(live.site, "test.store", live.log_in("practitioner")[0], refuse="Too little speech.")
    page = open_page(live, "practitioner")
    page.goto("/jobs")
    expect(page.get_by_text("Waiting for a free worker")).to_be_visible()
    see(page, "Jobs")
    press(page, "Cancel job")
    page.get_by_role("dialog").get_by_role("button", name="Cancel job").click()
    press(page, "Try again")
    expect(page.get_by_text("Queued")).to_be_visible()
    run_queued(live.site)
    expect(page.get_by_text("Too little speech.")).to_be_visible()
