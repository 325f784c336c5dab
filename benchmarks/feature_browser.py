"""Features timed in Chromium, from the click until the result shows, and each page's loading."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from feature_api import PATIENCE_S, REASON, Api
from feature_clock import Clock, Steps
from playwright.sync_api import Page, sync_playwright
from served_laboratory import Laboratory

from voicecase.app.accounts.access import COOKIE

PAGE_TARGET_S = 1
PLAIN_PAGES = (
    "cases cases/new import reviews populations conditions studies studies/new jobs model "
    "laboratory accounts account audit"
)
CASE_TABS = "propositions exhibits conditions analyses analyses/new report history"
WATCH = """
let waiting = 0, since = 0;
const send = window.fetch;
window.fetch = (...request) => (waiting++, send(...request).finally(() => waiting--));
window.usableAt = () => (since && performance.now() - since > 100 ? since : 0);
setInterval(() => {
  const busy = document.querySelector(".mantine-Loader-root, [aria-busy=true]");
  since = waiting || busy || !document.querySelector("h1") ? 0 : since || performance.now();
}, 10);
"""
"""A page is usable once it has its heading, shows no spinner and awaits no answer."""


@contextmanager
def chromium(laboratory: Laboratory, *secrets: str) -> Iterator[list[Page]]:
    """A page for each login."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        pages = []
        for secret in secrets:
            # Playwright's waiting evaluates text, which the pages' security policy forbids.
            context = browser.new_context(base_url=laboratory.url, bypass_csp=True)
            context.add_cookies([{"name": COOKIE, "value": secret, "url": laboratory.url}])
            context.add_init_script(WATCH)
            context.set_default_timeout(30_000)
            pages.append(context.new_page())
        yield pages
        browser.close()


def visit(page: Page, path: str) -> float:
    """Load a page afresh, and give the seconds until it was usable."""
    page.goto(path, wait_until="commit")
    usable_ms = page.wait_for_function("() => window.usableAt?.()").json_value()
    if page.get_by_text("This could not be shown").count():
        raise SystemExit(f"{path} could not be shown.")
    return usable_ms / 1000


