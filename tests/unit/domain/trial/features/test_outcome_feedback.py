"""With `outcome_feedback`, the participant is told whether each task was done right."""

import pytest

from tests.support.solo import Solo
from tests.support.studies import task


def test_nothing_is_told_before_the_questions_are_answered():
    person = Solo(task("currency"), outcome_feedback=True).until("execution_questions")
    assert "outcome_shown" not in person.events


@pytest.mark.parametrize(("name", "right"), [("currency", False), ("alarm", True)])
def test_the_true_outcome_follows_the_questions(name, right):
    person = Solo(task(name), outcome_feedback=True).until("execution_questions").answer()
    assert person.stage == "outcome"
    assert person.logged("outcome_shown", "right") == [right]


def test_without_the_setting_nothing_is_told():
    assert "outcome_shown" not in Solo(task("currency")).finish().events
