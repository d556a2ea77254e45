"""Several workers, two servers on one folder, and how they stop."""

import os
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import psutil
import pytest
from sqlalchemy import select

from app.config import Config
from app.storage import tables
from app.usecases.installation import open_installation
from app.usecases.operations.heartbeat import BEAT_SECONDS
from tests.support.model_server import Reply, predicts
from tests.support.person import Person, hidden
from tests.support.server import Server
from tests.support.studies import launch, short_study
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def hold(model):
    """The model answers once this is set."""
    hold = threading.Event()
    model.otherwise = lambda _: Reply(predicts("list_alarms").body, hold=hold)
    yield hold
    hold.set()


@pytest.fixture
def asker(installation, app, model):
    """Gives someone whose page awaits the model, under a lease that would outlast any test."""
    study = short_study("alarm", assistant="llm", model="m", base_url=model.url, timeout_seconds=600)
    launch(installation, study)
    client = app.test_client(use_cookies=False)
    return lambda: Person.consenting(installation, client, "test").until("predicting")


def turn_of(person):
    return {"do": "continue", "revision": hidden(person.page, "revision")}


def ask_and_leave(server, person, model):
    """Asks for the assistant's turn, and closes the tab once the model has been called."""
    body, before = urlencode(turn_of(person)), len(model.requests)
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            f"POST {person.address} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{body}".encode()
        )
        wait_for(lambda: len(model.requests) > before)


def column(installation, column):
    with installation.db.read() as db:
        return list(db.scalars(select(column)))


def wait_for_workers(installation, count):
    wait_for(lambda: len(column(installation, tables.servers.c.name)) == count)


def family(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def have_ended(processes):
    try:
        return not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in processes)
    except psutil.NoSuchProcess:
        return False


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) == 0


@pytest.mark.parametrize(
    ("database", "stop"),
    [
        ("sqlite", lambda pid: os.kill(pid, signal.SIGTERM)),
        ("postgresql", lambda pid: os.killpg(pid, signal.SIGINT)),
    ],
    ids=["SIGTERM", "Ctrl-C"],
    indirect=["database"],
)
def test_a_stop_lets_model_calls_finish(installation, model, asker, hold, tmp_path, stop):
    stays, leaves = asker(), asker()
    url = os.environ.get("DATABASE_URL", "")
    with (
        Server(tmp_path, PLANLAB_WORKERS="2", DATABASE_URL=url) as server,
        server.client() as client,
        ThreadPoolExecutor() as pool,
        socket.create_connection(("127.0.0.1", server.port)),  # A browser's spare, which sends nothing.
    ):
        wait_for_workers(installation, 2)
        ask_and_leave(server, leaves, model)
        turn = pool.submit(client.post, stays.address, data=turn_of(stays))
        wait_for(lambda: len(model.requests) == 2)
        stop(server.process.pid)
        # The port is free for the next server meanwhile.
        wait_for(lambda: not is_listening(server), seconds=10)
        time.sleep(6)
        hold.set()
        assert turn.result().status_code == 303
        assert server.process.wait(20) == 0
    assert stays.trial.stage == leaves.trial.stage == "deciding"
    assert column(installation, tables.llm_calls.c.error) == [None, None]
    assert column(installation, tables.servers.c.name) == server.errors == []


def test_a_worker_that_is_told_to_stop_again_and_again_still_records_its_call(model, asker, hold, tmp_path):
    """One Ctrl-C reaches a worker from the terminal, from its parent, and perhaps from a launcher."""
    person = asker()
    with Server(tmp_path) as server, server.client() as client, ThreadPoolExecutor() as pool:
        turn = pool.submit(client.post, person.address, data=turn_of(person), timeout=20)
        wait_for(lambda: model.requests)
        (worker,) = family(server)
        server.process.terminate()
        for number in [signal.SIGINT, signal.SIGTERM] * 3:
            time.sleep(0.1)
            worker.send_signal(number)
        hold.set()
        assert turn.result().status_code == 303
        assert server.process.wait(20) == 0
    assert person.trial.stage == "deciding"


def test_a_second_ctrl_c_stops_at_once(model, asker, hold, tmp_path):
    with Server(tmp_path) as server:
        ask_and_leave(server, asker(), model)
        workers = family(server)
        os.killpg(server.process.pid, signal.SIGINT)
        time.sleep(1)
        assert not have_ended(workers)
        os.killpg(server.process.pid, signal.SIGINT)
        wait_for(lambda: have_ended(workers), seconds=10)


def test_a_second_server_spares_calls_under_way_and_ends_those_of_a_killed_one(
    installation, model, asker, hold, tmp_path
):
    person = asker()
    with Server(tmp_path, PLANLAB_WORKERS="2") as first:
        wait_for_workers(installation, 2)
        ask_and_leave(first, person, model)
        with Server(tmp_path) as second, second.client() as client:
            time.sleep(BEAT_SECONDS)
            client.post(person.address, data=turn_of(person))
            assert len(model.requests) == 1

            workers = family(first)
            assert len(workers) == 2
            first.process.kill()
            wait_for(lambda: have_ended(workers), seconds=10)
            wait_for(lambda: not is_listening(first), seconds=10)

            hold.set()
            wait_for_workers(installation, 1)
            client.post(person.address, data=turn_of(person))
            assert person.trial.stage == "deciding"


def test_after_a_crash_the_first_request_takes_over_the_dead_workers_turn(model, asker, hold, tmp_path):
    person = asker()
    with Server(tmp_path) as server, server.client() as client:
        ask_and_leave(server, person, model)
        server.crash_and_restart()
        hold.set()
        client.post(person.address, data=turn_of(person))
    assert person.trial.stage == "deciding"


def test_a_worker_that_dies_is_replaced_and_its_turn_is_taken_over(model, asker, hold, tmp_path):
    person = asker()
    with Server(tmp_path) as server, server.client() as client:
        ask_and_leave(server, person, model)
        (worker,) = family(server)
        worker.kill()
        wait_for(lambda: have_ended([worker]) and server.log.read_text().count('"started"') == 2)
        wait_for(lambda: is_listening(server))
        hold.set()
        client.post(person.address, data=turn_of(person))
    assert person.trial.stage == "deciding"


@pytest.mark.parametrize(("workers", "most"), [(2, 10), (4, 8)])
def test_workers_share_out_a_servers_connections(empty_postgres, workers, most):
    def session(_):
        with installation.db.read() as db:
            return db.exec_driver_sql("SELECT pg_backend_pid(), pg_sleep(0.1)").scalar()

    config = Config(database_url=empty_postgres, planlab_workers=workers)
    with open_installation(config) as installation, ThreadPoolExecutor(30) as pool:
        assert 1 < len(set(pool.map(session, range(30)))) <= most
