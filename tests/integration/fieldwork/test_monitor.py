"""The monitor's counts of participants and of model calls."""

from datetime import timedelta

import pytest

from app.storage.tables import now, participants, tallies
from app.usecases.fieldwork.monitor import monitor
from app.usecases.operations.verify import verify_study
from app.usecases.participation.enrol import start_preview
from tests.support.model_server import Reply, predicts
from tests.support.person import Person
from tests.support.studies import launch, preset


@pytest.mark.slow
def test_the_monitor_counts_progress_drop_outs_and_the_funnel(installation, client):
    launch(installation, preset().but(target=61))
    done, failed, idle, busy = (Person.consenting(installation, client, "test") for _ in range(4))
    start_preview(installation, "test", "AP-AE")
    done.finish()
    failed.until(page="comprehension").answer(check_actions="all")
    failed.answer(check_actions="all")
    idle.until(page="practice")
    with installation.db.write() as db:
        db.execute(participants.update().filter_by(number=3).values(updated_at=now() - timedelta(minutes=31)))
        db.execute(participants.update().filter_by(number=1).values(started_at=now() - timedelta(minutes=40)))
    shown = monitor(installation, "test")
    assert shown.total == (244, 4, 1, 1, 1, 1)
    assert round(shown.minutes[None]) == 40
    assert shown.cells[idle.here.row.cell] == (61, 1, 0, 0, 1, 0)
    assert shown.cells[busy.here.row.cell].taking_part == 1
    assert shown.funnel[:5] == [
        ("expertise", 4, 1, 0),
        ("How it works", 3, 0, 0),
        ("practice", 3, 0, 1),
        ("comprehension", 2, 0, 1),
        ("task 1", 1, 0, 0),
    ]
    assert shown.funnel[-1] == ("open-feedback", 1, 0, 0)


def test_verify_checks_the_monitors_counts(installation, begin):
    begin("balance").finish()
    with installation.db.write() as db:
        db.execute(tallies.update().values(people=2))
    assert verify_study(installation, "test").faults == ["the monitor's counts differ from the participants"]


def test_the_monitor_shows_each_models_calls_errors_and_tokens(installation, admin, begin, model):
    model.queue(Reply({}, 503), predicts("get_balance", account="1"), predicts("get_balance", account="1"))
    begin("balance", assistant="llm", model="small", base_url=model.url).finish()
    (health,) = monitor(installation, "test").models
    assert health.tally == ("small", 3, 1, 240, 60, 300)
    assert 0 <= health.median_ms <= health.slow_ms
    assert "small: The endpoint answered HTTP 503" in admin.visit("").reads
