from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.populations import import_population
from tests.support.studies import voices_manifest


def test_a_practitioner_runs_a_mismatch_study_on_real_workers(live, open_page, tmp_path):
    import_population(live, voices_manifest(tmp_path, range(32), ("call", "chat"), 6), "Voices")
    page = open_page(live, "practitioner")
    page.get_by_role("link", name="Studies").click()
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Title (optional)").fill("Calls against chat")
    start = page.get_by_role("button", name="Start the study")
    expect(page.get_by_text("say how the other data differs")).to_be_visible()
    expect(start).to_be_disabled()

    for group, style in (("Like the case", "call"), ("Unlike the case", "chat")):
        fields = page.get_by_role("group", name=group, exact=True)
        fields.get_by_label("Questioned style").select_option(style)
        fields.get_by_label("Known style").select_option("chat")
    page.get_by_label("A grid of settings").check()
    expect(page.get_by_role("row", name="Systems to train")).to_contain_text("46")
    page.get_by_role("button", name="Keep only the last row").click()
    for column, value in (("Gaussians", 8), ("T rank", 8), ("T iterations", 2), ("LDA dim", 4)):
        page.get_by_role("textbox", name=column).fill(str(value))
    page.get_by_role("button", name="Add a row").click()
    page.get_by_label("T rank, row 2").fill("3")
    expect(page.get_by_text("lda_dimensions cannot be more than rank")).to_be_visible()
    page.get_by_label("T rank, row 2").fill("6")
    expect(page.get_by_role("row", name="Development speakers")).to_contain_text("11")
    assert_accessible(page)
    start.click()

    expect(page.get_by_text("Must the data be like the case?")).to_be_visible(timeout=240_000)
    expect(page.get_by_role("row", name="From matched to mixed")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_be_attached()
    assert_accessible(page)
    with page.expect_download(timeout=60_000) as saved:
        page.get_by_role("link", name="Report as PDF").click()
    assert saved.value.path().read_bytes().startswith(b"%PDF")

    page.get_by_role("link", name="Start a similar study").click()
    expect(page.get_by_label("T rank, row 2")).to_have_value("6")
    page.goto("/studies")
    expect(page.get_by_role("row", name="Calls against chat")).to_contain_text("Must the data")
    assert_accessible(page)
    page.get_by_role("link", name="Calls against chat").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No studies yet")).to_be_visible()
