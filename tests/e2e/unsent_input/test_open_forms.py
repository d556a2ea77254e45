"""No button goes on and leaves typed text behind, unasked."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Visitor, inspect
from tests.support.studies import launch, one_question, short_study

pytestmark = pytest.mark.slow


def is_held(visitor, button):
    """Presses the button, and says whether the page asked about the text in place of sending anything."""
    before = visitor.screen.revision
    visitor.unfold(button)
    button.click()
    visitor.settle()
    return visitor.page.locator("#unsent:focus").is_visible() and visitor.screen.revision == before


def test_an_open_edit_is_saved_or_discarded_before_the_plan_is_ready(enter, visitor):
    page = enter(short_study("balance"))
    visitor.press(f"delete:{visitor.step('2.2')}")
    visitor.open("edit:1")
    visitor.box("text").fill("Sign in with care")
    for button in ("undo", "reset", "accept_plan"):
        assert is_held(visitor, visitor.sender(button))
    expect(page.locator("#unsent")).to_contain_text("To keep it, choose “Save”")
    inspect(page, "unsent-edit")
    visitor.press("edit:1")
    edited = visitor.plan

    visitor.open("add:1:after")
    visitor.press("add:1:after", text="x" * 2001)
    assert page.locator(".faulty").is_visible()
    assert is_held(visitor, visitor.sender("accept_plan"))
    visitor.click("Discard it and go on")
    assert visitor.screen.stage == "plan_questions"

    visitor.press("reopen_plan")
    visitor.open("edit:1")
    visitor.press("accept_plan")
    assert visitor.screen.stage == "plan_questions"
    assert visitor.plan == edited and edited[0] == "1 Sign in with care"


def test_an_edit_that_escape_closed_is_brought_back_before_the_plan_is_ready(enter, visitor):
    page = enter(short_study("balance"))
    visitor.open("edit:1")
    visitor.box("text").fill("Sign in with care")
    page.keyboard.press("Escape")
    visitor.settle()
    visitor.press(f"delete:{visitor.step('2.2')}")
    page.reload()
    assert is_held(visitor, visitor.sender("accept_plan"))
    expect(visitor.box("text")).to_have_value("Sign in with care")
    visitor.click("Discard it and go on")
    assert visitor.screen.stage == "plan_questions"


def test_feedback_and_a_specified_action_are_not_passed_over(enter, visitor):
    enter(short_study("balance", planning="automatic"))
    visitor.choose(trust_p=1)
    visitor.press("answer")
    visitor.open("specify:log_in")
    visitor.box("password").fill("another")
    assert is_held(visitor, visitor.sender("proceed"))
    visitor.open("feedback")
    visitor.box("text").fill("Not that account")
    assert is_held(visitor, visitor.sender("skip"))
    assert is_held(visitor, visitor.sender("proceed"))
    visitor.click("Discard it and go on")
    expect(visitor.box("password")).to_have_value("another")
    assert visitor.screen.stage == "deciding"
    visitor.click("Discard it and go on")
    visitor.open("retry")
    expect(visitor.box("text")).to_have_value("")
    visitor.box("text").fill("Once more")
    assert is_held(visitor, visitor.sender("next_step"))


def test_a_report_on_a_question_is_not_lost_by_giving_up(enter, visitor, exported):
    enter(one_question())
    visitor.press("start")
    visitor.unfold(visitor.sender("report"))
    visitor.press("calculate", problem="Unclear", expression="1 + 1", result_1="so far")
    visitor.box("result_1").fill("further")
    assert is_held(visitor, visitor.sender("abandon"))
    visitor.click("Discard it and go on")
    assert exported("attempts")[0]["outcome"] == "gave_up"
    assert any("further" in event["data"] for event in exported("events"))


def test_without_scripts_an_open_form_is_left_only_on_purpose(installation, url, new_page):
    visitor = Visitor(new_page(java_script_enabled=False))
    page = visitor.consent(f"{url}/s/{launch(installation, short_study('balance'))}").page
    visitor.open("edit:1")
    visitor.box("text").fill("Sign in with care")
    visitor.sender("accept_plan").click()
    leave = page.get_by_label("Let me go on without sending this form")
    expect(leave).to_be_focused()
    visitor.press("edit:1")
    assert visitor.plan[0] == "1 Sign in with care"
    visitor.open("edit:1")
    leave.check()
    visitor.press("accept_plan")
    assert visitor.screen.stage == "plan_questions"
