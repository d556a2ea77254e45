"""The Data page's downloads, which a job makes outside the server."""

import json
import os
import re
import sqlite3
import tracemalloc
import zipfile
import zlib
from datetime import timedelta
from io import BytesIO

import pytest

from app.config import Config
from app.export.selection import EVERYONE, Selection
from app.storage import tables
from app.storage.maintenance import copying, purging, scrubber
from app.storage.queries import jobs, servers
from app.usecases.authoring.studies import create_study, delete_study, set_status
from app.usecases.installation import find_study, open_installation
from app.usecases.jobs.job import JobUnderWay
from app.usecases.participation.withdrawal import erase_participant
from app.usecases.results import downloads
from app.usecases.results.download_job import DownloadJob
from app.web import create_app
from tests.support.admin import Admin
from tests.support.disk import on_disk
from tests.support.person import Person
from tests.support.studies import short_study
from tests.support.waiting import wait_for


def stored_parts(installation):
    with installation.db.read() as db:
        return len(db.execute(tables.job_parts.select()).all())


def once_ended(admin):
    wait_for(lambda: "Check now" not in admin.visit(admin.address).reads)
    return admin


def saved(admin):
    return admin.client.get(f"{admin.address.partition('?')[0]}/file")


def made_up(installation, ended=True, name="trials.csv", who="admin"):
    """The row of a download on another server, with two parts. Gives its number."""
    subject = DownloadJob("test", name, EVERYONE).subject
    with installation.db.write() as db:
        study_id = find_study(db, "test").id
        number = jobs.start(db, study_id, jobs.DOWNLOAD, 2500, "other", who=who, subject=subject)
        for index, part in enumerate((b"first,", b"second")):
            jobs.add_part(db, number, index, zlib.compress(part))
        jobs.update(db, number, done=1200)
        if ended:
            jobs.update(db, number, outcome="Done.", size=12, ended_at=tables.now())
    return number


@pytest.mark.slow
def test_a_download_is_the_commands_export_and_any_server_sends_it(
    installation, client, begin, admin, planlab, tmp_path, monkeypatch
):
    begin("balance").finish()
    Person.consenting(installation, client, "test")
    planlab("export", "test", "--out", tmp_path / "export", "--share", "--status", "completed")
    monkeypatch.setattr("app.export.files.write_tables", lambda *_: pytest.fail("The server exported."))
    once_ended(admin.visit("data").press("export.zip", share="on", status="completed"))
    assert "for sharing; status completed" in admin.reads and "It is ready" in admin.reads
    with open_installation(Config()) as other_server:
        response = saved(Admin(create_app(other_server)).visit(admin.address))
        assert len(response.data) == response.content_length
    assert response.headers["Content-Disposition"] == "attachment; filename=test-export.zip"
    archive = zipfile.ZipFile(BytesIO(response.data))
    assert archive.namelist() == sorted(file.name for file in (tmp_path / "export").iterdir())
    for name in set(archive.namelist()) - {"manifest.json"}:
        assert archive.read(name) == (tmp_path / "export" / name).read_bytes()
    assert json.loads(archive.read("manifest.json"))["filters"] == {"statuses": ["completed"]}
    assert "export.zip Ready. Asked for on" in admin.visit("data").reads


@pytest.mark.slow
def test_a_files_own_address_answers_with_the_data_as_it_is_now(installation, client, begin, admin):
    def people(address):
        return re.findall(rb"(?m)^p\d+", admin.client.get(f"/admin/studies/test/{address}").data)

    begin("balance").finish()
    assert people("data/participants.csv") == [b"p0001"]
    Person.consenting(installation, client, "test")
    assert people("data?file=participants.csv&status=in_progress") == [b"p0002"]
    assert people("data/participants.csv") == [b"p0001", b"p0002"]
    assert len(downloads.of_account(installation, "test", "admin")) == stored_parts(installation) == 2


def test_what_cannot_be_exported_is_refused_before_a_job_starts(installation, begin, admin):
    create_study(installation, short_study("balance"), "draft")
    begin("balance")
    assert "never been open" in admin.visit("/admin/studies/draft/data/trials.csv", 400).reads
    assert "There is no cell “XX”" in admin.visit("data/trials.csv?cell=XX", 400).reads
    assert "is not a day" in admin.visit("data").press("trials.csv", since="soon", expect=400).reads
    admin.visit("data/secrets.csv", 404)
    assert not downloads.of_account(installation, "test", "admin")


def test_a_download_shows_its_progress_and_gives_no_file_until_it_is_whole(installation, begin, admin):
    begin("balance")
    number = made_up(installation, ended=False)
    assert "1,200 of 2,500 people" in admin.visit(f"downloads/{number}/file").reads
    with installation.db.write() as db:
        servers.end_work_of(db, ["other"])
    assert "There is no file. It was cut short" in admin.visit(f"downloads/{number}/file").alert


def test_an_erasure_deletes_kept_downloads_and_stops_those_under_way(installation, begin, admin):
    begin("balance")
    kept, running = made_up(installation), made_up(installation, ended=False)
    assert saved(admin.visit(f"downloads/{kept}")).data == b"first,second"
    erase_participant(installation, "test", "admin", "p0001")
    with installation.db.write() as db:
        assert not jobs.add_part(db, running, 2, b"late")
        assert not jobs.update(db, running, outcome="Done.", size=12)
    wait_for(lambda: stored_parts(installation) == 0)
    for number in (kept, running):
        assert "data was erased" in admin.visit(f"downloads/{number}/file").alert


