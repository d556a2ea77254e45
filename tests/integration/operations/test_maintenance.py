"""Migrations, backups and restoring."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.paths import data_folder
from app.storage.maintenance import schema
from app.storage.tables import metadata


def ask(file, query):
    with closing(sqlite3.connect(file)) as db:
        return db.execute(query).fetchone()[0]


def test_a_migration_is_preceded_by_a_backup_and_older_code_then_refuses(
    installation, begin, planlab, tmp_path, monkeypatch
):
    begin("balance")
    later = shutil.copytree(data_folder("migrations"), tmp_path / "migrations")
    with installation.db.read() as db:
        head = schema.revision(db)
    (later / "versions" / "9999_later.py").write_text(
        f"revision, down_revision = '9999', '{head}'\ndef upgrade(): pass"
    )
    with monkeypatch.context() as patch:
        patch.setattr(schema, "data_folder", lambda _: later)
        assert [planlab("study", "list").exit_code for _ in range(2)] == [0, 0]
    (backup,) = (tmp_path / "data" / "backups").iterdir()
    assert ask(backup, "SELECT version_num FROM alembic_version") == head
    assert ask(backup, "SELECT count(*) FROM participants") == 1
    assert "newer Planlab" in planlab("study", "list").stderr
    result = planlab("backup", tmp_path / "newer")
    if not installation.db.shared:
        # SQLite's file can be copied without knowing its tables, so only restoring it is refused.
        result = planlab("restore", tmp_path / "newer")
    assert "newer Planlab" in result.stderr


def test_restoring_keeps_the_database_that_it_replaces_and_refuses_a_broken_backup(
    installation, begin, planlab, tmp_path
):
    person, copy = begin("balance"), tmp_path / "copy"
    planlab("backup", copy)
    assert "already exists" in planlab("backup", copy).stderr
    assert copy.stat().st_mode & 0o077 == 0
    person.finish()
    installation.db.close()
    for broken in (b"", b"Not a database", copy.read_bytes()[:50_000]):
        (tmp_path / "broken").write_bytes(broken)
        assert "not a whole Planlab database" in planlab("restore", tmp_path / "broken").stderr
    aside = planlab("restore", copy).stdout.split()[-1]
    assert ask(aside, "SELECT status FROM participants") == "completed"
    assert person.here.row.status == "in_progress"
    assert "Stop" in planlab("restore", copy).stderr
    person.look()
    assert person.finish().here.row.status == "completed"
    assert planlab("verify", "test").exit_code == 0


@pytest.mark.only_on("sqlite")
def test_a_damaged_database_can_be_restored(installation, begin, planlab, tmp_path):
    begin("balance")
    planlab("backup", copy := tmp_path / "copy")
    installation.db.close()
    installation.db.file.write_bytes(b"Damaged" * 1000)
    assert planlab("restore", copy).exit_code == planlab("verify", "test").exit_code == 0


def test_the_migrations_give_the_declared_tables(installation):
    with installation.db.write() as db:
        assert not compare_metadata(MigrationContext.configure(db), metadata)
        assert installation.db.shared or db.exec_driver_sql("PRAGMA synchronous").scalar() == 2
