"""A download in Chromium, from the button to the saved file."""

import pytest
from playwright.sync_api import expect

from app.storage.queries import jobs
from app.usecases.installation import find_study
from tests.support.browser import inspect
from tests.support.person import Person, rows
from tests.support.server import PASSWORD

pytestmark = pytest.mark.slow


def test_a_download_waits_its_turn_and_is_then_saved_once(installation, client, server, new_page):
    Person.consenting(installation, client, "demo")
    with installation.db.write() as db:
        study_id = find_study(db, "demo").id
        subject = '["events.csv", {}]'
        ahead = [jobs.start(db, study_id, jobs.DOWNLOAD, 2500, None, subject=subject) for _ in range(2)]
        jobs.update(db, ahead[0], done=1200)
    page, saved = new_page(), []
    page.on("download", lambda download: saved.append(download))
    page.goto(f"{server.url}/admin/studies/demo/downloads/{ahead[0]}")
    page.locator("[name=name]").fill("admin")
    page.locator("[name=password]").fill(PASSWORD)
    page.locator("[data-action=log-in]").click()
    expect(page.locator("main")).to_contain_text("1,200 of 2,500 people")
    inspect(page, "admin-download-progress")

    page.get_by_role("link", name="Back to Data").click()
    page.get_by_label("For sharing").check()
    page.get_by_role("button", name="participants.csv").click()
    expect(page.locator("main")).to_contain_text("Waiting to begin")
    with page.expect_download(timeout=60_000) as download, installation.db.write() as db:
        jobs.delete(db, ahead[0])
    [row] = rows(download.value.path())
    assert row["status"] == "in_progress" and "started_at" not in row
    expect(page.locator("main")).to_contain_text("It is ready")
    page.reload()
    inspect(page, "admin-download-ready")
    page.get_by_role("link", name="Back to Data").click()
    expect(page.locator("main")).to_contain_text("participants.csv Ready.")
    inspect(page, "admin-data-with-downloads")
    assert len(saved) == 1
