"""What model calls have in common stored once, and each participant's last click."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "call_parts",
        sa.Column("study_id", sa.Integer, sa.ForeignKey("studies.id"), primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.add_column("llm_calls", sa.Column("parameters_digest", sa.Text))
    op.add_column("llm_calls", sa.Column("common_digest", sa.Text))
    op.add_column("llm_calls", sa.Column("packed_prompt", sa.LargeBinary))
    op.add_column("participants", sa.Column("last_click", sa.Text))
