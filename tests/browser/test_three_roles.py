"""A lab admin, a practitioner and a reviewer take a case on real speech from start to end."""

from playwright.sync_api import expect

from tests.support.analyses import (
    accept_in_browser,
    case_recordings,
    shown_lr,
    small_population,
    start_analysis_in_browser,
)
from tests.support.browser import assert_accessible
from tests.support.cases import DETAILS, open_case_in_browser
from tests.support.exhibits import upload_exhibit
from tests.support.population_steps import import_in_browser
from tests.support.reports import approve_in_browser, save_in_browser


def take_next_step(page, title):
    step = page.get_by_role("region", name="Next step")
    expect(step).to_contain_text(title)
    step.get_by_role("link", name="Go there").click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Parts of the case").get_by_role("link", name=name).click()


def test_a_case_passes_through_all_three_roles(live, open_page, shared, tmp_path):
    manifest = small_population(shared, tmp_path / "population")
    voices = case_recordings(shared, tmp_path / "exhibits")
    admin, practitioner, reviewer = (
        open_page(live, role) for role in ("admin", "practitioner", "reviewer")
    )

    import_in_browser(admin, "Read English", manifest.parent)

    case_url = open_case_in_browser(practitioner)
    upload_exhibit(practitioner, voices["call"], "questioned")
    upload_exhibit(practitioner, voices["stranger"], "questioned")
    upload_exhibit(practitioner, voices["interview"], "known")
    take_next_step(practitioner, "Start an analysis")
    expect(practitioner.get_by_role("row", name="Same-speaker pairs of recordings")).to_be_visible()
    expect(practitioner.get_by_role("button", name="Start the validation")).to_be_enabled()
    assert_accessible(practitioner)

    start_analysis_in_browser(practitioner)
    expect(practitioner.get_by_text("Same speaker: at or below")).to_be_visible()
    expect(practitioner.get_by_text("Likelihood ratio", exact=True)).to_have_count(0)
    cllr = practitioner.get_by_text("Cllr", exact=True).locator("+ *").inner_text()
    assert float(cllr) < 1
    assert_accessible(practitioner)

    accept_in_browser(practitioner)
    assert shown_lr(practitioner, "stranger.wav") < 1 < shown_lr(practitioner, "call.wav")
    expect(practitioner.get_by_text("Do not multiply")).to_be_visible()
    assert_accessible(practitioner)
    practitioner.get_by_role("button", name="call.wav").click()
    expect(practitioner.get_by_role("dialog").get_by_text("This case:")).to_be_visible()
    practitioner.keyboard.press("Escape")

    for stranger in (admin, reviewer):
        stranger.goto(case_url)
        expect(stranger.get_by_text("This could not be shown")).to_be_visible()
        expect(stranger.get_by_text(DETAILS["title"])).to_have_count(0)

    take_next_step(practitioner, "report")
    save_in_browser(practitioner)
    practitioner.get_by_role("button", name="Send for review").click()
    expect(practitioner.get_by_role("button", name="Withdraw from review")).to_be_visible()

    reviewer.goto("/")
    reviewer.get_by_role("link", name=DETAILS["reference"]).click()
    open_tab(reviewer, "Analyses")
    reviewer.get_by_role("link", name="Analysis 1").click()
    expect(reviewer.get_by_text("Accepted by Practitioner").first).to_be_visible()
    reviewer.goto(f"{reviewer.url}?validation=1")
    expect(reviewer.get_by_role("link", name="New analysis")).to_have_count(0)
    reviewer.get_by_role("link", name="Read the validation report").click()
    expect(reviewer.get_by_text(f"Cllr {cllr}")).to_be_visible()
    with reviewer.expect_download() as download:
        reviewer.get_by_role("link", name="Report as PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")

    open_tab(reviewer, "Report")
    approve_in_browser(reviewer)
    expect(reviewer.get_by_role("heading", name="Issued: report")).to_be_visible()

    open_tab(practitioner, "History")
    for entry in ("Validation accepted", "Validation report downloaded"):
        expect(practitioner.get_by_text(f"{entry}: analysis 1")).to_be_visible()
