"""Getting an exhibit into a case, through the API or the page."""

from uuid import UUID

from tests.support.cases import open_case
from tests.support.lab import ok
from voicecase.app.cases.tables import CaseMember


def new_case(client):
    details = {"reference": "C-1", "title": "A call", "relevant_population": "adult men"}
    return open_case(client, **details)["id"]


def colleague(lab, case_id, role):
    """A client for somebody who works on the case too, or reviews it."""
    client = lab.client(role, username="colleague" if role == "practitioner" else role)
    with lab.site.transaction() as db:
        db.add(CaseMember(case_id=UUID(case_id), user_id=UUID(client.user_id), capacity=role))
    return client


def read_exhibit(lab, client, case_id, path, side="questioned", **fields):
    """Upload a file and let it be read. Gives the exhibit's address."""
    base = f"/api/cases/{case_id}/exhibits"
    with path.open("rb") as file:
        exhibit = ok(
            client.post(base, data={"side": side, **fields}, files={"file": (path.name, file)})
        )
    lab.run_jobs()
    return f"{base}/{exhibit['id']}"


def ready_exhibit(lab, client, case_id, path, side, **fields):
    """Upload a recording of one speaker and confirm it, so that it can be analysed."""
    return ok(client.post(read_exhibit(lab, client, case_id, path, side, **fields) + "/confirm"))


def upload_exhibit(page, path, side):
    """The same on a case's Exhibits tab."""
    from playwright.sync_api import expect

    section = page.get_by_role("region", name=f"{side.capitalize()} recordings")
    section.locator("input[type=file]").set_input_files(path)
    card = section.get_by_role("article", name=path.name).last
    card.get_by_role("button", name="Only the speaker of interest").click(timeout=60_000)
    expect(card.get_by_text("Ready for analysis")).to_be_visible(timeout=30_000)
