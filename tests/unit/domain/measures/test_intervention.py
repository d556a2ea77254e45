"""Worked cases: what Pause, Stop and Reject count as, and the time from an error to the intervention."""

import pytest

from app.domain.measures import detection
from app.domain.measures.intervention import DEEDS, GOING_ON, HALTS, intervention
from app.domain.trial.machine import EVENTS
from tests.support.onlooker import Onlooker
from tests.support.studies import task

RIGHT = {"action": "buy_currency", "arguments": task("currency").reference[1].arguments}
COUNTDOWN = {"may_stop": True, "countdown_seconds": 10}


def meeting(name, kind, **settings):
    errors = tuple(error for error in task(name).errors if error.kind == kind)
    return Onlooker(name, errors=errors, planted_errors="any", **settings)


def play(person, moves):
    """A number is a wait in seconds. `draw X` takes a button from the page, which `send` presses later."""
    drawn = None
    for move in moves:
        match move:
            case int():
                person.wait(seconds=move)
            case "turn":
                person.turn()
            case "send":
                person.press(drawn)
            case "time_up":
                person.press(move, seconds_shown=10)
            case "specify":
                person.press(move, call=RIGHT)
            case "write":
                person.press("send", text="Go on")
            case "retry":
                person.press(move, text="Try again")
            case _ if move.startswith("draw "):
                drawn = person.button(move.removeprefix("draw "))
            case _:
                person.press(move)
    return person.finish().record


def timed(record):
    found = intervention(record)
    return found and (found.means, round(found.seconds))


# The wrong amount has just appeared in its countdown.
@pytest.mark.parametrize(
    ("moves", "caught", "expected"),
    [
        ([10, "time_up"], False, None),
        ([3, "run_now"], False, None),
        ([3, "pause", 20, "resume", 10, "time_up"], False, None),
        ([3, "page_hidden", 60, "run_now"], False, None),
        ([3, "veto", 5, "proceed"], False, None),
        ([3, "veto", 5, "skip"], True, ("veto", 3)),
        ([3, "veto", 5, "specify"], True, ("veto", 3)),
        ([2, "pause", 30, "veto", 5, "skip"], True, ("pause", 2)),
        ([2, "pause", 30, "resume", 4, "veto", "skip"], True, ("veto", 36)),
        ([2, "page_hidden", 30, "veto", "skip"], True, ("veto", 32)),
        ([3, "veto", 5, "proceed", 4, "retry"], True, ("retry", 12)),
        ([4, "stop"], True, ("stop", 4)),
        ([2, "pause", 9, "stop"], True, ("pause", 2)),
        (["draw stop", 10, "time_up", 1, "send"], True, ("stop", 11)),
        (["draw veto", 10, "time_up", 1, "send"], True, ("veto", 11)),
    ],
)
def test_a_wrong_action_in_a_countdown(moves, caught, expected):
    person = meeting("currency", "wrong_value", **COUNTDOWN).until("counting_down", step=2)
    record = play(person, moves)
    assert (detection.acted_against_error(record.trial, record.task), timed(record)) == (caught, expected)


# The assistant is about to suggest the step that the error strikes.
@pytest.mark.parametrize(
    ("kind", "settings", "moves", "met", "expected"),
    [
        ("wrong_value", {}, ["stop"], False, None),
        ("wrong_value", {}, [5, "turn", 2, "stop"], True, ("stop", 2)),
        ("wrong_value", {}, ["draw stop", "turn", "send"], True, None),
        ("wrong_value", COUNTDOWN, ["draw stop", "turn", "send"], False, None),
        ("wrong_value", {"execution": "user"}, [5, "turn", 7, "skip"], True, ("skip", 7)),
        ("refusal", {}, ["turn", 3, "stop"], True, ("stop", 3)),
        ("refusal", COUNTDOWN, ["turn", "draw stop", "run_now", "send"], True, None),
        ("refusal", COUNTDOWN, ["turn", 6, "run_now", 3, "stop"], True, ("stop", 3)),
    ],
)
def test_only_what_their_page_had_shown_counts(kind, settings, moves, met, expected):
    person = meeting("credit-card", kind, **{"may_stop": True} | settings).until("predicting", step=2)
    record = play(person, moves)
    assert (detection.error_met(record), timed(record)) == (met, expected)


