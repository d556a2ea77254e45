"""Pictures, audio and video. Each file is stored once, however many studies and versions have it."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, LargeBinary, Table

from app.storage.tables.base import Text, Utc, metadata

media_files = Table(
    "media_files",
    metadata,
    Column("id", Integer, primary_key=True),
    # Its stored name. One that has lost it is gone for everyone, and its parts are being removed.
    Column("name", Text, unique=True),
    Column("size", BigInteger, nullable=False),
    Column("whole", Boolean, nullable=False),
    # Until then it is kept for an upload under way, although no study uses it.
    Column("held_until", Utc),
    sqlite_autoincrement=True,
)

# Each part is small enough to be written between two clicks.
media_parts = Table(
    "media_parts",
    metadata,
    Column("file_id", ForeignKey("media_files.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# A file that a study's draft has, or one of its versions. In a version it is `frozen`.
media_uses = Table(
    "media_uses",
    metadata,
    Column("study_id", ForeignKey("studies.id"), primary_key=True),
    Column("file_id", ForeignKey("media_files.id"), primary_key=True, index=True),
    Column("frozen", Boolean, nullable=False),
)
