"""Two real servers on one PostgreSQL, with each request sent to either, and behind a real TLS proxy."""

import os
import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

import httpx2
import pytest
from sqlalchemy import select

from app.config import Config
from app.storage import tables
from app.usecases.installation import open_installation
from app.usecases.operations.verify import verify_study
from app.usecases.participation.enrol import new_nonce
from app.web import create_app
from tests.support.crowd import check_against_log, crowd
from tests.support.model_server import Reply, predicts
from tests.support.nginx import Nginx
from tests.support.person import Person, hidden
from tests.support.postgres import Cluster
from tests.support.server import PASSWORD, Server
from tests.support.studies import changed, from_prolific, launch, on_prolific, preset, short_study
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow

MAX_CALLS = 3


class Pair(httpx2.HTTPTransport):
    """Two servers on one database, as a transport that sends each request to either."""

    def __init__(self, folder, url):
        super().__init__(limits=httpx2.Limits(max_connections=200, max_keepalive_connections=0))
        self.servers, self.rng = [], Random(0)
        for name in "ab":
            (folder / name).mkdir()
            variables = {"PLANLAB_MAX_MODEL_CALLS": str(MAX_CALLS), "PLANLAB_PROXIES": "1"}
            self.servers.append(Server(folder / name, DATABASE_URL=url, **variables))

    def handle_request(self, request):
        request.url = request.url.copy_with(port=self.rng.choice(self.servers).port)
        return super().handle_request(request)

    def client(self):
        return httpx2.Client(base_url="http://127.0.0.1", transport=self, trust_env=False, timeout=60)


@pytest.fixture
def separate_cluster(cluster):
    """A PostgreSQL for one test, so that restarting it disturbs no other."""
    with Cluster() as separate:
        yield separate


@pytest.fixture
def pair(separate_cluster, tmp_path):
    """Both servers start at the same moment, on an empty database."""
    pair = Pair(tmp_path, separate_cluster.url())
    with ExitStack() as running, ThreadPoolExecutor() as pool:
        list(pool.map(running.enter_context, pair.servers))
        yield pair


@pytest.fixture
def installation(pair, separate_cluster):
    with open_installation(Config(database_url=separate_cluster.url())) as installation:
        yield installation


def test_they_migrate_once_and_keep_cells_balanced_and_caps_true(pair, installation, model):
    with installation.db.read() as db:
        counts = [
            len(db.execute(select(table)).all())
            for table in (tables.versions, tables.users, tables.login_keys)
        ]
    assert counts == [1, 1, 1]

    launch(installation, changed(on_prolific(short_study("alarm", factors=preset().factors)), target=10))
    hold = threading.Event()
    model.otherwise = lambda _: Reply(predicts("list_alarms").body, hold=hold)
    launch(installation, short_study("alarm", assistant="llm", model="m", base_url=model.url), "slow")
    direct = create_app(installation).test_client(use_cookies=False)
    askers = [Person.consenting(installation, direct, "slow").until("predicting") for _ in range(12)]
    with pair.client() as client, ThreadPoolExecutor(60) as pool:

        def consent(number):
            return client.post(
                f"/s/{from_prolific(number % 50)}", data={"consent": "yes", "nonce": new_nonce()}
            )

        def ask(person):
            return client.post(
                person.address, data={"do": "continue", "revision": hidden(person.page, "revision")}
            )

        list(pool.map(consent, range(60)))
        turns = [pool.submit(ask, person) for person in askers * 2]
        wait_for(lambda: sum(turn.done() for turn in turns) + len(model.requests) == len(turns))
        hold.set()
        assert {turn.result().status_code for turn in turns} == {303}
    assert len(model.requests) == sum(person.trial.stage == "deciding" for person in askers) == MAX_CALLS
    with installation.db.read() as db:
        cells = Counter(
            db.scalars(select(tables.participants.c.cell).filter(tables.participants.c.cell != "all"))
        )
    assert list(cells.values()) == [10] * 4
    assert verify_study(installation, "test").faults == []
    assert [server.errors for server in pair.servers] == [[], []]


def test_nothing_is_lost_or_doubled_when_one_is_killed_and_the_database_restarts(
    pair, installation, separate_cluster, model
):
    def clicks():
        return sum(click.acknowledged for bot in list(bots) for click in list(bot.clicks))

    def more_clicks():
        goal = clicks() + 40
        wait_for(lambda: clicks() > goal)

    model.otherwise = lambda _: predicts("list_alarms")
    study = short_study("alarm", factors=preset().factors, assistant="llm", model="m", base_url=model.url)
    # Its lease is far longer than any bot's patience, so only the other server can free it.
    launch(installation, changed(study, settings=study.settings.but(timeout_seconds=600), outage_minutes=600))
    waiting = Person.consenting(
        installation,
        create_app(installation).test_client(),
        launch(installation, study.but(factors=()), "one"),
    )
    form = {"do": "continue", "revision": hidden(waiting.until("predicting").page, "revision")}
    model.queue(Reply({}, hold=(hold := threading.Event())))
    doomed, survivor = pair.servers
    with doomed.client() as client, ThreadPoolExecutor(1) as pool:
        pool.submit(client.post, waiting.address, data=form)
        assert model.asked.wait(20)
        with crowd(installation, pair, 12, pause=0.02) as bots:
            more_clicks()
            separate_cluster.crash()
            separate_cluster.start()
            more_clicks()
            doomed.crash_and_restart()
            hold.set()
            more_clicks()
    with survivor.client() as client:
        wait_for(lambda: client.post(waiting.address, data=form) and waiting.trial.stage == "deciding")
    with installation.db.read() as db:
        for bot in bots:
            check_against_log(db, bot)
    assert f"Verified {len(bots):,} participants" in survivor.run("verify", "test")


def test_the_documented_proxy_serves_both_over_tls(pair, installation, tmp_path):
    if not shutil.which("nginx", path=Nginx.path):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx was not found.")
    launch(installation, short_study("balance"))
    with Nginx(tmp_path, pair.servers) as proxy, proxy.client() as client:
        assert (
            client.get(f"{proxy.plain_url}/s/test?a=b").headers["Location"] == "https://127.0.0.1/s/test?a=b"
        )
        form = {
            "name": "admin",
            "password": PASSWORD,
            "csrf_token": hidden(client.get("/admin/login").text, "csrf_token"),
        }
        login = client.post("/admin/login", data=form, headers={"Referer": f"{proxy.url}/admin/login"})
        assert "Secure" in login.headers["Set-Cookie"]
        # nginx takes the servers in turn, so the login holds on both.
        assert all(f">{proxy.url}/s/test<" in client.get("/admin/studies/test").text for _ in range(4))
        with crowd(installation, proxy, 4, pause=0) as bots:
            wait_for(lambda: len(bots) > 4)
            pair.servers[0].crash_and_restart()
    with installation.db.read() as db:
        for bot in bots:
            check_against_log(db, bot)
    assert proxy.log.read_text() == ""
