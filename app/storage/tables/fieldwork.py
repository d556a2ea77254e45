"""Recruiters' ids, decisions on who counts, what people have earned, and the ledger."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, Table, UniqueConstraint, text

from app.storage.tables.base import Text, Utc, metadata, now
from app.storage.tables.participation import participants

# Each consent counts the places of those who have completed. This index answers that without reading their
# rows, and no click but the last one writes to it.
COMPLETED = text("status = 'completed'")
Index(
    "ix_participants_completed_places",
    *participants.c["study_id", "kind", "status", "holds_place", "cell", "task_order", "level_order"],
    sqlite_where=COMPLETED,
    postgresql_where=COMPLETED,
)

# The ids with which someone first came. Erasure leaves just the hash.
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

# The submission with which someone came to each sitting, and the recruiter's study that it belongs to.
# One that came after their ending, with nothing but their id, gets the code and does not open the record.
submissions = Table(
    "submissions",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("sitting", Integer, primary_key=True),
    Column("submission", Text, nullable=False),
    Column("recruiter_study", Text),
    Column("opens_record", Boolean, nullable=False),
)

# The salted hashes of an erased participant's submission ids, so that their links still give their code.
erased_submissions = Table(
    "erased_submissions",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("hash", Text, primary_key=True),
)

# The ids, hashed as in `recruits`, that had no record and were erased from `listings`.
erased_strangers = Table(
    "erased_strangers",
    metadata,
    Column("study_id", ForeignKey("studies.id"), primary_key=True),
    Column("hash", Text, primary_key=True),
)

# Each person's status in Prolific's export of a sitting. `hash` is as in `recruits`.
# `person` is stored only for someone who is complete there and has no record here.
listings = Table(
    "listings",
    metadata,
    Column("study_id", ForeignKey("studies.id"), primary_key=True),
    Column("hash", Text, primary_key=True),
    Column("sitting", Integer, primary_key=True),
    Column("at", Utc, nullable=False),
    Column("status", Text, nullable=False),
    Column("person", Text),
)

# The ending or break whose code someone had been given when their data was erased.
kept_exits = Table(
    "kept_exits",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("name", Text, nullable=False),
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

# A cache of the work in someone's log that a bonus is paid for. `basis` says what it was worked out from.
earnings = Table(
    "earnings",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("basis", Text, nullable=False),
    Column("summary", Text, nullable=False),
)

# A researcher's word to leave someone out of bonus files, or to pay them although they were rejected.
pay_choices = Table(
    "pay_choices",
    metadata,
    Column("participant_id", ForeignKey("participants.id"), primary_key=True),
    Column("pays", Boolean, nullable=False),
)

# The ledger. A payout is one bonus file, and counts as paid unless it is cancelled.
# One that the first release made has no sitting.
payouts = Table(
    "payouts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", ForeignKey("studies.id"), nullable=False),
    Column("at", Utc, nullable=False, default=now),
    Column("who", Text, nullable=False),
    Column("cancelled", Boolean, nullable=False),
    Column("sitting", Integer),
    Column("recruiter_study", Text),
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
