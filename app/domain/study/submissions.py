"""Reads Prolific's export of a study's submissions. Its columns vary, so they are found by name."""

import re
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.tables.rows import Row, Table, read_rows

_NEEDED = ("participant_id", "status")
_COMPLETE = {"approved", "awaiting_review", "partially_approved"}
_OTHERWISE = {"active", "reserved", "returned", "timed_out", "rejected", "screened_out"}
_WITHHELD = {"consent_revoked", "data_expired"}
# These would tie an export's row to a person at Prolific.
_IDENTIFYING = re.compile(r"(^|_)(id|pid|ip|url|code|at|email)(_\d+)?$|^(ip|email)_")


class Submission(NamedTuple):
    person: str
    status: str
    demographics: dict[str, str]

    @property
    def complete(self) -> bool:
        return self.status in _COMPLETE


def read_submissions(table: Table) -> list[Submission]:
    """One for each person. Of several submissions, a complete one stands, or else the last."""
    rows = read_rows(table, lambda rows: sum(map(_is_header, rows[:50])))
    start = next((index for index, row in enumerate(rows) if _is_header(row)), None)
    if start is None:
        raise Refused(
            "No line names the columns “Participant id” and “Status”, so this is not Prolific's export."
        )
    names = [_word(cell) for cell in rows[start][1]]
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise Refused(f"Line {rows[start][0]}: two columns are named {twice}.")
    found: dict[str, Submission] = {}
    for row in rows[start + 1 :]:
        if not _is_header(row):
            submission = _submission(row, names)
            earlier = found.get(submission.person.lower())
            found[submission.person.lower()] = earlier if earlier and earlier.complete else submission
    if not found:
        raise Refused("The file lists no submission.")
    return list(found.values())


def _submission(row: Row, names: list[str]) -> Submission:
    line, cells = row
    if any(cells[len(names) :]):
        raise Refused(f"Line {line} has more cells than the header. Put quotes around text with commas.")
    values = dict(zip(names, cells, strict=False))
    person, status = values.get("participant_id", "").lstrip("'"), _word(values.get("status", ""))
    if not person:
        raise Refused(f"Line {line} has no participant id. Remove any totals and notes.")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.@-]*", person):
        raise Refused(f"Line {line}: “{person}” is no participant id. A spreadsheet may have changed it.")
    if status not in _COMPLETE | _OTHERWISE:
        raise Refused(f"Line {line}: “{values.get('status', '')}” is not one of Prolific's statuses.")
    shown = {
        name: "" if _word(value) in _WITHHELD else value
        for name, value in values.items()
        if name and not _IDENTIFYING.search(name) and person.lower() not in value.lower()
    }
    return Submission(person, status, shown | {"status": status})


def _is_header(row: Row) -> bool:
    return set(_NEEDED) <= set(map(_word, row[1]))


def _word(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))
