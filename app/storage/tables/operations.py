"""Accounts, the audit log, and the servers that share the database."""

from sqlalchemy import Column, Index, Integer, Table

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

# Where servers share the database: when each was last heard from.
servers = Table(
    "servers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("seen_at", Utc, nullable=False),
)

# Where servers share the database: the key that signs admin logins on all of them.
login_keys = Table("login_keys", metadata, Column("key", Text, primary_key=True))
