"""Recruiters' ids, decisions on who counts, and the ledger."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, Table, UniqueConstraint

from app.storage.tables.base import Text, Utc, metadata, now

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
