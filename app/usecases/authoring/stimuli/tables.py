"""Reads stimuli from a table: a question to a row, or a step of a run to a row. One fault refuses it all."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from pydantic import ValidationError

from app.domain.base import Refused
from app.domain.faults import FaultAt, field_name
from app.domain.stimuli.stimulus import MAX_STIMULI, Stimulus, stimuli_fault
from app.domain.tables.records import listing
from app.domain.tables.rows import SuppliedTable, header_name
from app.usecases.authoring.reasons import reason_for
from app.usecases.authoring.stimuli.cells import Row, fault, read_id
from app.usecases.authoring.stimuli.headings import Column, Columns, Shape, columns_of, shapes_of
from app.usecases.authoring.stimuli.questions import Questions
from app.usecases.authoring.stimuli.rows import Grid, read_grid
from app.usecases.authoring.stimuli.steps import Run, habits_of

_MOST_FAULTS_TOLD = 5
_NO_STEP = (
    "a row with a true answer is a question, and not a step. Whether a run went right goes under “outcome”"
)
# What R and people write into a cell that has nothing.
_PLACEHOLDERS = frozenset(("NA", "N/A", "n/a", "-", "\u2013", "\u2014"))
_SHOWN_AS_TYPED = (
    *("situation", "question", "option", "advice"),
    *("task", "subagent", "text", "reasoning", "action", "arguments", "result", "summary"),
)


class StimuliTable(NamedTuple):
    """`notes` name the columns that became tags or were left unread, and the cells that are in doubt."""

    stimuli: tuple[Stimulus, ...]
    notes: list[str]


def read_stimuli(name: str, table: SuppliedTable, taken: Collection[str] = ()) -> StimuliTable:
    """A refusal begins with `name`. Rows without a column of ids get ones that are not `taken`."""
    try:
        return _Reading(posixpath.basename(name.replace("\\", "/")), read_grid(table), taken).result()
    except Refused as refusal:
        raise Refused(f"{name}: {refusal}") from None


class _Reading:
    def __init__(self, source: str, grid: Grid, taken: Collection[str]) -> None:
        self._source = source
        self._grid = grid
        self._shapes = shapes_of(grid.header.cells)
        self._made_up_ids = (f"q{number}" for number in count(1) if f"q{number}" not in taken)
        self._stimuli: list[tuple[Row, Stimulus]] = []
        self._first_rows: dict[str, Row] = {}
        self._faults: list[str] = []
        self._notes: list[str] = []
        self._unknown: list[str] = []

    def result(self) -> StimuliTable:
        rows = self._grid.rows
        if not rows:
            raise Refused("the table has no row below its header")
        if self._shapes == ["questions"]:
            self._read_questions(rows)
        elif self._shapes == ["runs"]:
            self._read_runs(rows)
        else:
            answer = self._columns("questions").one("answer")
            self._read_questions([row for row in rows if row.raw(answer)])
            self._read_runs([row for row in rows if not row.raw(answer)])
        if self._faults:
            raise self._refusal(self._faults)
        position = {row.place: index for index, row in enumerate(rows)}
        stimuli = tuple(one for _, one in sorted(self._stimuli, key=lambda pair: position[pair[0].place]))
        if reason := stimuli_fault(stimuli):
            raise Refused(reason)
        self._note_unnamed_columns()
        return StimuliTable(stimuli, list(dict.fromkeys(self._notes)))

    def _columns(self, shape: Shape) -> Columns:
        try:
            return columns_of(self._grid.header.cells, shape, self._shapes)
        except Refused as refusal:
            raise Refused(f"{self._grid.header.place}: {refusal}") from None

    @contextmanager
    def _at(self, row: Row) -> Iterator[None]:
        """Notes a fault in this row and goes on, so that the author hears of several at once."""
        try:
            yield
        except Refused as refusal:
            self._faults.append(f"{row.place}: {refusal}")
        except ValidationError as invalid:
            error = invalid.errors()[0]
            cause = error.get("ctx", {}).get("error")
            location = cause.location if isinstance(cause, FaultAt) else error["loc"]
            self._faults.append(f"{row.place}: {field_name(location[:1])}: {reason_for(error)}")
        if len(self._faults) > _MOST_FAULTS_TOLD:
            raise self._refusal([*self._faults[:-1], "More rows have faults"])

    def _refusal(self, faults: Sequence[str]) -> Refused:
        """What a row seems to lack is often there, under a heading that was not understood."""
        if self._unknown:
            faults = [*faults, f"Headings that are not known, and count as tags: {listing(self._unknown)}"]
        return Refused(". ".join(faults))

    def _read_questions(self, rows: Sequence[Row]) -> None:
        if len(rows) > MAX_STIMULI:
            raise Refused(f"a study has at most {MAX_STIMULI:,} stimuli, and this has {len(rows):,}")
        columns = self._columns("questions")
        questions = Questions(columns, rows)
        tagged = self._tag_columns(columns, [[row] for row in rows])
        id_column = columns.one("id") if any(row.raw(columns.one("id")) for row in rows) else None
        for row in rows:
            with self._at(row):
                _check_foreign_cells(row, columns, _NO_STEP)
                fields = questions.read(row)
                self._add(self._question_id(row, id_column), [row], fields, tagged)
        self._notes += questions.notes
        self._note_empty_pictures(columns)
        self._note_placeholders(columns, rows)

    def _question_id(self, row: Row, column: Column | None) -> str:
        if not column:
            return next(self._made_up_ids)
        if not row.raw(column):
            raise fault(column, "this is empty. Give every question an id of its own, or none")
        return read_id(row, column)

    def _read_runs(self, rows: Sequence[Row]) -> None:
        columns = self._columns("runs")
        habits = habits_of(columns, rows)
        runs = self._rows_by_run(rows, columns)
        if len(runs) > MAX_STIMULI:
            raise Refused(f"a study has at most {MAX_STIMULI:,} stimuli, and this has {len(runs):,}")
        tagged = self._tag_columns(columns, list(runs.values()))
        for name, own_rows in runs.items():
            run, faults_before = Run(columns, habits), len(self._faults)
            for row in own_rows:
                with self._at(row):
                    _check_foreign_cells(
                        row, columns, "this is for questions, and the row has no true answer"
                    )
                    run.add(row)
            if len(self._faults) == faults_before:
                with self._at(own_rows[0]):
                    self._add(name, own_rows, run.fields(self._source), tagged)
        self._note_empty_pictures(columns)
        self._note_placeholders(columns, rows)

    def _rows_by_run(self, rows: Sequence[Row], columns: Columns) -> dict[str, list[Row]]:
        """A row with no run's id goes on with the run above it, as merged cells do."""
        [column] = columns.every("run")
        runs: dict[str, list[Row]] = {}
        current = None
        for row in rows:
            try:
                name = read_id(row, column) if row.raw(column) else current
                if name is None:
                    raise fault(column, "give the id of the run that this step is in")
                if name != current and name in runs:
                    ended = runs[name][-1].place.lower()
                    raise fault(column, f"{name} ended in {ended}. Keep a run's rows together")
            except Refused as refusal:
                raise Refused(f"{row.place}: {refusal}") from None
            runs.setdefault(name, []).append(row)
            current = name
        return runs

    def _add(self, name: str, rows: Sequence[Row], fields: dict[str, Any], tagged: Sequence[Column]) -> None:
        if earlier := self._first_rows.get(name):
            raise Refused(f"the id {name} is already in {earlier.place.lower()}")
        self._first_rows[name] = rows[0]
        tags = {column.key: text for row in rows for column in tagged if (text := row.raw(column))}
        self._stimuli.append((rows[0], Stimulus.model_validate({"id": name, **fields, "tags": tags})))

    def _tag_columns(self, columns: Columns, rows_by_stimulus: Sequence[Sequence[Row]]) -> list[Column]:
        """The other columns that hold anything, and no more than one value for a stimulus."""
        tagged: list[Column] = []
        varying = []
        self._unknown += [column.heading for column in columns.every("other")]
        for column in columns.every("tag", "other"):
            counts = [len({row.raw(column) for row in rows} - {""}) for rows in rows_by_stimulus]
            if max(counts, default=0) > 1:
                varying.append(column.heading)
            elif any(counts):
                if same := next((other for other in tagged if other.key == column.key), None):
                    raise Refused(f"“{same.heading}” and “{column.heading}” are the same tag. Rename one")
                tagged.append(column)
        if unknown := [column.heading for column in tagged if column.role == "other"]:
            self._notes.append(f"Kept as tags, which are exported and never shown: {listing(unknown)}.")
        if varying:
            self._notes.append(f"Left unread, since they change from step to step: {listing(varying)}.")
        return tagged

    def _note_empty_pictures(self, columns: Columns) -> None:
        column = columns.one("picture")
        if column and not any(row.raw(column) for row in self._grid.rows):
            self._notes.append(
                f"The column “{column.heading}” names no file. A picture pasted into a sheet is not read."
            )

    def _note_placeholders(self, columns: Columns, rows: Sequence[Row]) -> None:
        shown = columns.every(*_SHOWN_AS_TYPED)
        cells = [
            f"{column.heading} in {row.place.lower()}"
            for row in rows
            for column in shown
            if row.raw(column) in _PLACEHOLDERS
        ]
        if cells:
            advice = "Empty them if they stand for nothing"
            self._notes.append(
                f"People are shown the NA or the dash in these cells. {advice}: {listing(cells)}."
            )

    def _note_unnamed_columns(self) -> None:
        named = {position for position, text in enumerate(self._grid.header.cells) if header_name(text)}
        filled = {position for row in self._grid.rows for position, text in enumerate(row.cells) if text}
        if unnamed := sorted(filled - named):
            listed = listing(f"column {position + 1}" for position in unnamed)
            self._notes.append(f"Left unread, since they have no heading: {listed}.")


def _check_foreign_cells(row: Row, columns: Columns, reason: str) -> None:
    for column in columns.every("foreign"):
        if row.raw(column):
            raise fault(column, reason)
