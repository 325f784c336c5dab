"""The exhibits tab and the marking editor, in Chromium with the real worker."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.editor import MARKS_Y, Call, Editor
from tests.support.exhibits import colleague, new_case, upload_exhibit
from tests.support.lab import ok

RECORD_SOUND = """() => {
    window.sounded = [];
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        const loud = this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.02);
        window.sounded.push([when, this.buffer.duration, loud]);
        start.call(this, when);
    };
}"""
DARK_SHARE = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(50, 140, canvas.width - 50, 230);
    const dark = data.filter((value, n) => n % 4 === 0 && value < 128 && data[n + 3]);
    return (4 * dark.length) / data.length;
}"""


@pytest.fixture(scope="module")
def served(new_live):
    return new_live()


@pytest.fixture
def call(served, shared):
    return Call(served, shared)


def test_uploading_confirming_and_refusing(served, open_page, shared):
    page = open_page(served, "practitioner")
    page.goto(f"/cases/{new_case(served.client('practitioner'))}/exhibits")
    upload_exhibit(page, shared / "intake/mobile-note.amr", "questioned")
    card = page.get_by_role("article", name="mobile-note.amr")
    expect(card).to_contain_text("AMR-NB")
    played_s = card.locator("audio").evaluate("(audio) => audio.play().then(() => audio.duration)")
    assert played_s == pytest.approx(6, abs=0.1)

    card.get_by_role("button", name="Edit details").click()
    page.get_by_label("Exhibit reference").fill("<b>AB/1</b>")
    page.get_by_label("Date of recording").fill("2024-05-03")
    page.get_by_role("button", name="Save details").click()
    expect(card).to_contain_text("<b>AB/1</b> · 6 s · recorded 3 May 2024")

    files = [shared / "intake" / name for name in ("camera-no-audio.mp4", "cut-short.wav")]
    page.get_by_label("Add a known recording").set_input_files(files)
    expect(page.get_by_text("camera-no-audio.mp4 has no audio stream.")).to_be_visible()
    expect(page.get_by_text("The file ends before its header says")).to_be_visible()
    assert_accessible(page)


def test_marking_by_mouse_and_keyboard(served, open_page, call):
    editor = Editor(page := open_page(served, "practitioner"), call)
    assert 0.02 < editor.timeline.locator("canvas").first.evaluate(DARK_SHARE) < 0.6
    page.get_by_text("Channel 2", exact=True).click()
    editor.drag(1, 4)
    editor.press("s")
    editor.drag(2, 2.5)
    editor.press("Delete")
    editor.drag(4, 5, MARKS_Y)
    editor.drag(0.2, 0.8)
    page.get_by_role("button", name="Noise only").click()
    editor.press("Control+a", "s")
    editor.says("6 s marked on channel 2, in 1 region")
    editor.press("Control+z", "Control+z", "Control+Shift+z")
    editor.save(1)
    assert call.saved(1) == pytest.approx([1, 2, 2.5, 5], abs=0.02)
    assert call.saved(1, "noise") == pytest.approx([0.2, 0.8], abs=0.02)
    assert ok(call.client.get(call.url))["marking"]["channel"] == 2
    assert_accessible(page)

    page.evaluate(RECORD_SOUND)
    editor.press("Home", "m")
    page.wait_for_function("() => window.sounded.length === 2")
    first, second = page.evaluate("window.sounded")
    assert [first[1:], second[1:]] == [[pytest.approx(s, abs=0.03), True] for s in (1, 2.5)]
    assert second[0] >= first[0] + first[1] - 1e-6
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()

    for label, typed in (("Selection start", "0:05,25"), ("Selection end", "5.5")):
        page.get_by_label(label).fill(typed)
        page.get_by_label(label).press("Enter")
    editor.press("Shift+ArrowRight", "s", "z")
    editor.drag(3, 3)
    expect(page.get_by_label("Selection start")).to_have_value("0:05.390")
    editor.save(2)
    assert call.saved(2)[4:] == pytest.approx([5.25, 5.53])


def test_proposals_import_export_and_unsaved_work(served, open_page, call):
    editor = Editor(page := open_page(served, "practitioner"), call)
    page.get_by_role("button", name="Mark all detected").click()
    editor.says("Not saved")
    page.get_by_role("link", name="All exhibits").click()
    page.get_by_role("button", name="Keep editing").click()
    editor.save(1)
    proposal = ok(call.client.get(f"{call.url}/proposal", params={"channel": 1}))
    assert call.saved(1) == [time_s for each in proposal for time_s in each.values()]

    labels = {"name": "turns.txt", "mimeType": "text/plain", "buffer": b"0\t1\tAnna\n2\t4\tBen\n"}
    page.get_by_label("Marking file").set_input_files(labels)
    page.get_by_label("Speech of the speaker of interest").select_option("“Ben” in “labels”: 2 s")
    page.get_by_role("button", name="Import", exact=True).click()
    editor.save(2)
    page.get_by_role("button", name="Export version 2").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Audacity labels").click()
    assert download.value.path().read_text() == "2.000000\t4.000000\tspeech\n"


def test_two_people_at_once_lose_nothing_and_a_reviewer_changes_nothing(served, open_page, call):
    call.save(call.client, 0, (1, 3))
    editor = Editor(page := open_page(served, "practitioner"), call)
    call.save(colleague(served, call.case_id, "practitioner"), 1, (1, 3), (5, 5.5))
    editor.drag(1.5, 2)
    editor.press("Delete")
    editor.drag(3.5, 4)
    editor.press("s", "Control+s")
    page.get_by_role("button", name="Combine both").click()
    editor.save(3)
    assert call.saved(3) == pytest.approx([1, 1.5, 2, 3, 3.5, 4, 5, 5.5], abs=0.02)

    colleague(served, call.case_id, "reviewer")
    review = Editor(open_page(served, "reviewer", width=420), call)
    review.press("Control+a", "Delete", "Space")
    expect(review.page.get_by_role("button", name="Stop")).to_be_visible()
    review.press("Space", "ArrowDown", "Space", "ArrowDown", "Space")
    review.says("in 4 regions. Saved as version 3")
    expect(review.page.get_by_role("button", name="Save marking")).to_have_count(0)
    assert review.page.evaluate("document.documentElement.scrollWidth") <= 420


def test_the_other_party_gets_a_marking_of_their_own(served, open_page, shared):
    call, page = Call(served, shared), open_page(served, "practitioner")
    call.save(call.client, 0, (0, 2))
    page.goto(f"/cases/{call.case_id}/exhibits")
    page.get_by_label("Add a speaker to").select_option(label="Somebody new…")
    page.get_by_role("dialog").get_by_label("Name").fill("Suspect B")
    page.get_by_role("dialog").get_by_label("Known").check()
    page.get_by_role("button", name="Save the speaker").click()
    link = page.get_by_role("link", name="Mark their speech")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert_accessible(page)
    editor = Editor(page, SimpleNamespace(url=link.get_attribute("href")))
    expect(page.get_by_role("heading", name="Suspect B (known)")).to_be_visible()
    editor.drag(3, 5)
    editor.press("s")
    editor.save(1)
    first, second = ok(call.client.get(call.url))["speakers"]
    assert (first["marking_version"], call.saved(1)) == (1, [0, 2])
    assert second["marking"]["marked_s"] == pytest.approx(2, abs=0.1)
    page.goto(f"/cases/{call.case_id}/propositions")
    expect(page.get_by_text("known speaker (Suspect B) are the same person")).to_be_visible()
    assert_accessible(page)
