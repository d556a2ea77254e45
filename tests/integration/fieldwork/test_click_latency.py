"""The monitor's figures on how long clicks take."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.storage.queries import studies
from app.usecases import vitals
from app.usecases.fieldwork.monitor import monitor
from app.usecases.installation import find_study, open_installation
from app.usecases.operations.heartbeat import Heartbeat
from tests.support.databases import refusing_writes, statements_of
from tests.support.model_server import predicts
from tests.support.person import hidden
from tests.support.studies import launch, short_study
from tests.support.waiting import wait_for


@pytest.fixture
def count(installation, monkeypatch):
    """Has a worker count clicks in the study `test`, given as milliseconds and how many took that long."""
    launch(installation, short_study("balance"))
    with installation.db.read() as db:
        study_id = find_study(db, "test").id
    this_minute = int(time.time() // 60)

    def count(times, minutes_ago=0, worker=installation):
        monkeypatch.setattr(vitals, "_this_minute", lambda: this_minute - minutes_ago)
        for milliseconds, clicks in times.items():
            for _ in range(clicks):
                worker.vitals.count_click(study_id, (milliseconds - 0.01) / 1000)

    return count


def latency(installation):
    Heartbeat(installation).beat()
    return monitor(installation, "test").latency


def test_times_are_rounded_up_to_two_digits():
    times = [0.2, 7, 99.5, 101, 300, 301, 1234, 99_001]
    assert [vitals.rounded_up(time) for time in times] == [1, 7, 100, 110, 300, 310, 1300, 100_000]


def test_percentiles_are_over_all_workers_clicks_together(installation, count):
    with open_installation(installation.config) as other:
        count({10: 50, 20: 40})
        count({200: 5, 900: 5}, worker=other)
        Heartbeat(other).beat()
    shown = latency(installation)
    # The 50th click of 100 took 10 ms, and the 95th 200.
    assert shown.whole_run == shown.recent == shown.worst == (100, 10, 200)
    assert shown.verdict == "sound"


def test_a_slow_minute_is_named_and_a_lone_slow_click_is_not_one(installation, admin, count):
    count({20: 200})
    count({30: 18, 5000: 2}, minutes_ago=60)
    count({9000: 1}, minutes_ago=90)
    shown = latency(installation)
    assert (shown.recent, shown.whole_run, shown.worst) == ((200, 20, 20), (221, 20, 30), (20, 30, 5000))
    assert time.time() - shown.worst_minute.timestamp() == pytest.approx(3660, abs=60)
    assert "sound, but for 1 slow minute." in admin.visit("").reads


@pytest.mark.parametrize(
    ("earlier", "recent", "verdict"),
    [
        ({20: 94, 300: 6}, {}, "sound"),
        ({20: 94, 310: 6}, {}, "in doubt"),
        ({20: 500}, {400: 20}, "slow now"),
    ],
)
def test_the_verdict(installation, count, earlier, recent, verdict):
    count(earlier, minutes_ago=10)
    count(recent)
    assert latency(installation).verdict == verdict


def test_counts_survive_a_failed_write_and_are_stored_once(installation, count):
    count({10: 3})
    with refusing_writes(installation):
        assert latency(installation) is None
    assert latency(installation).whole_run.clicks == latency(installation).whole_run.clicks == 3


def test_the_counts_of_a_deleted_study_are_dropped(installation, count):
    count({10: 1})
    latency(installation)
    count({10: 1})
    with installation.db.write() as db:
        studies.delete(db, find_study(db, "test").id)
    Heartbeat(installation).beat()
    assert not installation.vitals.write_failed


@pytest.mark.slow
def test_a_click_is_timed_with_its_wait_in_the_queue_and_at_no_cost_to_the_database(
    installation, client, begin
):
    person, free = begin("balance"), threading.Event()
    form = {"do": "edit:1", "typed.text": "Mine", "revision": hidden(person.page, "revision")}
    before = latency(installation)
    for _ in range(installation.clicks._max_workers):
        installation.clicks.submit(free.wait)
    with statements_of(installation) as statements, ThreadPoolExecutor() as pool:
        pool.submit(client.post, person.address, data=form)
        wait_for(lambda: installation.clicks._work_queue.qsize())
        time.sleep(0.15)
        free.set()
    shown = latency(installation).whole_run
    assert (before, shown.clicks) == (None, 1)
    assert shown.median_ms >= 150
    assert statements
    assert not any("click_" in statement for statement in statements)


@pytest.mark.slow
def test_the_assistants_turn_is_not_a_click(installation, client, begin, model):
    model.queue(predicts("get_balance", account="1"))
    person = begin("balance", assistant="llm", model="small", base_url=model.url).until("predicting")
    before = latency(installation).whole_run.clicks
    client.post(person.address, data={"do": "continue", "revision": hidden(person.page, "revision")})
    assert (len(model.requests), latency(installation).whole_run.clicks) == (1, before)
