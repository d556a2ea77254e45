"""Getting about by keyboard in Chromium: how far the main buttons are, Escape, and where focus goes."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Visitor, inspect
from tests.support.studies import launch, one_question, short_study

pytestmark = pytest.mark.slow


def press(visitor, *keys):
    for key in keys:
        visitor.page.keyboard.press(key)
        visitor.settle()


def tabs_to(page, target):
    """Presses Tab until the target has focus, and gives how often."""
    for count in range(100):
        if target.evaluate("element => element === document.activeElement"):
            return count
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def menu(visitor, number):
    return visitor.page.locator(f"#menu-{visitor.step(number)}")


def start_execution(visitor):
    visitor.press("accept_plan")
    visitor.choose(trust_p=1)
    visitor.press("answer")


def test_each_main_button_is_a_few_keys_away(enter, visitor):
    page = enter(short_study("currency", revise_plan=True))
    ready = visitor.sender("accept_plan")
    assert tabs_to(page, page.get_by_role("link", name="Skip to “The plan is ready”")) == 3
    inspect(page, "skip-link")
    press(visitor, "Enter")
    expect(ready).to_be_focused()
    press(visitor, "Enter")
    assert tabs_to(page, page.get_by_role("link", name="Skip to the questions")) == 3
    press(visitor, "Enter", "Space")
    assert tabs_to(page, visitor.sender("answer")) == 1
    press(visitor, "Enter")
    for button in ("proceed", "next_step", "proceed"):
        assert tabs_to(page, visitor.sender(button)) == 1
        press(visitor, "Enter")
    visitor.press("revise")
    assert tabs_to(page, page.get_by_role("link", name="Skip to “Go on”")) == 1
    press(visitor, "Enter")
    expect(ready).to_be_focused()


def test_arrows_go_from_step_to_step_and_end_leaves_the_plan(enter, visitor):
    page = enter(short_study("currency"))
    hint = page.get_by_text("go from step to step.")
    page.locator(".fold > summary").first.click()
    expect(hint).to_be_hidden()
    press(visitor, "Shift+Tab")
    expect(menu(visitor, "1")).to_be_focused()
    expect(hint).to_be_visible()
    press(visitor, "ArrowUp", "ArrowDown", "ArrowDown")
    expect(menu(visitor, "2.1")).to_be_focused()
    inspect(page, "keys")
    press(visitor, "Enter", "ArrowDown", "ArrowDown")
    expect(visitor.opener(f"add:{visitor.step('2.1')}:after")).to_be_focused()
    press(visitor, "Escape", "Shift+Tab", "ArrowDown")
    expect(visitor.opener(f"split:{visitor.step('2.1.1')}")).to_be_focused()
    press(visitor, "ArrowUp", "ArrowUp")
    expect(visitor.opener(f"edit:{visitor.step('2')}")).to_be_focused()
    press(visitor, "End")
    expect(visitor.sender("accept_plan")).to_be_focused()


def test_escape_closes_a_form_and_keeps_what_was_typed(enter, visitor):
    page = enter(short_study("currency"))

    def check(form, box, focus):
        visitor.open(form)
        visitor.box(box).fill("Half a thought")
        press(visitor, "Escape")
        expect(visitor.box(box)).to_have_count(0)
        expect(focus).to_be_focused()
        visitor.open(form)
        expect(visitor.box(box)).to_have_value("Half a thought")
        visitor.open("")

    plan, step = visitor.plan, visitor.step("2.2")
    for form in (f"edit:{step}", f"split:{step}", f"add:{step}:inside"):
        check(form, "text", menu(visitor, "2.2"))
    assert visitor.plan == plan
    start_execution(visitor)
    check("feedback", "text", visitor.opener("feedback"))
    check("specify:log_in", "password", visitor.opener("specify:log_in"))
    visitor.press("proceed")
    check("retry", "text", visitor.opener("retry"))

    visitor.open("retry")
    visitor.button("Help").click()
    press(visitor, "Escape")
    expect(page.locator("#the-help")).to_be_hidden()
    expect(visitor.box("text")).to_be_visible()


def test_escape_closes_the_form_for_ones_own_choice(enter, visitor):
    enter(short_study("currency", decide_first=True))
    start_execution(visitor)
    visitor.open("guess:log_in")
    visitor.box("password").fill("mine")
    press(visitor, "Escape")
    expect(visitor.box("password")).to_have_count(0)
    visitor.open("guess:log_in")
    expect(visitor.box("password")).to_have_value("mine")


def test_escape_closes_the_panel_for_a_report(enter, visitor):
    enter(one_question())
    visitor.go_on()
    visitor.unfold(visitor.box("problem"))
    visitor.box("problem").fill("It has no answer")
    press(visitor, "Escape")
    expect(visitor.box("problem")).to_be_hidden()
    press(visitor, "Enter")
    expect(visitor.box("problem")).to_be_visible()
    expect(visitor.box("problem")).to_have_value("It has no answer")


def test_a_menu_closes_on_escape_and_when_focus_leaves_it(enter, visitor):
    page = enter(short_study("currency"))
    delete = visitor.sender(f"delete:{visitor.step('2.2')}")
    visitor.unfold(delete)
    # Safari gives no focus to what is clicked.
    page.evaluate("document.activeElement.blur()")
    press(visitor, "Escape")
    expect(delete).to_be_hidden()
    press(visitor, "Enter")
    expect(delete).to_be_visible()
    press(visitor, "Shift+Tab")
    expect(delete).to_be_hidden()


def test_focus_stays_near_each_edit(enter, visitor):
    page = enter(short_study("currency", revise_plan=True))

    def delete(number, then):
        expected = menu(visitor, then)
        visitor.press(f"delete:{visitor.step(number)}")
        expect(expected).to_be_focused()
        expect(expected).to_be_in_viewport()

    visitor.press(f"edit:{visitor.step('2.2')}")
    expect(menu(visitor, "2.2")).to_be_focused()
    visitor.press(f"add:{visitor.step('2')}:after", text="Say goodbye")
    expect(menu(visitor, "3")).to_be_focused()
    for text in ("One", "Two", "Three"):
        visitor.press(f"add:{visitor.step('3')}:inside", text=text)
    delete("3.2", then="3.3")
    delete("3.2", then="3.1")
    delete("3.1", then="3")
    delete("3", then="2")
    for button, then in [("undo", "undo"), ("redo", "undo"), ("reset", "undo")]:
        if visitor.sender(button).is_disabled():
            visitor.press(f"delete:{visitor.step('2.2')}")
        visitor.press(button)
        expect(visitor.sender(then)).to_be_focused()

    start_execution(visitor)
    visitor.press("proceed")
    visitor.press("revise")
    visitor.press(f"delete:{visitor.step('2')}")
    expect(visitor.sender("accept_plan")).to_be_focused()
    visitor.click("Add a step at the end")
    press(visitor, "Escape")
    expect(page.locator("#add-last")).to_be_focused()


def test_the_skip_link_and_focus_after_delete_need_no_scripts(installation, url, new_page):
    visitor = Visitor(new_page(java_script_enabled=False))
    page = visitor.page
    page.goto(f"{url}/s/{launch(installation, short_study('currency'))}")
    with page.expect_navigation():
        visitor.agree_button.click()
    following, delete = menu(visitor, "2.2"), visitor.sender(f"delete:{visitor.step('2.1')}")
    visitor.unfold(delete)
    with page.expect_navigation():
        delete.click()
    expect(following).to_be_focused()
    page.get_by_role("link", name="Skip to").press("Enter")
    expect(visitor.sender("accept_plan")).to_be_focused()
