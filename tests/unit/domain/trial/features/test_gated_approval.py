"""With `approval`, the participant is asked only about changes, or only about risks."""

import pytest

from tests.support.solo import Solo
from tests.support.studies import task


@pytest.mark.parametrize(
    ("name", "settings", "asked"),
    [
        ("flight", {"approval": "changes"}, 2),
        ("flight", {"approval": "risky"}, 0),
        ("currency", {"approval": "risky"}, 1),
        ("flight", {"approval": "risky", "approval_above": 1}, 2),
    ],
)
def test_a_gate_asks_about_some_actions_and_approves_the_rest(name, settings, asked):
    person = Solo(task(name), **settings)
    assert person.measures("proceeds", "automatic_approvals") == (asked, len(task(name).intends) - asked)
    assert person.ending == "completed"


def test_a_look_up_runs_before_the_first_change_is_asked_about():
    person = Solo(task("flight"), approval="changes").until("deciding")
    assert (len(person.actions), person.card.action) == (1, "book_flight")


def test_whoever_has_given_feedback_is_asked_even_about_a_look_up():
    person = Solo(task("currency"), approval="changes").until("deciding", 2)
    person.press("feedback", text="Show my balance")
    assert (person.stage, person.card.action) == ("deciding", "get_balance")
