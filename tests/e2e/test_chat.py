"""A chat in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import inspect
from tests.support.person import pick
from tests.support.studies import launch, short_study, with_only_error

pytestmark = pytest.mark.slow


def test_someone_mends_a_wrong_action_by_writing_and_loses_no_unsent_text(
    installation, server, visitor, exported
):
    settings = {"planning": "automatic", "execution": "automatic", "planted_errors": "action"}
    study = short_study("alarm", mode="chat", chat_opening="own", **settings)
    visitor.consent(f"{server.url}/s/{launch(installation, study.but(tasks=(with_only_error('alarm', 0),)))}")
    inspect(visitor.page, "chat-opening")
    visitor.press("send", text="Set 7:30 on weekdays, but on Thursday 8 PM instead.")
    assert [card.action for card in visitor.screen.cards] == ["create_alarm", "list_alarms", "create_alarm"]

    correction = "Please cancel the 7:30 alarm on Thursday."
    visitor.box("text").fill(correction)
    visitor.page.reload()
    expect(visitor.box("text")).to_have_value(correction)
    visitor.press("end_chat")
    assert visitor.screen.stage == "chatting"
    visitor.press("send")
    expect(visitor.box("text")).to_have_value("")
    inspect(visitor.page, "chat-corrected")

    visitor.press("end_chat")
    visitor.answer_all(1)
    visitor.press("answer")
    (row,) = exported("trials")
    assert pick(row, "acc_e", "error_mended", "chat_turns", "chat_later_actions") == ["1", "1", "2", "1"]


def test_each_reply_comes_into_view_with_the_place_to_go_on(visitor, enter):
    page = enter(
        short_study("repair", mode="chat", planning="automatic", execution="automatic", chat_turns=3)
    )
    visitor.press("send")
    for _ in range(2):
        expect(visitor.box("text")).to_be_focused()
        visitor.press("send", text="Hmm")
        expect(page.locator("[data-words]").last).to_be_in_viewport()
    expect(page.locator("#chat-box")).to_be_focused()


@pytest.mark.parametrize("keys", ["Control+Enter", "Meta+Enter"])
def test_enter_begins_a_line_and_sends_only_with_ctrl_or_command(visitor, enter, keys):
    page = enter(short_study("repair", mode="chat", planning="automatic", execution="automatic"))
    visitor.press("send")
    page.keyboard.type("One\nTwo")
    expect(visitor.box("text")).to_have_value("One\nTwo")
    page.keyboard.press(keys)
    expect(page.locator("[data-words]", has_text="One")).to_have_text("One Two")


def test_keys_that_are_held_down_send_once(visitor, enter):
    page = enter(short_study("repair", mode="chat", planning="automatic", execution="automatic"))
    visitor.press("send")
    page.keyboard.type("Hmm")
    page.keyboard.down("Control")
    page.keyboard.down("Enter")
    expect(page.locator("[data-words]", has_text="Hmm")).to_be_visible()
    visitor.settle()
    expect(visitor.box("text")).to_be_focused()
    page.evaluate("document.addEventListener('swap:sending', () => { window.sentAgain = true; })")
    page.keyboard.down("Enter")
    assert not page.evaluate("window.sentAgain")


def test_feedback_is_sent_by_the_same_keys(visitor, enter):
    page = enter(short_study("repair", mode="chat", planning="automatic"))
    visitor.press("send")
    page.get_by_role("button", name="Feedback").click()
    visitor.box("text").fill("Not so fast")
    page.keyboard.press("Control+Enter")
    expect(page.locator("[data-card]")).to_have_count(2)
