"""A newcomer builds a study from the blank one, led by the overview, and arranges its pages."""

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import draft_of
from tests.e2e.test_own_words import Newcomer
from tests.support.browser import Visitor, inspect

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]
TEXTS = {"Warned": "The assistant often makes mistakes.", "Not warned": "The assistant is ready."}


class Explorer(Newcomer):
    """They reach every page by its links, and count those clicks too."""

    def use(self, control):
        control.click()
        self.page.wait_for_load_state()
        self.settle()
        self.clicks += 1

    def follow(self, name):
        self.use(self.page.get_by_role("main").get_by_role("link", name=name, exact=True).first)

    def sees_pages(self, *names):
        expect(self.page.locator("[data-page] .name")).to_have_text(list(names))


def build(newcomer):
    page = newcomer.page
    newcomer.follow("New study")
    newcomer.use(page.locator('[data-action^="use:"][data-action$="blank"]'))
    page.locator('[name="name"]').fill("Test")
    newcomer.clicks += 1
    newcomer.use(page.locator('[data-action="create"]'))

    newcomer.follow("Write your consent text")
    page.locator('[name="f.consent"]').fill("Do you agree?")
    newcomer.clicks += 1
    newcomer.save()

    newcomer.follow("Next: Add your conditions")
    newcomer.type("What is compared", "Warning")
    for index, level in enumerate(TEXTS):
        newcomer.type("Condition", level, index)
    newcomer.save()

    newcomer.follow("Next: Make the levels of Warning differ")
    newcomer.press("A different text for each condition")
    for level, text in TEXTS.items():
        newcomer.type(f"Text for “{level}”", text)
    inspect(page, "page-text")
    newcomer.save()

    newcomer.follow("Add a page before page 3")
    inspect(page, "page-kinds")
    newcomer.use(page.locator('[data-kind="questionnaire"]'))
    newcomer.type("Title", "Your views")
    newcomer.type("Items to add", "I trust the assistant.\nI am wary of it. (R)")
    newcomer.type("Name of their scale (optional)", "Trust")
    newcomer.save()

    newcomer.follow("State a hypothesis")
    newcomer.pick("Outcome", "trust")
    newcomer.save()
    newcomer.follow("Review and open")
    newcomer.press("Open version 1")


def arrange(newcomer):
    """On a tablet, where the menu waits behind a button."""
    page = newcomer.page
    page.set_viewport_size({"width": 820, "height": 1100})
    menu = page.get_by_role("navigation", name="Design", exact=True)
    expect(menu).to_be_hidden()
    newcomer.press("Design menu")
    newcomer.use(menu.get_by_role("link", name="Pages", exact=True))
    newcomer.follow("Show: Not warned")
    expect(page.locator('[data-page="1"]')).to_contain_text(TEXTS["Not warned"])
    inspect(page, "overview")

    newcomer.press("Move page 4 up")
    newcomer.sees_pages("How it works", "Tasks", "Last questions", "Your views")
    expect(newcomer.button("Move page 3 up")).to_be_focused()
    newcomer.follow("Move page 4 to another place")
    inspect(page, "overview-moving")
    newcomer.press("Move it here, before page 1")
    newcomer.follow("Remove page 3")
    newcomer.press("Remove the page")
    newcomer.sees_pages("Your views", "How it works", "Last questions")
    newcomer.use(page.get_by_role("button", name="Undo"))
    newcomer.sees_pages("Your views", "How it works", "Tasks", "Last questions")


def test_a_study_with_two_conditions_is_built_and_opened_in_few_clicks(installation, admin, url, new_page):
    newcomer = Explorer(new_page()).log_in(url)
    build(newcomer)
    assert newcomer.clicks == 29
    assert [hypothesis.outcome for hypothesis in draft_of(installation, "test").hypotheses] == ["trust"]
    read = Visitor(new_page()).consent(f"{url}/s/test").page.inner_text("main")
    assert sum(text in read for text in TEXTS.values()) == 1

    newcomer.page.goto(f"{url}/admin/studies/test/design/consent")
    arrange(newcomer)
