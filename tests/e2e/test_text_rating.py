"""Writing a rubric, rating by it and settling, in Chromium."""

import pytest
from playwright.sync_api import expect

from app.usecases.results import text_gathering
from tests.support.admin import Admin
from tests.support.browser import Browsing, inspect
from tests.support.rubrics import DEPTH, TOPICS, rate_all, reasons, write
from tests.support.studies import launch

TEXTS = ("It was <b>cheaper</b>,\nand I was in a hurry.", "long" * 100)


@pytest.mark.slow
def test_texts_are_rated_by_keys_and_settled(installation, app, admin, url, new_page, exported, monkeypatch):
    monkeypatch.setattr(text_gathering, "PEOPLE_AT_ONCE", 1)
    monkeypatch.setattr(text_gathering, "SECONDS_AT_ONCE", 0)
    launch(installation, reasons(DEPTH | {"instructions": "Judge the reason, and not its spelling."}, TOPICS))
    for text in TEXTS:
        write(installation, app, text).finish()
    researcher = Browsing(new_page()).log_in(url)
    page, study = researcher.page, f"{url}/admin/studies/test"

    page.goto(f"{study}/ratings")
    inspect(page, "rubrics")
    page.get_by_role("link", name="Ratings of texts: Depth").click()
    page.get_by_role("link", name="Rate texts").click()
    for done in range(2):
        expect(page.locator("[data-progress]")).to_contain_text(f"{done} of 2")
        assert page.locator("[data-text]").inner_text() in TEXTS
        if done == 0:
            inspect(page, "rate-text")
        page.keyboard.press("2")
    expect(page.get_by_role("heading", name="Nothing left to rate")).to_be_visible()

    page.goto(f"{study}/rubrics/topics/rate")
    page.keyboard.press("1")
    page.keyboard.press("3")
    inspect(page, "rate-codes")
    page.keyboard.press("r")
    expect(page.locator("[data-progress]")).to_contain_text("1 of 2")

    rate_all(Admin(app, "other", "rater"), "depth", dict(zip(TEXTS, (2, 0), strict=True)))
    page.goto(f"{study}/rubrics/depth")
    inspect(page, "rubric")
    page.get_by_role("link", name="Settle").click()
    inspect(page, "settle-text")
    page.get_by_role("button", name="A vague reason").click()
    expect(page.get_by_role("link", name="Change", exact=True)).to_be_visible()
    assert [row["depth"] for row in exported("participants")] == ["2", "1"]
    assert "risk; time" in [row["rating"] for row in exported("text_ratings")]

    page.goto(f"{study}/design/rubrics")
    page.locator("summary", has_text="depth").click()
    inspect(page, "design-rubrics")
