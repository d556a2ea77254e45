"""Queries on media files, their parts, and the studies that use them."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, or_, select

from app.domain.base import Refused
from app.storage.queries import upserts
from app.storage.tables import draft_state_files, media_files, media_parts, media_uses, now

# Stored files are found by this size, so it can never change.
PART_BYTES = 256 * 1024
DISCARDED = media_files.c.name.is_(None)
DISCARDED_PARTS = media_parts.c.file_id.in_(select(media_files.c.id).where(DISCARDED))
WITHOUT_PARTS = ~exists().where(media_parts.c.file_id == media_files.c.id)
_GONE = "A media file was removed meanwhile, so nothing was saved. Please upload it again."


class FileRow(NamedTuple):
    id: int
    name: str
    size: int
    whole: bool


_FILES = select(*media_files.c[FileRow._fields])
_WHOLE = _FILES.filter_by(whole=True)
_BY_NAME = _WHOLE.filter_by(name=bindparam("name"))
_PART = select(media_parts.c.data).filter_by(file_id=bindparam("file"), number=bindparam("number"))


def find(db: Connection, name: str) -> FileRow | None:
    row = db.execute(_BY_NAME, {"name": name}).first()
    return FileRow(*row) if row else None


def named(db: Connection, names: Collection[str]) -> dict[str, FileRow]:
    """Those of these files that are stored whole."""
    return {row.name: FileRow(*row) for row in db.execute(_WHOLE.where(media_files.c.name.in_(names)))}


def part(db: Connection, file_id: int, number: int) -> bytes | None:
    data: bytes | None = db.scalar(_PART, {"file": file_id, "number": number})
    return data


def content(db: Connection, name: str) -> Iterator[bytes]:
    """A file, part by part. `db` must be a snapshot in which a study uses it."""
    file = find(db, name)
    if not file:
        raise Refused(f"The database lacks the media file {name}.")
    for number, _ in enumerate(range(0, file.size, PART_BYTES)):
        yield db.execute(_PART, {"file": file.id, "number": number}).scalar_one()


def hold(db: Connection, name: str, size: int, until: datetime) -> FileRow:
    """Keeps a file for an upload, and begins it if it is new."""
    db.execute(upserts.add_if_new(db.dialect.name, media_files), {"name": name, "size": size, "whole": False})
    db.execute(media_files.update().filter_by(name=name).values(held_until=until))
    return FileRow(*db.execute(_FILES.filter_by(name=name)).one())


def release(db: Connection, names: Collection[str], until: datetime) -> None:
    """Ends an upload's holds, but for any that a later upload has taken over."""
    held = media_files.update().where(media_files.c.name.in_(names)).filter_by(held_until=until)
    db.execute(held.values(held_until=None))


def add_part(db: Connection, file: FileRow, number: int, data: bytes) -> None:
    """Adds the next part. Two uploads of one file may both do so."""
    if not db.execute(_FILES.filter_by(id=file.id, name=file.name)).first():
        raise Refused(_GONE)
    values = {"file_id": file.id, "number": number, "data": data}
    db.execute(upserts.add_if_new(db.dialect.name, media_parts), values)
    if (number + 1) * PART_BYTES >= file.size:
        db.execute(media_files.update().filter_by(id=file.id).values(whole=True))


def use_in_draft(db: Connection, study_id: int, names: Collection[str]) -> None:
    """Notes that a study's draft has these files, and no others."""
    files = named(db, names)
    if files.keys() != set(names):
        raise Refused(_GONE)
    db.execute(media_uses.delete().filter_by(study_id=study_id, frozen=False))
    if files:
        uses = [{"study_id": study_id, "file_id": file.id, "frozen": False} for file in files.values()]
        db.execute(upserts.add_if_new(db.dialect.name, media_uses), uses)


def freeze_draft(db: Connection, study_id: int) -> None:
    """Notes that the files of a study's draft are now in a version too."""
    db.execute(media_uses.update().filter_by(study_id=study_id, frozen=False).values(frozen=True))


def end_uses(db: Connection, study_id: int) -> None:
    for table in (media_uses, draft_state_files):
        db.execute(table.delete().filter_by(study_id=study_id))


def discard_unused(db: Connection) -> None:
    """Puts the files that no study, history or upload holds out of reach, for `purging` to remove."""
    is_used = exists().where(media_uses.c.file_id == media_files.c.id)
    is_in_history = exists().where(draft_state_files.c.file_id == media_files.c.id)
    is_free = or_(media_files.c.held_until.is_(None), media_files.c.held_until < now())
    db.execute(media_files.update().where(~DISCARDED, ~is_used, ~is_in_history, is_free).values(name=None))


def any_discarded(db: Connection) -> bool:
    return bool(db.scalar(select(exists().where(DISCARDED))))
