"""Planlab behind PgBouncer in transaction mode, where each transaction may get another session."""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.config import Config
from app.storage import tables
from app.storage.queries import servers
from app.usecases.authoring.studies import create_study
from app.usecases.installation import open_installation
from app.usecases.participation.withdrawal import erase_participant
from tests.support import pgbouncer
from tests.support.person import Person
from tests.support.stand_ins import Able
from tests.support.studies import launch, preset, short_study, task

pytestmark = pytest.mark.slow


@pytest.fixture
def database(own_environment, cluster, empty_postgres, monkeypatch):
    if not pgbouncer.program():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PgBouncer was not found.")
    with pgbouncer.PgBouncer(cluster) as pooler:
        monkeypatch.setenv("DATABASE_URL", pooler.in_front_of(empty_postgres))
        yield


def test_many_people_at_once_finish_in_balanced_cells(installation, app, model, exported, planlab):
    def take_part(_):
        Person.consenting(installation, app.test_client(), "test").finish()

    model.otherwise = Able(task("alarm"))
    llm = {"assistant": "llm", "plan_source": "live", "model": "m", "base_url": model.url}
    launch(installation, short_study("alarm", factors=preset().factors, **llm))
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(take_part, range(12)))
    erase_participant(installation, "test", "admin", "p0001")
    people = exported("participants")
    assert set(Counter(row["condition"] for row in people).values()) == {3}
    assert Counter(row["status"] for row in people) == {"completed": 11, "erased": 1}
    assert "Verified 12" in planlab("verify", "test").stdout


def test_a_backup_is_made_and_restored(database, planlab, tmp_path):
    with open_installation(Config()) as installation:
        create_study(installation, short_study("alarm"), "kept")
        # Several sessions are left in the pool, as after a server has stopped.
        with installation.db.read(), installation.db.read(), installation.db.read():
            pass
    planlab("backup", tmp_path / "backup")
    planlab("study", "create", "plan-helpfulness", "--slug", "lost")
    result = planlab("restore", tmp_path / "backup")
    assert result.exit_code == 0, result.stderr
    assert planlab("study", "list").stdout == "kept: draft, 0 started, 0 completed\n"


def test_a_restore_waits_until_the_servers_have_fallen_silent(installation, planlab, tmp_path):
    planlab("backup", tmp_path / "backup")
    with installation.db.write() as db:
        servers.note_alive(db, installation.name)
    assert "Stop every server first" in planlab("restore", tmp_path / "backup").stderr
    with installation.db.write() as db:
        db.execute(tables.servers.update().values(seen_at=tables.now() - servers.SILENCE))
    assert "Restored" in planlab("restore", tmp_path / "backup").stdout
