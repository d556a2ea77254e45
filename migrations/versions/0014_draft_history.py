"""Keeps the states that a study's draft has been in, and the media files that they have."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "draft_states",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("study_id", sa.Integer, nullable=False),
        sa.Column("parent_id", sa.Integer),
        sa.Column("standing", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("who", sa.Text, nullable=False),
        sa.Column("what", sa.Text, nullable=False),
        sa.Column("places", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_draft_states"),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name="fk_draft_states_study_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_draft_states_study_id", "draft_states", ["study_id"])
    op.create_table(
        "draft_state_files",
        sa.Column("study_id", sa.Integer, nullable=False),
        sa.Column("state_id", sa.Integer, nullable=False),
        sa.Column("file_id", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("state_id", "file_id", name="pk_draft_state_files"),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name="fk_draft_state_files_study_id"),
        sa.ForeignKeyConstraint(["state_id"], ["draft_states.id"], name="fk_draft_state_files_state_id"),
        sa.ForeignKeyConstraint(["file_id"], ["media_files.id"], name="fk_draft_state_files_file_id"),
    )
    op.create_index("ix_draft_state_files_study_id", "draft_state_files", ["study_id"])
    op.create_index("ix_draft_state_files_file_id", "draft_state_files", ["file_id"])
