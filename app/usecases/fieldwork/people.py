"""Finding a study's participants, reading one's record, and deciding whether they count."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.base import MAX_COMMENT_CHARACTERS, Refused, written
from app.export.batch import Batch
from app.export.records import Record
from app.storage.queries import audit_log, decisions, participants, recruits, studies
from app.storage.queries.participants import ParticipantRow
from app.usecases.installation import Installation, NotFound, find_study

PER_PAGE = 50


class Search(NamedTuple):
    """`text` is a pseudonym, its number, a participant's own link, or a recruiter's id."""

    text: str = ""
    cell: str = ""
    status: str = ""
    before: int | None = None
    bots: str = ""


class Found(NamedTuple):
    rows: list[ParticipantRow]
    older: int | None


def search(installation: Installation, slug: str, wanted: Search, by_recruiter_id: bool = False) -> Found:
    equal: dict[str, object] = {
        name: value for name in ("cell", "status") if (value := getattr(wanted, name))
    }
    with installation.db.read() as db:
        study = find_study(db, slug)
        if wanted.bots:
            equal["kind"] = "bot"
        if text := wanted.text.strip():
            known = recruits.find(db, study, text) if by_recruiter_id else None
            owner = participants.by_token(db, text.partition("?")[0].rpartition("/")[2])
            equal |= {"id": known.participant_id} if known else {"id": owner.id} if owner else _named(text)
        rows = participants.latest(db, study.id, PER_PAGE + 1, wanted.before, **equal)
    return Found(rows[:PER_PAGE], rows[PER_PAGE - 1].number if rows[PER_PAGE:] else None)


@contextmanager
def record_of(installation: Installation, slug: str, pseudonym: str) -> Iterator[Record]:
    """The record reads from the database as it is used, so it lasts only for the block."""
    with installation.db.read() as db:
        row = find_person(db, slug, pseudonym)
        label = studies.version(db, row.version_id).label
        yield Record(Batch(db, [row.id]), row, installation.version(db, row.version_id), label)


def decide(
    installation: Installation, slug: str, who: str, pseudonym: str, included: bool | None, reason: str
) -> None:
    """Exclude someone, include them, or with None leave it to the rules. It frees no place."""
    reason = written(reason, MAX_COMMENT_CHARACTERS, "reason")
    with installation.db.write() as db:
        row = find_person(db, slug, pseudonym)
        if row.status == "erased":
            raise Refused.at("reason", "Their data is erased.")
        decisions.add(db, row.id, who, included, reason)
        done = {True: "Included {}", False: "Excluded {}", None: "Left {} to the exclusion rules"}[included]
        audit_log.note(db, who, slug, done.format(row.pseudonym))


def find_person(db: Connection, slug: str, pseudonym: str) -> ParticipantRow:
    for row in participants.latest(db, find_study(db, slug).id, 1, None, **_named(pseudonym)):
        return row
    raise NotFound(f"Study “{slug}” has no participant “{pseudonym}”.")


def recruit_of(record: Record) -> recruits.Recruit:
    return recruits.of(record.db, record.row.id)


def _named(text: str) -> dict[str, object]:
    found = re.fullmatch("(p|bot)?([0-9]{1,9})", text.lower())
    return {"number": int(found[2]) if found else 0} | (
        {"kind": "bot"} if found and found[1] == "bot" else {}
    )
