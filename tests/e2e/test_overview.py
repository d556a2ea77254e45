"""A newcomer builds a study from the blank one, led by the overview, and arranges its pages."""

import pytest
from playwright.sync_api import expect

from tests.rebuilding import two_conditions
from tests.rebuilding.researcher import Researcher
from tests.support.browser import Visitor, inspect

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]
TEXTS = {"Warned": "It often makes mistakes.", "Not warned": "It is ready."}


def sees_pages(page, *names):
    expect(page.locator("[data-page] .name")).to_have_text(list(names))


def arrange(newcomer):
    """On a tablet, where the menu waits behind a button."""
    page = newcomer.page
    page.set_viewport_size({"width": 820, "height": 1100})
    menu = page.get_by_role("navigation", name="Design", exact=True)
    expect(menu).to_be_hidden()
    newcomer.go_to("Pages")
    newcomer.follow("Show: Not warned")
    expect(page.locator('[data-page="1"]')).to_contain_text(TEXTS["Not warned"])
    inspect(page, "overview")

    newcomer.follow("Add a page before page 3")
    inspect(page, "page-kinds")
    page.go_back()
    newcomer.follow("How it works")
    inspect(page, "page-text")
    passage = page.locator(".form-row:has(.insert)").first
    insert, remove = (passage.locator(one).bounding_box() for one in (".insert", "> .row-tools"))
    assert insert["x"] + insert["width"] <= remove["x"], "Insert… covers Remove."
    page.go_back()

    newcomer.press("Move page 4 up")
    sees_pages(page, "How it works", "Tasks", "Last questions", "Your views")
    expect(newcomer.button("Move page 3 up")).to_be_focused()
    newcomer.follow("Move page 4 to another place")
    inspect(page, "overview-moving")
    newcomer.press("Move it here, before page 1")
    newcomer.follow("Remove page 3")
    newcomer.press("Remove the page")
    sees_pages(page, "Your views", "How it works", "Last questions")
    newcomer.use(page.get_by_role("button", name="Undo"))
    sees_pages(page, "Your views", "How it works", "Tasks", "Last questions")


def test_a_study_with_two_conditions_is_built_and_opened_in_few_clicks(installation, admin, url, new_page):
    newcomer = Researcher(new_page()).log_in(url)
    two_conditions.build(newcomer)
    assert newcomer.clicks == 29, "The README gives this number, which must stay within 40."
    slug = newcomer.slug
    read = Visitor(new_page()).consent(f"{url}/s/{slug}").page.inner_text("main")
    assert sum(text in read for text in TEXTS.values()) == 1

    two_conditions.check(installation, slug)

    newcomer.page.goto(f"{url}/admin/studies/{slug}/design/consent")
    arrange(newcomer)
