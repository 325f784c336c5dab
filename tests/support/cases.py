"""Opening a case, through the API or the page."""

from itertools import count

from tests.support.lab import ok

_numbers = count(2)
DETAILS = {
    "reference": "2027/014",
    "title": "Call to the bank",
    "relevant_population": "adult readers of English",
    "suspect_not_in_population": True,
}


def open_case(client, **details):
    """A reference that is taken gets a number."""
    details = DETAILS | details
    answer = client.post("/api/cases", json=details)
    if answer.status_code == 409:
        details["reference"] += f"-{next(_numbers)}"
        answer = client.post("/api/cases", json=details)
    return ok(answer)


def reference_of(client, case_id):
    return ok(client.get(f"/api/cases/{case_id}"))["reference"]


def change_case(client, case_id, **changes):
    own = DETAILS | {"reference": reference_of(client, case_id)}
    return ok(client.put(f"/api/cases/{case_id}", json=own | changes))


def open_case_in_browser(page, reference=DETAILS["reference"], title=DETAILS["title"]):
    """From any page, to the new case's Exhibits tab. Gives the case's address."""
    found = page.evaluate("fetch('/api/cases?limit=500').then((answer) => answer.json())")
    if any(each["reference"] == reference for each in found["items"]):
        reference += f"-{next(_numbers)}"
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Cases").click()
    page.get_by_role("link", name="Open a case").click()
    page.get_by_role("textbox", name="Reference").and_(page.locator("[required]")).fill(reference)
    page.get_by_role("textbox", name="Title").fill(title)
    page.get_by_label("Relevant population").fill(DETAILS["relevant_population"])
    page.get_by_label("I declare").check()
    page.get_by_role("button", name="Open the case").click()
    page.wait_for_url("**/exhibits")
    return page.url.removesuffix("/exhibits")
