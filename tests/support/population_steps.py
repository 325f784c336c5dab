"""What an admin does in the browser to bring in a population."""

from playwright.sync_api import expect


def create_population(page, name):
    page.goto("/populations")
    page.get_by_role("button", name="New population").click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Source").fill("LibriSpeech")
    page.get_by_label("Consent").fill("CC BY 4.0")
    page.get_by_role("button", name="Create and import").click()
    expect(page.get_by_role("heading", name="Import recordings")).to_be_visible()


def choose_folder(page, folder):
    page.get_by_label("Folder of recordings").set_input_files(folder)


def import_in_browser(page, name, folder):
    """Import a folder that holds one manifest without problems. Ends on the population's page."""
    create_population(page, name)
    choose_folder(page, folder)
    page.get_by_role("button", name="Upload and check").click()
    page.get_by_role("button", name="Import ").filter(has_text="recording").click(timeout=300_000)
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
