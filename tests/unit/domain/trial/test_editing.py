"""What a participant's edits do to a trial."""

import pytest

from tests.support.solo import Solo
from tests.support.studies import task


@pytest.fixture
def person():
    return Solo(task("currency"))


def test_a_reworded_step_changes_the_call(person):
    person.press(f"edit:{person.numbered('2.1.1')}", text="Set the amount to 700 GBP").run()
    arguments = person.cards[1].outcome.arguments
    assert (arguments["amount"], arguments["currency"]) == ("700", "GBP")


def test_a_moved_step_runs_in_its_new_place(person):
    person.press(f"move:{person.numbered('2')}:before:{person.numbered('1')}").run()
    outcomes = [(card.action, card.outcome.status) for card in person.cards]
    assert outcomes == [("buy_currency", "rejected"), ("log_in", "ok")]


def test_an_added_step_that_fits_no_rule_runs_nothing(person):
    person.add("Water the plants").run()
    assert person.card.prediction.kind == "unmatched"
    assert person.actions == ["log_in", "buy_currency"]


def test_a_blank_step_blocks_going_on(person):
    assert "Step 3.1 is blank" in person.split("2.1.2", "Pay").refusal("accept_plan")


def test_a_plan_can_be_reopened_from_its_questions(person):
    assert person.until("plan_questions").press("reopen_plan").stage == "editing"
