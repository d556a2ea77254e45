"""The ways of oversight and the other sections of settings, in Chromium."""

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.browser import Browsing, inspect
from tests.support.studies import preset

pytestmark = pytest.mark.slow


def test_ways_are_combined_and_settings_follow_the_form(installation, url, admin, new_page):
    create_study(installation, preset("blank"), "test")
    researcher = Browsing(new_page()).log_in(url)
    page = researcher.page
    page.goto(f"{url}/admin/studies/test/design/oversight")
    seconds = page.get_by_label("Countdown before an action, in seconds", exact=True)
    expect(seconds).to_have_count(0)
    researcher.click("Approve risky actions")
    researcher.click("Countdown")
    expect(researcher.button("Countdown")).to_be_focused()
    seconds.fill("9")
    inspect(page, "design-ways")
    researcher.click("Save")
    settings = draft_of(installation, "test").settings
    assert (settings.approval, settings.countdown_seconds) == ("risky", 9)

    page.goto(f"{url}/admin/studies/test/design/assistant")
    model = page.get_by_label("Name of the model")
    expect(model).to_be_hidden()
    page.get_by_label("Kind of assistant", exact=True).select_option(label="A language model")
    expect(model).to_be_visible()
    expect(page.get_by_label("Randomness of replies")).to_be_hidden()
    inspect(page, "design-assistant")
