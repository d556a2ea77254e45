"""Reads Prolific's export of a study's submissions. Its columns vary, so they are found by name."""

import re
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.tables.rows import SuppliedTable, TableRow, read_rows

_NEEDED_COLUMNS = {"participant_id", "status"}
_COMPLETE_STATUSES = {"approved", "awaiting_review", "partially_approved"}
_OTHER_STATUSES = {"active", "reserved", "returned", "timed_out", "rejected", "screened_out"}
_WITHHELD_VALUES = {"consent_revoked", "data_expired"}
# These would tie an export's row to a person at Prolific.
_IDENTIFYING_COLUMN = re.compile(r"(^|_)(id|pid|ip|url|code|at|email)(_\d+)?$|^(ip|email)_")
_PARTICIPANT_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]*")


class Submission(NamedTuple):
    """One person's row. `person` is their id at Prolific."""

    person: str
    status: str
    demographics: dict[str, str]

    @property
    def complete(self) -> bool:
        return self.status in _COMPLETE_STATUSES


def read_submissions(table: SuppliedTable) -> list[Submission]:
    """One submission for each person. Of several, a complete one stands, or else the last."""
    rows = read_rows(table, lambda rows: sum(1 for row in rows[:50] if _is_header(row)))
    start = next((index for index, row in enumerate(rows) if _is_header(row)), None)
    if start is None:
        raise Refused(
            "No line names the columns “Participant id” and “Status”, so this is not Prolific's export."
        )
    columns = _column_names(rows[start])
    by_person: dict[str, Submission] = {}
    for row in rows[start + 1 :]:
        if _is_header(row):
            continue
        submission = _submission(row, columns)
        person = submission.person.lower()
        if person not in by_person or not by_person[person].complete:
            by_person[person] = submission
    if not by_person:
        raise Refused("The file lists no submission.")
    return list(by_person.values())


def _column_names(header: TableRow) -> list[str]:
    line, cells = header
    names = [_snake_case(cell) for cell in cells]
    for name in names:
        if name and names.count(name) > 1:
            raise Refused(f"Line {line}: two columns are named {name}.")
    return names


def _submission(row: TableRow, columns: list[str]) -> Submission:
    line, cells = row
    if any(cells[len(columns) :]):
        raise Refused(f"Line {line} has more cells than the header. Put quotes around text with commas.")
    values = dict(zip(columns, cells, strict=False))
    person = values.get("participant_id", "").lstrip("'")
    status = _snake_case(values.get("status", ""))
    if not person:
        raise Refused(f"Line {line} has no participant id. Remove any totals and notes.")
    if not _PARTICIPANT_ID.fullmatch(person):
        raise Refused(f"Line {line}: “{person}” is no participant id. A spreadsheet may have changed it.")
    if status not in _COMPLETE_STATUSES | _OTHER_STATUSES:
        raise Refused(f"Line {line}: “{values.get('status', '')}” is not one of Prolific's statuses.")
    return Submission(person, status, _demographics(values, person) | {"status": status})


def _demographics(values: dict[str, str], person: str) -> dict[str, str]:
    """The values that could not identify the person. Those that Prolific withholds are empty."""
    demographics = {}
    for column, value in values.items():
        if not column or _IDENTIFYING_COLUMN.search(column) or person.lower() in value.lower():
            continue
        demographics[column] = "" if _snake_case(value) in _WITHHELD_VALUES else value
    return demographics


def _is_header(row: TableRow) -> bool:
    _, cells = row
    return _NEEDED_COLUMNS.issubset(map(_snake_case, cells))


def _snake_case(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))
