"""Plans and texts, and their ratings."""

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

# Each different text under one scheme of a rubric, to be rated once. `key` is random, so that neither an
# address nor the queue's order tells anything. `wording` is JSON, and a copy of what the log holds.
texts = Table(
    "texts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("rubric", Text, nullable=False),
    Column("scheme", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("settled", Text),
    Column("settled_by", Text),
    Column("wording", Text, nullable=False),
    UniqueConstraint("study_id", "digest"),
    UniqueConstraint("study_id", "scheme", "key"),
    sqlite_autoincrement=True,
)

# Who wrote which text, and in which of their rows of the export.
text_uses = Table(
    "text_uses",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("text_id", ForeignKey("texts.id"), primary_key=True),
    Column("table_name", Text, primary_key=True),
    Column("place", Integer, primary_key=True),
    Index(None, "text_id"),
)

# At which revision someone's log was last searched for texts, and for which schemes.
text_gatherings = Table(
    "text_gatherings",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("schemes", Text, nullable=False),
)

text_ratings = Table(
    "text_ratings",
    metadata,
    Column("text_id", ForeignKey("texts.id"), primary_key=True),
    Column("rater", Text, primary_key=True),
    Column("at", Utc, nullable=False),
    Column("value", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("note", Text, nullable=False),
)
