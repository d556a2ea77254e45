"""Queries on studies and their versions."""

import secrets
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, Text, bindparam, cast, func, literal, select

from app.domain.base import STORED
from app.domain.study.definition import Study
from app.storage.queries import jobs
from app.storage.tables import events, metadata, participants, plans, studies, texts, versions

# Deleting a study with more events than this in one transaction would hold up other studies' clicks.
EVENTS_DELETED_AT_ONCE = 2000
# The status of a study that is gone for everyone, and whose rows are still being removed.
_DELETED = "deleted"
# The status of a study in which someone tries a preset. It is in no list of studies.
TRY_OUT = "try-out"


class StudyRow(NamedTuple):
    """What a study keeps across its versions. `seed` drives assignment, and `salt` hashes ids."""

    id: int
    slug: str
    status: str
    demo: bool
    seed: int
    salt: str


class VersionRow(NamedTuple):
    """A frozen definition. One with no number was frozen only for a preview or for bots."""

    id: int
    number: int | None
    digest: str
    created_at: datetime

    @property
    def label(self) -> str:
        if self.number:
            return str(self.number)
        return f"draft-{self.digest[:8]}"


_STUDIES = select(*studies.c[StudyRow._fields])
_PRESENT = _STUDIES.where(studies.c.status != _DELETED)
_VERSIONS = select(*versions.c[VersionRow._fields])
_RELEASED = (
    _VERSIONS.filter_by(study_id=bindparam("study")).where(versions.c.number.is_not(None)).order_by("number")
)
_NEWEST_ID = (
    _RELEASED.with_only_columns(versions.c.id).order_by(None).order_by(versions.c.number.desc()).limit(1)
)


def find(db: Connection, slug: str) -> StudyRow | None:
    row = db.execute(_PRESENT.where(studies.c.slug == slug)).first()
    return StudyRow(*row) if row else None


def by_id(db: Connection, study_id: int) -> StudyRow:
    return StudyRow(*db.execute(_STUDIES.filter_by(id=study_id)).one())


def every(db: Connection) -> list[StudyRow]:
    query = _PRESENT.where(studies.c.status != TRY_OUT).order_by(studies.c.id)
    return [StudyRow(*row) for row in db.execute(query)]


def try_outs(db: Connection) -> list[int]:
    """Their ids, oldest first."""
    return list(db.scalars(select(studies.c.id).filter_by(status=TRY_OUT).order_by(studies.c.id)))


def add(db: Connection, slug: str, study: Study, seed: int, salt: str, demo: bool) -> None:
    db.execute(
        studies.insert().values(
            slug=slug, status="draft", demo=demo, seed=seed, salt=salt, draft=study.model_dump_json()
        )
    )


# Every bot and preview reads the draft as it enters, while others wait to write.
@lru_cache(maxsize=4)
def read_stored(text: str) -> Study:
    return Study.model_validate_json(text, context=STORED)


def draft(db: Connection, study_id: int) -> Study:
    return read_stored(draft_text(db, study_id))


def draft_text(db: Connection, study_id: int) -> str:
    return str(db.execute(select(studies.c.draft).filter_by(id=study_id)).scalar_one())


def replace_draft(db: Connection, study_id: int, old_text: str, new_text: str) -> bool:
    """Gives False if the draft is no longer the one that was read. Only the draft's history calls this."""
    update = studies.update().filter_by(id=study_id, draft=old_text).values(draft=new_text)
    return db.execute(update).rowcount == 1


def delete(db: Connection, study_id: int) -> None:
    """Removes a study with all that hangs on it. A large one is put out of reach, for `purging` to remove."""
    its_events = select(events.c.seq).join(participants).where(participants.c.study_id == study_id)
    counted = select(func.count()).select_from(its_events.limit(EVENTS_DELETED_AT_ONCE + 1).subquery())
    if db.execute(counted).scalar_one() <= EVENTS_DELETED_AT_ONCE:
        delete_now(db, study_id)
        return
    jobs.withdraw_all(db, study_id)
    # No slug has a space, no link has these tokens, and no page has revision 0.
    db.execute(studies.update().filter_by(id=study_id).values(status=_DELETED, slug=f"deleted {study_id}"))
    token = literal(secrets.token_hex(16)) + cast(participants.c.id, Text)
    db.execute(participants.update().filter_by(study_id=study_id).values(token=token, nonce=None, revision=0))


def being_deleted(db: Connection) -> list[int]:
    return list(db.scalars(select(studies.c.id).filter_by(status=_DELETED)))


def delete_now(db: Connection, study_id: int) -> None:
    for table, belongs in rows_of(study_id):
        db.execute(table.delete().where(belongs))
    db.execute(studies.delete().filter_by(id=study_id))


def rows_of(study_id: int) -> Iterator[tuple[Table, ColumnElement[bool]]]:
    """Each table that hangs on a study, with the condition for its rows, in an order in which they can go."""
    its_participants = select(participants.c.id).filter_by(study_id=study_id)
    its_plans = select(plans.c.id).filter_by(study_id=study_id)
    its_texts = select(texts.c.id).filter_by(study_id=study_id)
    for table in reversed(metadata.sorted_tables):
        if "study_id" in table.c:
            yield table, table.c.study_id == study_id
        elif "participant_id" in table.c:
            yield table, table.c.participant_id.in_(its_participants)
        elif "plan_id" in table.c:
            yield table, table.c.plan_id.in_(its_plans)
        elif "text_id" in table.c:
            yield table, table.c.text_id.in_(its_texts)


def set_status(db: Connection, study_id: int, status: str) -> None:
    db.execute(studies.update().filter_by(id=study_id).values(status=status))


def released(db: Connection, study_id: int) -> list[VersionRow]:
    """The numbered versions, oldest first."""
    return [VersionRow(*row) for row in db.execute(_RELEASED, {"study": study_id})]


def newest_id(db: Connection, study_id: int) -> int | None:
    """The id of the version that newcomers get. To reach a row's time, SQLite reads its whole definition."""
    found: int | None = db.scalar(_NEWEST_ID, {"study": study_id})
    return found


def newest_number(db: Connection, study_id: int) -> int:
    """0 if the study has never been open."""
    return int(db.scalar(select(func.max(versions.c.number)).filter_by(study_id=study_id)) or 0)


def version(db: Connection, version_id: int) -> VersionRow:
    return VersionRow(*db.execute(_VERSIONS.filter_by(id=version_id)).one())


def digest_of(db: Connection, version_id: int) -> str | None:
    """None if the version's study has been deleted."""
    found: str | None = db.scalar(select(versions.c.digest).filter_by(id=version_id))
    return found


def version_with(db: Connection, study_id: int, digest: str) -> int | None:
    """The id of the newest version with this digest."""
    query = select(versions.c.id).filter_by(study_id=study_id, digest=digest).order_by(versions.c.id.desc())
    found: int | None = db.scalar(query)
    return found


def add_version(db: Connection, study_id: int, number: int | None, digest: str, definition: str) -> int:
    insert = versions.insert().values(study_id=study_id, number=number, digest=digest, definition=definition)
    return int(db.execute(insert.returning(versions.c.id)).scalar_one())


def definition(db: Connection, version_id: int) -> Study:
    query = select(versions.c.definition).filter_by(id=version_id)
    return read_stored(db.execute(query).scalar_one())
