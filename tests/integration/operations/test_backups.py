"""Backups leave no partial copy behind, and never fill the disk."""

import os
import shutil
import subprocess
import sys

import pytest
from sqlalchemy import inspect

from app.paths import data_folder
from app.storage.maintenance import backups, disk, schema

BACKS_UP_FOR_EVER = """
import pathlib, sys, time
from app.storage.maintenance import backups
with backups.writing(pathlib.Path(sys.argv[1])) as copy:
    copy.write_text("half")
    print("begun", flush=True)
    time.sleep(60)
"""


def names(folder):
    return sorted(file.name for file in folder.iterdir())


def add_migration(installation, tmp_path, monkeypatch, *statements):
    later = shutil.copytree(data_folder("migrations"), tmp_path / "migrations")
    with installation.db.read() as db:
        head = schema.revision(db)
    lines = ["from alembic import op", f"revision, down_revision = '9999', '{head}'", "def upgrade():"]
    lines += [f"    op.execute({statement!r})" for statement in statements]
    (later / "versions" / "9999_later.py").write_text("\n".join(lines))
    monkeypatch.setattr(schema, "data_folder", lambda _: later)


def table_names(installation):
    with installation.db.read() as db:
        return inspect(db).get_table_names()


@pytest.mark.slow
def test_a_killed_backups_copy_goes_and_a_running_ones_stays(installation, planlab, tmp_path):
    usual, other = tmp_path / "data" / "backups", tmp_path / "other"
    command = [sys.executable, "-c", BACKS_UP_FOR_EVER]
    with (
        subprocess.Popen([*command, usual / "a"], stdout=subprocess.PIPE) as first,
        subprocess.Popen([*command, other / "a"], stdout=subprocess.PIPE) as second,
    ):
        try:
            assert first.stdout.readline() == second.stdout.readline() == b"begun\n"
            assert planlab("study", "list").exit_code == planlab("backup", other / "b").exit_code == 0
            assert [file.read_text() for file in tmp_path.rglob("unfinished-*/copy")] == ["half", "half"]
        finally:
            first.kill()
            second.kill()
    planlab("study", "list")
    planlab("backup", other / "c")
    assert (names(usual), names(other)) == ([], ["b", "c"])


@pytest.mark.parametrize(
    ("folder", "file", "old", "stays"),
    [
        ("unfinished-a1b2c3d4", "copy", True, False),
        ("unfinished-a1b2c3d4", "lock", True, False),
        ("unfinished-a1b2c3d4", "copy", False, True),
        ("unfinished-a1b2c3d4", "lock", False, True),
        ("unfinished-chapters", "one.tex", True, True),
        ("unfinished-work", "copy", True, True),
    ],
)
def test_without_a_lock_to_ask_only_planlabs_own_old_folders_go(tmp_path, folder, file, old, stays):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / file).touch()
    if old:
        for path in (tmp_path / folder / file, tmp_path / folder):
            os.utime(path, (0, 0))
    backups.remove_abandoned(tmp_path)
    assert (tmp_path / folder).exists() == stays


def test_a_copy_that_would_fill_the_disk_is_refused_and_changes_nothing(
    installation, planlab, tmp_path, monkeypatch
):
    assert planlab("backup", tmp_path / "earlier").exit_code == 0
    add_migration(installation, tmp_path, monkeypatch, "CREATE TABLE later (id INTEGER)")
    installation.db.close()
    monkeypatch.setattr(disk, "free_bytes", lambda _: 1_000_000)
    for command in (["backup"], ["restore", tmp_path / "earlier"], ["study", "list"]):
        result = planlab(*command)
        assert result.exit_code == 1
        assert "A copy of the database" in result.stderr
        assert names(tmp_path / "data" / "backups") == []
    assert "later" not in table_names(installation)


@pytest.mark.slow
def test_a_migration_that_keeps_failing_piles_up_no_backups(installation, planlab, tmp_path, monkeypatch):
    before = table_names(installation)
    add_migration(installation, tmp_path, monkeypatch, "DROP TABLE events", "SELECT * FROM missing")
    assert "missing" in planlab("study", "list").stderr
    assert names(tmp_path / "data" / "backups") == []
    assert table_names(installation) == before


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_migration_finds_nothing_of_an_unfinished_scrub(installation, planlab, tmp_path, monkeypatch):
    with installation.db.write() as db:
        db.exec_driver_sql("CREATE TABLE scrub_retired (id INTEGER)")
        db.exec_driver_sql("DROP INDEX ix_changes_study_id")
        db.exec_driver_sql("CREATE INDEX scrub_ix_changes_study_id ON changes (study, id)")
    add_migration(installation, tmp_path, monkeypatch, "DROP INDEX ix_changes_study_id")
    assert planlab("study", "list").exit_code == 0
    assert "scrub_retired" not in table_names(installation)
