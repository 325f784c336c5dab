"""Nothing that was typed is lost, and nothing is done twice or fails in silence."""

import pytest
from playwright.sync_api import expect

from tests.support.analyses import ready_case
from tests.support.browser import assert_accessible
from tests.support.cases import DETAILS, open_case
from tests.support.editor import Call, Editor
from tests.support.lab import PASSWORD, ok
from tests.support.populations import import_population
from tests.support.reports import CaseReport
from tests.support.voices import synthetic_population, synthetic_recordings


@pytest.fixture(scope="module")
def live(new_live):
    return new_live()


@pytest.fixture
def page(live, open_page):
    return open_page(live, "practitioner")


@pytest.fixture
def client(live):
    return live.client("practitioner")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def test_a_marking_outlives_its_login_and_stays_on_its_channel(live, page, shared):
    call = Call(live, shared)
    call.save(call.client, 0, (0, 1))
    editor = Editor(page, call)
    editor.drag(3, 4)
    editor.press("s")
    page.context.clear_cookies()
    editor.press("Control+s")
    page.get_by_label("Username").fill("practitioner")
    page.get_by_role("textbox", name="Password").fill(PASSWORD)
    button(page, "Log in").click()
    editor.says("in 2 regions. Not saved.")

    page.get_by_text("Channel 2", exact=True).click()
    expect(page.get_by_text("The marking stays on channel 1")).to_be_visible()
    assert_accessible(page)
    editor.save(2)
    assert call.saved(2) == pytest.approx([0, 1, 3, 4], abs=0.02)
    assert ok(call.client.get(call.url))["marking"]["channel"] == 1
    button(page, "Move the marking to channel 2").click()
    editor.says("marked on channel 2")


def test_a_report_is_kept_and_merged_with_a_colleagues(live, page, client):
    live.client("reviewer")
    report = CaseReport(client, open_case(client)["id"]).start()
    page.goto(f"/cases/{report.case_id}/report")
    button(page, "Edit the report").click()
    page.get_by_label("Background").fill("Mine")
    follow(page, "History")
    follow(page, "Report")
    page.reload()
    expect(page.get_by_label("Background")).to_have_value("Mine")

    ok(report.edit(no_evaluation_reason="Too short.", background="Theirs", remarks="Heard a hum"))
    button(page, "Save and read the draft").click()
    expect(page.get_by_role("alert")).to_contain_text("changed the background to “Theirs”")
    expect(page.get_by_label("Your remarks")).to_have_value("Heard a hum")
    assert_accessible(page)
    button(page, "Save and read the draft").click()
    expect(page.get_by_role("article")).to_contain_text("Mine")
    assert report.now["remarks"] == "Heard a hum"

    button(page, "Send for review").dblclick(delay=150)
    expect(page.get_by_role("heading", name="In review")).to_be_visible()
    assert [each["kind"] for each in report.now["conversation"]] == ["sent"]
    expect(page.get_by_text("That was not done")).to_have_count(0)

    ok(report.act(live.client("reviewer"), "return", text="Say more."))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))")
    expect(page.get_by_text("Say more.")).to_be_visible()


def test_a_stale_case_form_reverts_nothing(page, client):
    case = open_case(client, reference="Stale")
    url = f"/api/cases/{case['id']}"
    page.goto(f"/cases/{case['id']}/propositions")
    button(page, "Edit").click()
    page.get_by_role("textbox", name="Title").fill("Another title")
    theirs = {"reference": "Stale", "relevant_population": "tenors"}
    ok(client.put(url, json=DETAILS | theirs | {"suspect_not_in_population": False}))
    button(page, "Save").dblclick()
    expect(page.get_by_role("heading", name="Stale: Another title")).to_be_visible()
    now = ok(client.get(url))
    assert (now["propositions"]["relevant_population"], now["declaration"]) == ("tenors", None)


