"""In Chromium, the builder loses no typing to a redraw, and leads from a refusal to its field."""

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.e2e.test_admin_pages import Researcher
from tests.support.studies import preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


@pytest.fixture
def researcher(installation, server, new_page):
    create_study(installation, preset(), "own")
    return Researcher(new_page(), server).log_in()


def hold_next_post(page):
    """Holds back the form's next request. Gives a function that lets it go."""
    held = []

    def hold(route):
        if held or route.request.method != "POST":
            route.continue_()
        else:
            held.append(route)

    def let_go():
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()

    page.route(page.url, hold)
    return let_go


def test_typing_goes_on_through_a_redraw(researcher):
    page = researcher.page
    researcher.visit("/studies/own/design/new-questionnaire")
    page.locator('[id="f.items.0"]').evaluate("row => row.open = true")
    researcher.choose("f.items.0.kind", "choice")
    let_go = hold_next_post(page)
    researcher.field("f.items.0.kind").select_option("text")
    researcher.field("f.items.0.options").fill("Red\nGreen")
    researcher.field("f.title").press_sequentially("Colrs")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    let_go()
    researcher.settle()
    page.keyboard.type("ou")
    expect(researcher.field("f.title")).to_have_value("Colours")
    researcher.choose("f.items.0.kind", "dropdown")
    expect(researcher.field("f.items.0.options")).to_have_value("Red\nGreen")


def test_save_waits_for_a_redraw_and_has_what_was_typed_meanwhile(installation, researcher):
    asked = preset().plan_questions.id
    researcher.visit(f"/studies/own/design/questionnaire/{asked}")
    let_go = hold_next_post(researcher.page)
    researcher.control("down:f.items:0").click()
    researcher.field("f.title").fill("Typed meanwhile")
    researcher.control("save").click()
    let_go()
    expect(researcher.page.locator("[data-message]")).to_contain_text("Saved")
    saved = draft_of(installation, "own").plan_questions
    assert (saved.title, saved.items[1].id) == ("Typed meanwhile", preset().plan_questions.items[0].id)


def test_a_refusal_leads_to_its_field_or_its_line(researcher):
    page = researcher.page
    researcher.visit(f"/studies/own/design/questionnaire/{preset().plan_questions.id}")
    researcher.press("remove:f.items:2")
    page.locator('[id="f.items.1"] > summary').click()
    researcher.field("f.items.1.text").fill("")
    researcher.field("f.title").fill("")
    researcher.press("save")
    expect(page.locator("#notice")).to_be_focused()
    researcher.inspect("admin-refusal")
    page.locator('[id="f.items.1"] > summary').click()
    page.locator("#notice").get_by_role("link", name="Item 2").click()
    expect(researcher.field("f.items.1.text")).to_be_focused()

    researcher.visit("/studies/own/design/file")
    researcher.field("text").evaluate("box => box.value = box.value.replace(': latin', ': greek')")
    researcher.press("save")
    expect(researcher.field("text")).to_be_focused()
    selected = "box => [box.value.slice(box.selectionStart, box.selectionEnd), box.scrollTop > 0]"
    assert researcher.field("text").evaluate(selected) == ["task_order: greek", True]
