from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.exhibits import new_case, ready_exhibit
from tests.support.populations import import_population, speech_manifest
from voicecase.formats.audio import read_audio, write_wav
from voicecase.pipeline.speech.simulate import load_condition, simulate


def test_a_practitioner_proposes_hears_and_edits_a_condition(live, open_page, shared, tmp_path):
    import_population(live, speech_manifest(shared, tmp_path / "clean", speakers=6, seconds=15))
    other = speech_manifest(shared, tmp_path / "other", speakers=1, seconds=60, subset="test")
    speech = read_audio(min(other.parent.glob("audio/*.wav")))
    write_wav(tmp_path / "call.wav", simulate(speech, *load_condition("landline"), seed=0))
    client = live.client("practitioner")
    case_id = new_case(client)
    ready_exhibit(live, client, case_id, tmp_path / "call.wav", "questioned")

    page = open_page(live, "practitioner")
    page.goto(f"/cases/{case_id}/conditions")
    page.get_by_role("button", name="Propose from call.wav").click()
    editor = page.get_by_role("dialog")
    expect(editor.get_by_text("A file shows only its last codec")).to_be_visible()

    editor.get_by_label("Earlier codec").select_option(label="G.726")
    editor.get_by_label("Gain control").select_option(label="There was none")
    editor.get_by_role("button", name="Add a step").click()
    editor.get_by_role("menuitem", name="Room", exact=True).click()
    editor.get_by_label("Microphone up").fill("9")
    editor.get_by_role("button", name="Simulate a sample").click()
    expect(editor.get_by_text("step 1, room: the microphone must be inside")).to_be_visible()
    editor.get_by_label("Microphone up").fill("1,1")
    editor.get_by_label("Noise file").set_input_files(shared / "speech" / "noise" / "babble.flac")
    expect(editor.get_by_role("checkbox", name="babble.flac")).to_be_checked()
    editor.get_by_role("button", name="Simulate a sample").click()
    expect(editor.get_by_text("Simulated: pauses")).to_be_visible(timeout=60_000)
    expect(editor.get_by_text("Likely (100% of the channels): G.726")).to_be_visible()
    heard = editor.locator("audio[aria-label*='Simulated']")
    heard.evaluate("audio => audio.play()")
    assert 14 < heard.evaluate("audio => audio.duration") < 16
    assert_accessible(page)

    editor.get_by_role("button", name="Save", exact=True).click()
    saved = page.get_by_role("group", name="Like call.wav")
    for words in ("(2.3, 1.6, 1.1) m", "no gain control, G.726", "babble.flac"):
        expect(saved).to_contain_text(words)
    assert_accessible(page)

    page.goto("/conditions")
    expect(page.get_by_role("group", name="landline")).to_be_visible()
    expect(page.get_by_text("call.wav")).to_have_count(0)
    assert_accessible(page)
