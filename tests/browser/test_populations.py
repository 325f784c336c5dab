import shutil

import soundfile
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.population_steps import choose_folder, create_population, import_in_browser
from tests.support.populations import speech_manifest


def button(page, name):
    return page.get_by_role("button", name=name)


def test_an_admin_imports_corrects_and_withdraws(shared, new_live, open_page, tmp_path):
    live = new_live(import_roots=[tmp_path])
    folder = tmp_path / "corpus"
    manifest = speech_manifest(shared, folder, speakers=3, seconds=12)
    page = open_page(live, "admin")
    import_in_browser(page, "Clean", folder)
    expect(page.get_by_text("3 of 3 speakers can be tested")).to_be_visible()

    speech, rate_hz = soundfile.read(folder / "audio/19-198.wav")
    soundfile.write(folder / "audio/posing.flac", speech[9001:] / 2, rate_hz)
    (folder / "audio/notes.wav").write_text("not audio")
    rows = manifest.read_text() + "audio\\posing.flac,19,new,F\naudio/notes.wav,19,x,F\n"
    manifest.write_text(rows + "audio/lost.wav,<b>张伟</b>,1,M\n")
    create_population(page, "Typed by hand")
    assert_accessible(page)
    choose_folder(page, folder)
    expect(page.get_by_role("row", name="lost.wav")).to_contain_text("is not among the files")
    expect(page.get_by_role("cell", name="<b>张伟</b>")).to_be_visible()

    page.route("**/import/files", lambda route: route.abort(), times=1)
    button(page, "Upload and check 8 files").click()
    expect(page.get_by_text("was cut off before")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Drop the same folder again")).to_be_visible()
    manifest.write_text(rows)
    choose_folder(page, folder)
    expect(page.get_by_role("row", name="lost.wav")).to_be_hidden()
    button(page, "Upload and check").click()
    expect(page.get_by_role("row", name="posing.flac")).to_contain_text("a copy of row 2")
    expect(button(page, "Import 7 recordings")).to_be_disabled()
    page.get_by_label("Leave out the 1 row with problems").check()
    assert_accessible(page)
    button(page, "Import 7 recordings").click()

    button(page, "Filter by").click()
    page.get_by_role("menuitem", name="Speaker").click()
    page.get_by_label("Speaker: values").first.click()
    page.get_by_role("option", name="19", exact=True).click()
    page.keyboard.press("Escape")
    expect(page.get_by_text("1 of 1 speaker can be tested")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("tab", name="Suspected copies").click()
    button(page, "posing.flac").click()
    details = page.get_by_role("dialog")
    played = "async (audio) => { audio.muted = true; await audio.play(); return audio.duration }"
    assert 11 < details.locator("audio").first.evaluate(played) < 12
    assert_accessible(page)
    details.get_by_role("textbox", name="Session").fill("198")
    button(page, "Save corrections").click()
    expect(page.get_by_role("tab", name="Suspected copies")).to_be_hidden()
    expect(page.get_by_role("row", name="posing.flac")).to_contain_text("198")

    page.get_by_role("tab", name="Withdrawals").click()
    page.get_by_role("textbox", name="Speaker").fill("19")
    button(page, "Review").click()
    expect(page.get_by_role("dialog")).to_contain_text("This erases 3 recordings")
    button(page, "Withdraw and erase").click()
    expect(page.get_by_text("Still stored: 2 files, in Clean")).to_be_visible()
    expect(page.get_by_text("2 speakers, 4 recordings")).to_be_visible()

    create_population(page, "From names")
    page.get_by_label("Subfolder").first.fill("corpus/audio")
    button(page, "Use this folder").click()
    page.get_by_text("From file names").click()
    button(page, "As in LibriSpeech").click()
    expect(page.get_by_text("6 recordings of 3 speakers")).to_be_visible()
    button(page, "Discard import").click()
    page.get_by_role("dialog").get_by_role("button", name="Discard import").click()
    archive = shutil.make_archive(tmp_path / "corpus", "zip", folder)
    page.get_by_label("Drop a folder or a zip").set_input_files(archive)
    button(page, "Check the recordings").click()
    expect(button(page, "Import 4 recordings")).to_be_visible()
    expect(page.get_by_text("This audio was withdrawn from Typed by hand")).to_have_count(3)
