"""Nine different men in one room, by the defaults: none of them may be taken for the suspect."""

from playwright.sync_api import expect

from tests.support.analyses import accept_in_browser, shown_lr, start_analysis_in_browser
from tests.support.browser import assert_accessible
from tests.support.channels import population_of_men, room_exhibit, speakers_of
from tests.support.exhibits import new_case, ready_exhibit
from tests.support.populations import import_population


def test_eight_innocent_men_get_no_ratio_of_ten(live, open_page, shared, tmp_path):
    import_population(live, population_of_men(shared, tmp_path / "men"))
    client = live.client("practitioner")
    case_id = new_case(client)
    names = ["suspect.wav", *(f"man-{number}.wav" for number in range(1, 9))]
    for name, own in zip(names, speakers_of(shared, "M", "test"), strict=False):
        side = "known" if name == names[0] else "questioned"
        ready_exhibit(live, client, case_id, room_exhibit(shared, own[0], tmp_path / name), side)

    page = open_page(live, "practitioner")
    page.goto(f"/cases/{case_id}/analyses/new")
    expect(page.get_by_label("Known condition")).to_have_value("")
    expect(page.get_by_label("I do not know")).to_be_checked()
    start_analysis_in_browser(page)

    expect(page.get_by_text("The exhibits came through one line, device or room")).to_be_visible()
    expect(page.get_by_role("group", name="Test of fit")).to_contain_text("Pitch")
    condition = page.get_by_role("group", name="Known side's inferred condition")
    expect(condition).to_contain_text("Likely")
    sample = condition.get_by_label("A simulated known recording")
    sample.evaluate("audio => audio.play()")
    assert sample.evaluate("audio => audio.duration") > 10
    assert_accessible(page)

    accept_in_browser(page)
    given = {name: lr for name in names[1:] if (lr := shown_lr(page, name))}
    assert len(given) >= 6
    assert max(given.values()) < 10
    page.get_by_role("button", name=max(given, key=given.get)).click()
    page.get_by_role("button", name="Show the ratio of each piece").click()
    expect(page.get_by_text("Time in the exhibit (s)")).to_be_visible()
    assert_accessible(page)
