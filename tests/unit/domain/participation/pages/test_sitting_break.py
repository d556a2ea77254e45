"""The break between two sittings. The next one opens after 20 hours, and closes after 72."""

import pytest

from tests.support.solo import Participant
from tests.support.studies import changed, short_study


@pytest.fixture
def person():
    pages = [{"kind": "tasks", "count": 1}, {"kind": "break"}, {"kind": "tasks"}]
    return Participant(changed(short_study("alarm", "balance"), pages=pages)).finish()


def test_someone_between_sittings_keeps_their_place(person):
    assert person.page == "break 1"
    assert person.holds_place


@pytest.mark.parametrize("hours", [0, 19])
def test_the_next_sitting_cannot_be_begun_early(person, hours):
    assert "has not opened yet" in person.wait(hours=hours).refusal("next")


@pytest.mark.parametrize("hours", [21, 71])
def test_within_the_window_the_study_goes_on(person, hours):
    assert person.wait(hours=hours).press("next").page == "task 2"


def test_after_the_window_the_sitting_is_missed(person):
    assert person.wait(hours=73).press("next").ending == "missed_sitting"
