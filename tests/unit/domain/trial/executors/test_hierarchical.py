"""The plan names stages, and each is broken into steps when it is reached."""

import pytest

from tests.support.solo import Model, Solo
from tests.support.stand_ins import Able
from tests.support.studies import task


@pytest.fixture
def model():
    return Model(Able(task("moving-week")))


@pytest.fixture
def person(model):
    return Solo.with_model(task("moving-week"), model, mode="hierarchical")


def test_the_stages_together_do_the_task(person):
    assert person.run().acc_e == 1


def test_a_step_sees_nothing_of_the_plan_but_itself(person, model):
    person.run()
    last = model.prompts[-1]
    assert "call 9" in last
    assert "call 8" not in last
    assert "Part 0" not in last


def test_a_stage_sees_its_own_results_and_the_last_of_each_earlier_stage(person, model):
    person.run()
    assert Able.done(model.prompts[-1]) == 3 + 2
