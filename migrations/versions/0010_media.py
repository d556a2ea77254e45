"""Adds studies' pictures, audio and video."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "media_files",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("whole", sa.Boolean, nullable=False),
        sa.Column("held_until", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_media_files"),
        sa.UniqueConstraint("name", name="uq_media_files_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "media_parts",
        sa.Column("file_id", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("file_id", "number", name="pk_media_parts"),
        sa.ForeignKeyConstraint(["file_id"], ["media_files.id"], name="fk_media_parts_file_id"),
    )
    op.create_table(
        "media_uses",
        sa.Column("study_id", sa.Integer, nullable=False),
        sa.Column("file_id", sa.Integer, nullable=False),
        sa.Column("frozen", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("study_id", "file_id", name="pk_media_uses"),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name="fk_media_uses_study_id"),
        sa.ForeignKeyConstraint(["file_id"], ["media_files.id"], name="fk_media_uses_file_id"),
    )
    op.create_index("ix_media_uses_file_id", "media_uses", ["file_id"])
