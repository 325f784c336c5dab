"""From tokens in the editor to the LR of a fusion, in Chromium with the real worker."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.analyses import (
    accept_in_browser,
    case_recordings,
    choose_as_recorded,
    start_analysis_in_browser,
)
from tests.support.browser import assert_accessible
from tests.support.exhibits import colleague, new_case, ready_exhibit
from tests.support.lab import ok
from tests.support.populations import import_population, speech_manifest
from voicecase.formats.annotations import read_annotation

SECONDS = 60
SESSIONS = {"call": ("questioned", "116-288048"), "interview": ("known", "116-288045")}


@pytest.fixture(scope="module")
def served(new_live):
    return new_live()


@pytest.fixture
def case(served, shared, tmp_path):
    """The addresses of a case's two exhibits, whose phones are labelled."""
    client, paths = served.client("practitioner"), case_recordings(shared, tmp_path, SECONDS)
    case_id, urls = new_case(client), {}
    for name, (side, stem) in SESSIONS.items():
        exhibit = ready_exhibit(served, client, case_id, paths[name], side)
        urls[name] = f"/cases/{case_id}/exhibits/{exhibit['id']}"
        phones = read_annotation(shared / f"speech/phones/{stem}.TextGrid")["phones"]
        tokens = [token._asdict() for token in phones if token.end_s < SECONDS]
        marking = {"base_version": 1, "channel": 1, "speech": [{"start_s": 0, "end_s": SECONDS}]}
        ok(client.post(f"/api{urls[name]}/markings", json=marking | {"tokens": tokens}))
    return case_id, urls


def save(page):
    page.get_by_role("application").press("Control+s")
    expect(page.get_by_text("Saved as version 3")).to_be_visible()


def kept(page):
    status = page.get_by_role("status").filter(has_text="kept")
    return int(status.inner_text().split()[0])


def test_seeing_rejecting_and_adding_tokens(served, case, open_page):
    case_id, urls = case
    page = open_page(served, "practitioner")
    page.goto(urls["call"])
    row, before = (
        page.get_by_role("group", name="Tokens of AY").get_by_role("row").nth(1),
        kept(page),
    )
    expect(row).to_contain_text(re.compile(r"F2 \d+ → \d+ Hz"))
    row.get_by_role("button", name="Show").click()
    expect(page.get_by_role("img", name="F2 and F3 of AY").first).to_be_visible()
    page.evaluate("""() => {
        const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (...given) {
            document.body.dataset.played = Math.round(1000 * this.buffer.duration);
            start.apply(this, given);
        };
    }""")
    row.get_by_role("button", name="Listen").click()
    expect(page.locator("body")).to_have_attribute(
        "data-played", re.search(r"(\d+) ms", row.inner_text())[1]
    )
    row.get_by_role("button", name="Reject").click()
    expect(row).to_contain_text("Rejected")
    expect(page.get_by_role("img", name="F2 and F3 of rejected AY")).to_be_visible()
    assert kept(page) == before - 1
    assert_accessible(page)

    add = page.get_by_role("button", name="Add the selection as a token")
    expect(add).to_be_disabled()
    page.get_by_role("combobox", name="New token's label").fill("ɑɪ")
    page.keyboard.press("Escape")
    add.click()
    expect(page.get_by_role("group", name="Tokens of ɑɪ")).to_contain_text("Kept")
    page.get_by_label("Draw formants").uncheck()
    expect(page.get_by_role("img", name="F2 and F3")).to_have_count(0)
    save(page)
    tokens = ok(served.client("practitioner").get(f"/api{urls['call']}/markings/3"))["tokens"]
    (rejected,) = (token for token in tokens if token["rejected"])
    assert rejected | {"label": "ɑɪ", "rejected": False} in tokens

    colleague(served, case_id, "reviewer")
    page = open_page(served, "reviewer", width=420)
    page.goto(urls["call"])
    expect(page.get_by_role("group", name="Tokens of AY")).to_contain_text("Rejected")
    expect(page.get_by_role("button", name=re.compile("^(Reject|Keep|Add the)"))).to_have_count(0)
    assert_accessible(page)


def test_a_fusion_measures_only_the_tokens_that_were_kept(
    served, case, open_page, shared, tmp_path
):
    case_id, urls = case
    manifest = speech_manifest(shared, tmp_path / "population", 48, 30, phones=True)
    import_population(served, manifest)
    page = open_page(served, "practitioner")
    page.goto(urls["call"])
    page.get_by_label("Speech sound").select_option("M")
    page.get_by_role("button", name="Reject M").first.click()
    expect(page.get_by_text("1 rejected")).to_be_visible()
    nasals = kept(page)
    save(page)

    page.goto(f"/cases/{case_id}/analyses/new")
    for name in ("formants", "nasals"):
        page.get_by_role("checkbox", name=name).check()
    page.get_by_role("checkbox", name="ivector").uncheck()
    choose_as_recorded(page)
    start_analysis_in_browser(page)
    accept_in_browser(page)
    expect(page.get_by_role("group", name="Result for call.wav")).to_contain_text(
        "Likelihood ratio"
    )
    expect(page.get_by_text("formants + nasals, fused")).to_be_visible()
    expect(
        page.get_by_text(re.compile(f"call.wav .* nasals system, .* cover all {nasals}"))
    ).to_be_visible()
