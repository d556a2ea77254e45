"""A large study is out of reach at once, and its rows then go a few at a time."""

from itertools import pairwise

import pytest
from sqlalchemy import func, select

from app.config import Config
from app.storage import tables
from app.storage.maintenance import purging
from app.storage.queries import jobs, studies
from app.usecases.authoring.studies import delete_study, set_status
from app.usecases.fieldwork.overview import all_slugs
from app.usecases.installation import find_study, open_installation
from app.usecases.operations.verify import verify_study
from tests.support.disk import on_disk, wait_until_gone
from tests.support.person import Person
from tests.support.studies import launch, short_study
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def person(installation, client, monkeypatch):
    """Someone inside the closed study `gone`, beside a study that stays."""
    monkeypatch.setattr(studies, "EVENTS_DELETED_AT_ONCE", 2)
    monkeypatch.setattr(purging, "ROWS_AT_ONCE", 5)
    monkeypatch.setattr("app.storage.maintenance.pacing.REST", 0)
    monkeypatch.setattr("app.storage.maintenance.scrubber.SMALL_BYTES", 0)
    for slug, word in (("stays", "KEPT"), ("gone", "SECRET")):
        launch(installation, short_study("balance"), slug)
        for finishes in (True, False):
            person = Person.consenting(installation, client, slug)
            person.press("edit:1", text=word)
            if finishes:
                person.finish()
    set_status(installation, "gone", "closed", "admin")
    return person


def count_events(installation):
    with installation.db.read() as db:
        return db.scalar(select(func.count()).select_from(tables.events))


def delete_and_stop(installation, monkeypatch):
    """As if the server were killed just after the researcher's click."""
    with monkeypatch.context() as patch:
        patch.setattr(installation.db, "scrub", lambda: False)
        delete_study(installation, "gone", "admin", "gone")


def test_the_study_is_out_of_reach_at_once_and_no_transaction_deletes_many_rows(
    installation, client, person, monkeypatch
):
    counts = [count_events(installation)]
    delete_and_stop(installation, monkeypatch)
    assert all_slugs(installation) == ["stays"]
    assert client.get(person.address).status_code == client.get("/s/gone").status_code == 404
    launch(installation, short_study("balance"), "gone")
    purging.purge(installation.db, lambda _: counts.append(count_events(installation)))
    assert max(before - after for before, after in pairwise(counts)) == 5
    assert counts[-1] == counts[0] / 2
    assert all_slugs(installation) == ["stays", "gone"]
    assert verify_study(installation, "stays").faults == []


def test_its_jobs_stop_and_those_of_other_studies_go_on(installation, person, monkeypatch):
    with installation.db.write() as db:
        started = [jobs.start(db, find_study(db, slug).id, "any", 1, "other") for slug in ("gone", "stays")]
    delete_and_stop(installation, monkeypatch)
    with installation.db.write() as db:
        assert [jobs.add_part(db, job, 0, b"late") for job in started] == [False, True]


def test_its_bytes_leave_the_files_in_the_background(installation, person):
    delete_study(installation, "gone", "admin", "gone")
    wait_for(lambda: not purging.is_due(installation.db) and not installation.db.scrub_owed_since())
    assert not on_disk(installation, "SECRET")
    assert on_disk(installation, "KEPT")


def test_a_deletion_goes_on_in_a_restored_backup(installation, person, planlab, monkeypatch, tmp_path):
    delete_and_stop(installation, monkeypatch)
    planlab("backup", tmp_path / "copy")
    installation.db.close()
    monkeypatch.setenv("PLANLAB_DATA_DIR", str(tmp_path / "elsewhere"))
    assert planlab("restore", tmp_path / "copy").exit_code == 0
    with open_installation(Config()) as restored:
        assert on_disk(restored, "SECRET")
        restored.db.scrub()
        wait_until_gone(restored, "SECRET")
