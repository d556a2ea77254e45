"""The limits on logins and enrolments."""

from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import pytest
from sqlalchemy import select

from app.storage.tables import now
from app.storage.tables.operations import throttles
from app.usecases.installation import open_installation
from app.usecases.operations.heartbeat import Heartbeat
from app.usecases.participation.enrol import new_nonce
from app.web import create_app
from tests.support.admin import log_in
from tests.support.databases import refusing_writes
from tests.support.disk import on_disk
from tests.support.studies import launch, short_study


def test_guessing_passwords_is_throttled_by_address(app, admin):
    guesser, owner = app.test_client(), app.test_client()
    guesser.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    assert [log_in(guesser, password="guess").status_code for _ in range(11)] == [401] * 10 + [429]
    guesser.environ_base["HTTP_X_FORWARDED_FOR"] = "192.0.2.2"
    assert int(log_in(guesser).headers["Retry-After"]) <= 600
    assert log_in(owner).status_code == 303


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
    assert "Try again" in consent("192.0.2.77").text
    assert consent("192.0.2.78").status_code == 303
    assert not on_disk(installation, "192.0.2")


def test_guessing_many_names_is_throttled_too(client):
    assert [log_in(client, f"name{n}", "guess").status_code for n in range(51)] == [401] * 50 + [429]


def guesses(clients, times):
    return [log_in(client, password="guess").status_code for client in islice(cycle(clients), times)]


def stored(installation):
    with installation.db.read() as db:
        return db.execute(select(throttles)).all()


def test_workers_count_together_and_a_flood_past_the_limit_writes_nothing(installation, client):
    with open_installation(installation.config) as other:
        assert guesses([client, create_app(other).test_client()], 12) == [401] * 10 + [429] * 2
    assert [row.used for row in stored(installation)] == [10] * 3
    assert not on_disk(installation, "127.0.0.1")


def test_counts_expire_and_are_then_deleted(installation, client):
    guesses([client], 2)
    with installation.db.write() as db:
        db.execute(throttles.update().values(expires_at=now()))
    guesses([client], 1)
    Heartbeat(installation).beat()
    assert [row.used for row in stored(installation)] == [1] * 3
    with installation.db.write() as db:
        db.execute(throttles.update().values(expires_at=now()))
    Heartbeat(installation).beat()
    assert stored(installation) == []


@pytest.mark.slow
def test_guessing_is_throttled_while_the_database_takes_no_writes(installation, client):
    guesses([client], 4)
    with refusing_writes(installation):
        assert guesses([client], 7) == [401] * 6 + [429]


@pytest.mark.slow
def test_simultaneous_enrolments_on_two_workers_cannot_pass_the_limit(installation, app):
    def consent(server):
        return server.test_client().post("/s/test", data={"consent": "yes", "nonce": new_nonce()}).status_code

    launch(installation, short_study("balance"))
    installation.config.planlab_enrolment_limit = 3
    with open_installation(installation.config) as other, ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(consent, [app, create_app(other)] * 4)) == [303] * 3 + [429] * 5


def test_no_backup_has_the_counts(installation, client, tmp_path):
    guesses([client], 1)
    installation.db.back_up(tmp_path / "copy")
    keys, copy = [row.key for row in stored(installation)], (tmp_path / "copy").read_bytes()
    assert [key.encode() in copy for key in keys] == [False] * 3
