"""What holds in each of the six modes."""

import pytest

from app.domain.trial.modes import PLANNING_MODES
from tests.support.model_server import says
from tests.support.solo import Model, Solo, break_executor
from tests.support.stand_ins import Able, Wayward
from tests.support.studies import task

INVENTED = {"action": "get_menu", "arguments": {"restaurant": "Copper Pot"}}
BUILT_FOR = {"sequential": "late-parcel", "hierarchical": "moving-week", "search": "team-dinner"}
DEPARTURES = ("actions_skipped", "actions_added", "actions_reordered")


def watching_a_wayward_model(mode):
    model = Model(Wayward(task("team-dinner"), "sequential", INVENTED))
    automatic = {"planning": "automatic", "execution": "automatic"}
    return Solo.with_model(task("team-dinner"), model, mode=mode, enforce_plan=True, **automatic)


@pytest.mark.parametrize("mode", [mode for mode in PLANNING_MODES if mode != "plan_react"])
def test_a_wayward_model_is_held_to_its_plan(mode):
    person = watching_a_wayward_model(mode)
    assert person.measures("plan_preserved", "acc_e", "failure_origin") == (True, 1, None)
    assert not any(person.measures(*DEPARTURES))


def test_only_plan_react_lets_it_leave_its_plan():
    person = watching_a_wayward_model("plan_react")
    assert person.measures("plan_preserved", "acc_e", "failure_origin") == (False, 0, "execution")
    assert person.measures(*DEPARTURES) == ("order_meals", "get_menu", "list_reservations")


def test_without_enforcement_the_same_model_leaves_a_declared_plan():
    model = Model(Wayward(task("team-dinner"), "", INVENTED))
    person = Solo.with_model(task("team-dinner"), model, mode="hierarchical")
    assert person.measures("plan_preserved", "steps_added") == (False, 4)


@pytest.mark.parametrize("mode", PLANNING_MODES)
def test_the_scripted_assistant_follows_the_fixed_plan(mode):
    person = Solo(task(BUILT_FOR.get(mode, "flight")), mode=mode, enforce_plan=True)
    assert person.run().acc_e == 1
    assert person.actions == list(person.task.intends)
    assert person.measures("plan_preserved") == (True,)


def on_a_budget(mode, model, **budget):
    person = Solo.with_model(task("moving-week"), model, mode=mode, execution="automatic", **budget)
    return person.until("execution_questions")


@pytest.mark.parametrize("mode", PLANNING_MODES)
def test_execution_ends_at_the_most_steps(mode):
    person = on_a_budget(mode, Model(Able(task("moving-week"))), max_steps=2)
    assert len(person.actions) == 2
    assert person.measures("execution_ended") == ("step_budget",)


@pytest.mark.parametrize("mode", PLANNING_MODES)
def test_execution_ends_at_the_most_calls(mode):
    model = Model(Able(task("moving-week")))
    person = on_a_budget(mode, model, max_calls=3)
    assert len(model.requests) == 3
    assert person.measures("execution_ended") == ("call_budget",)


@pytest.mark.parametrize(
    ("mode", "ended"),
    [
        ("sequential", "unreadable"),
        ("hierarchical", "done"),
        ("search", "done"),
        ("plan_react", "step_budget"),
    ],
)
def test_a_model_that_talks_nonsense_strands_nobody(mode, ended):
    person = Solo.with_model(task("alarm"), Model(lambda _: says("Hmm.")), mode=mode)
    assert person.measures("execution_ended", "acc_e") == (ended, 0)


@pytest.mark.parametrize(
    ("mode", "index", "fault"),
    [
        ("predefined", -1, "steps_reordered"),
        ("search", -1, "steps_reordered"),
        ("hierarchical", 0, "steps_skipped"),
    ],
)
def test_the_verifier_catches_a_broken_executor(monkeypatch, mode, index, fault):
    break_executor(monkeypatch, mode, index)
    preserved, faults = Solo(task("team-dinner"), mode=mode, enforce_plan=True).measures(
        "plan_preserved", fault
    )
    assert preserved is False
    assert faults > 0
