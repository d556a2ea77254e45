"""pages.csv"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from app.domain.participation import events as e
from app.export.columns import PARTICIPANT, Column, ColumnType, Table, private
from app.export.records import Record


@dataclass
class Row:
    opened: e.PageOpened
    at: datetime
    seconds: float | None = None
    noticed: list[e.Noticed] = field(default_factory=list)


def _rows(who: Record) -> Iterator[Row]:
    rows: list[Row] = []
    for entry in who.entries:
        if rows and entry.type in ("page_opened", "ended"):
            rows[-1].seconds = (entry.at - rows[-1].at).total_seconds()
        if entry.type == "page_opened":
            rows.append(Row(e.PageOpened.model_validate_json(entry.upcast), entry.at))
        elif entry.type == "noticed":
            rows[-1].noticed.append(e.Noticed.model_validate_json(entry.upcast))
    # A page with nothing for this person opens and ends in one click, so they never saw it.
    return (row for row in rows if row.seconds != 0)


def _noticed(name: str, kind: ColumnType, description: str, setting: str) -> Column[Row]:
    def get(who: Record, row: Row) -> object:
        return sum(getattr(each, name) for each in row.noticed) if getattr(who.study, setting) else None

    return Column(name, kind, f"{description}, as the browser's script reports; empty without {setting}", get)


_COLUMNS: list[Column[Row]] = [
    PARTICIPANT,
    Column("page_number", "integer", "Its place in the study, from 1", lambda _, row: row.opened.page + 1),
    Column("page", "text", "Its name", lambda _, row: row.opened.name),
    Column("opened_at", "time", "When they reached it", lambda _, row: row.at),
    private(
        Column("seconds", "number", "Until they left it, by the server's clock", lambda _, row: row.seconds)
    ),
    _noticed("focus_losses", "integer", "Switches to another window", "record_focus"),
    private(_noticed("seconds_away", "number", "The time spent there", "record_focus")),
    _noticed("pastes", "integer", "Times that they pasted text", "record_paste"),
    _noticed("pasted_characters", "integer", "How much they pasted", "record_paste"),
]

TABLE = Table("pages.csv", "A row per participant and page", _rows, lambda _: _COLUMNS)
