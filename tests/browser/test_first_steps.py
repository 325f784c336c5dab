from playwright.sync_api import expect

from tests.support.browser import assert_accessible


def test_a_new_laboratory_is_told_what_it_lacks_and_no_link_is_a_dead_end(new_live, open_page):
    live = new_live(workers=False)
    admin = open_page(live, "admin", width=420)
    steps = admin.get_by_role("region", name="First steps")
    expect(steps.get_by_role("link")).to_have_count(3)
    assert_accessible(admin)

    steps.get_by_role("link", name="Name the laboratory").click()
    admin.get_by_label("Name of the laboratory").fill("Speech laboratory")
    admin.get_by_role("button", name="Save").click()
    expect(steps.get_by_role("link")).to_have_count(2)

    live.log_in("reviewer")
    practitioner = open_page(live, "practitioner")
    admin.reload()
    expect(steps.get_by_role("link")).to_have_text(["Bring in a population"])
    steps.get_by_role("button", name="Hide").click()
    expect(steps).to_have_count(0)

    practitioner.goto("/cases/5751ae74-41")
    expect(practitioner.get_by_text("The link may be incomplete")).to_be_visible()
    practitioner.get_by_role("link", name="Go to the first page").click()
    expect(practitioner.get_by_text("No open cases")).to_be_visible()
