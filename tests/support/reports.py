"""A case's report, taken through its review by the API."""

import csv
from dataclasses import dataclass
from functools import cache

from tests.reports.samples import ARABIC, CHINESE, POLISH
from tests.support.analyses import ready_case
from tests.support.lab import ok
from tests.support.populations import import_population
from tests.support.voices import synthetic_population, synthetic_recordings

SECRET = "Hush"
"""Part of the name of every population speaker, session and file."""
AWKWARD = (f"={SECRET}(A1)", f"{SECRET}{CHINESE}", f"{SECRET} {ARABIC}", f"<b>{SECRET}, {POLISH}")
JUDGEMENT = "The speakers are of one dialect, and were recorded as the exhibits were."


@dataclass
class CaseReport:
    """The latest version of a case's report, as a practitioner of that case sees it."""

    client: object
    case_id: str

    @property
    def base(self):
        return f"/api/cases/{self.case_id}/reports"

    @property
    def now(self):
        return ok(self.client.get(self.base))["reports"][0]

    @property
    def url(self):
        return f"{self.base}/{self.now['id']}"

    def start(self, **text):
        text = text or {"no_evaluation_reason": "Too short."}
        ok(self.client.post(self.base, json={"judgement": JUDGEMENT} | text))
        return self

    def act(self, client, action, **body):
        now = self.now
        body = {"revision": now["revision"]} | body
        if action == "approve":
            body.setdefault("confirms_judgement", True)
        return client.post(f"{self.base}/{now['id']}/{action}", json=body)

    def edit(self, **text):
        return self.client.put(
            self.url, json={"revision": self.now["revision"], "judgement": JUDGEMENT} | text
        )

    def send(self, reviewer):
        return self.act(self.client, "send", reviewer_id=reviewer.user_id)

    def issue(self, reviewer):
        ok(self.send(reviewer))
        ok(self.act(reviewer, "approve"))
        return self

    def document(self, name="case"):
        return ok(self.client.get(f"{self.url}/documents/{name}"))

    def pdf(self, name="case"):
        return self.client.get(f"{self.url}/documents/{name}/pdf").content


@cache
def stocked_lab(new_lab, base):
    """One laboratory for a session: gives it, its population's id, and recordings for cases."""
    folder = base / "stock"
    manifest = synthetic_population(folder)
    with manifest.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    speakers = sorted({row["speaker"] for row in rows})
    for row in rows:
        place = speakers.index(row["speaker"])
        name = f"{SECRET}-{row['speaker']}-{row['session']}.wav"
        (folder / row["file"]).rename(folder / name)
        row["speaker"] = f"{AWKWARD[place % len(AWKWARD)]}{place}"
        row["file"], row["session"] = name, SECRET + row["session"]
    with manifest.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    lab = new_lab()
    return lab, import_population(lab, manifest), synthetic_recordings(folder / "case")


def compared_case(stock, username, **details):
    """Gives a new case, and its analysis, which has a likelihood ratio."""
    lab, population_id, voices = stock
    client = lab.client("practitioner", username=username)
    case = ready_case(lab, client, population_id, voices["call"], voices["interview"], **details)
    return case, case.accept(case.validate())


def save_in_browser(page):
    page.get_by_label("Why the population and the conditions").fill(JUDGEMENT)
    page.get_by_role("button", name="Save and read the draft").click()


def approve_in_browser(page):
    page.get_by_label("I confirm that the population").check()
    page.get_by_role("button", name="Approve and issue").click()
    page.get_by_role("dialog").get_by_role("button", name="Approve and issue").click()
