"""Finds in a participant's record the texts that a rubric rates. The queue and the export both read these."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from app.domain.measures.trial_record import TrialRecord
from app.domain.study.definition import Study
from app.domain.study.rubrics.declaration import Rubric
from app.domain.study.rubrics.sources import TextTable, TypedAnswer, answer_for, table_of, typed_answers
from app.domain.trial.events import FeedbackGiven, StepRetried
from app.domain.trial.features.review.state import RolledBack
from app.export.records import Record
from app.storage.queries.texts import WrittenText

_LEFT = ("withdrawn", "erased")


class _Row(NamedTuple):
    """A finished row of the rubric's table. `source` is what a typed answer's column reads."""

    place: int
    source: Any
    context: str = ""
    trial: TrialRecord | None = None


class TextFinder:
    """Finds the texts for a rubric of `study`, whichever version a participant took."""

    def __init__(self, rubric: Rubric, study: Study) -> None:
        self.rubric = rubric
        self.table = table_of(rubric, study)
        self._answer = answer_for(rubric, study)
        self._answer_by_version: dict[int, TypedAnswer | None] = {}

    def texts_of(self, record: Record) -> dict[int, WrittenText]:
        """By the number of their block, the position of their trial or stimulus, or else 0."""
        if record.row.status in _LEFT:
            return {}
        found = {}
        for row in _rows(record, self.table):
            written = self._written_in(record, row)
            parts = tuple(part.strip() for part in written if isinstance(part, str) and part.strip())
            if parts:
                context = row.context if self.rubric.show_context else ""
                shown = json.dumps([self.rubric.scheme, context, parts])
                digest = hashlib.sha256(shown.encode()).hexdigest()
                found[row.place] = WrittenText(self.rubric.id, self.rubric.scheme, digest, context, parts)
        return found

    def _written_in(self, record: Record, row: _Row) -> Iterable[object]:
        if self.rubric.source != "answer" and row.trial:
            return _written_in_trial(self.rubric, row.trial)
        answer = self._their_answer(record)
        return [answer.column.get(row.source)] if answer else []

    def _their_answer(self, record: Record) -> TypedAnswer | None:
        """The item as their version has it. There it may be missing, or of a kind that is not typed."""
        version = record.row.version_id
        if self._answer and version not in self._answer_by_version:
            theirs = {answer.full_name: answer for answer in typed_answers(record.study)}
            self._answer_by_version[version] = theirs.get(self._answer.full_name)
        return self._answer_by_version.get(version)


def finders_of(study: Study) -> list[TextFinder]:
    return [TextFinder(rubric, study) for rubric in study.rubrics]


def _rows(record: Record, table: TextTable) -> Iterator[_Row]:
    """The context is as the study file has it, since a pipe that is filled in could tell the condition."""
    if table == "participants":
        yield _Row(0, record.answers)
    elif table == "blocks":
        for block in range(1, len(record.page_summary.blocks) + 1):
            yield _Row(block, record.page_summary.answers_in(block))
    elif table == "judgements":
        for judgement in record.finished_judgements:
            yield _Row(judgement.shown.position, judgement, judgement.stimulus.text or "")
    else:
        for trial in record.scored_trials:
            if trial.finished:
                request = record.study.task[trial.started.task].request
                yield _Row(trial.started.position, trial.answers, request, trial)


def _written_in_trial(rubric: Rubric, record: TrialRecord) -> Iterator[object]:
    trial = record.trial
    if rubric.source == "request":
        yield trial.request
    elif rubric.source == "messages":
        yield from (message.text for message in trial.messages if message.author == "participant")
    elif rubric.source == "feedback":
        for _, event in record.log:
            if isinstance(event, FeedbackGiven | StepRetried | RolledBack):
                yield event.comment
    else:
        for attempt in trial.attempts:
            outcome = attempt.outcome
            if attempt.action in rubric.actions and attempt.scored and outcome and outcome.status == "ok":
                yield outcome.arguments.get(rubric.parameter or "")
