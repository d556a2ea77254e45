"""Undo, the History page, and saving after the login has ended, in Chromium."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from app.storage.tables import now
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.operations import logins
from tests.support.browser import Browsing, inspect
from tests.support.server import PASSWORD
from tests.support.studies import short_study

pytestmark = pytest.mark.slow
CONSENT = "Typed while logged out.\n\nA second paragraph."


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_form_outlasts_its_login_and_can_be_undone(
    installation, admin, url, new_page, monkeypatch, has_scripts
):
    original = short_study("alarm")
    create_study(installation, original, "test")
    page = new_page(java_script_enabled=has_scripts)
    researcher = Browsing(page).log_in(url)
    page.goto(f"{url}/admin/studies/test/design/consent")
    consent = page.locator('[name="f.consent"]')

    def look_at(heading, name):
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
        page.wait_for_load_state()
        if has_scripts:
            inspect(page, name)

    consent.fill(CONSENT)
    monkeypatch.setattr(logins, "now", lambda: now() + timedelta(days=8))
    researcher.button("Save").click()
    look_at("Log in to carry on", "admin-resume")
    page.get_by_label("Name", exact=True).fill("admin")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    researcher.button("Log in and carry on").click()
    expect(page.locator("[data-message]")).to_have_text("Saved to the draft.")
    assert draft_of(installation, "test").consent == CONSENT

    researcher.button("Undo").click()
    expect(consent).to_have_value(original.consent)
    expect(researcher.button("Undo")).to_be_disabled()
    researcher.button("Redo").click()
    expect(consent).to_have_value(CONSENT)

    page.get_by_role("link", name="History", exact=True).click()
    look_at("History", "admin-history")
    page.get_by_role("link", name="The draft when its history began", exact=True).click()
    look_at("A change of the draft", "admin-change")
    researcher.button("Restore this draft").click()
    expect(page.locator("[data-message]")).to_contain_text("Restored the draft")
    assert draft_of(installation, "test") == original
    researcher.button("Clear the history…").click()
    look_at("Clear the draft's history?", "admin-confirm")
