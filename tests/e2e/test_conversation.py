"""Messages, folded steps and the looks of receipts, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import inspect
from tests.support.studies import changed, short_study

pytestmark = pytest.mark.slow

REMARK = "<b>Next</b>\n  *this*"


def start(enter, visitor, name, language="en", **settings):
    usual = {"planning": "automatic", "scripted_mistakes": "never", "one_click": True}
    page = enter(changed(short_study(name, **usual | settings), language=language))
    visitor.answer_all(1)
    visitor.press("answer")
    return page


def test_steps_fold_by_one_click_each_and_messages_are_read_out(enter, visitor):
    page = start(enter, visitor, "flight", step_message=REMARK)
    assert page.locator("[data-words]").inner_text() == REMARK
    visitor.press("proceed")
    expect(page.locator("#spoken")).to_contain_text("KL23313")
    assert page.locator("#spoken").text_content().count("<b>Next</b>") == 1
    visitor.press("proceed")
    expect(page.locator('[data-card="open"]')).to_be_focused()
    expect(page.locator("[data-words]").last).to_be_in_viewport()
    cards = page.locator("[data-card]")
    expect(cards.first).to_be_hidden()
    page.locator(".earlier summary").focus()
    page.keyboard.press("Enter")
    visitor.press("proceed")
    assert [card.is_visible() for card in cards.all()] == [True, False, True, True]
    visitor.press("proceed")
    assert [card.is_visible() for card in cards.all()] == [True] * 4


def test_an_email_keeps_its_lines_from_the_form_to_the_card_on_a_right_to_left_page(enter, visitor):
    page = start(enter, visitor, "lunch-reply", "ar", show_world=True, step_message="Next.")
    visitor.accept_steps(until="reply_to_message")
    expect(page.locator("#the-world .inbox li").first).to_contain_text("Lunch this week?")
    inspect(page, "conversation-mail")
    text = "Dear Ada,\n\nFriday suits me."
    visitor.press("specify:reply_to_message", body=text)
    sent = page.locator("[data-card]").last
    assert sent.locator(".long dd").inner_text() == text
    assert sent.inner_text().count("Friday suits me") == 1
