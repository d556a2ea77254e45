"""The tables. A change here comes with a migration."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    TypeDecorator,
    UniqueConstraint,
    types,
)


class Utc(TypeDecorator[datetime]):
    """A moment in time. It is stored without a zone, and always in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.replace(tzinfo=UTC)


def storable(text: str) -> str:
    """The text without NUL, which a model or a mistyped link can send, and PostgreSQL refuses."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


class _Storable(TypeDecorator[str]):
    impl = types.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None:
            return None
        return storable(value)


Text = types.Text().with_variant(_Storable(), "postgresql")


def now() -> datetime:
    return datetime.now(UTC)


metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

users = Table(
    "users",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("password_hash", Text, nullable=False),
    Column("created_at", Utc, nullable=False, default=now),
)

# The audit log. It names users and studies by text, so that it outlives them.
changes = Table(
    "changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Utc, nullable=False, default=now),
    Column("who", Text, nullable=False),
    Column("study", Text),
    Column("what", Text, nullable=False),
    Index(None, "study", "id"),
)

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

# A preview has no number. `status`, the page and `state` are caches of the participant's log.
participants = Table(
    "participants",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("version_id", ForeignKey("versions.id"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("number", Integer),
    Column("token", Text, nullable=False, unique=True),
    Column("nonce", Text, unique=True),
    Column("cell", Text, nullable=False),
    Column("task_order", Integer, nullable=False),
    Column("level_order", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("page", Text, nullable=False),
    Column("page_number", Integer, nullable=False),
    Column("holds_place", Boolean, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("started_at", Utc, nullable=False),
    Column("updated_at", Utc, nullable=False),
    Column("state", Text, nullable=False),
    UniqueConstraint("study_id", "kind", "number"),
    Index(None, "study_id", "kind", "cell", "number"),
    Index(None, "study_id", "kind", "status", "number"),
    Index(None, "study_id", "kind", "cell", "status", "number"),
    Index(None, "study_id", "kind", "status", "updated_at"),
    sqlite_autoincrement=True,
)

# How many participants stand where, so that the monitor's cost does not grow with their number.
tallies = Table(
    "tallies",
    metadata,
    Column("study_id", ForeignKey("studies.id"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("version_id", ForeignKey("versions.id"), primary_key=True),
    Column("cell", Text, primary_key=True),
    Column("status", Text, primary_key=True),
    Column("page_number", Integer, primary_key=True),
    Column("holds_place", Boolean, primary_key=True),
    Column("people", Integer, nullable=False),
)

# A researcher's word on whether someone counts. The latest stands. Empty leaves it to the rules.
decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("participant_id", ForeignKey("participants.id"), nullable=False),
    Column("at", Utc, nullable=False, default=now),
    Column("who", Text, nullable=False),
    Column("included", Boolean),
    Column("reason", Text, nullable=False),
    Index(None, "participant_id"),
)

# The event log: all that has happened to each participant. Only erasure and deleting a study remove rows.
events = Table(
    "events",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("at", Utc, nullable=False),
    Column("type", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("data", Text, nullable=False),
)

# A row is committed before its call is made. Until it finishes or its deadline passes, it is the lease.
# A call that a researcher makes has no participant. If it asks for a rating, it has the plan.
llm_calls = Table(
    "llm_calls",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("participant_id", ForeignKey("participants.id")),
    Column("plan_id", ForeignKey("plans.id")),
    Column("revision", Integer),
    Column("task", Text, nullable=False),
    Column("position", Integer),
    Column("purpose", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("started_at", Utc, nullable=False),
    Column("deadline", Utc, nullable=False),
    Column("finished_at", Utc),
    Column("retry_at", Utc),
    Column("answered_by", Text),
    Column("prompt_tokens", Integer),
    Column("completion_tokens", Integer),
    Column("tokens", Integer),
    Column("latency_ms", Integer),
    Column("error", Text),
    Column("parameters", Text, nullable=False),
    Column("prompt", Text, nullable=False),
    Column("reply", Text),
    Column("server", Text),
    Index(None, "participant_id", "revision"),
    Index(None, "finished_at", "deadline"),
    Index(None, "study_id", "id"),
    Index(None, "plan_id"),
    sqlite_autoincrement=True,
)

# Each model's calls and tokens so far, for the monitor and the caps on spending.
model_tallies = Table(
    "model_tallies",
    metadata,
    Column("study_id", ForeignKey("studies.id"), primary_key=True),
    Column("model", Text, primary_key=True),
    Column("calls", Integer, nullable=False),
    Column("errors", Integer, nullable=False),
    Column("prompt_tokens", BigInteger, nullable=False),
    Column("completion_tokens", BigInteger, nullable=False),
    Column("tokens", BigInteger, nullable=False),
)

# Decides which of a question's plans the next person gets.
plan_runs = Table(
    "plan_runs",
    metadata,
    Column("study_id", ForeignKey("studies.id"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("cell", Text, primary_key=True),
    Column("question", Text, primary_key=True),
    Column("plan", Text, primary_key=True),
    Column("begun", Integer, nullable=False),
    Column("completed", Integer, nullable=False),
)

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

# The only table with recruiters' ids. Erasure leaves just the hash.
recruits = Table(
    "recruits",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("hash", Text, nullable=False),
    Column("person", Text),
    Column("submission", Text),
    Column("demographics", Text),
    UniqueConstraint("study_id", "hash"),
)

# The ledger. A payout is one bonus file, and counts as paid unless it is cancelled.
payouts = Table(
    "payouts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("at", Utc, nullable=False, default=now),
    Column("who", Text, nullable=False),
    Column("cancelled", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

payments = Table(
    "payments",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("payout_id", ForeignKey("payouts.id"), primary_key=True),
    Column("cents", Integer, nullable=False),
    Index(None, "payout_id"),
)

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

# Where servers share the database: when each was last heard from.
servers = Table(
    "servers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("seen_at", Utc, nullable=False),
)

# Where servers share the database: the key that signs admin logins on all of them.
login_keys = Table("login_keys", metadata, Column("key", Text, primary_key=True))
