import zipfile

from playwright.sync_api import expect

from tests.support.browser import Visitor, inspect
from tests.support.person import Person, rows
from tests.support.server import PASSWORD


def test_a_researcher_logs_in_previews_a_cell_and_downloads_the_data(lab, client, server, new_page):
    Person.consenting(lab, client, "demo").finish()
    page = new_page()
    page.goto(f"{server.url}/admin")
    inspect(page, "admin-login")
    page.get_by_label("Name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 completed of 1 started")).to_be_visible()
    inspect(page, "admin-studies")
    page.get_by_role("link", name="demo").click()
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Try this cell : UP-UE").click()
    expect(opened.value.get_by_text("Preview: nothing that you do here counts")).to_be_visible()
    Visitor(opened.value).answer_all(3)
    Visitor(opened.value).click("Continue")
    inspect(page, "admin-study")
    with page.expect_download() as download:
        page.get_by_role("link", name="participants.csv").click()
    assert [row["status"] for row in rows(download.value.path())] == ["completed"]
    with page.expect_download() as download:
        page.get_by_role("link", name="Download everything").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert {"events.csv", "study.yaml", "manifest.json"} <= set(archive.namelist())
