"""Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from voicecase.app.accounts.access import COOKIE

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
NAMES = ("chromium", "chromium-browser", "google-chrome")
TIMEOUT_MS = 60_000


@contextmanager
def launch():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        pytest.skip("needs Chromium on PATH")
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


class Visits:
    """Each page has cookies of its own, as another person's browser would."""

    def __init__(self, browser):
        self.browser = browser
        self.contexts = []
        self.errors = []

    def open(self, live, *roles, username=None, width=1366):
        context = self.browser.new_context(
            base_url=live.url,
            viewport={"width": width, "height": 850},
            locale="en-GB",
            reduced_motion="reduce",
        )
        self.contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        if roles or username:
            _, secret = live.log_in(*roles, username=username)
            context.add_cookies([{"name": COOKIE, "value": secret, "url": live.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_blocked_content)
        page.goto("/")
        return page

    def _note_blocked_content(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def close(self):
        for context in self.contexts:
            context.close()


def assert_accessible(page):
    """Run axe-core on the page as it stands."""
    page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run().then((results) => results.violations)")
    found = [
        f"{each['id']}: {node['html'][:200]}: {node['failureSummary']}"
        for each in violations
        for node in each["nodes"]
    ]
    assert not found, "\n".join(found)
