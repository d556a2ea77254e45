"""Adds the stratum in which a participant was assigned."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("participants", sa.Column("stratum", sa.Text, nullable=False, server_default=""))
