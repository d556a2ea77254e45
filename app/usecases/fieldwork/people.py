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
from app.storage.queries.studies import StudyRow
from app.usecases.audit import StudySentence
from app.usecases.installation import Installation, NotFound, find_study

PER_PAGE = 50
_PSEUDONYM = re.compile("(?P<prefix>p|bot)?(?P<number>[0-9]{1,9})")
_DECISION_SENTENCES = {
    True: StudySentence.INCLUDED,
    False: StudySentence.EXCLUDED,
    None: StudySentence.LEFT_TO_RULES,
}
# By the name of a column of the participants' table, the value that it must have.
_Conditions = dict[str, object]


class ParticipantFilter(NamedTuple):
    """What a researcher is looking for in the list of participants. An empty field lets everyone through."""

    # A pseudonym, its number, a participant's own link, or a recruiter's id.
    text: str = ""
    cell: str = ""
    status: str = ""
    # Only those with a lower number, for the list's later pages.
    before: int | None = None
    bots: str = ""


class ParticipantList(NamedTuple):
    """One page of participants, the newest first. `older` is the next page's `before`, if there is one."""

    rows: list[ParticipantRow]
    older: int | None


def search(
    installation: Installation, slug: str, wanted: ParticipantFilter, by_recruiter_id: bool = False
) -> ParticipantList:
    """Find participants. `by_recruiter_id` is for an account that may know those ids."""
    conditions: _Conditions = {}
    if wanted.cell:
        conditions["cell"] = wanted.cell
    if wanted.status:
        conditions["status"] = wanted.status
    if wanted.bots:
        conditions["kind"] = "bot"
    with installation.db.read() as db:
        study = find_study(db, slug)
        if text := wanted.text.strip():
            conditions |= _conditions_for_text(db, study, text, by_recruiter_id)
        # One more than a page shows whether another follows.
        rows = participants.latest(db, study.id, PER_PAGE + 1, wanted.before, **conditions)
    shown = rows[:PER_PAGE]
    return ParticipantList(shown, older=shown[-1].number if len(rows) > PER_PAGE else None)


@contextmanager
def record_of(installation: Installation, slug: str, pseudonym: str) -> Iterator[Record]:
    """One participant's record. It reads from the database as it is used, so it lasts only for the block."""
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
        audit_log.note(db, who, slug, _DECISION_SENTENCES[included].format(pseudonym=row.pseudonym))


def find_person(db: Connection, slug: str, pseudonym: str) -> ParticipantRow:
    rows = participants.latest(db, find_study(db, slug).id, 1, None, **_conditions_for_pseudonym(pseudonym))
    if not rows:
        raise NotFound(f"Study “{slug}” has no participant “{pseudonym}”.")
    return rows[0]


def recruit_of(record: Record) -> recruits.Recruit:
    return recruits.of(record.db, record.row.id)


def _conditions_for_text(db: Connection, study: StudyRow, text: str, by_recruiter_id: bool) -> _Conditions:
    if by_recruiter_id and (recruit := recruits.find(db, study, text)):
        return {"id": recruit.participant_id}
    link_without_query = text.partition("?")[0]
    token = link_without_query.rpartition("/")[2]
    if owner := participants.by_token(db, token):
        return {"id": owner.id}
    return _conditions_for_pseudonym(text)


def _conditions_for_pseudonym(text: str) -> _Conditions:
    match = _PSEUDONYM.fullmatch(text.lower())
    if not match:
        # Numbers begin at 1, so this finds nobody.
        return {"number": 0}
    if match["prefix"] == "bot":
        return {"number": int(match["number"]), "kind": "bot"}
    return {"number": int(match["number"])}
