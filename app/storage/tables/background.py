"""What is worked out away from the server."""

from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, Table

from app.storage.tables.base import Text, Utc, metadata, now

# Long work that runs in a process of its own. `outcome` is empty until it ends.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("started_at", Utc, nullable=False, default=now),
    Column("done", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("outcome", Text),
    Column("result", LargeBinary),
    Column("server", Text),
    sqlite_autoincrement=True,
)
