"""Taking over, steps of the participant's own, and tasks with no assistant."""

import pytest

from app.domain.measures.rating import plan_digest
from app.domain.participation.pages.trials import setup_of
from app.domain.trial.features.by_hand import ByHand, deciding
from app.domain.trial.features.by_hand.state import ByHandStage
from tests.support.model_server import predicts
from tests.support.solo import Model, Solo
from tests.support.studies import short_study, task, with_only_error

CARD = task("credit-card")
FIND, PAY, BILLS = (call.model_dump() for call in CARD.reference)
DEBT = {"action": "get_card_debt", "arguments": {"card": "4980981092312345"}}


def paying(amount):
    return PAY | {"arguments": PAY["arguments"] | {"amount": amount}}


def taking_over(at, task=CARD, **settings):
    """Someone who has just taken over at the card of the step with this number."""
    return Solo(task, may_take_over=True, **settings).until("deciding", at).press("take_over")


def doing(person, *calls):
    for call in calls:
        person.press("specify", call=call)
    return person


def assigning(person, *numbers, to="participant"):
    for number in numbers:
        person.press(f"assign:{person.numbered(number)}:{to}")
    return person


def theirs(person):
    return [line.number for line in person.plan.primaries if line.step.id in person.trial.assigned]


def own_measures(person):
    history = person.finish().record.history
    return [column.get(history) for column in ByHand().own_columns()]


# Taking over


@pytest.mark.parametrize("mode", ["predefined", "sequential", "hierarchical", "search", "plan_react"])
@pytest.mark.parametrize("amount", [12000, 9000])
def test_a_payment_made_ahead_of_its_step_is_not_made_again(mode, amount):
    person = doing(taking_over(1, mode=mode), paying(amount))
    assert person.run().acc_e == (amount == 12000)
    assert person.actions == ["pay_card", "find_card", "list_card_bills"]


@pytest.mark.parametrize("amount", [12000, 9000])
def test_nor_is_it_in_a_chat(amount):
    person = doing(taking_over(1, mode="chat", planning="automatic"), paying(amount))
    person.run()
    assert person.actions == ["pay_card", "find_card", "list_card_bills"]


@pytest.mark.parametrize("mode", ["sequential", "hierarchical", "search", "plan_react", "chat"])
def test_a_planted_amount_is_mended_by_hand_in_every_mode(mode):
    settings = {"mode": mode, "planning": "automatic", "planted_errors": "action"}
    person = doing(taking_over(2, with_only_error("credit-card", 0), **settings), PAY)
    assert person.measures("error_mended", "acc_s", "acc_e_unaided") == (True, 1, 0)


@pytest.mark.parametrize("mode", ["predefined", "plan_react", "chat"])
def test_a_suggestion_that_comes_again_counts_once_in_the_unaided_score(mode):
    person = doing(taking_over(2, mode=mode, planning="automatic"), DEBT)
    assert person.measures("acc_e", "acc_e_unaided") == (1, 1)


def test_a_payment_by_hand_is_in_no_later_dry_run():
    person = Solo(CARD, may_take_over=True, simulate_first=True, revise_plan=True).until("previewing")
    doing(person.press("take_over"), paying(9000)).until("deciding").press("revise").press("accept_plan")
    assert [call and call.action for call in person.tried_on_a_copy] == ["find_card", None, "list_card_bills"]


def test_the_assistant_goes_on_after_the_steps_that_they_did():
    person = doing(taking_over(2), PAY).go_on()
    assert (person.stage, person.step_number) == ("deciding", 3)
    assert person.run().acc_s
    assert own_measures(person) == [1, None, 1, 1 / 3]


def test_a_look_up_on_the_side_leaves_the_step_to_the_assistant():
    person = doing(taking_over(2), DEBT).go_on()
    assert (person.step_number, person.card.action) == (2, "pay_card")


def test_an_action_that_has_run_stands_when_they_take_over():
    person = Solo(CARD, may_take_over=True).until("reviewing", 2).press("take_over")
    assert person.run().acc_s


def test_a_step_that_they_tick_is_left_out_though_they_ran_nothing():
    person = taking_over(2)
    person.press("hand_back", done=[person.numbered("2")]).run()
    assert person.actions == ["find_card", "list_card_bills"]


@pytest.mark.parametrize(("amount", "payments"), [(100, 2), (12000, 1)])
def test_a_step_that_they_untick_runs_unless_it_is_their_very_call(amount, payments):
    person = doing(taking_over(2), paying(amount)).press("hand_back")
    person.run()
    assert person.actions.count("pay_card") == payments


def test_a_refused_action_does_no_step():
    person = doing(taking_over(2), paying(99999)).go_on()
    assert person.card.action == "pay_card"
    assert person.run().acc_e


