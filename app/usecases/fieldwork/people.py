"""Finding a study's participants, reading one's record, and deciding whether they count."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.base import MAX_COMMENT_CHARACTERS, Refused, written
from app.domain.measures.exclusion import ExclusionReason
from app.export.batch import Batch
from app.export.records import Record
from app.storage.queries import audit_log, decisions, participants, places, recruits, studies, submissions
from app.storage.queries.participants import ParticipantKind, ParticipantRow
from app.storage.queries.places import Presence
from app.storage.queries.studies import StudyRow
from app.usecases.audit import StudySentence
from app.usecases.fieldwork.overview import overview_in
from app.usecases.fieldwork.standing import GROUPS, STANDINGS, presence_in, standing_of
from app.usecases.installation import Installation, NotFound, find_study

PER_PAGE = 50
# Who is excluded is worked out from their logs, so one search for that reads only so many people.
MOST_READ = 300
EXCLUSION_LABELS: dict[ExclusionReason, str] = {
    "researcher": "By a researcher",
    "not_completed": "Did not complete",
    "attention_checks": "Failed attention checks",
    "too_fast": "Too fast",
    "low_quality_plans": "Too many poor plans",
}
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

    # A pseudonym, its number, a participant's own link, a recruiter's id or a submission's.
    text: str = ""
    cell: str = ""
    # A key of `GROUPS` or of `STANDINGS`.
    status: str = ""
    # `included`, `excluded`, or a reason for exclusion.
    analysis: str = ""
    # Only those with a lower number, for the list's later pages.
    before: int | None = None
    bots: str = ""


class Listed(NamedTuple):
    """A participant with their key in `STANDINGS`, and why the analysis leaves them out, if it does."""

    row: ParticipantRow
    standing: str
    exclusion: ExclusionReason | None

    def fits(self, analysis: str) -> bool:
        return analysis in ("", self.exclusion, "excluded" if self.exclusion else "included")


class ParticipantList(NamedTuple):
    """One page of participants, the newest first. `older` is the next page's `before`, if there is one.

    `is_cut_short` says that the search stopped before the page was full, at `MOST_READ`.
    """

    people: list[Listed]
    older: int | None
    is_cut_short: bool = False


def search(
    installation: Installation, slug: str, wanted: ParticipantFilter, by_recruiter_id: bool = False
) -> ParticipantList:
    """Find participants. `by_recruiter_id` is for an account that may know those ids."""
    conditions: _Conditions = {"kind": "bot" if wanted.bots else "participant"}
    if wanted.cell:
        conditions["cell"] = wanted.cell
    with installation.db.read() as db:
        study = find_study(db, slug)
        if text := wanted.text.strip():
            conditions |= _conditions_for_text(db, study, text, by_recruiter_id)
        presence = _presence(installation, db, slug, "bot" if conditions["kind"] == "bot" else "participant")
        any_of = [places.has_standing(name, presence) for name in _standings_meant(wanted.status)]
        most = MOST_READ if wanted.analysis else PER_PAGE
        # One more shows whether another page follows.
        rows = participants.latest(db, study.id, most + 1, wanted.before, any_of, **conditions)
        everyone = _listed(installation, db, rows[:most], presence)
        shown = list(islice((one for one in everyone if one.fits(wanted.analysis)), PER_PAGE))
    last = shown[-1].row if len(shown) == PER_PAGE else next(reversed(rows[:most]), None)
    if not last or last is rows[-1]:
        return ParticipantList(shown, None)
    return ParticipantList(shown, last.number, is_cut_short=len(shown) < PER_PAGE)


def standing_in(installation: Installation, slug: str, record: Record) -> str:
    return standing_of(record.row, _presence(installation, record.db, slug, record.row.kind))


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
    rows = participants.latest(
        db, find_study(db, slug).id, 1, None, (), **_conditions_for_pseudonym(pseudonym)
    )
    if not rows:
        raise NotFound(f"Study “{slug}” has no participant “{pseudonym}”.")
    return rows[0]


def recruit_of(record: Record) -> recruits.Recruit:
    return recruits.of(record.db, record.row.id)


def _presence(installation: Installation, db: Connection, slug: str, kind: ParticipantKind) -> Presence:
    return presence_in(installation, db, overview_in(installation, db, find_study(db, slug), kind), kind)


def _standings_meant(status: str) -> list[str]:
    if status in GROUPS:
        return [name for name, standing in STANDINGS.items() if standing.group == status]
    return [status] if status else []


def _listed(
    installation: Installation, db: Connection, rows: Sequence[ParticipantRow], presence: Presence
) -> Iterator[Listed]:
    for start in range(0, len(rows), PER_PAGE):
        some = rows[start : start + PER_PAGE]
        batch = Batch(db, [row.id for row in some])
        for row in some:
            record = Record(batch, row, installation.version(db, row.version_id), version="")
            exclusion = "not_completed" if record.erased else record.exclusion_reason
            yield Listed(row, standing_of(row, presence), exclusion)


def _conditions_for_text(db: Connection, study: StudyRow, text: str, by_recruiter_id: bool) -> _Conditions:
    if by_recruiter_id and (recruit := recruits.find(db, study, text)):
        return {"id": recruit.participant_id}
    if by_recruiter_id and (participant_id := submissions.owner_of(db, study.id, text)):
        return {"id": participant_id}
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
