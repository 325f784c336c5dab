"""From clean speech and two degraded exhibits to an issued report that a bundle reproduces."""

import json
import subprocess
import sys
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.reports.samples import ARABIC, CHINESE, MARKUP, POLISH, pages
from tests.support.analyses import (
    accept_in_browser,
    case_recordings,
    start_analysis_in_browser,
)
from tests.support.browser import assert_accessible
from tests.support.cases import open_case_in_browser
from tests.support.exhibits import upload_exhibit
from tests.support.lab import ok
from tests.support.populations import import_population, speech_manifest
from tests.support.reports import approve_in_browser, save_in_browser

LABORATORY = f"{POLISH} {CHINESE}"


def voicecase(*arguments):
    command = [sys.executable, "-m", "voicecase", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        follow(page, name)
    return download.value.path()


@pytest.fixture
def exhibits(shared, tmp_path):
    """A speaker from outside the population, over a landline and in an interview room."""
    clean = case_recordings(shared, tmp_path / "clean")
    call, interview = tmp_path / f"{CHINESE} <i>.wav", tmp_path / f"{ARABIC}.wav"
    for source, target, name in (("call", call, "landline"), ("interview", interview, "interview")):
        done = voicecase("simulate", clean[source], target, "--condition", name)
        assert done.returncode == 0, done.stderr
    return call, interview


def name_the_laboratory(admin, tmp_path):
    Image.new("RGB", (120, 120), "navy").save(tmp_path / "logo.png")
    follow(admin, "Laboratory")
    admin.get_by_label("Name of the laboratory").fill(LABORATORY)
    press(admin, "Save")
    expect(admin.get_by_text("Saved.")).to_be_visible()
    admin.locator("input[type=file]").set_input_files(tmp_path / "logo.png")
    expect(admin.get_by_alt_text("The laboratory's logo")).to_be_visible()
    assert_accessible(admin)


def review(practitioner, reviewer):
    """The report is returned once, and then approved."""
    report = practitioner.get_by_role("article")
    practitioner.get_by_label("Background").fill(MARKUP)
    save_in_browser(practitioner)
    expect(report).to_contain_text("Draft: not approved")
    expect(report.get_by_role("figure").get_by_text("This case:")).to_be_visible()
    assert_accessible(practitioner)
    press(practitioner, "Send for review")
    expect(practitioner.get_by_role("heading", name="In review")).to_be_visible()

    reviewer.goto("/reviews")
    expect(reviewer.get_by_role("cell", name=MARKUP)).to_be_visible()
    assert_accessible(reviewer)
    follow(reviewer, "2027/014")
    reviewer.get_by_role("tab", name="Validation report").click()
    expect(reviewer.get_by_role("article")).to_contain_text("Simulated: landline")
    reviewer.get_by_label("Your note").fill("Say what you heard.")
    press(reviewer, "Return for changes")
    expect(reviewer.get_by_role("heading", name="Returned")).to_be_visible()

    practitioner.reload()
    expect(practitioner.get_by_text("Say what you heard.")).to_be_visible()
    press(practitioner, "Edit the report")
    practitioner.get_by_label("Your remarks").fill(ARABIC)
    save_in_browser(practitioner)
    press(practitioner, "Send for review")
    expect(practitioner.get_by_role("heading", name="In review")).to_be_visible()

    reviewer.reload()
    approve_in_browser(reviewer)
    expect(reviewer.get_by_role("heading", name="Issued: report")).to_be_visible()


def test_an_issued_report_is_reproduced_from_its_bundle(
    live, open_page, shared, exhibits, tmp_path
):
    import_population(live, speech_manifest(shared, tmp_path / "people", speakers=36, seconds=15))
    admin, page, reviewer = (open_page(live, r) for r in ("admin", "practitioner", "reviewer"))
    name_the_laboratory(admin, tmp_path)

    case_url = open_case_in_browser(page, title=MARKUP)
    upload_exhibit(page, exhibits[0], "questioned")
    upload_exhibit(page, exhibits[1], "known")
    page.goto(f"{case_url}/analyses/new")
    page.get_by_label("Questioned condition").select_option(label="landline")
    page.get_by_label("Known condition").select_option(label="interview")
    start_analysis_in_browser(page)
    accept_in_browser(page)
    ratio = ok(live.client("practitioner").get("/api/cases" + page.url.split("/cases")[1]))
    ratio = ratio["comparisons"][0]["ratio"]

    follow(page, "Report")
    review(page, reviewer)
    page.reload()
    expect(page.get_by_role("article")).to_contain_text("on approval by Reviewer")
    expect(page.get_by_role("article")).not_to_contain_text("Draft")
    printed = " ".join(pages(downloaded(page, "Download the issued PDF").read_bytes()))
    for words in (f"Likelihood ratio: {ratio['lr']}", LABORATORY, MARKUP, exhibits[0].name):
        expect(page.get_by_role("article")).to_contain_text(words)
        assert words in printed
    expect(page.get_by_role("article").get_by_text(ARABIC, exact=True)).to_be_visible()

    bundle = downloaded(page, "Export the bundle")
    done = voicecase("reproduce", bundle, "--json")
    assert done.returncode == 0, done.stderr
    checks = json.loads(done.stdout)["analyses"][0]["comparisons"][0]["checks"]
    assert {check["name"]: check["recomputed"] for check in checks} == pytest.approx(
        {name: ratio[name] for name in ("log10_lr", "log10_lr_unbounded")}, abs=0.001
    )

    with zipfile.ZipFile(bundle) as old, zipfile.ZipFile(tmp_path / "changed.zip", "w") as new:
        for name in old.namelist():
            content = bytearray(old.read(name))
            if name.startswith("exhibits/1-"):
                content[5000] ^= 1
            new.writestr(name, content)
    done = voicecase("reproduce", tmp_path / "changed.zip")
    assert done.returncode == 1
    assert "exhibits/1-" in done.stderr
    assert "does not have the hash that was recorded" in done.stderr

    follow(page, "Import a case")
    expect(page.get_by_role("heading", name="What you get")).to_be_visible()
    assert_accessible(page)
    page.locator("input[type=file]").set_input_files(bundle)
    follow(page, "Exhibits")
    expect(page.get_by_text("Ready for analysis")).to_have_count(2)
    assert not page.url.startswith(case_url)