def erase_and_stop(installation, monkeypatch):
    """As if the server were killed just after the erasure's transaction."""
    with monkeypatch.context() as patch:
        patch.setattr(installation.db, "scrub", lambda: False)
        erase_participant(installation, "test", "admin", "p0001")


def with_parts(installation, parts):
    with installation.db.write() as db:
        number = jobs.start(db, find_study(db, "test").id, jobs.DOWNLOAD, 1, "other")
        for index, part in enumerate(parts):
            jobs.add_part(db, number, index, part)
        jobs.update(db, number, outcome="Done.", size=1)


def test_an_erasure_leaves_the_parts_to_be_deleted_one_at_a_time(installation, begin, monkeypatch):
    begin("balance")
    made_up(installation)
    erase_and_stop(installation, monkeypatch)
    made_up(installation)
    made_up(installation, ended=False)
    counts = [stored_parts(installation)]
    purging.purge(installation.db, lambda _: counts.append(stored_parts(installation)))
    assert counts == [6, 5, 4, 4]


@pytest.mark.slow
@pytest.mark.parametrize("small_bytes", [0, scrubber.SMALL_BYTES])
def test_after_a_kill_the_parts_are_in_no_backup_and_go_before_the_scrub_is_done(
    installation, begin, planlab, monkeypatch, tmp_path, small_bytes
):
    monkeypatch.setattr(scrubber, "SMALL_BYTES", small_bytes)
    begin("balance")
    with_parts(installation, [b"SECRET" * 1000] * 30)
    erase_and_stop(installation, monkeypatch)
    with_parts(installation, [b"KEPT" * 100])
    planlab("backup", tmp_path / "copy")
    backup = (tmp_path / "copy").read_bytes()
    assert b"KEPT" in backup and b"SECRET" not in backup
    assert on_disk(installation, "SECRET")
    assert planlab("scrub").exit_code == 0
    assert on_disk(installation, "KEPT") and not on_disk(installation, "SECRET")


@pytest.mark.slow
def test_no_backup_has_withdrawn_parts_where_sqlite_is_built_to_leave_deleted_text(
    installation, begin, planlab, monkeypatch, tmp_path
):
    def connect(*arguments, **options):
        db = sqlite3.Connection(*arguments, **options)
        db.execute("PRAGMA secure_delete=OFF")
        return db

    begin("balance")
    with_parts(installation, [b"SECRET" * 1000] * 30)
    erase_and_stop(installation, monkeypatch)
    for module in (sqlite3, sqlite3.dbapi2):
        monkeypatch.setattr(module, "connect", connect)
    planlab("backup", tmp_path / "copy")
    assert b"SECRET" not in (tmp_path / "copy").read_bytes()


@pytest.mark.slow
def test_a_copy_of_the_database_holds_few_parts_in_memory(installation, begin, tmp_path):
    begin("balance")
    with_parts(installation, [os.urandom(250_000)] * 120)
    with installation.db.read() as db, copying.opened(tmp_path / "copy") as target:
        tracemalloc.start()
        try:
            copying.copy(db, target)
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert peak < 15_000_000


def test_a_download_replaces_its_like_and_the_accounts_oldest_past_the_limit(
    installation, begin, monkeypatch
):
    def replaced(name, selection=EVERYONE):
        with installation.db.read() as db:
            earlier = jobs.of_study(db, find_study(db, "test").id, jobs.DOWNLOAD)
        return [row.id for row in DownloadJob("test", name, selection).replaces(earlier, "admin")]

    monkeypatch.setattr("app.usecases.results.download_job.MOST_OF_AN_ACCOUNT", 3)
    begin("balance")
    made_up(installation, who="another")
    running = made_up(installation, ended=False)
    assert replaced("trials.csv") == [running]
    assert replaced("trials.csv", Selection(share=True)) == []
    older, newer = made_up(installation, name="events.csv"), made_up(installation, name="pages.csv")
    assert replaced("pages.csv") == [newer]
    assert replaced("export.zip") == [older]
    for name in ("steps.csv", "llm_calls.csv"):
        made_up(installation, ended=False, name=name)
    with pytest.raises(JobUnderWay, match="3 downloads of this study under way"):
        replaced("export.zip")


def test_a_file_that_is_withdrawn_on_its_way_falls_short_of_its_stated_length(
    installation, begin, admin, monkeypatch
):
    begin("balance")
    response = saved(admin.visit(f"downloads/{made_up(installation)}"))
    erase_and_stop(installation, monkeypatch)
    assert (response.content_length, response.data) == (12, b"first,")


def test_a_download_runs_out_and_is_deleted(installation, begin, admin):
    begin("balance")
    old, new = made_up(installation), made_up(installation, name="events.csv")
    with installation.db.write() as db:
        long_ago = tables.now() - downloads.KEPT_FOR - timedelta(seconds=1)
        db.execute(tables.jobs.update().filter_by(id=old).values(ended_at=long_ago))
    assert "no longer kept" in admin.visit(f"downloads/{old}/file").reads
    downloads.tidy(installation)
    assert stored_parts(installation) == 2
    assert saved(admin.visit(f"downloads/{new}")).data == b"first,second"


def test_a_download_is_only_found_under_its_study_and_goes_with_it(installation, begin, admin):
    begin("balance")
    create_study(installation, short_study("balance"), "another")
    number = made_up(installation)
    assert "no longer kept" in admin.visit(f"/admin/studies/another/downloads/{number}/file").reads
    set_status(installation, "test", "closed")
    delete_study(installation, "test", "admin", "test")
    assert stored_parts(installation) == 0
