"""The gallery in a browser: trying a preset, and naming a study."""

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import draft_of
from tests.support.browser import Browsing, inspect

pytestmark = pytest.mark.slow


def test_a_preset_is_tried_and_then_used(installation, admin, url, new_page):
    researcher = Browsing(new_page()).log_in(url)
    page = researcher.page
    page.get_by_role("link", name="New study", exact=True).click()
    card = page.locator('[data-preset="hedged-advice"]')
    card.get_by_role("combobox").select_option(label="No advice")
    inspect(page, "gallery")
    with page.expect_popup() as popup:
        card.get_by_role("button", name="Try it").click()
    expect(popup.value.get_by_text("Preview: nothing that you do here counts as data.")).to_be_visible()
    popup.value.close()

    card.get_by_role("link", name="Use this").click()
    link = page.get_by_role("status")
    expect(link).to_have_text("answering-general-knowledge-questions")
    # The preset's name is selected, so typing replaces it.
    page.keyboard.type("Hedges, pilot 1")
    expect(link).to_have_text("hedges-pilot-1")
    page.get_by_text("Choose the link yourself", exact=True).click()
    page.get_by_label("End of the link").fill("hedges")
    expect(link).to_have_text("hedges")
    inspect(page, "gallery-name")
    researcher.button("Create study").click()
    expect(page).to_have_url(f"{url}/admin/studies/hedges/design")
    assert draft_of(installation, "hedges").title == "Hedges, pilot 1"
