"""Adds the queue of texts that raters judge by a study's own rubrics."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "texts",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("study_id", sa.Integer, nullable=False),
        sa.Column("rubric", sa.Text, nullable=False),
        sa.Column("scheme", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("settled", sa.Text),
        sa.Column("settled_by", sa.Text),
        sa.Column("wording", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_texts"),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name="fk_texts_study_id"),
        sa.UniqueConstraint("study_id", "digest", name="uq_texts_study_id_digest"),
        sa.UniqueConstraint("study_id", "scheme", "key", name="uq_texts_study_id_scheme_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "text_uses",
        sa.Column("participant_id", sa.Integer, nullable=False),
        sa.Column("text_id", sa.Integer, nullable=False),
        sa.Column("table_name", sa.Text, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("participant_id", "text_id", "table_name", "place", name="pk_text_uses"),
        sa.ForeignKeyConstraint(["participant_id"], ["participants.id"], name="fk_text_uses_participant_id"),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_text_uses_text_id"),
    )
    op.create_index("ix_text_uses_text_id", "text_uses", ["text_id"])
    op.create_table(
        "text_gatherings",
        sa.Column("participant_id", sa.Integer, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("schemes", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("participant_id", name="pk_text_gatherings"),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participants.id"], name="fk_text_gatherings_participant_id"
        ),
    )
    op.create_table(
        "text_ratings",
        sa.Column("text_id", sa.Integer, nullable=False),
        sa.Column("rater", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("text_id", "rater", name="pk_text_ratings"),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_text_ratings_text_id"),
    )