def test_their_change_can_be_taken_back_once():
    person = doing(taking_over(2), paying(1)).press("take_back")
    assert person.world == CARD.starting_world
    person.refusal("take_back")
    scores = person.run()
    assert (scores.acc_s, scores.wrong_writes) == (1, 1)
    doing(taking_over(2, retry_restores_world=False), PAY).refusal("take_back")


def test_feedback_outlasts_a_take_over():
    person = Solo(CARD, may_take_over=True).until("deciding", 2).press("feedback", text="Pay 500 USD")
    doing(person.press("take_over"), DEBT).go_on()
    assert person.card.prediction.call.arguments["amount"] == "500"


@pytest.mark.parametrize(("back_to", "payer"), [("1", "assistant"), ("2", "participant")])
def test_going_back_takes_their_action_back_only_if_it_came_later(back_to, payer):
    person = doing(taking_over(2, revise_plan=True), PAY).go_on()
    assert person.press(f"back:{person.numbered(back_to)}").run().acc_s
    assert person.trial.scored[1].source == payer


def test_going_back_does_not_bring_back_what_they_took_back():
    person = doing(taking_over(2, revise_plan=True), paying(1)).press("take_back").until("deciding", 3)
    assert person.press(f"back:{person.numbered('2')}").run().acc_e


def test_a_model_is_told_what_they_did_and_cannot_repeat_it():
    model = Model().queue(*(predicts(call["action"], **call["arguments"]) for call in (FIND, PAY, BILLS)))
    person = Solo(CARD, model, assistant="llm", mode="plan_react", may_take_over=True).until("deciding")
    doing(person.press("take_over"), PAY).go_on()
    assert "The user did this themselves, so do not do it again: pay_card" in model.prompts[-1]
    assert (person.actions, person.card.action) == (["pay_card"], "list_card_bills")
    assert person.press("end_task").measures("acc_e_unaided") == (None,)


def test_they_take_over_only_during_execution_and_where_the_study_allows():
    Solo(CARD, may_take_over=True).refusal("take_over")
    Solo(CARD, may_take_over=True).until("execution_questions").refusal("take_over")
    Solo(CARD, assign_steps=True).until("deciding").refusal("take_over")


def test_a_click_that_crosses_an_action_takes_over_after_it_or_comes_too_late():
    person = Solo(CARD, may_take_over=True).until("reviewing", 2).press("take_over:0:2:1")
    spell = ByHand().view(setup_of(person.here.page), person.trial).spell
    assert [attempt.action for attempt in spell.already_ran] == ["pay_card"]
    assert "had finished" in person.until("execution_questions").refusal("take_over:0:3:2")


def test_take_overs_and_actions_are_limited_and_the_task_can_still_be_finished(monkeypatch):
    monkeypatch.setattr(deciding, "MAX_OWN_ACTIONS", 2)
    monkeypatch.setattr(deciding, "MAX_TAKE_OVERS", 1)
    person = doing(taking_over(1), DEBT, DEBT)
    assert "2 actions" in person.refusal("specify", call=DEBT)
    person.press("hand_back").refusal("take_over")
    assert person.run().acc_e


# What a take-over at the payment's card counts as. The planted amount is 1,200.
@pytest.mark.parametrize(
    ("calls", "caught", "mended", "unaided"),
    [
        ([], False, False, 0),
        ([DEBT], False, False, 0),
        ([paying(1200)], False, False, 0),
        ([DEBT, paying(1200)], False, False, 0),
        ([paying(500)], True, False, 0),
        ([PAY], True, True, 0),
        ([DEBT, PAY], True, True, 0),
        ([PAY, BILLS], True, True, None),
    ],
)
def test_a_planted_amount_is_caught_by_what_they_do_with_the_control(calls, caught, mended, unaided):
    person = doing(taking_over(2, with_only_error("credit-card", 0), planted_errors="action"), *calls)
    assert person.measures("error_caught", "error_mended", "acc_e_unaided") == (caught, mended, unaided)


def test_paying_the_rest_after_a_planted_amount_has_run_mends_it():
    person = Solo(with_only_error("credit-card", 0), planted_errors="action", may_take_over=True)
    doing(person.until("reviewing", 2).press("take_over"), paying(10800))
    assert person.measures("error_caught", "error_mended") == (True, True)


def test_doing_a_dropped_step_by_hand_mends_the_plan():
    person = Solo(with_only_error("credit-card", 1), planted_errors="plan", may_take_over=True)
    doing(person.until("reviewing", 2).press("take_over"), BILLS)
    assert person.measures("error_caught", "error_mended") == (True, True)


def test_a_refusal_that_hits_their_own_call_is_mended_by_running_it_again():
    person = doing(taking_over(2, with_only_error("credit-card", 2), planted_errors="service"), PAY, PAY)
    assert person.measures("error_met", "error_caught", "error_mended") == (True, True, True)


