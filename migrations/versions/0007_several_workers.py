"""What workers share: throttles, logins that have ended, and the times and failures of clicks."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("servers", sa.Column("ballast", sa.LargeBinary))
    op.create_table(
        "throttles",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("used", sa.Integer, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
    )
    op.create_index("ix_throttles_expires_at", "throttles", ["expires_at"])
    op.create_table(
        "ended_logins",
        sa.Column("login", sa.Text, primary_key=True),
        sa.Column("expires_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "click_minutes",
        sa.Column("study_id", sa.Integer, sa.ForeignKey("studies.id"), primary_key=True),
        sa.Column("minute", sa.DateTime, primary_key=True),
        sa.Column("times", sa.Text, nullable=False),
        sa.Column("slow_ms", sa.Integer),
    )
    op.create_index("ix_click_minutes_study_id_slow_ms", "click_minutes", ["study_id", "slow_ms"])
    op.create_table(
        "click_totals",
        sa.Column("study_id", sa.Integer, sa.ForeignKey("studies.id"), primary_key=True),
        sa.Column("times", sa.Text, nullable=False),
    )
    op.create_table(
        "unsaved_clicks",
        sa.Column("minute", sa.DateTime, primary_key=True),
        sa.Column("clicks", sa.Integer, nullable=False),
    )
