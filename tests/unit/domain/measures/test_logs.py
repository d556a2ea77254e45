"""Worked cases of what is read from a log: answers, checks, times, preferences and runs."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from app.domain.measures.pages import PageSummary, page_visits, seconds_in_study
from app.domain.measures.questions import plan_comparisons, run_records
from app.domain.participation.events import AttentionFailed, Ended, Noticed, PageOpened
from app.domain.participation.pages.comparisons import PlanPreferred, PlansShown
from app.domain.participation.pages.questionnaire import Answered
from app.domain.participation.pages.sitting_break import SittingEnded
from app.domain.question_tasks.runs import RunEnded, RunStarted, StepShown

START = datetime(2026, 3, 1, tzinfo=UTC)
BANK = {"q1": "the first question", "q2": "the second question"}


def after(seconds):
    return START + timedelta(seconds=seconds)


def log(*timed_events):
    return [
        SimpleNamespace(at=after(seconds), type=event.type, event=event) for seconds, event in timed_events
    ]


def summary(*events):
    return PageSummary([event.model_dump(mode="json") for event in events])


def answered(page, failed=(), **answers):
    return Answered(questionnaire=page, answers=answers, failed=failed)


def opened(index):
    return PageOpened(page=index, name=f"page {index}")


def compared(preferred, about="question"):
    """Plans x and y are shown at once, and the choice comes after seven seconds."""
    choice = {"x": "a", "y": "b", None: "tie"}[preferred]
    return [
        (0, opened(0)),
        (0, PlansShown(about=about, id="q1", position=1, left="x", right="y")),
        (7, PlanPreferred(choice=choice, plan=preferred)),
    ]


def started(plan, question="q1", seconds=10):
    return RunStarted(question=question, position=1, plan=plan, at=after(seconds), deadline=after(190))


def ended(outcome):
    return RunEnded(question="q1", plan="x", outcome=outcome, seconds=20)


def test_the_last_try_at_a_page_stands_whole():
    tries = summary(
        answered("quiz", first=1, optional=3), answered("about", age=30), answered("quiz", first=2)
    )
    assert tries.answers_in(0) == {"first": 2, "age": 30}


@pytest.mark.parametrize(
    ("failed_by_try", "count"),
    [([()], 0), ([("one", "two"), ()], 1), ([("one",), ("two",)], 2), ([("attention",)], 0)],
)
def test_a_try_at_comprehension_fails_once_however_many_answers_are_wrong(failed_by_try, count):
    tries = summary(*(answered("quiz", failed) for failed in failed_by_try))
    assert tries.failed_comprehension_tries({"one", "two"}) == count


def test_every_failed_attention_check_counts():
    failures = [AttentionFailed(item="look", excludes=excludes) for excludes in (False, True)]
    assert summary(*failures).failed_attention_checks == 2


def test_only_a_correct_run_solves_a_question():
    assert summary(ended("swapped"), ended("correct"), ended("timed_out")).solved_by_sitting == [1]


def test_solved_questions_are_counted_by_sitting():
    rest = SittingEnded(sitting=1, opens_at="2025-01-02T00:00Z", closes_at="2025-01-03T00:00Z")
    assert summary(ended("correct"), ended("correct"), rest, ended("correct")).solved_by_sitting == [2, 1]


@pytest.mark.parametrize(
    ("status", "seconds"),
    [
        ("completed", 90),
        ("screened_out", 90),
        ("in_progress", None),
        ("between_sittings", None),
        ("erased", None),
    ],
)
def test_the_time_in_the_study(status, seconds):
    assert seconds_in_study(status, START, after(90)) == seconds


@pytest.mark.parametrize(
    ("timed_events", "seconds_by_page"),
    [
        pytest.param([(0, opened(0)), (5, opened(1))], {0: 5, 1: None}, id="still on a page"),
        pytest.param([(0, opened(0)), (8, Ended(ending="completed"))], {0: 8}, id="until the ending"),
        pytest.param([(0, opened(0)), (5, opened(1)), (5, opened(2))], {0: 5, 2: None}, id="never seen"),
    ],
)
def test_the_time_on_a_page(timed_events, seconds_by_page):
    visits = page_visits(log(*timed_events))
    assert {visit.opened.page: visit.seconds for visit in visits} == seconds_by_page


def test_what_the_browser_reports_adds_up_by_page():
    events = log((0, opened(0)), (1, Noticed(pastes=1)), (2, Noticed(pastes=2)), (3, opened(1)))
    assert [visit.total("pastes") for visit in page_visits(events)] == [3, 0]


def test_a_comparison_lasts_until_the_choice():
    assert [comparison.seconds for comparison in plan_comparisons(log(*compared("x")))] == [7]


def test_a_comparison_without_a_choice_is_left_out():
    assert plan_comparisons(log(*compared("x")[:-1])) == []


@pytest.mark.parametrize(
    ("comparison", "plan", "preference"),
    [
        (compared("x"), "x", "preferred"),
        (compared("x"), "y", "dispreferred"),
        (compared(None), "y", "tie"),
        pytest.param(compared("x"), "z", None, id="a third plan"),
        pytest.param(compared("x", about="task"), "x", None, id="a task with the question's id"),
        pytest.param([], "x", None, id="no comparison"),
    ],
)
def test_what_they_had_said_of_the_plan_that_they_follow(comparison, plan, preference):
    [run] = run_records(log(*comparison, (7, opened(1)), (10, started(plan))), BANK)
    assert run.preference == preference


@pytest.mark.parametrize(
    ("last_event", "correct"),
    [
        (ended("correct"), True),
        (ended("timed_out"), False),
        (ended("gave_up"), False),
        (StepShown(step=2), None),
    ],
)
def test_whether_a_run_is_correct(last_event, correct):
    [run] = run_records(log((0, opened(0)), (10, started("x")), (30, last_event)), BANK)
    assert run.correct is correct


def test_a_swap_begins_another_run_with_the_time_that_is_left():
    events = log(
        (0, opened(0)),
        (10, started("x")),
        (20, StepShown(step=2)),
        (30, ended("swapped")),
        (30, started("y", seconds=30)),
        (40, opened(1)),
        (40, started("x", question="q2", seconds=40)),
    )
    found = [(run.number, run.time_limit, run.steps_shown) for run in run_records(events, BANK)]
    assert found == [(1, 180, 2), (2, 160, 1), (1, 150, 1)]
