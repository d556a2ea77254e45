"""Each step is declared once the one before it has its result."""

import pytest

from tests.support.solo import Model, Solo
from tests.support.stand_ins import Able
from tests.support.studies import task


@pytest.fixture
def model():
    return Model(Able(task("late-parcel")))


@pytest.fixture
def person(model):
    """They have the first step's result before them."""
    return Solo.with_model(task("late-parcel"), model, mode="sequential").until("reviewing")


def test_no_step_is_declared_ahead(person):
    assert len(person.plan.steps) == 1


def test_the_next_step_is_declared_from_the_result(person, model):
    person.until("revising")
    assert "PX4418" in model.prompts[-1]


@pytest.mark.parametrize(
    ("button", "fields"),
    [
        ("edit:1", {"text": "Too late"}),
        ("add:1:before", {"text": "Too late"}),
        ("delete:1", {}),
        ("move:2:before:1", {}),
    ],
)
def test_a_step_that_has_run_stays_as_it_is(person, button, fields):
    assert "have been carried out" in person.until("revising").refusal(button, **fields)


def test_a_declaration_cannot_be_undone(person):
    assert person.until("revising").refusal("undo")


def test_a_reset_brings_back_the_declared_step(person):
    declared = person.until("revising").plan
    person.press("edit:2", text="Please do call 1").press("reset")
    assert person.plan == declared


def test_a_step_that_a_person_adds_runs_without_declaring_an_action(person):
    person.until("revising").press("add:2:after", text="Then call 2")
    assert person.run().acc_e == 1
    assert person.intended == ["list_parcels", "track_parcel", None]
