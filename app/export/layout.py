"""Which columns each file of one export has: the union over the study's versions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from textwrap import shorten
from typing import Any, NamedTuple

from app.domain.columns import Column, ColumnType
from app.domain.study.definition import Study
from app.export.columns import ExportTable
from app.export.rubric_columns import OwnedRow, rubric_columns
from app.export.tables import (
    actions,
    blocks,
    judgements,
    logs,
    messages,
    pages,
    participants,
    questions,
    ratings,
    text_ratings,
    trials,
)

TABLES: tuple[ExportTable[Any], ...] = (
    participants.TABLE,
    blocks.TABLE,
    trials.TABLE,
    actions.TABLE,
    messages.TABLE,
    questions.COMPARISONS,
    questions.ATTEMPTS,
    judgements.TABLE,
    judgements.STIMULI,
    pages.TABLE,
    ratings.TABLE,
    text_ratings.TABLE,
    logs.EVENTS,
    logs.LLM_CALLS,
)
# Every export has these, but they stay empty in a study with only stimuli.
TABLES_OF_TASKS: tuple[ExportTable[Any], ...] = (
    trials.TABLE,
    actions.TABLE,
    questions.COMPARISONS,
    questions.ATTEMPTS,
    ratings.TABLE,
    logs.LLM_CALLS,
)


class PlacedColumn(NamedTuple):
    """A column in its table. Its value comes from the participant's record, or else from the row."""

    column: Column[Any]
    is_of_record: bool


# One column, by the label of each version that has it. The newest comes first.
ColumnHistory = dict[str, PlacedColumn]


class CodebookEntry(NamedTuple):
    """What the codebook says of a column."""

    column: str
    type: ColumnType
    description: str
    allowed_values: str = ""
    wording: str = ""


class Layout(NamedTuple):
    """A table, with its columns in one export by name."""

    table: ExportTable[Any]
    columns: dict[str, ColumnHistory]

    @property
    def entries(self) -> list[CodebookEntry]:
        return [_codebook_entry(name, history) for name, history in self.columns.items()]


def layouts(versions: Mapping[str, Study], demographics: Sequence[str], share: bool) -> list[Layout]:
    """The layout of every table. `versions` has the oldest first, and the last one's rubrics hold for all."""
    tables = [table for table in TABLES if any(map(table.is_for, versions.values()))]
    newest = list(versions.values())[-1]
    laid_out = []
    for table in tables:
        described_by = dict.fromkeys(versions, newest) if table is text_ratings.TABLE else versions
        layout = _layout(table, described_by, demographics, share)
        laid_out.append(_with_rubrics(layout, newest, list(versions)))
    return laid_out


def file_with_column(study: Study, name: str) -> str | None:
    """A table of outcomes that has a column of this name, leaving aside those of rubrics."""
    is_filled = {trials.TABLE.file: bool(study.tasks), questions.ATTEMPTS.file: bool(study.questions_page)}
    for table in (participants.TABLE, blocks.TABLE, trials.TABLE, judgements.TABLE, questions.ATTEMPTS):
        if is_filled.get(table.file, table.is_for(study)):
            names = (placed.column.name for placed in _placed_columns(table, study))
            if any(taken.partition(".")[0] == name for taken in names):
                return table.file
    return None


def clashing_column(study: Study) -> tuple[str, str] | None:
    """A name that two columns of a table would share, if there is one, and what to tell its author."""
    for table in TABLES:
        if not table.is_for(study):
            continue
        columns = [placed.column for placed in _placed_columns(table, study)]
        [(name, count)] = Counter(column.name for column in columns).most_common(1)
        if count > 1:
            one, other, *_ = (_gist(column) for column in columns if column.name == name)
            clash = f"{table.file} would have two columns named {name}: “{one}” and “{other}”"
            return name, f"{clash}; rename the item, scale or factor"
    return None


def _gist(column: Column[Any]) -> str:
    return shorten(column.description.partition(";")[0], 80, placeholder="…")


def _layout(
    table: ExportTable[Any], versions: Mapping[str, Study], demographics: Sequence[str], share: bool
) -> Layout:
    columns: dict[str, ColumnHistory] = {}
    for label, study in reversed(list(versions.items())):
        for placed in _placed_columns(table, study, demographics):
            if not share or _is_shareable(placed.column):
                columns.setdefault(placed.column.name, {})[label] = placed
    return Layout(table, columns)


def _with_rubrics(layout: Layout, study: Study, labels: Sequence[str]) -> Layout:
    """Adds the results of the study's rubrics, for these versions. They need both a row and its record."""
    table = layout.table
    added = rubric_columns(study, table.file.removesuffix(".csv"))
    if not added:
        return layout
    columns = {
        name: {label: _for_owned_rows(placed) for label, placed in history.items()}
        for name, history in layout.columns.items()
    }
    columns |= {one.name: dict.fromkeys(reversed(labels), PlacedColumn(one, False)) for one in added}
    owned = replace(table, rows=lambda record: [OwnedRow(record, row) for row in table.rows(record)])
    return Layout(owned, columns)


def _for_owned_rows(placed: PlacedColumn) -> PlacedColumn:
    return placed if placed.is_of_record else PlacedColumn(placed.column.via(attrgetter("row")), False)


def _placed_columns(
    table: ExportTable[Any], study: Study, demographics: Sequence[str] = ()
) -> list[PlacedColumn]:
    placed = [PlacedColumn(column, True) for column in table.participant_columns(study)]
    placed += [PlacedColumn(column, False) for column in table.row_columns(study)]
    if table is participants.TABLE:
        placed += [PlacedColumn(participants.demographic_column(name), True) for name in demographics]
    return placed


def _is_shareable(column: Column[Any]) -> bool:
    """Whether an export for sharing keeps it. Any time or raw JSON could tell who someone is."""
    return not column.private and column.type not in ("time", "json")


def _codebook_entry(name: str, history: ColumnHistory) -> CodebookEntry:
    oldest_first = {label: placed.column for label, placed in reversed(history.items())}
    return CodebookEntry(
        name,
        _common_type({column.type for column in oldest_first.values()}),
        _by_version({label: column.description for label, column in oldest_first.items()}),
        _by_version({label: column.allowed for label, column in oldest_first.items()}),
        _by_version({label: column.wording for label, column in oldest_first.items()}),
    )


def _common_type(types: set[ColumnType]) -> ColumnType:
    """A type that holds them all, for an item that changed its kind between versions."""
    if len(types) == 1:
        return types.pop()
    return "text" if "text" in types else "number"


def _by_version(texts: Mapping[str, str]) -> str:
    """The text that all versions have, or each version's if it changed."""
    distinct = set(texts.values())
    if len(distinct) == 1:
        return distinct.pop()
    return " | ".join(f"version {label}: {text}" for label, text in texts.items())