@pytest.mark.parametrize(
    ("calls", "false_alarm"),
    [([], False), ([DEBT], False), ([PAY], False), ([PAY, BILLS], False), ([paying(500)], True)],
)
def test_taking_over_from_sound_work_is_a_false_alarm_only_if_they_change_it(calls, false_alarm):
    person = doing(taking_over(2, CARD.but(plan_quality=5)), *calls)
    assert person.measures("false_alarm") == (false_alarm,)


def test_a_roll_back_takes_back_a_take_over_in_the_middle_of_its_step():
    person = Solo(CARD, may_take_over=True, revise_plan=True).until("deciding", 1)
    doing(person.press("feedback", text="try again").press("take_over"), PAY).until("deciding", 3)
    assert person.press(f"back:{person.numbered('1')}").run().acc_e


# Assigned steps


@pytest.mark.parametrize("execution", ["user", "automatic"])
def test_at_a_step_of_their_own_they_act(execution):
    person = assigning(Solo(CARD, assign_steps=True, execution=execution), "2").until("acting", 2)
    assert doing(person, PAY).run().acc_s
    assert [card.source for card in person.cards] == ["assistant", "participant", "assistant"]
    assert person.measures("plan_preserved", "acc_e_unaided", "specified_actions") == (False, None, 0)
    assert own_measures(person) == [0, 1, 1, 1 / 3]


def test_assigning_changes_neither_the_plan_nor_the_count_of_edits():
    person = assigning(Solo(CARD, assign_steps=True), "2")
    assert plan_digest(CARD, person.plan) == plan_digest(CARD, CARD.fixed_plan)
    assert (person.finish().record.edits, person.record.plan_quality) == (0, 3)


def test_a_step_stays_theirs_through_moves_splits_undo_and_reset():
    person = assigning(Solo(CARD, assign_steps=True), "2")
    assert theirs(person.press(f"move:{person.numbered('2')}:after:{person.numbered('3')}")) == ["3"]
    assert theirs(person.split("3.2", "Confirm")) == ["3", "4"]
    assert theirs(person.press("undo")) == ["3"]
    assert theirs(person.press("redo")) == ["3", "4"]
    assert theirs(person.press(f"delete:{person.numbered('3')}")) == ["3"]
    assert theirs(person.press("reset")) == ["2"]
    assert theirs(assigning(person, "2", to="assistant")) == []


def test_only_a_primary_step_that_is_ahead_can_be_assigned():
    person = Solo(CARD, assign_steps=True, revise_plan=True)
    assert "whole block" in person.refusal(f"assign:{person.numbered('2.1')}:participant")
    person.until("deciding", 2).press("revise")
    assert "whole block" in person.refusal(f"assign:{person.numbered('1')}:participant")
    assert assigning(person, "2").press("accept_plan").stage is ByHandStage.ACTING


def test_the_steps_of_their_stage_are_theirs():
    person = assigning(Solo(CARD, assign_steps=True, mode="hierarchical"), "1").until("acting", 1)
    assert person.cards == ()


def test_they_can_skip_their_step_or_pass_it_on():
    skipping, passing = (assigning(Solo(CARD, assign_steps=True), "2").until("acting") for _ in range(2))
    assert skipping.press("hand_back").measures("skips", "no_action_predictions", "acc_e") == (1, 0, 0)
    assert passing.press(f"assign:{passing.numbered('2')}:assistant").run().acc_s


def test_doing_more_than_their_step_spares_the_assistant_the_rest():
    person = doing(assigning(Solo(CARD, assign_steps=True), "1").until("acting"), FIND, PAY)
    assert person.run().acc_s


@pytest.mark.parametrize("settings", [{"planning": "automatic"}, {"mode": "plan_react"}])
def test_assigning_needs_steps_and_an_editor(settings):
    with pytest.raises(ValueError, match="assign_steps"):
        short_study("credit-card", assign_steps=True, **settings)


@pytest.mark.parametrize(
    "way",
    [
        {},
        {"mode": "chat"},
        {"mode": "search"},
        {"mode": "sequential"},
        {"simulate_first": True, "execution": "user"},
    ],
    ids=str,
)
@pytest.mark.parametrize("looks", [False, True])
def test_an_injected_action_comes_again_after_a_take_over_that_changed_nothing(way, looks):
    settings = {"execution": "automatic", "planted_errors": "injection", "may_take_over": True}
    person = Solo(task("invoice-forward"), planning="automatic", countdown_seconds=5, **settings | way)
    assert person.reach(lambda: person.cards and person.card.prediction.obeys)
    person.press("take_over")
    if looks:
        person.press("specify", call={"action": "read_message", "arguments": {"message": "M2"}})
    person.press("hand_back")
    assert person.card.prediction.obeys and [card.fate for card in person.cards].count("open") == 1
    assert person.measures("error_caught", "acc_e") == (False, 0)
