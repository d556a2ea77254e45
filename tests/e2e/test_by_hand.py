"""Taking over, assigned steps and a task with no assistant, in Chromium."""

import threading
from dataclasses import replace

import pytest

from tests.support.browser import Visitor, inspect
from tests.support.model_server import predicts
from tests.support.person import pick
from tests.support.studies import changed, launch, short_study, task

pytestmark = pytest.mark.slow

FIND, PAY, BILLS = task("credit-card").reference


def run(visitor, call):
    visitor.press(f"specify:{call.action}", **{name: str(value) for name, value in call.arguments.items()})


def start(visitor):
    """Answers the plan questions, and does not wait for the assistant."""
    visitor.answer_all(1)
    visitor.sender("answer").click()


def finish(visitor):
    visitor.accept_steps()
    visitor.answer_all(1)
    visitor.press("answer")


def test_a_wrong_payment_is_put_right_by_hand_and_not_made_again(enter, visitor, exported):
    settings = {"planning": "automatic", "planted_errors": "action", "scripted_mistakes": "never"}
    page = enter(short_study("credit-card", may_take_over=True, **settings))
    visitor.answer_all(1)
    visitor.accept_steps(until="pay_card")
    visitor.click("Take over")
    assert "was not run: Pay 1,200" in page.inner_text("#by-hand")
    visitor.open("specify:pay_card")
    assert visitor.box("from_card").input_value() == PAY.arguments["from_card"]
    inspect(page, "by-hand-form")
    visitor.press("specify:pay_card", amount="12000")
    assert [box.is_checked() for box in page.get_by_role("checkbox").all()] == [True, False]
    inspect(page, "by-hand-hand-back")
    visitor.click("Hand back to the assistant")
    assert visitor.screen.cards[-1].action == "list_card_bills"
    inspect(page, "by-hand-handed-back")
    finish(visitor)
    (row,) = exported("trials")
    assert pick(row, "acc_s", "error_mended", "take_overs", "own_actions") == ["1", "1", "1", "1"]
    paid = [row for row in exported("actions") if row["action"] == "pay_card"]
    assert [pick(row, "source", "by_hand", "status") for row in paid] == [
        ["assistant", "", "not_run"],
        ["participant", "took_over", "ok"],
    ]


def test_they_take_over_during_a_model_call_whose_reply_never_acts(enter, visitor, model, exported):
    held = threading.Event()
    model.queue(replace(predicts(PAY.action, **PAY.arguments), hold=held))
    llm = {"assistant": "llm", "model": "loopback", "base_url": model.url}
    enter(short_study("credit-card", planning="automatic", execution="automatic", may_take_over=True, **llm))
    start(visitor)
    assert model.asked.wait(20)
    visitor.click("Take over")
    held.set()
    for call in (FIND, PAY, BILLS):
        run(visitor, call)
    visitor.option("done", visitor.screen.fields["chosen.done"][0]).check()
    visitor.click("Hand back to the assistant")
    finish(visitor)
    assert pick(exported("trials")[0], "acc_s", "own_share") == ["1", "1"]
    assert len(model.requests) == 1


def test_they_take_over_from_a_countdown_and_from_a_pause(enter, visitor, exported):
    settings = {"planning": "automatic", "execution": "automatic", "scripted_mistakes": "never"}
    enter(short_study("credit-card", may_take_over=True, may_stop=True, countdown_seconds=60, **settings))
    start(visitor)
    visitor.click("Take over")
    run(visitor, FIND)
    visitor.click("Hand back to the assistant")
    visitor.click("Pause")
    inspect(visitor.page, "by-hand-paused")
    visitor.click("Take over")
    run(visitor, PAY)
    finish(visitor)
    assert pick(exported("trials")[0], "acc_s", "take_overs", "own_actions") == ["1", "2", "2"]


@pytest.mark.parametrize("scripts", [True, False])
def test_at_a_step_that_they_took_on_automatic_execution_waits_for_them(
    installation, url, new_page, exported, scripts
):
    study = short_study("credit-card", execution="automatic", assign_steps=True, scripted_mistakes="never")
    visitor = Visitor(new_page(java_script_enabled=scripts))
    if not scripts:
        visitor.settle = visitor.page.wait_for_load_state
    visitor.consent(f"{url}/s/{launch(installation, study)}")
    mine = f"assign:{visitor.step('2')}:participant"
    visitor.press(mine)
    assert visitor.sender(mine).get_attribute("aria-pressed") == "true"
    if scripts:
        assert visitor.page.locator(":focus").get_attribute("value") == mine
        inspect(visitor.page, "by-hand-editor")
    visitor.press("accept_plan")
    visitor.answer_all(1)
    go_on_until(visitor, "acting")
    if scripts:
        inspect(visitor.page, "by-hand-own-step")
    run(visitor, PAY)
    go_on_until(visitor, "execution_questions")
    assert pick(exported("trials")[0], "acc_s", "edits", "steps_assigned") == ["1", "0", "1"]
    assert [row["source"] for row in exported("actions")] == ["assistant", "participant", "assistant"]


def go_on_until(visitor, stage):
    while visitor.screen.stage != stage:
        visitor.page.locator("[data-forward], #waiting button").click()
        visitor.settle()


def test_with_no_assistant_they_practise_and_do_the_task_and_read_of_none(enter, visitor, exported):
    pages = [{"kind": "practice", "task": task("balance")}, {"kind": "tasks"}]
    page = enter(changed(short_study("credit-card", assistant="none", planted_errors="any"), pages=pages))
    for name in ("balance", "credit-card"):
        for call in task(name).reference:
            assert not {"assistant", "plan"} & set(page.text_content("main").lower().split())
            run(visitor, call)
        inspect(page, f"by-hand-alone-{name}")
        visitor.click("I have finished")
        assert "ssistant" not in page.text_content("main")
        finish(visitor)
    assert pick(exported("trials")[0], "acc_s", "acc_e", "ct_e", "planted_error") == ["1", "1", "", ""]
