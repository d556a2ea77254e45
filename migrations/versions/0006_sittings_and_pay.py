"""Each sitting has its own submission and its own bonus files, and Pay reads stored summaries."""

import json
import re

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

# A moment, or an id at Prolific.
_IDENTIFYING_VALUE = re.compile(
    r"\d[T ]\d\d?:\d\d|[0-9a-f]{24}"
    r"|^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|\d\d?:\d\d(:\d\d)?(\.\d+)? ?([ap]m|z)?)$",
    re.IGNORECASE,
)


def upgrade() -> None:
    op.create_table(
        "submissions",
        _participant(),
        sa.Column("sitting", sa.Integer, primary_key=True),
        sa.Column("submission", sa.Text, nullable=False),
        sa.Column("recruiter_study", sa.Text),
        sa.Column("opens_record", sa.Boolean, nullable=False),
    )
    op.create_table("erased_submissions", _participant(), sa.Column("hash", sa.Text, primary_key=True))
    op.create_table(
        "erased_strangers",
        sa.Column("study_id", sa.Integer, sa.ForeignKey("studies.id"), primary_key=True),
        sa.Column("hash", sa.Text, primary_key=True),
    )
    op.create_table(
        "listings",
        sa.Column("study_id", sa.Integer, sa.ForeignKey("studies.id"), primary_key=True),
        sa.Column("hash", sa.Text, primary_key=True),
        sa.Column("sitting", sa.Integer, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("person", sa.Text),
    )
    op.create_table("kept_exits", _participant(), sa.Column("name", sa.Text, nullable=False))
    op.create_table("pay_choices", _participant(), sa.Column("pays", sa.Boolean, nullable=False))
    op.create_table(
        "earnings",
        _participant(),
        sa.Column("basis", sa.Text, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
    )
    op.add_column("payouts", sa.Column("sitting", sa.Integer))
    op.add_column("payouts", sa.Column("recruiter_study", sa.Text))
    completed = sa.text("status = 'completed'")
    op.create_index(
        "ix_participants_completed_places",
        "participants",
        ["study_id", "kind", "status", "holds_place", "cell", "task_order", "level_order"],
        sqlite_where=completed,
        postgresql_where=completed,
    )
    _list_uploaded_statuses()
    _drop_identifying_demographics()


def _participant() -> sa.Column[int]:
    return sa.Column("participant_id", sa.Integer, sa.ForeignKey("participants.id"), primary_key=True)


def _list_uploaded_statuses() -> None:
    """Keeps those whom an earlier upload listed as rejected out of bonus files.

    In a study with several sittings, nothing tells which of them that upload was of.
    """
    db = op.get_bind()
    uploads = sa.text(
        """
        SELECT recruits.study_id, hash, demographics, uploads.at
        FROM recruits
        JOIN studies ON studies.id = recruits.study_id
        JOIN (
            SELECT study, max(at) AS at FROM changes WHERE what LIKE :upload GROUP BY study
        ) AS uploads ON uploads.study = studies.slug
        WHERE demographics IS NOT NULL
        AND studies.id NOT IN (SELECT study_id FROM versions WHERE number > 0 AND definition LIKE :a_break)
        """
    ).columns(at=sa.DateTime)
    found = db.execute(uploads, {"upload": "Joined the recruiter%", "a_break": '%"kind":"break"%'})
    rows = [
        {"study_id": study_id, "hash": hashed, "sitting": 1, "at": at, "status": json.loads(text)["status"]}
        for study_id, hashed, text, at in found
    ]
    op.bulk_insert(sa.Table("listings", sa.MetaData(), autoload_with=db), rows)


def _drop_identifying_demographics() -> None:
    """Removes the times, and other people's ids, that earlier uploads stored as demographics."""
    db = op.get_bind()
    recruits = sa.table("recruits", sa.column("participant_id"), sa.column("demographics"))
    for participant_id, text in db.execute(recruits.select().where(recruits.c.demographics != "")).all():
        stored = json.loads(text)
        kept = {
            name: value
            for name, value in stored.items()
            if name == "time_taken" or not _IDENTIFYING_VALUE.search(value)
        }
        if kept != stored:
            update = recruits.update().where(recruits.c.participant_id == participant_id)
            db.execute(update.values(demographics=json.dumps(kept, ensure_ascii=False)))
