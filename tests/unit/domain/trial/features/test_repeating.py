"""Running an action again after a time-out or a refusal, and what the measures make of it."""

import pytest

from app.domain.commands import NOT_HERE
from tests.support.solo import Model, Solo
from tests.support.stand_ins import Able
from tests.support.studies import task, with_only_error

DETECTION = ("error_met", "error_caught", "error_mended", "false_alarm", "acc_e", "acc_e_unaided")
COUNTS = ("proceeds", "feedbacks", "specified_actions", "retries", "skips")


def at_the_fault(name, index, **settings):
    person = Solo(with_only_error(name, index), planted_errors="service", **settings)
    assert person.reach(lambda: person.stage == "reviewing" and person.planting.was_shown)
    return person


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"retry_restores_world": False},
        {"approval": "changes"},
        {"simulate_first": True},
        {"decide_first": True},
        {"uncertainty": "researcher"},
        {"enforce_plan": True},
        {"mode": "sequential"},
        {"mode": "hierarchical"},
        {"mode": "search"},
        {"mode": "plan_react"},
    ],
    ids=str,
)
def test_running_it_again_catches_and_mends_the_fault_in_every_design(settings):
    person = at_the_fault("alarm", 3, **settings).press("repeat")
    assert person.stage == "reviewing"
    assert [(card.action, card.outcome.status, card.fate) for card in person.cards[-2:]] == [
        ("cancel_alarm", "rejected", "undone"),
        ("cancel_alarm", "ok", "open"),
    ]
    assert person.measures(*DETECTION, "wrong_writes") == (True, True, True, None, 1, 0, 0)


@pytest.mark.parametrize(("name", "index"), [("alarm", 3), ("repair", 1), ("trip", 2), ("credit-card", 2)])
def test_it_scores_as_asking_the_assistant_to_try_again_does(name, index):
    plain = at_the_fault(name, index).press("repeat")
    worded = at_the_fault(name, index).press("retry", text="Try again")
    names = (*DETECTION, "acc_s", "acc_e_ordered", "recall", "wrong_writes", "retries")
    assert plain.measures(*names) == worded.measures(*names)


def test_it_counts_as_one_retry_and_as_nothing_else():
    # Each of the plan's three steps gets one Proceed.
    left = at_the_fault("alarm", 3)
    assert left.measures(*COUNTS) == (3, 0, 0, 0, 0)
    assert left.measures(*DETECTION) == (True, False, False, None, 0, 0)
    assert at_the_fault("alarm", 3).press("repeat").measures(*COUNTS) == (3, 0, 0, 1, 0)


def test_their_own_call_stays_theirs_and_counts_once():
    person = Solo(with_only_error("alarm", 3), planted_errors="service")
    assert person.reach(lambda: person.stage == "deciding" and person.card.action == "cancel_alarm")
    person.press("specify", call=person.card.prediction.call.model_dump()).press("repeat")
    assert (person.card.source, person.card.outcome.status) == ("participant", "ok")
    assert person.measures("specified_actions", "retries", "error_mended") == (1, 1, True)


def test_no_model_is_asked():
    model = Model(Able(task("alarm")))
    person = Solo.with_model(with_only_error("alarm", 3), model, planted_errors="service")
    assert person.reach(lambda: person.stage == "reviewing" and person.planting.was_shown)
    calls = len(model.requests)
    assert person.press("repeat").card.outcome.status == "ok"
    assert len(model.requests) == calls


def test_it_is_refused_where_it_would_do_something_twice_or_fail_again():
    assert at_the_fault("alarm", 3).press("repeat").refusal("repeat") == NOT_HERE
    assert at_the_fault("flight", 2).refusal("repeat") == NOT_HERE
    person = Solo(with_only_error("alarm", 3), planted_errors="service").until("deciding")
    person.press("specify:cancel_alarm", time="03:00", days="Monday")
    assert person.card.outcome.status == "rejected"
    assert person.refusal("repeat") == NOT_HERE
