"""A newcomer makes a task in Chromium: with pasted rows, and by doing it once."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.e2e.test_admin_pages import Researcher
from tests.support.studies import short_study

pytestmark = pytest.mark.slow

ROW = "M6\tErika Muster\terika@example.org\tHoffest\tKommst du?\t22.09.2025"
PASTE = """(cell, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def test_a_task_is_made_by_doing_it_once(installation, admin, url, new_page):
    create_study(installation, short_study("alarm"), "test")
    researcher = Researcher(new_page(), SimpleNamespace(url=url)).log_in()
    page = researcher.page

    def cell(name):
        return page.get_by_label(f"Messages, row 6, {name}", exact=True)

    def press(name):
        researcher.click(page.get_by_role("button", name=name, exact=True))

    researcher.visit("/studies/test/design/tasks")
    researcher.click(page.get_by_role("link", name="Write a task of your own", exact=True))
    page.get_by_label("Title", exact=True).fill("Answer Erika")
    page.get_by_label("Request", exact=True).fill("Tell Erika that I will gladly come.")
    researcher.choose("f.service", "mail")
    press("Add row")
    expect(cell("Number")).to_be_focused()
    cell("Subject").evaluate(PASTE, "Hoffest\tKommst du?")
    box = researcher.field("f.world.messages:pasted")
    expect(box).to_be_focused()
    box.fill("")
    cell("Number").evaluate(PASTE, ROW)
    expect(cell("Day")).to_have_value("2025-09-22")
    researcher.settle()

    researcher.choose("f.next.action", "read_message")
    cell("Address").fill("")
    researcher.field("f.next.arguments.message").fill("M6")
    press("Run this action")
    expect(cell("Address")).to_have_attribute("aria-invalid", "true")
    cell("Address").fill("erika@example.org")
    researcher.field("f.next.arguments.message").press("Enter")
    expect(page.get_by_role("group", name="Result of step 1", exact=True)).to_contain_text("Kommst du?")
    researcher.settle()
    researcher.choose("f.next.action", "reply_to_message")
    researcher.field("f.next.arguments.message").fill("M6")
    researcher.field("f.next.arguments.body").fill("Ich komme gern.")
    press("Run this action")
    expect(page.get_by_role("list", name="How the world changed", exact=True)).to_contain_text("Sent")
    researcher.row("f.reference.1").get_by_text("Change it, or accept other answers", exact=True).click()
    press("Add rule for a text")
    researcher.field("f.reference.1.texts.0.must").fill("gern")
    researcher.inspect("task-form")
    researcher.save()
    expect(researcher.row("f.tasks.1")).to_contain_text("Answer Erika (E-mail, low risk)")
    researcher.inspect("task-list")

    made = draft_of(installation, "test").task["answer-erika"]
    assert made.plan == "1. Read message M6\n2. Reply to message M6\n2.1 Text: Ich komme gern."
    assert (made.reference[1].texts[0].argument, made.reference[1].texts[0].must) == ("body", ("gern",))
    assert made.world["messages"]["M5"]["subject"] == "Confirmed for Thursday: room 214"
