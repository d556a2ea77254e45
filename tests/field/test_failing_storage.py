"""A disk that is really full, and a database that another program has locked, under the real server."""

import os
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from app.config import Config
from app.usecases.installation import open_installation
from app.web import create_app
from tests.support.person import Person, hidden, words
from tests.support.server import PASSWORD, Server
from tests.support.studies import launch, short_study
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def small_disk(tmp_path):
    """A file system of 8 MB, in memory."""
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]
    if os.name != "posix" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Mounting a small disk needs root on Linux.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(file):
    with suppress(OSError), file.open("wb", buffering=0) as filler:
        for _ in range(4096):
            filler.write(bytes(4096))


def health(server):
    """What the workers say. Each new connection may reach another."""
    answers = set()
    for _ in range(8):
        with server.client() as client:
            answers.add(client.get("/healthz").json().get("cause", "ok"))
    return answers


def log_in(client):
    token = hidden(client.get("/admin/login").text, "csrf_token")
    form = {"name": "admin", "password": PASSWORD, "csrf_token": token}
    return words(client.post("/admin/login", data=form, follow_redirects=True).text)


def test_a_full_disk_shows_at_once_and_all_recovers_when_there_is_room(small_disk, tmp_path):
    def edit(number):
        form = {"do": "edit:1", "typed.text": f"Edit {number}", "revision": person.here.row.revision}
        return client.post(person.address, data=form).status_code

    with (
        open_installation(Config(planlab_data_dir=small_disk / "data")) as installation,
        Server(tmp_path, PLANLAB_DATA_DIR=str(small_disk / "data"), PLANLAB_WORKERS="2") as server,
        server.client() as client,
    ):
        launch(installation, short_study("balance"))
        person = Person.consenting(installation, create_app(installation).test_client(), "test")
        assert "disk is filling up" in log_in(client)
        assert health(server) == {"ok"}

        fill(small_disk / "filler")
        assert health(server) == {"disk full"}
        failed = next(number for number in range(190) if edit(number) == 500)
        client.cookies.clear()
        assert "Clicks cannot be saved. The data folder's disk is full." in log_in(client)

        (small_disk / "filler").unlink()
        assert edit(failed) == 303
        wait_for(lambda: health(server) == {"ok"})
        wait_for(lambda: "1 click could not be saved" in client.get("/admin/studies/test").text)
        assert "Verified 1" in server.run("verify", "test")


def test_a_locked_database_fails_the_health_check_until_it_is_free(installation, tmp_path):
    with Server(tmp_path) as server, server.client() as client:
        with closing(sqlite3.connect(installation.db.file, timeout=30)) as other_program:
            other_program.execute("BEGIN IMMEDIATE")
            wait_for(lambda: client.get("/healthz").status_code == 503)
            assert "The database is locked" in log_in(client)
        wait_for(lambda: client.get("/healthz").status_code == 200)
