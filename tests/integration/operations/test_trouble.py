"""The health check, and the notices at the top of the admin pages."""

import os
import re
import shutil
from datetime import timedelta

import pytest

from app.storage.maintenance.scrubber import OVERDUE_AFTER
from app.storage.tables import now
from app.usecases.installation import open_installation
from app.usecases.operations import health, trouble
from app.usecases.operations.heartbeat import Heartbeat
from tests.support.admin import Admin
from tests.support.databases import refusing_writes, statements_of
from tests.support.model_server import Reply, predicts
from tests.support.person import Person, hidden, words


@pytest.fixture(autouse=True)
def leave_free(monkeypatch):
    """Sets how much room the disk says it has. To begin with, that is plenty."""

    def leave_free(free):
        usage = shutil.disk_usage(".")._replace(free=free)
        monkeypatch.setattr(health.shutil, "disk_usage", lambda _: usage)

    leave_free(10**12)
    return leave_free


def notices(admin, address="/admin/password"):
    page = admin.visit(address).page
    return [words(notice) for notice in re.findall(r"data-trouble>(.*?)</div>", page, re.DOTALL)]


def send(client, person, button, **more):
    return client.post(
        person.address, data={"do": button, "revision": hidden(person.page, "revision"), **more}
    )


def test_a_click_that_cannot_be_saved_fails_the_health_check_until_a_write_succeeds(
    installation, app, client, admin, begin
):
    app.testing = False
    person, heartbeat = begin("balance"), Heartbeat(installation)
    assert (client.get("/healthz").status_code, notices(admin)) == (200, [])
    with refusing_writes(installation):
        for _ in range(2):
            assert send(client, person, "edit:1", **{"typed.text": "Mine"}).status_code == 500
        assert client.get("/healthz").json == {"database": "failing", "cause": "writes fail"}
        heartbeat.beat()
        assert client.get("/healthz").status_code == 503
        # Someone can still log in to find out.
        (notice,) = notices(Admin(app))
        assert notice.startswith("Clicks cannot be saved. The database refuses writes.")
    heartbeat.beat()
    assert client.get("/healthz").status_code == 200
    (notice,) = notices(admin)
    assert notice.startswith("2 clicks could not be saved")


def test_the_heartbeat_finds_a_read_only_database_before_anyone_clicks(installation, client):
    with refusing_writes(installation):
        Heartbeat(installation).beat()
        assert client.get("/healthz").status_code == 503


def test_one_workers_failed_write_fails_the_others_health_check(installation, client):
    heartbeat = Heartbeat(installation)
    with open_installation(installation.config) as other:
        other.marks.hold(other.name)
        other.marks.release()
        heartbeat.beat()
        os.utime(installation.db.folder / "workers" / "last-failure", (0, 0))
        heartbeat.beat()
        assert client.get("/healthz").status_code == 200
        other.vitals.note_failed_write()
    assert client.get("/healthz").status_code == 503


def test_the_health_check_writes_nothing(installation, client):
    with statements_of(installation) as statements:
        client.get("/healthz")
    assert [line.split()[0] for line in statements if "READ ONLY" not in line] == ["SELECT"]


@pytest.mark.only_on("sqlite")
def test_a_filling_disk_shows_long_before_it_is_full(installation, client, admin, leave_free):
    leave_free(trouble.SPARE_BYTES + installation.db.file.stat().st_size)
    assert notices(admin) == []
    leave_free(900_000_000)
    (notice,) = notices(admin)
    assert "900 MB are left" in notice
    assert client.get("/healthz").status_code == 200
    leave_free(0)
    (notice,) = notices(admin)
    assert "Clicks cannot be saved. The data folder's disk is full." in notice
    assert client.get("/healthz").status_code == 503


@pytest.mark.only_on("sqlite")
def test_a_scrub_shows_once_it_is_overdue(installation, admin, monkeypatch):
    installation.db.owe_scrub()
    assert notices(admin) == []
    monkeypatch.setattr(trouble, "now", lambda: now() + OVERDUE_AFTER + timedelta(minutes=1))
    (notice,) = notices(admin)
    assert "overdue to be scrubbed" in notice


@pytest.mark.slow
def test_a_failing_model_shows_until_it_answers_again(app, client, admin, begin, model):
    failure = Reply({"error": {"message": "<b>Overloaded</b>"}}, 503)
    model.queue(failure, failure, predicts("get_balance", account="1"))
    person = begin("balance", assistant="llm", model="small", base_url=model.url).until("predicting")
    send(client, person, "continue")
    assert notices(admin) == []
    send(client, person, "continue")
    (notice,) = notices(admin)
    assert "The model small is failing in “test”: 2 of its last 2 calls." in notice
    assert "&lt;b&gt;Overloaded" in admin.page
    assert notices(admin, "/admin/trouble") == [notice]
    assert notices(Admin(app, "blind", "rater")) == []
    send(client, person, "continue")
    assert notices(admin) == []


@pytest.mark.slow
def test_a_model_that_fails_every_other_call_shows_too(installation, client, admin, begin, model):
    model.queue(*[Reply({}, 503), predicts("get_balance", account="1")] * 3)
    first = begin("balance", assistant="llm", model="small", base_url=model.url)
    for person in (first, *(Person.consenting(installation, client, "test") for _ in range(2))):
        assert notices(admin) == []
        person.until("predicting")
        send(client, person, "continue")
        send(client, person, "continue")
    (notice,) = notices(admin)
    assert "3 of its last 6 calls" in notice


@pytest.mark.slow
def test_a_study_that_its_endpoint_paused_shows_on_every_page(client, admin, begin, model):
    model.queue(Reply({"error": {"message": "Incorrect API key"}}, 401))
    person = begin("balance", assistant="llm", model="small", base_url=model.url).until("predicting")
    send(client, person, "continue")
    (notice,) = notices(admin)
    assert "Planlab paused “test”" in notice
    assert "Incorrect API key" in notice


@pytest.mark.slow
def test_a_long_outage_no_longer_shows_after_two_answers(client, admin, begin, model):
    answer = predicts("get_balance", account="1")
    model.queue(*[Reply({}, 503)] * 4, answer, answer)
    person = begin("balance", assistant="llm", model="small", base_url=model.url).until("predicting")
    for _ in range(5):
        person.press("continue")
    assert len(notices(admin)) == 1
    person.until("deciding", 2)
    assert notices(admin) == []
