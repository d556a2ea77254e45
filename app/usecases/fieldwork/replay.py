"""One trial or question again, click by click, from the log alone; and why it got its scores."""

import itertools
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from app.domain.participation import events as e
from app.domain.participation.route import route
from app.domain.participation.state import State, apply, fold
from app.domain.tasks.scoring import Ran, Reasons, explain
from app.export.records import Record
from app.export.trial_record import TrialRecord
from app.usecases.installation import Installation, NotFound


class Frame(NamedTuple):
    """A page as it stood from `at`, and the events that came next, after `seconds`."""

    at: datetime
    state: State
    then: list[e.Event]
    seconds: float | None


class Verdict(NamedTuple):
    tried: list[Ran]
    reasons: Reasons


def trial_at(record: Record, position: int) -> TrialRecord:
    for each in record.trials:
        if each.started.position == position:
            return each
    raise NotFound(f"{record.row.pseudonym} has not begun task {position}.")


def frames(record: Record, trial: TrialRecord) -> list[Frame]:
    return [
        frame
        for frame in _all_frames(record)
        if frame.state.trial and frame.state.trial.task == trial.task.id
    ]


def frames_of_question(record: Record, page: int) -> list[Frame]:
    stops = route(record.study, fold(entry.event for entry in record.entries[:1]))
    found = [frame for frame in _all_frames(record) if frame.state.page == page and not frame.state.ending]
    if not found or not stops[page].part:
        raise NotFound(f"{record.row.pseudonym} has reached no such question.")
    return found


def verdict(installation: Installation, trial: TrialRecord) -> Verdict | None:
    if not trial.trial.scores or trial.task.service not in installation.worlds.gateway.services:
        return None
    tried = installation.worlds.tried(trial.task, trial.trial)
    return Verdict(tried, explain(installation.worlds.answer_key(trial.task), tried, trial.scored.facts))


def _all_frames(record: Record) -> Iterator[Frame]:
    """The events of one click share their time, and the participant saw only the state after the last."""
    state, shown = State(), record.row.started_at
    for at, entries in itertools.groupby(record.entries, lambda entry: entry.at):
        events = [entry.event for entry in entries]
        yield Frame(shown, state, events, (at - shown).total_seconds())
        for event in events:
            state = apply(state, event)
        shown = at
    yield Frame(shown, state, [], None)
