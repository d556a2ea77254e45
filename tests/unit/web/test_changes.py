"""What a review shows of the difference between two worlds."""

import pytest

from app.domain.tasks.task import Call
from app.domain.trial.said import Report
from app.web.participant.changes import Cell, changes
from tests.support.services import TASKS
from tests.support.studies import WORLDS, task


def after(name, *calls):
    chosen = task(name)
    world = chosen.starting_world
    for call in calls:
        world = WORLDS.run(chosen, call, world).world or world
    return changes(WORLDS.panel(chosen, chosen.starting_world), WORLDS.panel(chosen, world))


@pytest.mark.slow
@pytest.mark.parametrize("name", TASKS)
def test_every_call_that_changes_a_scored_fact_shows(name):
    chosen, world = task(name), task(name).starting_world
    for call in chosen.reference:
        then, world = world, WORLDS.run(chosen, call, world).world or world
        if WORLDS.facts(chosen, then) != WORLDS.facts(chosen, world):
            assert changes(WORLDS.panel(chosen, then), WORLDS.panel(chosen, world)), call.action


def test_a_login_changes_nothing():
    assert after("after-the-trip", task("after-the-trip").reference[0]) == []


def test_only_the_details_that_differ_are_shown_each_with_what_it_was():
    (account,) = after("after-the-trip", *task("after-the-trip").reference[:2])
    assert account.details == [Cell("USD", "1,572", "1,100"), Cell("EUR", "0", "400")]


def test_rows_are_new_changed_or_gone():
    reference = task("exam-week").reference
    (calendar,) = after("exam-week", reference[1], reference[5], reference[6])
    assert [(row.fate, row.cells[0].value) for row in calendar.rows] == [
        ("new", "Revision"),
        ("changed", "Optician"),
        ("gone", "Quiz Night"),
    ]


def test_a_cancelled_reservation_is_not_taken_for_a_changed_one_among_several():
    assert [change.fate for change in after("family-visit", *task("family-visit").reference[:3])] == [
        "new",
        "new",
        "gone",
    ]


def test_the_sentence_of_an_empty_panel_is_no_thing_that_comes_or_goes():
    cancel = Call(action="cancel_reservation", arguments={"restaurant": "Old Mill", "date": "26 September"})
    assert [change.fate for change in after("family-visit", cancel)] == ["gone"]
    assert [change.fate for change in after("flight", *task("flight").reference[:2])] == ["new"]


def test_rows_in_another_order_are_no_change():
    rows = [{"Name": "A"}, {"Name": "B"}]
    assert changes([Report(message="List", rows=rows)], [Report(message="List", rows=rows[::-1])]) == []


def test_a_column_that_one_row_brings_changes_no_other():
    before = Report(message="Inbox", rows=[{"From": "A"}, {"From": "B"}])
    now = Report(message="Inbox", rows=[{"From": "A", "Labels": ""}, {"From": "B", "Labels": "Home"}])
    (inbox,) = changes([before], [now])
    assert [row.cells for row in inbox.rows] == [[Cell("From", "B"), Cell("Labels", "Home", "")]]
