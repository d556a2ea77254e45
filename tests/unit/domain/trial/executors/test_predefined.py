"""The whole plan comes first. With `enforce_plan`, a step runs only the action that it declares."""

import pytest

from tests.support.model_server import predicts
from tests.support.solo import Model, Solo
from tests.support.stand_ins import Able, on_offer
from tests.support.studies import task


def test_a_block_with_two_actions_is_a_failure_of_the_plan():
    assert Solo(task("currency")).measures("plan_preserved", "failure_origin") == (True, "plan")


@pytest.fixture
def stubborn():
    """A model that writes a sound plan, and then never names an action."""
    model = Model(Able(task("alarm")))
    person = Solo.with_model(task("alarm"), model, enforce_plan=True)
    model.otherwise = lambda _: predicts("no_action_fits")
    return person.until("deciding"), model


def test_a_model_that_does_not_comply_is_refused_three_times(stubborn):
    person, _ = stubborn
    assert person.events.count("action_predicted") == 3
    assert person.refusal("proceed")


def test_it_is_offered_only_the_declared_action(stubborn):
    _, model = stubborn
    assert on_offer(model.requests[-1]) == [task("alarm").reference[0].action]


def test_it_gets_nothing_else_run(stubborn):
    person, _ = stubborn
    assert person.run().acc_e == 0
    assert person.actions == []
    assert person.measures("plan_preserved") == (False,)


def test_a_step_that_a_person_rewords_no_longer_declares_an_action():
    person = Solo.with_model(task("currency"), Model(Able(task("currency"))), enforce_plan=True)
    person.press(f"edit:{person.numbered('3')}", text="Look at the balance, not call 2")
    assert person.intended == ["log_in", "buy_currency", None]


def test_feedback_puts_every_action_on_offer():
    model = Model(Able(task("currency")))
    person = Solo.with_model(task("currency"), model, enforce_plan=True).until("deciding")
    person.press("feedback", text="Something else")
    assert [len(on_offer(request)) for request in model.requests[1:]] == [1, 5]
