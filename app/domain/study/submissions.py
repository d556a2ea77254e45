"""Reads Prolific's export of a study's submissions. Its columns vary, so they are found by name."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.participation.recruiting import RECRUITER_ID
from app.domain.tables.rows import SuppliedTable, TableRow, lines_of, read_rows, rows_of, separator_of

MAX_COLUMNS = 500
MAX_ROWS = 20_000
REJECTED = "rejected"
_NEEDED_COLUMNS = {"participant_id", "status"}
# A submission is `processing` for a moment after it is handed in.
_COMPLETE_STATUSES = {"approved", "awaiting_review", "partially_approved", "processing"}
KNOWN_STATUSES = _COMPLETE_STATUSES | {
    "active",
    "reserved",
    "returned",
    "timed_out",
    REJECTED,
    "screened_out",
}
_STATUS = re.compile(r"[a-z][a-z_]{1,39}")
_WITHHELD = re.compile(r"consent.revoked|data.expired", re.IGNORECASE)
# These would tie an export's row to a person at Prolific: ids, codes, addresses and moments.
_IDENTIFYING_COLUMN = re.compile(
    r"(^|_)(id|pid|ip|url|code|at|email|date|date_?time|timestamp)(_\d+)?$|^(ip|email)_"
    r"|^(start|started|end|completed|completion|reviewed|archived)_(time|on)$"
)
_IDENTIFYING_VALUE = re.compile(
    r"\d[T ]\d\d?:\d\d|[0-9a-f]{24}"
    # A cell that is just a date, or just a time of day.
    r"|^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|\d\d?:\d\d(:\d\d)?(\.\d+)? ?([ap]m|z)?)$",
    re.IGNORECASE | re.MULTILINE,
)
# A duration, which a spreadsheet may have written like a time of day.
_TIME_TAKEN = "time_taken"
_ANY_STATUS = "|".join(sorted(KNOWN_STATUSES)).replace("_", ".")
_STATUS_AMONG_CELLS = re.compile(rf'[,;\t]"?({_ANY_STATUS})"?([,;\t]|$)', re.IGNORECASE | re.MULTILINE)


class Submission(NamedTuple):
    """One row. `person` is their id at Prolific, and `id` the submission's, if the file has those."""

    person: str
    id: str
    status: str
    demographics: dict[str, str]
    has_revoked_consent: bool = False

    def added_to(self, earlier: dict[str, str]) -> dict[str, str]:
        """Their demographics, with the earlier ones that this row lacks, unless consent is revoked."""
        if self.has_revoked_consent:
            earlier = dict.fromkeys(earlier, "")
        return earlier | {name: value or earlier.get(name, "") for name, value in self.demographics.items()}


def is_complete(status: str) -> bool:
    return status in _COMPLETE_STATUSES


def standing(earlier: Submission | None, later: Submission) -> Submission:
    """Which of two submissions for one sitting counts: a complete one, or else the later."""
    return earlier if earlier and is_complete(earlier.status) else later


def read_submissions(table: SuppliedTable) -> list[Submission]:
    """The submissions, each once. A status that is new to Planlab is kept, and counts as not complete."""
    rows = _rows(table)
    blocks: list[list[TableRow]] = []
    for row in rows:
        if _is_header(row):
            blocks.append([])
        if blocks:
            blocks[-1].append(row)
    if not blocks:
        raise Refused(
            "No line names the columns “Participant id” and “Status”, so this is not Prolific's export."
        )
    found: dict[tuple[str, str], Submission] = {}
    # Exports that were pasted one below the other each keep their own header.
    for header, *body in blocks:
        for submission in _submissions(header, body):
            key = submission.person.lower(), submission.id
            # One id is one submission, and its later line is the newer.
            found[key] = submission if submission.id else standing(found.get(key), submission)
    if not found:
        raise Refused("The file lists no submission.")
    submissions = list(found.values())
    if not any(submission.status in KNOWN_STATUSES for submission in submissions):
        raise Refused(f"“{submissions[0].status}” is not one of Prolific's statuses, and no line has one.")
    return submissions


