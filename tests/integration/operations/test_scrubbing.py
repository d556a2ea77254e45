"""The scrub of a database that is too large to rewrite at once."""

import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import UTC, datetime
from random import Random

import pytest

from app.storage.engines.sqlite import Sqlite
from app.storage.maintenance import disk, pacing, rewriting, scrubber
from app.storage.maintenance.sole_use import sole_use
from app.usecases.operations.verify import verify_study
from app.usecases.participation.withdrawal import erase_participant
from tests.support.disk import on_disk
from tests.support.person import Person
from tests.support.studies import launch, on_prolific, prolific_id, short_study
from tests.support.waiting import wait_for

pytestmark = pytest.mark.only_on("sqlite")

KILLED_WHILE_COPYING = """
import os, pathlib, sys, time
from app.storage.engines.sqlite import Sqlite
from app.storage.maintenance import rewriting, scrubber
scrubber.SMALL_BYTES = 0
compare = rewriting._compare
rewriting._compare = lambda db, table, *rest: os._exit(9) if table == "events" else compare(db, table, *rest)
Sqlite(pathlib.Path(sys.argv[1])).scrub()
time.sleep(60)
"""


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr(scrubber, "SMALL_BYTES", 0)
    monkeypatch.setattr(scrubber, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(pacing, "REST", 0)
    monkeypatch.setattr("app.cli.operations.PATIENCE_SECONDS", 0.2)


@pytest.fixture
def two_people(installation, arrive):
    launch(installation, on_prolific(short_study("balance")))
    people = [arrive(1), arrive(2)]
    for number, person in enumerate(people, 1):
        person.press("edit:1", text=f"SECRET{number}")
    return people


def erase(installation, number):
    erase_participant(installation, "test", "admin", f"p{number:04}")


def wait_until_scrubbed(installation):
    wait_for(lambda: not installation.db.scrub_owed_since())


def definitions(file):
    """The schema, whatever it puts in quotes."""
    with closing(sqlite3.connect(file)) as db:
        return db.execute("SELECT name, replace(sql, '\"', '') FROM sqlite_master ORDER BY name").fetchall()


def leave_stray_copy(installation, text):
    """Puts text into the unused part of a page, as SQLite does now and then when it moves a row."""
    with closing(sqlite3.connect(installation.db.file, isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete=OFF")
        db.execute("INSERT INTO changes (at, who, what) VALUES ('', '', ?)", [text * 20])
        db.execute("DELETE FROM changes WHERE who = ''")


def scrub_lock(installation):
    """Stands for another process that is scrubbing."""
    return sole_use(installation.db.folder / "scrub.lock", seconds=20)


@pytest.mark.slow
def test_those_erased_leave_no_byte_while_the_others_go_on_clicking(installation, client, monkeypatch):
    monkeypatch.setattr(rewriting, "STEP_BYTES", 10_000)
    launch(installation, short_study("balance"))
    people, rng = [Person.consenting(installation, client, "test") for _ in range(20)], Random(1)
    declared = definitions(installation.db.file)

    def click(among):
        index = rng.choice(among)
        people[index].press("edit:1", text=f"MARK{index}X{rng.random()} " * rng.choice([1, 5, 20, 60]))

    for _ in range(150):
        click(range(20))
    with scrub_lock(installation):
        for index in range(10):
            erase(installation, index + 1)
        leave_stray_copy(installation, "MARK0X")
    clicks = 0
    while installation.db.scrub_owed_since():
        click(range(10, 20))
        clicks += 1
    assert clicks > 1
    assert [index for index in range(20) if on_disk(installation, f"MARK{index}X")] == list(range(10, 20))
    assert verify_study(installation, "test").faults == []
    assert definitions(installation.db.file) == declared


def test_someone_erased_during_a_scrub_gets_another(installation, two_people, monkeypatch):
    rewritten, reached, go_on = [], threading.Event(), threading.Event()

    def rewrite(_pacer, table):
        rewritten.append(table)
        reached.set()
        assert go_on.wait(20)

    monkeypatch.setattr(rewriting, "rewrite", rewrite)
    erase(installation, 1)
    first = installation.db.scrub_owed_since()
    assert reached.wait(20)
    erase(installation, 2)
    assert installation.db.scrub_owed_since() == first
    go_on.set()
    wait_until_scrubbed(installation)
    assert rewritten.count("events") == 2


def test_a_scrub_is_owed_since_the_first_deletion_and_across_restarts(installation, two_people):
    assert installation.db.scrub_owed_since() is None
    with scrub_lock(installation):
        erase(installation, 1)
        os.utime(installation.db.folder / "scrub-due", (86_400, 86_400))
        erase(installation, 2)
        installation.db.close()
    assert Sqlite(installation.db.folder).scrub_owed_since() == datetime(1970, 1, 2, tzinfo=UTC)


@pytest.mark.slow
def test_with_too_little_disk_the_rows_go_and_the_scrub_waits_for_room(
    installation, two_people, planlab, monkeypatch
):
    installation.db.close()
    size = installation.db.file.stat().st_size
    with monkeypatch.context() as patch:
        patch.setattr(disk, "free_bytes", lambda _: size)
        result = planlab("erase", "test", prolific_id(1))
        assert result.exit_code == 1
        assert "Erased p0001" in result.stdout
        assert "may still hold traces. The disk needs 6 MB more free space" in result.stderr
        assert installation.db.file.stat().st_size == size
        assert two_people[0].here.row.status == "erased"
    assert "holds no trace" in planlab("scrub").stdout
    assert installation.db.scrub_obstacle() is installation.db.scrub_owed_since() is None
    assert not on_disk(installation, "SECRET1")


@pytest.mark.slow
def test_a_disk_that_fills_during_a_scrub_gets_its_room_back(installation, two_people, monkeypatch):
    declared, answers = definitions(installation.db.file), iter([10**9] * 3)
    monkeypatch.setattr(disk, "free_bytes", lambda _: next(answers, 0))
    erase(installation, 1)
    assert "more free space" in wait_for(installation.db.scrub_obstacle)
    wait_for(lambda: not [name for name, _ in definitions(installation.db.file) if name == "scrub_twin"])
    monkeypatch.setattr(disk, "free_bytes", lambda _: 10**9)
    wait_until_scrubbed(installation)
    assert definitions(installation.db.file) == declared


@pytest.mark.slow
def test_a_failed_scrub_says_why_and_is_tried_again(installation, two_people, monkeypatch):
    monkeypatch.setattr(scrubber, "RETRY_AFTER_FAILURE_SECONDS", 0.2)
    with monkeypatch.context() as patch:
        patch.setattr(rewriting, "_ROW_BYTES", "missing")
        erase(installation, 1)
        assert wait_for(installation.db.scrub_obstacle) == "The last try failed: no such column: missing."
    wait_until_scrubbed(installation)


@pytest.mark.slow
def test_a_server_scrubs_what_a_command_has_left_to_it(installation, two_people, planlab):
    installation.db.scrub()
    with scrub_lock(installation):
        assert "may still hold traces" in planlab("erase", "test", prolific_id(1), "--no-wait").stdout
    wait_until_scrubbed(installation)
    assert not on_disk(installation, "SECRET1")


@pytest.mark.slow
def test_a_killed_scrub_reaches_no_backup_and_is_done_again(installation, two_people, planlab, tmp_path):
    declared = definitions(installation.db.file)
    with scrub_lock(installation):
        erase(installation, 1)
        installation.db.close()
    assert (
        subprocess.run([sys.executable, "-c", KILLED_WHILE_COPYING, installation.db.folder]).returncode == 9
    )
    assert "scrub_twin" in dict(definitions(installation.db.file))
    two_people[1].finish()
    planlab("backup", tmp_path / "copy")
    assert definitions(tmp_path / "copy") == declared
    assert "holds no trace" in planlab("scrub").stdout
    assert definitions(installation.db.file) == declared
    assert verify_study(installation, "test").faults == []
    assert not on_disk(installation, "SECRET1")
