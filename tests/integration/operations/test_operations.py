"""Backups, migrations, proxies, throttling and static files."""

import gzip
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from app.config import Config
from app.paths import data_folder
from app.storage.maintenance import schema
from app.usecases.participation.enrol import new_nonce
from app.web import create_app
from tests.support.admin import log_in
from tests.support.disk import on_disk
from tests.support.person import hidden
from tests.support.server import PASSWORD
from tests.support.studies import launch, short_study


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
    assert (
        ask(backup, "SELECT version_num FROM alembic_version"),
        ask(backup, "SELECT count(*) FROM participants"),
    ) == (head, 1)
    assert "newer Planlab" in planlab("study", "list").stderr
    # SQLite's file can be copied without knowing its tables.
    copied = planlab("backup", tmp_path / "newer")
    assert (
        "newer Planlab"
        in (copied if installation.db.shared else planlab("restore", tmp_path / "newer")).stderr
    )


def test_restoring_keeps_the_database_that_it_replaces_and_refuses_a_broken_backup(
    installation, begin, planlab, tmp_path
):
    person, copy = begin("balance"), tmp_path / "copy"
    planlab("backup", copy)
    assert "already exists" in planlab("backup", copy).stderr and copy.stat().st_mode & 0o077 == 0
    person.finish()
    installation.db.close()
    for broken in (b"", b"Not a database", copy.read_bytes()[:50_000]):
        (tmp_path / "broken").write_bytes(broken)
        assert "not a whole Planlab database" in planlab("restore", tmp_path / "broken").stderr
    aside = planlab("restore", copy).stdout.split()[-1]
    assert (ask(aside, "SELECT status FROM participants"), person.here.row.status) == (
        "completed",
        "in_progress",
    )
    assert "Stop" in planlab("restore", copy).stderr
    person.look()
    assert person.finish().here.row.status == "completed" and planlab("verify", "test").exit_code == 0


@pytest.mark.only_on("sqlite")
def test_a_damaged_database_can_be_restored(installation, begin, planlab, tmp_path):
    begin("balance")
    planlab("backup", copy := tmp_path / "copy")
    installation.db.close()
    installation.db.file.write_bytes(b"Damaged" * 1000)
    assert planlab("restore", copy).exit_code == planlab("verify", "test").exit_code == 0


@pytest.mark.parametrize(
    ("variables", "headers"),
    [
        ({"planlab_public_url": "https://lab.example/"}, {}),
        ({"planlab_proxies": 1}, {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "lab.example"}),
    ],
)
def test_behind_a_proxy_links_are_right_and_cookies_secure(installation, admin, variables, headers):
    launch(installation, short_study("balance"))
    installation.config = Config(**variables)
    client, headers = (
        create_app(installation).test_client(),
        headers | {"Referer": "https://lab.example/admin"},
    )
    form = {
        "name": "admin",
        "password": PASSWORD,
        "csrf_token": hidden(client.get("/admin/login", headers=headers).text, "csrf_token"),
    }
    assert "Secure" in client.post("/admin/login", data=form, headers=headers).headers["Set-Cookie"]
    assert ">https://lab.example/s/test<" in client.get("/admin/studies/test", headers=headers).text
    assert (
        "Secure"
        in client.post("/s/test", data={"consent": "yes", "nonce": new_nonce()}, headers=headers).headers[
            "Set-Cookie"
        ]
    )


def test_guessing_passwords_is_throttled_by_address(app, admin):
    guesser, owner = app.test_client(), app.test_client()
    guesser.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    assert [log_in(guesser, password="guess").status_code for _ in range(11)] == [401] * 10 + [429]
    guesser.environ_base["HTTP_X_FORWARDED_FOR"] = "192.0.2.2"
    assert int(log_in(guesser).headers["Retry-After"]) <= 600 and log_in(owner).status_code == 303


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_a_classroom_enters_from_one_address_and_a_flood_does_not(installation):
    def consent(address):
        return client.post(
            "/s/test", data={"consent": "yes", "nonce": new_nonce()}, headers={"X-Forwarded-For": address}
        )

    launch(installation, short_study("balance"))
    installation.config.planlab_proxies = 1
    client = create_app(installation).test_client(use_cookies=False)
    assert {consent("192.0.2.77").status_code for _ in range(500)} == {303}
    assert "Try again" in consent("192.0.2.77").text and consent("192.0.2.78").status_code == 303
    assert not on_disk(installation, "192.0.2")


def test_guessing_many_names_is_throttled_too(client):
    assert [log_in(client, f"name{n}", "guess").status_code for n in range(51)] == [401] * 50 + [429]


def test_static_files_are_compressed_and_cached_under_their_own_edition_only(client):
    address = re.search(r'"(/static/[^"]+/base.css)"', client.get("/").text)[1]
    plain, packed = client.get(address), client.get(address, headers={"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(packed.data) == plain.data == (data_folder("static") / "base.css").read_bytes()
    assert "immutable" in packed.headers["Cache-Control"] and "Accept-Encoding" in packed.headers["Vary"]
    assert client.get("/static/other/base.css").headers["Cache-Control"] == "no-store"
    assert client.get(address.replace("base.css", "..%2Fconfig.py")).status_code == 404
