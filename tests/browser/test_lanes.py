"""Who speaks when, from the admin's install to listening side by side, with the real worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_editor import RECORD_SOUND
from tests.support.browser import assert_accessible
from tests.support.conversations import as_segments, turns_of_woman, two_women
from tests.support.exhibits import new_case
from tests.support.lab import ok
from voicecase.engine.audio.segments import total_s, within

COUNT_CLICKS = "window.clicks = 0; addEventListener('click', () => window.clicks++, true)"
GAINS = """() => {
    window.gains = [];
    const connect = AudioBufferSourceNode.prototype.connect;
    AudioBufferSourceNode.prototype.connect = function (node) {
        window.gains.push(node.gain.value);
        return connect.call(this, node);
    };
}"""


@pytest.fixture
def page(live, open_page, shared, segmentation, tmp_path):
    """A practitioner's, just after a call was uploaded to a new case."""
    admin = open_page(live, "admin")
    admin.goto("/model")
    admin.locator("input[type=file]").set_input_files(
        [segmentation, shared / "models/campplus.onnx"]
    )
    expect(admin.get_by_role("heading").filter(has_text=": installed")).to_have_count(2)
    assert_accessible(admin)

    page = open_page(live, "practitioner")
    page.set_viewport_size({"width": 1440, "height": 900})
    page.goto(f"/cases/{new_case(live.client('practitioner'))}/exhibits")
    page.evaluate(COUNT_CLICKS)
    section = page.get_by_role("region", name="Questioned recordings")
    with page.expect_file_chooser() as choosing:
        section.locator(".mantine-Dropzone-root").click()
    page.evaluate("window.clicks = 1")  # the drop zone passes its click on to its input
    choosing.value.set_files(two_women(shared, tmp_path / "call.wav"))
    return page


def test_a_call_is_taken_to_named_speakers_corrected_and_heard_side_by_side(live, page):
    page.evaluate(RECORD_SOUND)
    page.get_by_role("link", name="Choose the speaker").click()
    one, other = (page.get_by_role("group", name=f"Speaker {n}", exact=True) for n in (1, 2))
    other.get_by_role("button", name="Hear speaker 2").click()
    page.wait_for_function("() => window.sounded.some(([, , loud]) => loud)")
    assert page.evaluate("scrollY") == 0
    expect(page.locator("#lanes-hint")).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    other.get_by_role("button", name="Confirm").click()
    expect(other).to_contain_text("Confirmed: the speaker of interest")
    assert page.evaluate("window.clicks") <= 5
    exhibit = "/api" + page.url.removeprefix(live.url).partition("/lanes")[0]
    client = live.client("practitioner")
    own = as_segments(ok(client.get(f"{exhibit}/markings/1"))["speech"])
    assert total_s(within(own, turns_of_woman(1))) > 0.95 * total_s(own) > 6

    one.get_by_role("combobox").select_option(label="Somebody new…")
    page.get_by_role("dialog").get_by_label("Name").fill("the other caller")
    page.get_by_role("button", name="Save the speaker").click()
    expect(one).to_contain_text("the other caller (control)")

    lanes = page.get_by_role("application")
    lanes.press("ArrowDown")
    lanes.press("2")
    expect(other).to_contain_text("Changed")
    page.reload()
    expect(page.get_by_role("button", name="Confirm the changes")).to_be_visible()
    lanes.press("Control+z")
    expect(other).to_contain_text("Confirmed")
    one.get_by_role("button", name="More for speaker 1").click()
    page.get_by_role("menuitem", name="Merge into speaker 2").click()
    expect(one).to_be_hidden()
    page.get_by_role("button", name="Undo").click()
    expect(one).to_contain_text("Confirmed")

    page.get_by_role("link", name="All exhibits").click()
    page.get_by_role("link", name="Listen side by side").click()
    page.evaluate(GAINS)
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_function("() => window.gains.length")
    page.keyboard.press("t")
    expect(page.get_by_role("group", name="the other caller, in call.wav")).to_contain_text(
        "Playing"
    )
    page.wait_for_function("() => new Set(window.gains).size === 2")
    levels = [
        each["marking"]["quality"]["level_dbfs"] for each in ok(client.get(exhibit))["speakers"]
    ]
    gains = page.evaluate("[...new Set(window.gains)]")
    assert gains[0] / gains[1] == pytest.approx(10 ** ((levels[1] - levels[0]) / 20), rel=0.01)

    page.get_by_label("New note").last.fill("<b>A creak</b>")
    page.get_by_role("button", name="Add note").last.click()
    expect(page.get_by_role("button", name="Remove")).to_have_count(2)
    [note] = ok(client.get(f"{exhibit}/notes"))
    assert (note["text"], note["time_s"] < 13) == ("<b>A creak</b>", True)
    assert_accessible(page)


def test_a_call_that_is_confirmed_whole_shows_its_second_voice_and_is_mended_in_the_editor(page):
    expect(page.get_by_text("2 speakers were heard")).to_be_visible()
    page.get_by_role("button", name="Only the speaker of interest").click()
    expect(page.get_by_text("A second voice?")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Show in the editor").click()
    expect(page.get_by_text("This marking may hold a second voice")).to_be_visible()
    page.get_by_role("button", name="Unmark all of these").click()
    page.get_by_role("button", name="Save marking").click()
    expect(page.get_by_text("Saved as version 2")).to_be_visible()
    page.get_by_role("link", name="All exhibits").click()
    expect(page.get_by_text("Ready for analysis")).to_be_visible()