def _rows(table: SuppliedTable) -> list[TableRow]:
    rows = _text_rows(table) if isinstance(table, str) else read_rows(table, _likeness)
    checked = [_checked(row) for row in islice(rows, MAX_ROWS + 1)]
    if len(checked) > MAX_ROWS:
        raise Refused(f"The file has more than {MAX_ROWS:,} lines. Upload it in parts.")
    return checked


def _text_rows(text: str) -> Iterator[TableRow]:
    try:
        yield from rows_of(lines_of(text), separator_of(text, _likeness), strict=True)
    except Refused as refusal:
        raise Refused(f"{refusal}. A quote there may not be closed. Download the file again.") from None


def _checked(row: TableRow) -> TableRow:
    line, cells = row
    if any(cells[MAX_COLUMNS:]):
        raise Refused(f"Line {line} has more than {MAX_COLUMNS} columns. Prolific's export has a few dozen.")
    for cell in cells:
        if "\n" in cell and _has_swallowed_cells(cell):
            raise Refused(f"Line {line} opens a quote that it does not close. Download the file again.")
    return line, cells[:MAX_COLUMNS]


def _has_swallowed_cells(cell: str) -> bool:
    """Whether the later lines of a cell are other people's rows."""
    later_lines = cell.partition("\n")[2]
    return bool(_STATUS_AMONG_CELLS.search(later_lines))


def _submissions(header: TableRow, body: list[TableRow]) -> list[Submission]:
    columns = _column_names(header)
    for line, cells in body:
        if any(cells[len(columns) :]):
            raise Refused(f"Line {line} has more cells than the header. Put quotes around text with commas.")
    rows = [(line, dict(zip(columns, cells, strict=False))) for line, cells in body]
    harmless = [
        column
        for column in columns
        if column and not _is_identifying(column, {values.get(column, "") for _, values in rows})
    ]
    return [_submission(line, values, harmless) for line, values in rows]


def _is_identifying(column: str, values: set[str]) -> bool:
    if column == _TIME_TAKEN:
        values = {value for value in values if not re.fullmatch(r"[\d:.]+", value)}
    return bool(_IDENTIFYING_COLUMN.search(column) or _IDENTIFYING_VALUE.search("\n".join(values)))


def _column_names(header: TableRow) -> list[str]:
    line, cells = header
    names = [_snake_case(cell) for cell in cells]
    for name, count in Counter(names).items():
        if name and count > 1:
            raise Refused(f"Line {line}: two columns are named {name}.")
    return names


def _submission(line: int, values: dict[str, str], harmless: list[str]) -> Submission:
    person = values.get("participant_id", "").lstrip("'")
    status = _snake_case(values.get("status", ""))
    if not person:
        raise Refused(f"Line {line} has no participant id. Remove any totals and notes.")
    if not RECRUITER_ID.fullmatch(person):
        raise Refused(f"Line {line}: “{person:.60}” is no participant id. A spreadsheet may have changed it.")
    if not _STATUS.fullmatch(status):
        raise Refused(f"Line {line}: “{values.get('status', ''):.60}” is not one of Prolific's statuses.")
    own_id = person.lower()
    kept = {name: values[name] for name in harmless if name in values and own_id not in values[name].lower()}
    withheld = {name: _snake_case(value) for name, value in kept.items() if _WITHHELD.fullmatch(value)}
    return Submission(
        person=person,
        id=(values.get("submission_id") or values.get("session_id", "")).lstrip("'").lower(),
        status=status,
        demographics=kept | dict.fromkeys(withheld, "") | {"status": status},
        has_revoked_consent="consent_revoked" in withheld.values(),
    )


def _likeness(rows: list[TableRow]) -> int:
    return sum(1 for row in rows[:50] if _is_header(row))


def _is_header(row: TableRow) -> bool:
    cells = row[1][:MAX_COLUMNS]
    # Most rows are ruled out without naming each of their cells.
    return "participant" in "".join(cells).lower() and _NEEDED_COLUMNS.issubset(map(_snake_case, cells))


def _snake_case(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))
