"""What is worked out away from the server."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, Table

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
    Column("server", Text),
    Column("who", Text),
    # What was asked for, where a study can have several jobs of a kind.
    Column("subject", Text),
    Column("ended_at", Utc),
    # The bytes of the job's file, once that is whole.
    Column("size", BigInteger),
    Column("report", Text),
    sqlite_autoincrement=True,
)

# A job's file, in compressed parts. Each is small enough to be written between two clicks.
job_parts = Table(
    "job_parts",
    metadata,
    Column("job_id", ForeignKey("jobs.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("data", LargeBinary, nullable=False),
)
