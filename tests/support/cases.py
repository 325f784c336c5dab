"""Opening a case, through the API or the page."""

from tests.support.lab import ok

DETAILS = {
    "reference": "2027/014",
    "title": "Call to the bank",
    "relevant_population": "adult readers of English",
    "suspect_not_in_population": True,
}


def open_case(client, **details):
    return ok(client.post("/api/cases", json=DETAILS | details))


def open_case_in_browser(page, reference=DETAILS["reference"], title=DETAILS["title"]):
    """From any page, to the new case's Exhibits tab. Gives the case's address."""
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Cases").click()
    page.get_by_role("link", name="Open a case").click()
    page.get_by_role("textbox", name="Reference").and_(page.locator("[required]")).fill(reference)
    page.get_by_role("textbox", name="Title").fill(title)
    page.get_by_label("Relevant population").fill(DETAILS["relevant_population"])
    page.get_by_label("I declare").check()
    page.get_by_role("button", name="Open the case").click()
    page.wait_for_url("**/exhibits")
    return page.url.removesuffix("/exhibits")
