"""Marks a model's reply that came after its turn was over."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("llm_calls", sa.Column("unused", sa.Boolean, nullable=False, server_default=sa.false()))
