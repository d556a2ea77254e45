"""Two plans side by side, of which the participant prefers one or neither."""

import pytest

from tests.support.solo import Participant
from tests.support.studies import one_question

STUDY = one_question(compare=True)


def test_the_plans_come_in_either_order():
    orders = {Participant(STUDY, seed=seed).logged("plans_shown", "left", "right")[0] for seed in range(12)}
    assert orders == {("a", "b"), ("b", "a")}


@pytest.mark.parametrize(("button", "side"), [("prefer:a", "left"), ("prefer:b", "right")])
@pytest.mark.parametrize("seed", range(3))
def test_a_preference_is_for_the_plan_on_that_side(button, side, seed):
    person = Participant(STUDY, seed=seed).press(button)
    assert person.logged("plan_preferred", "plan") == person.logged("plans_shown", side)


def test_a_tie_prefers_no_plan():
    assert Participant(STUDY).press("prefer:tie").logged("plan_preferred", "plan") == [None]
