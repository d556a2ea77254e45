"""A researcher downloads the printable copy of a study's pages, and opens it."""

import pytest
from playwright.sync_api import expect

from app.usecases.operations.accounts import create_first_admin
from tests.support.browser import Visitor, inspect
from tests.support.studies import launch, short_study

pytestmark = pytest.mark.slow


def test_the_download_opens_by_itself_and_fetches_nothing(installation, url, new_page, tmp_path):
    create_first_admin(installation)
    launch(installation, short_study("balance"))
    page = new_page()
    Visitor(page).log_in(url)
    page.goto(f"{url}/admin/studies/test/launch")
    page.locator('[data-action="materials"]').click()
    expect(page.locator("h1")).to_have_text("Materials")
    inspect(page, "admin-materials")
    with page.expect_download(timeout=120_000) as download:
        page.locator('[data-action="pages"]').click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    expect(page.get_by_role("heading", name="Task: Check a balance")).to_be_visible()
    expect(page.get_by_role("heading", name="What the assistant can do")).to_be_visible()
    assert requests == [file.as_uri()]
