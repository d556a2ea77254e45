"""Plans and their ratings."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, Table, UniqueConstraint

from app.storage.tables.base import Text, Utc, metadata, now

# Each different plan that a task has had, to be rated once.
plans = Table(
    "plans",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("digest", Text, nullable=False),
    Column("version_id", ForeignKey("versions.id"), nullable=False),
    Column("task", Text, nullable=False),
    Column("declared", Integer),
    Column("settled", Integer),
    Column("settled_by", Text),
    Column("model", Text),
    Column("model_quality", Integer),
    Column("model_reason", Text),
    Column("plan", Text, nullable=False),
    Column("initial_plan", Text, nullable=False),
    UniqueConstraint("study_id", "digest"),
    sqlite_autoincrement=True,
)

# Who has had which plan.
plan_uses = Table(
    "plan_uses",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("plan_id", ForeignKey("plans.id"), primary_key=True),
    Index(None, "plan_id", "participant_id"),
)

ratings = Table(
    "ratings",
    metadata,
    Column("plan_id", ForeignKey("plans.id"), primary_key=True),
    Column("rater", Text, primary_key=True),
    Column("at", Utc, nullable=False, default=now),
    Column("quality", Integer, nullable=False),
    Column("saw_difference", Boolean, nullable=False),
    Column("note", Text, nullable=False),
)
