"""A case, taken through its analysis by the API or in the browser."""

from dataclasses import dataclass
from fractions import Fraction

import soundfile

from tests.support.cases import open_case
from tests.support.exhibits import ready_exhibit
from tests.support.lab import ok
from tests.support.populations import speech_manifest

POPULATION = {"speakers": 26, "seconds": 20}
AS_RECORDED = {"questioned_condition_id": "as-recorded", "known_condition_id": "as-recorded"}
"""These exhibits really are like the population, and inferring their conditions takes time."""
INFERRED = dict.fromkeys(AS_RECORDED)
RECORDINGS = {
    "interview": "116-288045",
    "call": "116-288048",
    "second-call": "116-288047",
    "stranger": "260-123286",
}


def small_population(shared, folder):
    """The manifest of a population of real speech that is just large enough to validate soundly."""
    return speech_manifest(shared, folder, **POPULATION)


def case_recordings(shared, folder, seconds=20):
    """Three sessions of a suspect and one of someone else, none of them in that population."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {}
    for name, stem in RECORDINGS.items():
        source = shared / "speech/audio" / f"{stem}.opus"
        paths[name] = folder / f"{name}.wav"
        soundfile.write(paths[name], *soundfile.read(source, frames=16000 * seconds))
    return paths


@dataclass
class ReadyCase:
    """A case with one questioned and one known exhibit, both marked."""

    lab: object
    client: object
    id: str
    plan: dict

    @property
    def url(self):
        return f"/api/cases/{self.id}"

    def add(self, path, side, **fields):
        return ready_exhibit(self.lab, self.client, self.id, path, side, **fields)["id"]

    def speaker(self, side):
        """The id of the speaker that the case was opened with."""
        return next(s["id"] for s in ok(self.client.get(self.url))["speakers"] if s["side"] == side)

    def preview(self, **changes):
        return ok(self.client.post(f"{self.url}/analyses/preview", json=self.plan | changes))

    def start(self, **changes):
        """Gives the analysis's address."""
        started = ok(self.client.post(f"{self.url}/analyses", json=self.plan | changes))
        return f"{self.url}/analyses/{started['id']}"

    def validate(self, **changes):
        url = self.start(**changes)
        self.lab.run_jobs()
        return url

    def accept(self, url):
        """Gives the analysis, compared."""
        ok(self.client.post(f"{url}/acceptance", json={"reason": "The best data that there are."}))
        self.lab.run_jobs()
        return ok(self.client.get(url))


def ready_case(lab, client, population_id, questioned, known, **details):
    case = ReadyCase(lab, client, open_case(client, **details)["id"], {})
    case.plan = {
        "questioned": [case.add(questioned, "questioned")],
        "known": [case.add(known, "known")],
        "population_id": population_id,
        "rotate": False,  # which is quicker
        **AS_RECORDED,
    }
    return case


def choose_as_recorded(page):
    for side in ("Questioned", "Known"):
        page.get_by_label(f"{side} condition").select_option(label="As recorded")


def start_analysis_in_browser(page):
    """On the page of a new analysis, with its choices made. Waits for the validation."""
    page.get_by_role("button", name="Start the validation").click()
    page.get_by_role("link", name="Read the validation report").wait_for(timeout=600_000)


def accept_in_browser(page):
    """On the page of a validated analysis. Waits for the result."""
    page.get_by_label("Reason for accepting").fill("The best data that there are.")
    page.get_by_role("button", name="Accept and compare").click()
    page.get_by_role("heading", name="Result", exact=True).wait_for(timeout=120_000)


def shown_lr(page, questioned_name):
    """The capped LR in the table of a compared analysis, or None for a refusal."""
    table = page.get_by_role("group", name="Comparisons")
    row = table.get_by_role("row").filter(
        has=page.get_by_role("button", name=questioned_name, exact=True)
    )
    text = row.get_by_role("cell").nth(6).inner_text()
    return None if text.startswith("Refused") else ratio_of(text)


def ratio_of(text):
    return float(Fraction(text.replace(",", "")))
