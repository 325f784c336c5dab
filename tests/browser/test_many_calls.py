"""Real cases in the browser: twelve calls against three suspects, no suspect, and a method."""

import csv

import pytest
from playwright.sync_api import expect

from tests.reports.samples import pages
from tests.support.analyses import (
    accept_in_browser,
    choose_as_recorded,
    ratio_of,
    start_analysis_in_browser,
)
from tests.support.browser import assert_accessible
from tests.support.cases import open_case_in_browser
from tests.support.populations import import_population
from tests.support.reports import approve_in_browser, save_in_browser
from tests.support.voices import SECOND, SUSPECT, THIRD, spoken, synthetic_population

SUSPECTS = {"Suspect A": SUSPECT, "Suspect B": SECOND, "Suspect C": THIRD}
SECONDS = (60, 3, 45, 5, 30, 8, 40, 12, 25, 4, 18, 15)


@pytest.fixture(scope="module")
def live(new_live, tmp_path_factory):
    served, folder = new_live(), tmp_path_factory.mktemp("men")
    import_population(served, synthetic_population(folder, range(0, 52, 2), seconds=30))
    return served


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def upload(page, side, paths):
    section = page.get_by_role("region", name=f"{side} recordings")
    with page.expect_file_chooser() as chooser:
        section.get_by_text(f"Add a {side.lower()} recording").click(force=True)  # the zone gets it
    chooser.value.set_files(paths)
    expect(section.get_by_text("Needs marking")).to_have_count(len(paths))


def go_on(page, title):
    step = page.get_by_role("region", name="Next step")
    expect(step).to_contain_text(title)
    follow(step, "Go there")


def issue(page, reviewer):
    """Gives the text of the issued PDF."""
    go_on(page, "report")
    save_in_browser(page)
    press(page, "Send for review")
    expect(page.get_by_role("heading", name="In review")).to_be_visible()
    reviewer.goto(page.url)
    approve_in_browser(reviewer)
    with reviewer.expect_download() as download:
        follow(reviewer, "Download the issued PDF")
    return " ".join(pages(download.value.path().read_bytes()))


def headline(page):
    return ratio_of(page.get_by_text("Likelihood ratio", exact=True).locator("+ *").inner_text())


def test_twelve_calls_against_three_suspects(live, open_page, tmp_path):
    page, truth = open_page(live, "practitioner"), {}
    open_case_in_browser(page)
    for number, seconds in enumerate(SECONDS):
        name = list(SUSPECTS)[number % 3]
        truth[
            spoken(tmp_path / f"call-{number + 1}.wav", SUSPECTS[name], 10 + number, seconds).name
        ] = name
    upload(page, "Questioned", [tmp_path / name for name in truth])
    upload(
        page, "Known", [spoken(tmp_path / f"{n}.wav", own, 1, 40) for n, own in SUSPECTS.items()]
    )
    press(page, "Each of the 15 holds one speaker")
    expect(page.get_by_text("Ready for analysis")).to_have_count(15)
    for name in SUSPECTS:
        press(page.get_by_role("article", name=name), "Rename")
        page.get_by_role("dialog").get_by_label("Name").fill(name)
        press(page, "Save the speaker")
        expect(page.get_by_role("button", name=f"Rename {name}")).to_be_visible()
    assert_accessible(page)

    go_on(page, "Start an analysis")
    choose_as_recorded(page)
    expect(page.get_by_text("12 questioned voices against 3 known speakers")).to_be_visible()
    assert_accessible(page)
    start_analysis_in_browser(page)
    assert page.get_by_role("group", name="Validations").get_by_role("link").count() >= 4
    assert_accessible(page)
    accept_in_browser(page)

    expect(page.get_by_role("group", name="Heat map").get_by_role("button")).to_have_count(36)
    expect(page.get_by_text("the validations expect the number")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        follow(page, "Table as CSV")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    rated = [
        (truth[r["questioned"]] == r["known_speaker"], float(r["lr"])) for r in rows if r["lr"]
    ]
    assert len(rows) == 36 and len(rated) >= 27
    assert all(lr < 10 for same, lr in rated if not same)
    assert sum(lr > 1 for same, lr in rated if same) >= 8

    table = page.get_by_role("group", name="Comparisons")
    press(table, "Questioned (s)")
    press(table, "Questioned (s)")
    expect(table.get_by_role("row").nth(1)).to_contain_text("call-1.wav")
    press(page, "call-1.wav against Suspect A")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_text("Same speaker: at or below")).to_be_visible()
    for name in ("call-1.wav", "Suspect A.wav"):
        player = dialog.get_by_label(f"Marked speech of {name}")
        assert player.evaluate("audio => audio.play().then(() => audio.duration)") > 30
    assert_accessible(page)
    page.keyboard.press("Escape")

    printed = issue(page, open_page(live, "reviewer"))
    assert all(f"known speaker ({name}) are the same person" in printed for name in SUSPECTS)


def test_a_case_with_no_suspect(live, open_page, tmp_path):
    page = open_page(live, "practitioner")
    open_case_in_browser(page)
    upload(
        page,
        "Questioned",
        [spoken(tmp_path / f"threat-{n}.wav", SUSPECT, 30 + n, 40) for n in (1, 2)],
    )
    press(page, "Each of the 2 holds one speaker")
    go_on(page, "Start an analysis")
    choose_as_recorded(page)
    expect(page.get_by_text("against 1 other questioned voice")).to_be_visible()
    start_analysis_in_browser(page)
    accept_in_browser(page)
    assert headline(page) > 1
    printed = issue(page, open_page(live, "reviewer"))
    assert "and the other questioned speaker" in printed
    assert "suspect)" not in printed


def test_a_routine_case_takes_few_clicks_with_an_approved_method(live, open_page, tmp_path):
    admin, reviewer, page = (
        open_page(live, role) for role in ("admin", "reviewer", "practitioner")
    )
    follow(admin, "Methods")
    follow(admin, "New method")
    admin.get_by_label("Name").fill("Clean calls")
    admin.get_by_label("The kind of case").fill("Synthetic men")
    admin.get_by_label("Questioned speech, least").fill("15")
    choose_as_recorded(admin)
    expect(admin.get_by_role("row", name="Test speakers")).to_be_visible()
    assert_accessible(admin)
    press(admin, "Validate the method")
    expect(admin.get_by_text("Only a reviewer can approve")).to_be_visible(timeout=300_000)
    reviewer.goto(admin.url)
    expect(reviewer.get_by_role("article")).to_contain_text("Method report")
    assert_accessible(reviewer)
    reviewer.get_by_role("textbox").fill("Sound.")
    press(reviewer, "Approve")
    press(reviewer.get_by_role("dialog"), "Approve")
    expect(reviewer.get_by_text("By Reviewer")).to_be_visible()

    open_case_in_browser(page)
    page.evaluate("window.clicks = 0; addEventListener('pointerdown', () => window.clicks++, true)")
    upload(page, "Questioned", [spoken(tmp_path / "call.wav", SUSPECT, 41, 30)])
    upload(page, "Known", [spoken(tmp_path / "interview.wav", SUSPECT, 42, 40)])
    press(page, "Each of the 2 holds one speaker")
    go_on(page, "Start an analysis")
    page.get_by_label("Clean calls, version 1").check()
    expect(page.get_by_role("button", name="Accept the method")).to_be_enabled()
    assert_accessible(page)
    press(page, "Accept the method and compare")
    assert headline(page) > 1
    assert page.evaluate("window.clicks") == 6
    expect(page.get_by_text("It uses the approved method")).to_be_visible()
    assert_accessible(page)
