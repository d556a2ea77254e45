"""What a participant can do about a suggested action, before it runs and after."""

import pytest

from tests.support.solo import Solo
from tests.support.studies import task


def test_a_retry_restores_the_world():
    person = Solo(task("credit-card"))
    before = person.until("deciding", 2).world
    assert person.press("proceed").world != before
    assert person.press("retry", text="Pay only 500 USD").world == before


def test_of_the_calls_that_were_taken_back_only_a_wrong_write_is_remembered():
    person = Solo(task("credit-card")).until("reviewing", 2).press("retry", text="Pay only 500 USD")
    scores = person.until("reviewing").press("retry", text="No, pay 12,000 USD").run()
    assert (scores.acc_s, scores.acc_e, scores.wrong_writes) == (1, 1, 1)


def test_an_action_that_is_not_on_offer_cannot_be_specified():
    assert Solo(task("currency")).until("deciding").refusal("specify:find_card", last_digits="1")


@pytest.fixture
def at_the_limit():
    person = Solo(task("balance")).until("deciding")
    for _ in range(19):
        person.press("feedback", text="Again")
    return person


def test_the_twentieth_prediction_is_the_last(at_the_limit):
    reason = at_the_limit.refusal("feedback", text="Once more")
    assert "20 suggestions for this step, which is the limit" in reason


def test_the_twentieth_prediction_can_still_be_run(at_the_limit):
    assert at_the_limit.run().acc_e == 1