class Browser:
    def __init__(self, clock: Clock, api: Api, page: Page, reviewer: Page) -> None:
        self.clock, self.api, self.page, self.reviewer = clock, api, page, reviewer

    def steps(self) -> Steps:
        return {
            "pages": self.visit_pages,
            "inspect": lambda: self.exhibit,
            "marking": self.mark,
            "population": self.import_population,
            "simulate": self.simulate,
            "validate": lambda: self.analysis,
            "compare": lambda: self.case,
            "reports": self.download_reports,
            "review": lambda: self.issued,
            "bundle": self.exchange_bundle,
            "study": self.study,
        }

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name).first.click()

    def see(self, text: str, page: Page | None = None) -> None:
        """Checks every frame: a locator would check only twice a second."""
        shown = "(text) => document.body.innerText.includes(text)"
        (page or self.page).wait_for_function(shown, arg=text, timeout=1000 * PATIENCE_S)

    def download(self, row: str, name: str) -> None:
        with self.clock(row):
            with self.page.expect_download() as download:
                self.page.get_by_text(name).first.click()
            download.value.path()

    def choose_population(self) -> None:
        choice = self.page.get_by_role("combobox", name="Population", exact=True)
        if self.api.population_name not in choice.input_value():
            choice.click()
            self.page.get_by_role("option", name=self.api.population_name).click()
        self.see("Training speakers")
        self.api.empty_cache()

    def visit_pages(self) -> None:
        """Each is a full load, with whatever scripts earlier pages left in the browser's cache."""
        visit(self.reviewer, "/account")
        api, population = self.api, f"/populations/{self.api.population_id}"
        paths = {name: f"/{name}" for name in PLAIN_PAGES.split()}
        paths |= {f"a case's {tab}": f"{api.case}/{tab}" for tab in CASE_TABS.split()}
        paths |= {
            "a case's report": f"{api.issued}/report",
            "the marking editor": api.exhibit,
            "an analysis": api.analysis,
            "a validation report": f"{api.analysis}/report",
            "a population": population,
            "a population's import": f"{population}/import",
            "a study": api.study,
        }
        for name, path in paths.items():
            page = self.reviewer if name == "reviews" else self.page
            self.clock.note(f"Page: {name}", visit(page, path), PAGE_TARGET_S)

    @cached_property
    def exhibit(self) -> str:
        exhibits, path = f"{self.api.open_case()}/exhibits", self.api.inputs.recording
        visit(self.page, exhibits)
        with self.clock("Inspect or upload"):
            self.page.get_by_label("Add a questioned recording").set_input_files(path)
            self.see("Only the speaker of interest")
        return exhibits

    def mark(self) -> None:
        case, path = self.api.open_case(), self.api.inputs.recording
        exhibit = f"{case}/exhibits/{self.api.upload(case, 'questioned', path)}"
        marking = {"base_version": 0, "channel": 1, "speech": self.api.inputs.regions}
        self.api.post(f"{exhibit}/markings", json=marking)
        visit(self.page, exhibit)
        with self.clock("Save a marking"):
            for key in ("Control+a", "s", "Control+s"):
                self.page.get_by_role("application").press(key)
            self.see("Saved as version 2")

    def import_population(self) -> None:
        folder, name = self.api.inputs.manifests[0].parent, f"By browser, {self.clock.size}"
        created = self.api.post("/populations", json={"name": name})
        visit(self.page, f"/populations/{created['id']}/import")
        with self.clock("Import a population"):
            self.page.get_by_label("Folder of recordings").set_input_files(folder)
            self.press("Upload and check")
            admit = f"Import {2 * self.api.inputs.size.speakers} recordings"
            self.see(admit)
            self.press(admit)
            self.page.get_by_role("heading", name=name, exact=True).wait_for()

    def simulate(self) -> None:
        visit(self.page, f"{self.api.ready_case()[0]}/conditions")
        self.press("Propose from")
        self.see("Simulate a sample")
        self.page.get_by_label("Clean speech from").select_option(self.api.population_id)
        with self.clock("Simulate a sample"):
            self.press("Simulate a sample")
            self.see("Simulated: pauses")

    @cached_property
    def analysis(self) -> str:
        visit(self.page, f"{self.api.ready_case()[0]}/analyses/new")
        self.choose_population()
        for side in ("Questioned", "Known"):
            self.page.get_by_label(f"{side} condition").select_option(label="As recorded")
        with self.clock("Validate"):
            self.press("Start the validation")
            self.see("Read the validation report")
        return self.page.url

    @cached_property
    def case(self) -> str:
        """With a likelihood ratio."""
        visit(self.page, self.analysis)
        self.page.get_by_label("Reason for accepting").fill(REASON)
        self.api.empty_cache()
        with self.clock("Compare"):
            self.press("Accept and compare")
            self.page.wait_for_function("() => document.querySelector('[aria-label^=Result]')")
        return self.analysis.partition("/analyses/")[0]

    @cached_property
    def report(self) -> str:
        visit(self.page, f"{self.case}/report")
        self.page.get_by_label("Why the population and the conditions").fill("One corpus.")
        with self.clock("Draft a case report"):
            self.press("Save and read the draft")
            self.see("Send for review")
        return f"{self.case}/report"

    def download_reports(self) -> None:
        visit(self.page, self.report)
        self.download("Case report as PDF", "Download the draft PDF")
        visit(self.page, f"{self.analysis}/report")
        self.download("Validation report as PDF", "Report as PDF")

    @cached_property
    def issued(self) -> str:
        visit(self.page, self.report)
        with self.clock("Send for review"):
            self.press("Send for review")
            self.see("Withdraw from review")
        visit(self.reviewer, self.report)
        self.reviewer.get_by_label("I confirm that the population").check()
        self.reviewer.get_by_role("button", name="Approve and issue").click()
        with self.clock("Approve and issue"):
            self.reviewer.get_by_role("dialog").get_by_role("button", name="Approve and").click()
            self.see("Issued: report", self.reviewer)
        return self.report

    def exchange_bundle(self) -> None:
        bundle = self.api.bundle
        visit(self.page, self.issued)
        self.download("Export a bundle", "Export the bundle")
        visit(self.page, "/import")
        with self.clock("Import a bundle"):
            self.page.locator("input[type=file]").set_input_files(bundle)
            self.page.wait_for_url("**/cases/**")

    def study(self) -> None:
        assert self.api.population_id
        visit(self.page, "/studies/new")
        self.page.get_by_role("radio", name="Sessions").check()
        self.choose_population()
        with self.clock("Sessions study"):
            self.press("Start the study")
            self.see("Report as PDF")
