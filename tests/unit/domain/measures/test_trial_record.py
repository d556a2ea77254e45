"""Worked cases of a trial's times and counts."""

from datetime import timedelta

import pytest

from app.domain.measures.trial_record import TrialRecord, is_invalid_reply
from app.domain.trial import machine
from app.domain.trial.attempts import Prediction
from app.domain.trial.events import (
    ActionPredicted,
    BranchChosen,
    CandidatesProposed,
    ModeDeclared,
    PlanUnreadable,
)
from tests.support.solo import Solo
from tests.support.studies import task

INVALID, NO_ACTION = Prediction(kind="invalid"), Prediction(kind="none")


def timed_record(person, seconds_before):
    """Their trial, had each event of these types come so many seconds after the event before it."""
    start = person.events.index("trial_started")
    started, at = person.log[start], person.now
    record = TrialRecord(
        started, person.task, person.settings, machine.start(started), at, lambda digest: None
    )
    for event in person.log[start + 1 :]:
        at += timedelta(seconds=seconds_before.get(event.type, 0))
        if not record.finished:
            record.note(event, at)
    return record


@pytest.mark.parametrize(
    ("stage", "times"),
    [
        ("plan_questions", (None, None, None)),
        ("execution_questions", (None, 30, 200)),
        (None, (241, 30, 200)),
    ],
)
def test_planning_lasts_from_the_plan_to_its_questions_and_execution_to_the_last_step(stage, times):
    person = Solo(task("alarm"))
    person = person.until(stage) if stage else person.finish()
    waits = {"plan_proposed": 1, "plan_accepted": 20, "trial_answered": 10, "execution_finished": 200}
    record = timed_record(person, waits)
    assert (record.seconds, record.planning_seconds, record.execution_seconds) == times


def test_a_stop_in_planning_leaves_only_the_whole_time():
    person = Solo(task("alarm"), may_stop=True).press("stop").finish()
    record = timed_record(person, {"stopped": 20, "trial_answered": 10})
    assert (record.seconds, record.planning_seconds, record.execution_seconds) == (30, None, None)


def test_someone_who_works_alone_executes_from_the_start():
    person = Solo(task("alarm"), assistant="none").finish()
    record = timed_record(person, {"execution_finished": 200, "trial_answered": 10})
    assert (record.seconds, record.planning_seconds, record.execution_seconds) == (210, None, 200)


def test_undo_and_redo_are_no_edits():
    person = Solo(task("alarm")).add("List my alarms").press("undo").press("redo")
    assert person.record.edits == 1


@pytest.mark.parametrize(
    ("event", "invalid"),
    [
        (PlanUnreadable(reason="No list", llm_call=1), True),
        (ModeDeclared(mode="predefined", source="default", reason="", llm_call=1), True),
        (ModeDeclared(mode="predefined", source="model", reason="", llm_call=1), False),
        (BranchChosen(end=1, by="default", llm_call=1), True),
        (ActionPredicted(prediction=INVALID, llm_call=1), True),
        (ActionPredicted(prediction=NO_ACTION, llm_call=1), False),
        (CandidatesProposed(candidates=(INVALID, INVALID), llm_call=1), True),
        (CandidatesProposed(candidates=(INVALID, NO_ACTION), llm_call=1), False),
        pytest.param(BranchChosen(end=1, by="default"), False, id="no model was asked"),
    ],
)
def test_which_replies_of_a_model_are_invalid(event, invalid):
    assert is_invalid_reply(event) is invalid
