"""A corrected sheet, a merge of two speakers and a reset password are each shown."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.cases import open_case
from tests.support.lab import ok
from tests.support.populations import import_population, speech_manifest


def test_an_admin_corrects_a_sheet_and_merges_speakers(shared, new_live, open_page, tmp_path):
    live = new_live(import_roots=[tmp_path])
    manifest = speech_manifest(shared, tmp_path / "corpus", speakers=3, seconds=5)
    population = import_population(live, manifest)
    page = open_page(live, "admin")
    page.goto(f"/populations/{population}/import")
    page.get_by_label("Subfolder").first.fill("corpus")
    page.get_by_role("button", name="Use this folder").click()
    page.get_by_role("button", name="Check the recordings").click()
    expect(page.get_by_text("There is nothing new to import")).to_be_visible()

    manifest.write_text(manifest.read_text().replace("read", "call", 2))
    page.get_by_role("button", name="Read the folder again").click()
    expect(page.get_by_text('style from "read" to "call"')).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("button", name="Apply 2 corrections").click()
    expect(page.get_by_text("Corrected 2 recordings")).to_be_visible()

    page.get_by_role("tab", name="Recordings").click()
    page.get_by_role("button", name="19-198.wav").click()
    details = page.get_by_role("dialog")
    _, other, _, sex, *_ = manifest.read_text().splitlines()[-1].split(",")
    details.get_by_role("textbox", name="Sex").fill(sex)
    details.get_by_role("textbox", name="Speaker").fill(other)
    details.get_by_label("in all of this speaker").check()
    details.get_by_role("button", name="Save corrections").click()
    details.get_by_label("They are one person").check()
    details.get_by_role("button", name="Save corrections").click()
    expect(page.get_by_text("2 speakers, 6 recordings")).to_be_visible()

    client = live.client("practitioner")
    case_id = open_case(client)["id"]
    member = live.client("practitioner", username="colleague")
    ok(client.put(f"/api/cases/{case_id}/colleagues/{member.user_id}"))
    reset = {"password": "a temporary one"}
    ok(live.client("admin").put(f"/api/users/{member.user_id}/password", json=reset))
    page.goto("/audit")
    expect(page.get_by_text(f"speaker from “19” to “{other}”")).to_be_visible()
    page = open_page(live, "practitioner")
    page.goto(f"/cases/{case_id}/history")
    expect(page.get_by_role("note")).to_contain_text("password of Colleague was reset by Admin")
    assert_accessible(page)
