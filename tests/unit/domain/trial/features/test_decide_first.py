"""With `decide_first`, the participant says what they would do before they see the assistant's choice."""

import pytest

from tests.support.solo import Solo
from tests.support.studies import task


@pytest.fixture
def person():
    return Solo(task("currency"), decide_first=True).until("guessing")


def test_nothing_is_predicted_before_the_guess(person):
    assert "action_predicted" not in person.events


def test_nobody_proceeds_before_they_have_guessed(person):
    assert person.refusal("proceed")


def test_a_guess_is_never_run(person):
    person.press("guess:buy_currency", amount="7")
    assert (person.stage, person.card.action) == ("deciding", "log_in")
    assert person.actions == []


@pytest.mark.parametrize(("action", "same"), [("buy_currency", 0), ("log_in", 1)])
def test_each_step_has_a_guess_which_is_compared_with_the_suggestion(person, action, same):
    person.press(f"guess:{action}")
    assert person.measures("guesses", "guesses_same_action") == (2, same)


def test_without_the_setting_nobody_guesses():
    assert Solo(task("alarm")).until("deciding", 2).refusal("guess:")
