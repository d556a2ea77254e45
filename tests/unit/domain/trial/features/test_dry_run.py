"""With `simulate_first`, the plan is tried on a copy of the world before anything runs."""

import pytest
from pydantic import ValidationError

from tests.support.model_server import predicts
from tests.support.solo import Model, Solo
from tests.support.studies import short_study, task


@pytest.fixture
def model():
    """It has one answer for each action of the trip, and no more."""
    calls = task("trip").model_dump(mode="json")["reference"]
    return Model().queue(*(predicts(call["action"], **call["arguments"]) for call in calls))


@pytest.fixture
def person(model):
    return Solo.with_model(task("trip"), model, plan_source="fixed", simulate_first=True).until("previewing")


def test_a_dry_run_leaves_the_world_as_it_was(person):
    assert person.world == task("trip").starting_world
    assert person.actions == []


def test_an_accepted_dry_run_is_carried_out_exactly(person):
    tried = person.tried_on_a_copy
    person.press("accept_run")
    assert [card.prediction.call for card in person.cards] == tried
    assert person.scores.acc_s == 1


def test_an_accepted_dry_run_asks_the_model_nothing_more(person, model):
    person.press("accept_run")
    assert len(model.requests) == 3


def test_an_accepted_dry_run_approves_each_action_by_itself(person):
    person.press("accept_run")
    assert person.measures("dry_runs", "dry_run_accepted", "automatic_approvals") == (1, True, 3)


def test_stepping_through_asks_about_each_action(person):
    person.press("step_through")
    assert person.measures("dry_run_accepted", "proceeds") == (False, 3)


def test_a_revised_plan_gets_a_new_dry_run():
    person = Solo(task("currency"), simulate_first=True).until("previewing")
    person.press("revise").split("2.2", "Sell dollars").until("previewing")
    assert [call.action for call in person.tried_on_a_copy] == ["log_in", "buy_currency", "sell_currency"]


def test_when_the_real_run_goes_otherwise_the_participant_is_asked_again():
    person = Solo(task("repair"), simulate_first=True, planted_errors="service").until("previewing")
    person.press("accept_run")
    assert person.stage == "reviewing"
    assert "did not answer in time" in person.card.outcome.message
    assert len(person.actions) == 3


def test_without_the_setting_there_is_no_dry_run_to_accept():
    assert Solo(task("alarm")).until("deciding", 2).refusal("accept_run")


def test_a_dry_run_needs_someone_to_accept_it():
    with pytest.raises(ValidationError, match="someone must accept the dry run"):
        short_study("alarm", simulate_first=True, execution="automatic")
