"""A report that an earlier release stored can still be read and downloaded."""

import io
import random
import zipfile
import zlib

import pytest
from sqlalchemy import text

from app.storage.maintenance import copying, schema
from app.storage.queries import jobs


@pytest.mark.slow
def test_an_upgrade_keeps_a_stored_report_and_its_archive(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("report.html", "<main><article>Findings</article></main>")
        archive.writestr("figure.png", random.Random(0).randbytes(300_000))
    insert = "INSERT INTO jobs (study_id, kind, started_at, done, total, outcome, result)"
    insert += " VALUES (1, 'analysis', '2026-01-02 03:04:05', 1, 1, 'Done.', :result)"
    with copying.opened(tmp_path / "old.sqlite") as db:
        schema.upgrade(db, "0004")
        db.execute(text(insert), {"result": packed.getvalue()})
        schema.upgrade(db)
        job = jobs.latest(db, 1, jobs.ANALYSIS)
        assert (job.size, jobs.report(db, job.id)) == (len(packed.getvalue()), "<article>Findings</article>")
        parts = [zlib.decompress(jobs.part(db, job.id, number)) for number in range(2)]
    assert b"".join(parts) == packed.getvalue()