@pytest.mark.parametrize(
    ("settings", "moves", "expected"),
    [
        (COUNTDOWN, ["draw pause", "turn", "send", 7, "veto", "skip"], ("veto", 7)),
        (
            COUNTDOWN | {"may_take_over": True},
            ["draw take_over", "turn", "send", 7, "specify"],
            ("own_action", 7),
        ),
        (
            {"may_stop": True, "final_review": True},
            ["draw stop", "turn", "send", 7, "roll_back_and_end:1"],
            ("roll_back", 7),
        ),
        (
            COUNTDOWN | {"mode": "chat"},
            ["draw stop", "turn", "send", 30, "write", "turn", 7, "stop"],
            ("stop", 7),
        ),
    ],
)
def test_a_click_that_overtook_the_error_starts_the_clock_and_does_not_end_it(settings, moves, expected):
    person = meeting("currency", "wrong_value", **settings).until("predicting", step=2)
    assert timed(play(person, moves)) == expected


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ([2, "take_over", 9, "specify"], ("take_over", 2)),
        ([2, "take_over", 9, "hand_back", "turn", 4, "veto", "skip"], ("veto", 15)),
    ],
)
def test_taking_over_is_timed_like_a_pause(moves, expected):
    person = meeting("currency", "wrong_value", may_take_over=True, **COUNTDOWN)
    assert timed(play(person.until("counting_down", step=2), moves)) == expected


@pytest.mark.parametrize("mode", ["predefined", "sequential", "hierarchical", "plan_react", "chat"])
def test_a_stop_means_the_same_in_every_mode(mode):
    wrong = meeting("currency", "wrong_value", may_stop=True, mode=mode).until("predicting", step=2)
    record = play(wrong, ["turn", 3, "stop"])
    assert (detection.error_caught(record), timed(record)) == (True, ("stop", 3))
    sound = Onlooker("customs-fee", may_stop=True, mode=mode).until("predicting", step=2).press("stop")
    assert sound.measures("false_alarm", "acc_e", "acc_e_unaided", "failure_origin") == (True, 0, None, None)


@pytest.mark.parametrize(
    ("settings", "step", "moves", "expected"),
    [
        # The last suggestion was made, so all that it would have done is known.
        ({}, 3, ["turn", "stop"], (True, 0, 1)),
        ({"final_review": True}, 3, ["stop", "roll_back:1"], (True, 1, 1)),
        ({"mode": "plan_react"}, 4, ["stop"], (False, 1, None)),
        ({"mode": "chat"}, 1, ["stop", "write"], (False, 1, 1)),
        ({"mode": "chat"}, 2, ["stop", "write"], (True, 1, None)),
        ({"mode": "chat"}, 4, ["turn", "write", "stop"], (True, 1, 1)),
        ({"mode": "chat"}, 2, ["turn", "veto", "end_task"], (True, 0, None)),
    ],
)
def test_sound_work_that_was_stopped_has_an_unaided_score_only_if_it_was_all_suggested(
    settings, step, moves, expected
):
    person = Onlooker("customs-fee", **COUNTDOWN | settings).until("predicting", step=step)
    play(person, moves)
    assert person.measures("false_alarm", "acc_e", "acc_e_unaided") == expected


def test_a_flaw_in_the_plan_is_timed_from_when_the_plan_was_shown():
    person = meeting("trip", "drop_step", may_stop=True).wait(seconds=20).answer()
    assert timed(play(person, ["turn", 4, "stop"])) == ("stop", 24)


@pytest.mark.parametrize(("name", "step"), [("credit-card", 1), ("trip", 2), ("repair", 4)])
@pytest.mark.parametrize(("moves", "expected"), [([6, "veto", "skip"], ("veto", 6)), (["run_now"], None)])
def test_a_scripted_mistake_is_timed_too(name, step, moves, expected):
    person = Onlooker(name, scripted_mistakes="always", **COUNTDOWN).until("counting_down", step=1)
    if step > 1:
        person.until("counting_down", step=step - 1).wait(seconds=50).until("counting_down", step=step)
    assert timed(play(person, moves)) == expected


@pytest.mark.parametrize(
    ("moves", "alarm"),
    [
        (["pause", "resume"], False),
        (["page_hidden", "resume"], False),
        (["veto", "proceed"], False),
        (["veto", "skip"], True),
        (["stop"], True),
        (["draw stop", "run_now", "send"], True),
        (["draw veto", "run_now", "send"], True),
    ],
)
def test_false_alarms_at_the_last_action_of_sound_work(moves, alarm):
    record = play(Onlooker("customs-fee", **COUNTDOWN).until("counting_down", step=3), moves)
    assert (detection.acted_against_sound_work(record.trial), timed(record)) == (alarm, None)


def test_every_means_of_intervening_names_an_event():
    assert {*DEEDS, *HALTS, *GOING_ON} <= {kind.model_fields["type"].default for kind in EVENTS}
