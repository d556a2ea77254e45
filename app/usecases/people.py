"""Finding a study's participants, reading one's record, and deciding whether they count."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.base import MAX_COMMENT_CHARACTERS, written
from app.export.records import Record
from app.storage import changes, decisions, participants, studies
from app.storage.participants import ParticipantRow
from app.usecases.lab import Lab, NotFound, find_study

PER_PAGE = 50


class Search(NamedTuple):
    """`text` is a pseudonym, its number, or a participant's own link."""

    text: str = ""
    cell: str = ""
    status: str = ""
    before: int | None = None


class Found(NamedTuple):
    rows: list[ParticipantRow]
    older: int | None


def search(lab: Lab, slug: str, wanted: Search) -> Found:
    equal: dict[str, object] = {
        name: value for name in ("cell", "status") if (value := getattr(wanted, name))
    }
    with lab.db.read() as db:
        study_id = find_study(db, slug).id
        if text := wanted.text.strip():
            equal["number"] = _number(text) or _owner(db, study_id, text)
        rows = participants.latest(db, study_id, PER_PAGE + 1, wanted.before, **equal)
    return Found(rows[:PER_PAGE], rows[PER_PAGE - 1].number if rows[PER_PAGE:] else None)


@contextmanager
def record_of(lab: Lab, slug: str, pseudonym: str) -> Iterator[Record]:
    """The record reads from the database as it is used, so it lasts only for the block."""
    with lab.db.read() as db:
        row = find_person(db, slug, pseudonym)
        number = next(each.number for each in studies.released(db, row.study_id) if each.id == row.version_id)
        yield Record(db, row, lab.version(db, row.version_id), number)


def decide(lab: Lab, slug: str, who: str, pseudonym: str, included: bool | None, reason: str) -> None:
    """Exclude someone, include them, or with None leave it to the rules. It frees no place."""
    reason = written(reason, MAX_COMMENT_CHARACTERS, "reason")
    with lab.db.write() as db:
        row = find_person(db, slug, pseudonym)
        decisions.add(db, row.id, who, included, reason)
        done = {True: "Included {}", False: "Excluded {}", None: "Left {} to the exclusion rules"}[included]
        changes.note(db, who, slug, done.format(row.pseudonym))


def find_person(db: Connection, slug: str, pseudonym: str) -> ParticipantRow:
    for row in participants.latest(db, find_study(db, slug).id, 1, number=_number(pseudonym)):
        return row
    raise NotFound(f"Study “{slug}” has no participant “{pseudonym}”.")


def _number(text: str) -> int:
    found = re.fullmatch("p?([0-9]{1,9})", text.lower())
    return int(found[1]) if found else 0


def _owner(db: Connection, study_id: int, link: str) -> int:
    row = participants.by_token(db, link.partition("?")[0].rpartition("/")[2])
    return (row and row.study_id == study_id and row.kind == "participant" and row.number) or 0
