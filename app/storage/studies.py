"""Queries on studies and their versions."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.domain.study import Study
from app.storage.tables import studies, versions


class StudyRow(NamedTuple):
    id: int
    slug: str
    status: str
    demo: bool
    seed: int


class VersionRow(NamedTuple):
    id: int
    number: int
    digest: str
    created_at: datetime


_STUDIES = select(*studies.c[StudyRow._fields])
_VERSIONS = select(*versions.c[VersionRow._fields])


def find(db: Connection, slug: str) -> StudyRow | None:
    row = db.execute(_STUDIES.where(studies.c.slug == slug)).first()
    return StudyRow(*row) if row else None


def every(db: Connection) -> list[StudyRow]:
    return [StudyRow(*row) for row in db.execute(_STUDIES.order_by(studies.c.id))]


def add(db: Connection, slug: str, study: Study, seed: int, demo: bool) -> None:
    db.execute(
        studies.insert().values(
            slug=slug, status="draft", demo=demo, seed=seed, draft=study.model_dump_json()
        )
    )


def draft(db: Connection, study_id: int) -> Study:
    return Study.model_validate_json(db.execute(select(studies.c.draft).filter_by(id=study_id)).scalar_one())


def set_status(db: Connection, study_id: int, status: str) -> None:
    db.execute(studies.update().filter_by(id=study_id).values(status=status))


def released(db: Connection, study_id: int) -> list[VersionRow]:
    """The numbered versions, oldest first."""
    query = _VERSIONS.filter_by(study_id=study_id).where(versions.c.number.is_not(None)).order_by("number")
    return [VersionRow(*row) for row in db.execute(query)]


def version_with(db: Connection, study_id: int, digest: str) -> int | None:
    found: int | None = db.scalar(select(versions.c.id).filter_by(study_id=study_id, digest=digest))
    return found


def add_version(db: Connection, study_id: int, number: int | None, digest: str, definition: str) -> int:
    insert = versions.insert().values(study_id=study_id, number=number, digest=digest, definition=definition)
    return int(db.execute(insert.returning(versions.c.id)).scalar_one())


def definition(db: Connection, version_id: int) -> Study:
    query = select(versions.c.definition).filter_by(id=version_id)
    return Study.model_validate_json(db.execute(query).scalar_one())
