"""Whose jobs a heartbeat ends. The tests on real servers do the same for model calls."""

import pytest
from sqlalchemy import select

from app.storage import tables
from app.storage.queries import servers
from app.usecases.installation import find_study
from app.usecases.operations import heartbeat
from app.usecases.operations.heartbeat import Heartbeat
from tests.support.studies import launch, short_study
from tests.support.waiting import wait_for


@pytest.fixture
def job_of(installation):
    """Stores a running job of a worker, and gives a function that tells whether it has been cut short."""
    launch(installation, short_study("balance"))

    def job_of(worker, seen_at=None):
        with installation.db.write() as db:
            job = {"study_id": find_study(db, "test").id, "kind": "rehearsal", "done": 0, "total": 1}
            db.execute(tables.jobs.insert(), {**job, "server": worker})
            if seen_at:
                db.execute(tables.servers.insert(), {"name": worker, "seen_at": seen_at})

        def is_cut_short():
            with installation.db.read() as db:
                return db.scalar(select(tables.jobs.c.outcome).filter_by(server=worker)) == servers.CUT_SHORT

        return is_cut_short

    return job_of


def test_a_worker_on_the_same_folder_is_judged_by_its_mark_however_long_it_is_silent(installation, job_of):
    is_cut_short, mine = job_of("other", tables.now() - 10 * servers.SILENCE), Heartbeat(installation)
    installation.marks.hold("other")
    mine.beat()
    assert not is_cut_short()
    installation.marks.release()
    mine.beat()
    assert is_cut_short()
    assert not list(installation.db.folder.glob("workers/*.lock"))


@pytest.mark.slow
def test_a_worker_elsewhere_is_judged_by_its_silence_and_not_at_the_first_beat(
    installation, job_of, monkeypatch
):
    silent = job_of("silent", tables.now() - servers.SILENCE)
    alive = job_of("alive", tables.now() + 10 * servers.SILENCE)
    mine = Heartbeat(installation)
    mine.beat()
    assert not silent()
    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", 0.1)
    mine.start()
    wait_for(silent)
    mine.stop()
    assert not alive()


def test_a_job_that_a_backup_brought_along_is_ended_at_the_start(installation, job_of):
    is_cut_short = job_of("long gone")
    Heartbeat(installation).beat()
    assert is_cut_short()
