"""Queries on the states that a draft has been in. Only `text_of` reads a draft."""

import zlib
from collections.abc import Collection, Mapping
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Self

from sqlalchemy import Connection, exists, select

from app.storage.queries import media
from app.storage.tables import draft_state_files, draft_states, media_files, media_uses


class Standing(StrEnum):
    DONE = "done"
    # Redo leads to it.
    UNDONE = "undone"
    # It was undone, and then something else was changed. It can still be restored.
    SET_ASIDE = "set aside"


class StateRow(NamedTuple):
    """A change, and the draft that it led to. `places` says where the draft changed."""

    id: int
    parent_id: int | None
    standing: str
    at: datetime
    who: str
    what: str
    places: str
    size: int


class Snapshot(NamedTuple):
    """A draft, ready to be kept. Packing takes time, so it is done before a transaction begins."""

    text: str
    packed: bytes
    media: Mapping[str, str]

    @classmethod
    def of(cls, text: str, media: Mapping[str, str]) -> Self:
        return cls(text, zlib.compress(text.encode(), 3), media)


class KeptFile(NamedTuple):
    """A media file of one state."""

    state_id: int
    id: int
    name: str
    stored: str
    size: int


def states(db: Connection, study_id: int) -> list[StateRow]:
    """Oldest first."""
    query = select(*draft_states.c[StateRow._fields]).filter_by(study_id=study_id).order_by("id")
    return [StateRow(*row) for row in db.execute(query)]


def text_of(db: Connection, state_id: int) -> str:
    packed = db.execute(select(draft_states.c.packed).filter_by(id=state_id)).scalar_one()
    return zlib.decompress(packed).decode()


def add(
    db: Connection, study_id: int, parent_id: int | None, draft: Snapshot, who: str, what: str, places: str
) -> int:
    insert = draft_states.insert().values(
        study_id=study_id,
        parent_id=parent_id,
        standing=Standing.DONE.value,
        who=who,
        what=what,
        places=places,
        size=len(draft.packed),
        packed=draft.packed,
    )
    state_id = int(db.execute(insert.returning(draft_states.c.id)).scalar_one())
    names = {stored: name for name, stored in draft.media.items()}
    files = [
        {"study_id": study_id, "state_id": state_id, "file_id": file.id, "name": names[stored]}
        for stored, file in media.named(db, list(names)).items()
    ]
    if files:
        db.execute(draft_state_files.insert(), files)
    return state_id


def set_standing(db: Connection, state_ids: Collection[int], standing: Standing) -> None:
    db.execute(draft_states.update().where(draft_states.c.id.in_(state_ids)).values(standing=standing.value))


def drop(db: Connection, state_ids: Collection[int]) -> None:
    db.execute(draft_state_files.delete().where(draft_state_files.c.state_id.in_(state_ids)))
    db.execute(draft_states.delete().where(draft_states.c.id.in_(state_ids)))


_FILES = select(
    draft_state_files.c.state_id,
    media_files.c.id,
    draft_state_files.c.name,
    media_files.c.name,
    media_files.c.size,
).join_from(draft_state_files, media_files)


def stored_names_in(db: Connection, state_id: int) -> set[str]:
    return {
        KeptFile(*row).stored for row in db.execute(_FILES.where(draft_state_files.c.state_id == state_id))
    }


def files_kept_for_history(db: Connection, study_id: int) -> list[KeptFile]:
    """The files of each state that neither the study's draft nor any of its versions has."""
    is_used = exists().where(media_uses.c.study_id == study_id, media_uses.c.file_id == media_files.c.id)
    query = _FILES.where(draft_state_files.c.study_id == study_id, ~is_used)
    return [KeptFile(*row) for row in db.execute(query.order_by(draft_state_files.c.state_id))]


def let_go_of_file(db: Connection, study_id: int, file_id: int) -> None:
    db.execute(draft_state_files.delete().filter_by(study_id=study_id, file_id=file_id))
