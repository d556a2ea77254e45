"""Which columns each file of one export has: the union over the study's versions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from app.domain.study.definition import Study
from app.export.columns import Column, ColumnType, Table
from app.export.tables import actions, logs, pages, participants, questions, ratings, trials

TABLES: tuple[Table[Any], ...] = (
    participants.TABLE,
    trials.TABLE,
    actions.TABLE,
    questions.COMPARISONS,
    questions.ATTEMPTS,
    pages.TABLE,
    ratings.TABLE,
    logs.EVENTS,
    logs.LLM_CALLS,
)

# One column, in each version that has it. The newest comes first.
History = dict[str, Column[Any]]


class Entry(NamedTuple):
    """What the codebook says of a column."""

    column: str
    type: ColumnType
    description: str
    allowed_values: str = ""
    wording: str = ""


class Layout(NamedTuple):
    table: Table[Any]
    columns: dict[str, History]

    @property
    def entries(self) -> list[Entry]:
        return [
            Entry(name, _type(history), *(_told(history, of) for of in ("description", "allowed", "wording")))
            for name, history in self.columns.items()
        ]


def layouts(versions: Mapping[str, Study], demographics: Sequence[str], share: bool) -> list[Layout]:
    """`versions` has the oldest first."""
    found = []
    for table in (participants.with_demographics(demographics), *TABLES[1:]):
        columns: dict[str, History] = {}
        for number in reversed(list(versions)):
            for column in table.columns(versions[number]):
                if column.shareable or not share:
                    columns.setdefault(column.name, {})[number] = column
        found.append(Layout(table, columns))
    return found


def clashing_column(study: Study) -> str | None:
    """A name that two columns of one table would share."""
    for table in TABLES:
        name, count = Counter(column.name for column in table.columns(study)).most_common(1)[0]
        if count > 1:
            return f"{table.file} would have two columns named {name}"
    return None


def _type(history: History) -> ColumnType:
    """An item may have changed its kind, and then needs a type that holds both."""
    types = {column.type for column in history.values()}
    return types.pop() if len(types) == 1 else "text" if "text" in types else "number"


def _told(history: History, detail: str) -> str:
    """A detail of a column, told by version if it changed."""
    told = {number: getattr(history[number], detail) for number in reversed(list(history))}
    if len(set(told.values())) == 1:
        return str(next(iter(told.values())))
    return " | ".join(f"version {number}: {text}" for number, text in told.items())
