"""The states that a study's draft has been in."""

from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, Table

from app.storage.tables.base import Text, Utc, metadata, now

# A change, with the whole draft as that change left it.
draft_states = Table(
    "draft_states",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False, index=True),
    # The state that was changed, which may have been dropped since. A history's first state has none.
    Column("parent_id", Integer),
    Column("standing", Text, nullable=False),
    Column("at", Utc, nullable=False, default=now),
    Column("who", Text, nullable=False),
    Column("what", Text, nullable=False),
    Column("places", Text, nullable=False),
    Column("size", Integer, nullable=False),
    # It comes last, since SQLite reads a row only as far as it has to.
    Column("packed", LargeBinary, nullable=False),
    # An Undo button names a state by its id, so an id must never be used twice.
    sqlite_autoincrement=True,
)

# A media file that is kept for a state. `name` is one that it has there.
draft_state_files = Table(
    "draft_state_files",
    metadata,
    Column("study_id", ForeignKey("studies.id"), nullable=False, index=True),
    Column("state_id", ForeignKey("draft_states.id"), primary_key=True),
    Column("file_id", ForeignKey("media_files.id"), primary_key=True, index=True),
    Column("name", Text, nullable=False),
)