def test_typing_is_not_left_for_the_next_person(live, page):
    live.client("practitioner", username="next")
    page.goto("/cases/new")
    page.get_by_role("textbox", name="Title").fill("Secret")
    page.context.clear_cookies()
    page.reload()
    page.get_by_label("Username").fill("next")
    page.get_by_role("textbox", name="Password").fill(PASSWORD)
    button(page, "Log in").click()
    expect(page.get_by_role("textbox", name="Title")).to_have_value("")
    assert "Secret" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_failed_upload_and_a_failed_export_say_so(page, client, shared):
    page.goto(f"/cases/{open_case(client)['id']}/exhibits")
    held = []
    page.route(
        "**/api/cases/*/exhibits",
        lambda route: held.append(route) if route.request.method == "POST" else route.continue_(),
    )
    path = shared / "intake/one-party-per-channel.wav"
    with page.expect_request(lambda request: request.method == "POST"):
        page.get_by_label("Add a questioned recording").set_input_files(path)
    follow(page, "Report")
    expect(page.get_by_role("heading", name="Write the report")).to_be_visible()
    held[0].abort()
    expect(page.get_by_text(f"The upload of {path.name} was cut off")).to_be_visible()

    page.route("**/bundle", lambda route: route.fulfill(status=507, json={"detail": "No room."}))
    follow(page, "Export the bundle")
    expect(page.get_by_text("No room.")).to_be_visible()
    follow(page, "Exhibits")
    expect(page.get_by_text(f"{path.name} was not added")).to_be_visible()


def test_a_search_is_in_the_address_and_a_long_name_wraps(page, client):
    open_case(client, reference="Findable", title="x" * 200)
    page.goto("/cases")
    page.get_by_role("searchbox").press_sequentially("findable")
    expect(page.get_by_role("row")).to_have_count(2)
    expect(page.get_by_role("columnheader", name="Opened")).to_be_in_viewport(ratio=1)
    follow(page, "Findable")
    expect(page.get_by_role("navigation", name="Parts of the case")).to_be_visible()
    page.go_back()
    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("findable")


def test_plans_and_filters_are_kept_and_show_what_applies(live, page, client, tmp_path):
    population_id = import_population(live, synthetic_population(tmp_path / "people"))
    page.goto(f"/populations/{population_id}")
    for least in ("900", "1,5"):
        button(page, "Filter by…").click()
        page.get_by_role("menuitem", name="Net speech").click()
        page.get_by_role("textbox", name=": from").last.fill(least)
    page.get_by_role("button", name="Remove the filter").first.click()
    page.get_by_role("tab", name="Recordings").click()
    expect(page.get_by_role("textbox", name=": from")).to_have_value("1.5")
    page.reload()
    expect(page.get_by_role("textbox", name=": from")).to_have_value("1.5")
    expect(page.get_by_role("tab", name="Recordings")).to_have_attribute("aria-selected", "true")

    voices = synthetic_recordings(tmp_path / "case")
    case = ready_case(live, client, population_id, voices["call"], voices["interview"])
    body, own = {"name": "Mine", "steps": [{"kind": "level"}]}, {"case_id": case.id}
    condition = ok(client.post("/api/conditions", params=own, json=body))
    page.goto(f"/cases/{case.id}/analyses/new")
    page.get_by_label("Questioned condition").select_option(label="Mine")
    page.reload()
    expect(page.get_by_label("Questioned condition")).to_have_value(condition["id"])
    ok(client.delete(f"/api/conditions/{condition['id']}", params=own))
    page.reload()
    expect(page.get_by_text("Choose another.")).to_be_visible()
    assert_accessible(page)
    for side in ("Questioned", "Known"):
        page.get_by_label(f"{side} condition").select_option(label="As recorded")
    button(page, "Start the validation").dblclick(delay=150)
    expect(page.get_by_role("heading", name="Analysis 1")).to_be_visible()
    [started] = ok(client.get(f"{case.url}/analyses"))["in_this_case"]
    job_id = ok(client.get(f"{case.url}/analyses/{started['id']}"))["job_id"]
    client.post(f"/api/jobs/{job_id}/cancel")
