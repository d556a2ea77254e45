"""The live preview beside the builder's forms, in a browser."""

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.browser import Browsing, inspect
from tests.support.designs import form, text, written
from tests.support.studies import changed, short_study, task

pytestmark = pytest.mark.slow

TONE = {
    "name": "tone",
    "levels": ["warm", "cold"],
    "labels": {"warm": "Friendly", "cold": "Formal"},
    "texts": {"hello": {"warm": "Hello, friend", "cold": "Good day"}},
}
SLIDER = {"id": "sure", "kind": "slider", "text": "How sure?", "min": 0, "max": 100, "labels": ["No", "Yes"]}


class Researcher(Browsing):
    def __init__(self, page):
        super().__init__(page)
        self.pane = page.frame_locator('iframe[title="Preview"]')
        self.drawn = self.pane.frame_locator("#drawn")
        self.title = self.drawn.get_by_role("heading", level=1)

    def open(self, address):
        self.page.goto(address)
        expect(self.title).to_be_visible()

    def choose(self, chooser, label):
        self.pane.get_by_label(chooser, exact=True).select_option(label=label)

    def in_drawn(self, script):
        return self.drawn.locator("body").evaluate(script)


@pytest.fixture
def researcher(installation, admin, url, new_page):
    pages = [
        text("Welcome", "${factor.tone.hello}"),
        text("Extra", "Only for some", when={"factor.tone": "warm"}),
        {"kind": "tasks"},
        form("closing", written("remarks"), SLIDER),
    ]
    consent = "\n\n".join(f"Paragraph {number}." for number in range(40))
    study = changed(short_study("currency"), factors=[TONE], pages=pages, consent=consent)
    create_study(installation, study, "test")
    researcher = Researcher(new_page()).log_in(url)
    researcher.open(f"{url}/admin/studies/test/design/consent")
    return researcher


def test_the_preview_follows_typing_and_leaves_the_form_alone(researcher, installation):
    page, pane, drawn = researcher.page, researcher.pane, researcher.drawn
    title = page.locator('[name="f.title"]')
    researcher.in_drawn("() => { scrollTo(0, 300); window.isTheSame = true; }")
    title.fill("")
    title.press_sequentially("Cats <b>")
    expect(drawn.locator(".name")).to_have_text("Cats <b>")
    expect(title).to_be_focused()
    expect(page.get_by_text("Not saved yet", exact=True)).to_be_visible()
    expect(pane.get_by_role("button", name="Save first to try it")).to_be_disabled()
    assert researcher.in_drawn("() => scrollY") == 300

    title.fill("")
    expect(pane.get_by_role("status")).to_contain_text("not complete")
    researcher.choose("Page", "1. Welcome")
    expect(researcher.title).to_have_text("Welcome")
    expect(drawn.locator(".name")).to_have_text("Cats <b>")
    assert draft_of(installation, "test").title == "A short study"

    # A refusal redraws the form, and neither frame is loaded again.
    title.evaluate("box => box.form.noValidate = true")
    researcher.click("Save")
    expect(title).to_have_attribute("aria-invalid", "true")
    title.fill("Dogs")
    expect(drawn.locator(".name")).to_have_text("Dogs")
    expect(pane.get_by_role("status")).to_be_empty()
    page.locator('[name="f.debrief"]').fill("It was about dogs.")
    expect(drawn.get_by_text("It was about dogs.")).to_be_visible()
    researcher.click("Save")
    expect(pane.get_by_role("button", name="Try it from here")).to_be_enabled()
    assert researcher.in_drawn("() => window.isTheSame")
    inspect(page, "preview")


def test_switching_the_cell_jumping_and_trying_it(researcher, url):
    page, pane, drawn = researcher.page, researcher.pane, researcher.drawn
    pane.get_by_role("button", name="Next page").click()
    expect(drawn.get_by_text("Hello, friend")).to_be_visible()
    researcher.choose("Cell", "Formal")
    expect(drawn.get_by_text("Good day")).to_be_visible()
    drawn.get_by_role("button", name="Continue").click()
    drawn.get_by_role("link", name="Withdraw from the study").click()
    expect(researcher.title).to_have_text("Welcome")

    researcher.choose("Page", "2. Extra")
    expect(pane.get_by_text("It is shown in “Friendly”.")).to_be_visible()
    researcher.choose("Page", "4. closing")
    expect(drawn.get_by_role("slider")).to_be_visible()
    researcher.choose("Page", task("currency").title)
    expect(researcher.title).to_have_text(task("currency").title)
    researcher.choose("Screen", "A suggested action")
    expect(drawn.get_by_role("main")).to_have_attribute("data-stage", "deciding")
    expect(page.get_by_text("Not saved yet", exact=True)).to_be_hidden()

    with page.context.expect_page() as opened:
        pane.get_by_role("button", name="Try it from here").click()
    expect(opened.value.get_by_role("heading", level=1)).to_have_text(task("currency").title)
    expect(opened.value.get_by_text("Preview: nothing that you do here counts as data.")).to_be_visible()

    researcher.open(f"{url}/admin/studies/test/design/consent")
    expect(pane.get_by_label("Cell", exact=True)).to_have_value("cold")


def test_without_scripts_the_saved_draft_can_be_browsed(researcher, url, new_page):
    plain = Researcher(new_page(java_script_enabled=False)).log_in(url)
    plain.open(f"{url}/admin/studies/test/design/consent?cell=cold")
    plain.page.locator('[name="f.title"]').fill("Typed")
    plain.choose("Page", "1. Welcome")
    plain.pane.get_by_role("button", name="Show", exact=True).click()
    expect(plain.drawn.get_by_text("Good day")).to_be_visible()
    expect(plain.page.locator('[name="f.title"]')).to_have_value("Typed")
