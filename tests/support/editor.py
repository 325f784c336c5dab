"""Driving the marking editor in Chromium."""

from playwright.sync_api import expect

from tests.support.exhibits import new_case, read_exhibit
from tests.support.lab import ok

SOUND_Y, MARKS_Y = 70, 395


class Call:
    """A six-second exhibit with a different person on each channel."""

    def __init__(self, live, shared):
        self.client = live.client("practitioner")
        self.case_id = new_case(self.client)
        path = shared / "intake/one-party-per-channel.wav"
        self.url = read_exhibit(live, self.client, self.case_id, path)

    def save(self, client, base_version, *pairs):
        speech = [{"start_s": start_s, "end_s": end_s} for start_s, end_s in pairs]
        content = {"base_version": base_version, "channel": 1, "speech": speech}
        ok(client.post(f"{self.url}/markings", json=content))

    def saved(self, version, kind="speech"):
        marking = ok(self.client.get(f"{self.url}/markings/{version}"))
        return [time_s for each in marking[kind] for time_s in (each["start_s"], each["end_s"])]


class Editor:
    def __init__(self, page, call):
        page.goto(call.url.removeprefix("/api"))
        self.page, self.timeline = page, page.get_by_role("application")
        expect(self.timeline).to_have_attribute("aria-busy", "false")

    def drag(self, from_s, to_s, y=SOUND_Y):
        self.timeline.scroll_into_view_if_needed()
        box = self.timeline.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] * from_s / 6, box["y"] + y)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + box["width"] * to_s / 6, box["y"] + y, steps=2)
        self.page.mouse.up()

    def press(self, *keys):
        for key in keys:
            self.timeline.press(key)

    def says(self, text):
        expect(self.page.get_by_role("status").filter(has_text=text)).to_be_visible()

    def save(self, version):
        self.press("Control+s")
        self.says(f"Saved as version {version}")
