"""Studies and their frozen versions."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Table, UniqueConstraint

from app.storage.tables.base import Text, Utc, metadata, now

studies = Table(
    "studies",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("slug", Text, nullable=False, unique=True),
    Column("status", Text, nullable=False),
    Column("demo", Boolean, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("salt", Text, nullable=False),
    Column("draft", Text, nullable=False),
    Column("created_at", Utc, nullable=False, default=now),
)

# A version with no number was frozen only for a preview. The highest number is the one that newcomers get.
versions = Table(
    "versions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("number", Integer),
    Column("digest", Text, nullable=False),
    Column("definition", Text, nullable=False),
    Column("created_at", Utc, nullable=False, default=now),
    UniqueConstraint("study_id", "number"),
    # Versions are cached by id, so an id must never be used twice.
    sqlite_autoincrement=True,
)
