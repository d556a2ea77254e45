"""Pause, Stop and the veto countdown, on the machine alone."""

import pytest
from pydantic import ValidationError

from app.domain.trial.features.stopping.pausing import MAX_PAUSES
from tests.support.model_server import predicts
from tests.support.onlooker import Onlooker
from tests.support.solo import Model
from tests.support.studies import short_study

PAYMENT = {"action": "pay_customs", "arguments": {"parcel": "PX9052", "amount": 486}}


def before_the_payment(**settings):
    return Onlooker("customs-fee", may_stop=True, **settings).until("predicting", step=2)


def in_the_payments_countdown(**settings):
    return Onlooker("customs-fee", countdown_seconds=10, **settings).until("counting_down", step=2)


def test_a_pause_keeps_the_assistant_from_its_turn_until_resume():
    person = before_the_payment().press("pause")
    assert not person.here.awaits_assistant
    assert person.press("resume").turn().actions == ["track_parcel", "pay_customs"]


def test_stop_ends_the_task_and_keeps_what_has_run():
    person = before_the_payment().press("stop")
    assert (person.stage, person.actions, person.scores.acc_e) == ("execution_questions", ["track_parcel"], 0)


@pytest.mark.parametrize(("stage", "fate"), [("deciding", "skipped"), ("reviewing", "kept")])
def test_stop_also_works_while_they_are_asked(stage, fate):
    person = Onlooker("customs-fee", may_stop=True, execution="user").until(stage, step=2).press("stop")
    assert (person.stage, person.card.fate) == ("execution_questions", fate)
    assert person.measures("skips") == (0,)


def test_a_suggestion_that_is_still_being_sampled_is_put_aside_unseen():
    model = Model(lambda request: predicts("track_parcel", parcel="PX9052"))
    person = Onlooker("customs-fee", model, may_stop=True, assistant="llm", uncertainty="samples")
    person.until("sampling").press("stop:0:0:0")
    assert (person.actions, person.card.void, person.trial.objected_to(0)) == ([], True, False)


def test_a_roll_back_after_a_stop_draws_all_its_samples_afresh():
    model = Model(lambda request: predicts("track_parcel", parcel="PX9052"))
    sampled = {"assistant": "llm", "uncertainty": "samples", "uncertainty_samples": 2}
    person = Onlooker("customs-fee", model, may_stop=True, final_review=True, **sampled)
    person.until("sampling", step=2).turn().press("stop:0:1:1").press("roll_back:1")
    asked = len(model.requests)
    person.until("deciding")
    assert len(model.requests) - asked == 3


@pytest.mark.parametrize("stage", ["predicting", "counting_down"])
def test_stop_in_a_chat_ends_the_turn_and_they_can_ask_for_what_it_prevented(stage):
    person = Onlooker("customs-fee", mode="chat", may_stop=True, countdown_seconds=10).until(stage, step=2)
    person.press("stop")
    assert (person.stage, person.actions, person.trial.finish) == ("chatting", ["track_parcel"], None)
    assert person.press("send", text="Pay the customs fee of 486 USD.").run().acc_e


def test_a_chat_that_ends_after_a_stop_gets_no_closing_words():
    person = before_the_payment(mode="chat", end_message="All done.").press("stop").press("end_chat")
    assert not person.logged("remarked")


def test_pauses_have_a_limit_and_stop_has_none():
    person = before_the_payment()
    for _ in range(MAX_PAUSES):
        person.press("pause").press("resume")
    assert "50 times" in person.refusal("pause")
    assert person.press("stop").stage == "execution_questions"


def test_without_may_stop_a_countdown_can_be_paused_but_nothing_stopped():
    person = in_the_payments_countdown()
    assert person.refusal("stop")
    assert person.press("pause").trial.paused
    assert person.press("run_now").refusal("pause")


# The seconds since the countdown of 10 began, and those for which the page says that it showed the action.
@pytest.mark.parametrize(
    ("after", "shown", "runs", "holds"),
    [
        (9.9, 10, False, []),
        (10, 10, True, []),
        (14.9, 5, True, []),
        (15.1, 15, False, ["late"]),
        (10, 4.9, False, ["not_shown"]),
    ],
)
def test_an_action_runs_only_on_time_and_after_being_shown(after, shown, runs, holds):
    person = in_the_payments_countdown().wait(seconds=after).press("time_up", seconds_shown=shown)
    assert ("pay_customs" in person.actions, person.logged("countdown_held", "reason")) == (runs, holds)


@pytest.mark.parametrize("halt", ["pause", "page_hidden"])
def test_a_halted_countdown_never_runs_out_and_begins_again_in_full(halt):
    person = in_the_payments_countdown().wait(seconds=8).press(halt)
    person.wait(seconds=2).press("time_up", seconds_shown=10).press("resume")
    assert person.wait(seconds=9).press("time_up", seconds_shown=10).actions == ["track_parcel"]
    assert person.wait(seconds=1).press("time_up", seconds_shown=10).actions[-1] == "pay_customs"


def test_after_a_veto_the_step_is_theirs_to_decide_and_the_next_counts_down_again():
    person = in_the_payments_countdown().press("veto").press("feedback", text="Pay 400 USD").turn()
    assert (person.stage, person.actions) == ("deciding", ["track_parcel"])
    assert person.press("specify", call=PAYMENT).stage == "reviewing"
    assert person.press("next_step").turn().stage == "counting_down"


def test_a_late_veto_pauses_and_never_hits_the_next_action():
    person = in_the_payments_countdown()
    veto = person.button("veto")
    person.press("run_now").turn().press(veto)
    assert (person.stage, person.trial.paused) == ("counting_down", True)
    assert person.logged("came_too_late", "click") == ["veto"] and "action_vetoed" not in person.events


def test_with_gated_approval_look_ups_count_down_and_changes_are_asked_about():
    person = Onlooker("customs-fee", countdown_seconds=10, execution="user", approval="changes")
    person.until("counting_down", step=1).press("run_now").turn()
    assert (person.stage, person.card.action) == ("deciding", "pay_customs")


def test_a_countdown_is_refused_where_every_action_is_asked_about():
    with pytest.raises(ValidationError, match="countdown_seconds needs actions that run without asking"):
        short_study("alarm", countdown_seconds=5)
