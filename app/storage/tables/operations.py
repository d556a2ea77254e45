"""Accounts, the audit log, and what the servers' workers share."""

from sqlalchemy import Column, ForeignKey, Index, Integer, LargeBinary, Table

from app.storage.tables.base import Text, Utc, metadata, now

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

# When each worker was last heard from. `ballast` means nothing: writing it shows that there is room.
servers = Table(
    "servers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("seen_at", Utc, nullable=False),
    Column("ballast", LargeBinary),
)

# Where servers share the database: the key that signs admin logins on all of them.
login_keys = Table("login_keys", metadata, Column("key", Text, primary_key=True))

# Logins that were logged out of, until their cookies would have expired.
ended_logins = Table(
    "ended_logins",
    metadata,
    Column("login", Text, primary_key=True),
    Column("expires_at", Utc, nullable=False),
)

# How often something has been tried lately. `key` is a keyed hash, so no address is stored.
throttles = Table(
    "throttles",
    metadata,
    Column("key", Text, primary_key=True),
    Column("used", Integer, nullable=False),
    Column("expires_at", Utc, nullable=False),
    Index(None, "expires_at"),
)

# `times` is JSON: how many clicks took each number of milliseconds. A busy minute has its 95th percentile.
click_minutes = Table(
    "click_minutes",
    metadata,
    Column("study_id", ForeignKey("studies.id"), primary_key=True),
    Column("minute", Utc, primary_key=True),
    Column("times", Text, nullable=False),
    Column("slow_ms", Integer),
    Index(None, "study_id", "slow_ms"),
)

# The sum of a study's minutes.
click_totals = Table(
    "click_totals",
    metadata,
    Column("study_id", ForeignKey("studies.id"), primary_key=True),
    Column("times", Text, nullable=False),
)

# Participants' clicks that ended in the error page, in any study.
unsaved_clicks = Table(
    "unsaved_clicks",
    metadata,
    Column("minute", Utc, primary_key=True),
    Column("clicks", Integer, nullable=False),
)
