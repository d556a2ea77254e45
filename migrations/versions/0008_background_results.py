"""A job's file is kept in small parts, and its report beside it."""

import io
import zipfile
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

PART_BYTES = 256 * 1024


def upgrade() -> None:
    parts = op.create_table(
        "job_parts",
        sa.Column("job_id", sa.Integer, sa.ForeignKey("jobs.id"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("study_id", sa.Integer, sa.ForeignKey("studies.id"), nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.add_column("jobs", sa.Column("who", sa.Text))
    op.add_column("jobs", sa.Column("subject", sa.Text))
    op.add_column("jobs", sa.Column("ended_at", sa.DateTime))
    op.add_column("jobs", sa.Column("size", sa.BigInteger))
    op.add_column("jobs", sa.Column("report", sa.Text))
    _move_archives(parts)
    op.drop_column("jobs", "result")


def _move_archives(parts: sa.Table) -> None:
    db = op.get_bind()
    jobs = sa.table("jobs", *map(sa.column, ("id", "study_id", "result", "size", "report")))
    stored = sa.select(jobs.c.id, jobs.c.study_id, jobs.c.result).where(jobs.c.result.is_not(None))
    for job_id, study_id, archive in db.execute(stored).all():
        for number, start in enumerate(range(0, len(archive), PART_BYTES)):
            data = zlib.compress(archive[start : start + PART_BYTES], 0)
            db.execute(parts.insert().values(job_id=job_id, number=number, study_id=study_id, data=data))
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            page = files.read("report.html").decode().replace("\0", "\N{REPLACEMENT CHARACTER}")
        report = page[page.index("<article") : page.rindex("</main>")]
        db.execute(jobs.update().filter_by(id=job_id).values(size=len(archive), report=report))
