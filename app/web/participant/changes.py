"""What differs between a service's panels of two worlds, for a review."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from app.domain.trial.said import Report

Part = TypeVar("Part")
Fate = Literal["new", "changed", "gone"]
Record = Mapping[str, str]


class Cell(NamedTuple):
    """A labelled value. Where it changed, `was` is the earlier one. Either is empty if there is none."""

    label: str
    value: str
    was: str | None = None


class RowChange(NamedTuple):
    fate: Fate
    cells: list[Cell]


class Change(NamedTuple):
    """One of the panel's parts. Of one that changed, it has only the details and rows that differ."""

    fate: Fate
    title: Cell
    details: list[Cell]
    rows: list[RowChange]


def changes(before: Sequence[Report], after: Sequence[Report]) -> list[Change]:
    found = []
    for old, new in _differing(before, after, _title, _kind):
        if old and new:
            details = [cell for cell in _cells(old.details, new.details) if cell.was is not None]
            title = Cell("", new.message, old.message if old.message != new.message else None)
            change = Change("changed", title, details, _rows(old.rows, new.rows))
            # Rows that only stand in another order are no change.
            if title.was or change.details or change.rows:
                found.append(change)
        elif new and not (_says_it_is_empty(after) and not _says_it_is_empty(before)):
            found.append(Change("new", Cell("", new.message), _plain(new.details), _rows((), new.rows)))
        elif old and not _says_it_is_empty(before):
            found.append(Change("gone", Cell("", old.message), _plain(old.details), _rows(old.rows, ())))
    return found


def _says_it_is_empty(panel: Sequence[Report]) -> bool:
    """Whether it is one bare sentence, such as “No flight is booked.”"""
    return len(panel) == 1 and not (panel[0].details or panel[0].rows)


def _title(report: Report) -> object:
    return report.message


def _kind(report: Report) -> object:
    """What a title that changes with its values, such as “Itinerary: none chosen”, has that stays."""
    said = report.said
    return said.get("code") or said.get("phrase") if isinstance(said, dict) else said


def _rows(before: Sequence[Record], after: Sequence[Record]) -> list[RowChange]:
    rows = []
    for old, new in _differing(_filled(before), _filled(after), _first_two_values, _first_value):
        if old and new:
            rows.append(RowChange("changed", _cells(old, new)))
        else:
            rows.append(RowChange("new" if new else "gone", _plain(new or old or {})))
    return rows


def _filled(rows: Sequence[Record]) -> list[Record]:
    """Without empty cells, since a table may gain a column for the sake of one row."""
    return [{label: value for label, value in row.items() if value} for row in rows]


def _first_two_values(row: Record) -> object:
    return list(row.values())[:2]


def _first_value(row: Record) -> object:
    return next(iter(row.values()), "")


def _differing(
    before: Sequence[Part], after: Sequence[Part], *keys: Callable[[Part], object]
) -> list[tuple[Part | None, Part | None]]:
    """The parts that are not on both sides. An old and a new one are paired if a key tells just those two."""
    old, new = list(before), []
    for part in after:
        if part in old:
            old.remove(part)
        else:
            new.append(part)
    earlier: dict[int, Part] = {}
    for key in keys:
        unpaired = {at: key(part) for at, part in enumerate(new) if at not in earlier}
        for at, name in unpaired.items():
            matches = [part for part in old if key(part) == name]
            if len(matches) == 1 and list(unpaired.values()).count(name) == 1:
                earlier[at] = matches[0]
                old.remove(matches[0])
    return [*((earlier.get(at), part) for at, part in enumerate(new)), *((part, None) for part in old)]


def _cells(old: Record, new: Record) -> list[Cell]:
    cells = []
    for label in {**new, **old}:
        was, value = old.get(label, ""), new.get(label, "")
        cells.append(Cell(label, value, was if was != value else None))
    return cells


def _plain(record: Record) -> list[Cell]:
    return [Cell(label, value) for label, value in record.items()]
