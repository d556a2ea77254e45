"""The calendar."""

import pytest

from tests.support.services import Visit


@pytest.mark.parametrize(
    ("arguments", "slots"),
    [
        ({"minutes": 45}, ["10:30-12:30", "13:30-15:30", "16:15-18:00"]),
        ({"minutes": 45, "guest": "imani"}, ["14:15-15:30", "16:15-18:00"]),
        ({"minutes": 30, "guest": "imani"}, ["12:00-12:30", "14:15-15:30", "16:15-18:00"]),
        ({"minutes": 121}, []),
    ],
)
def test_free_slots_avoid_your_events_and_the_guests(arguments, slots):
    rows = Visit("catch-up")("find_free_slots", date="Wednesday", **arguments).rows
    assert [f"{row['Free from'][-5:]}-{row['Until']}" for row in rows] == slots


def test_an_event_may_run_past_midnight_on_the_last_day_that_can_be_written():
    calendar = Visit("catch-up")
    calendar("create_event", title="Party", at="9999-12-31 17:00", minutes="24 hours")
    assert [row["Until"] for row in calendar("find_free_slots", date="9999-12-31", minutes=5).rows] == [
        "17:00"
    ]


def test_a_moved_event_keeps_its_guests_who_must_be_free():
    calendar = Visit("catch-up", 3)
    assert "Imani is busy" in calendar("move_event", title="Catch Up", at="Wednesday 11am").message
    moved = calendar("move_event", title="Catch Up", at="Wednesday 14:45").details
    assert (moved["Lasts"], moved["Guests"]) == ("45 minutes", "Imani")
