"""Caps on the model, and the way out of a long outage."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.usecases.authoring.drafts import revise
from app.usecases.authoring.studies import open_study
from tests.support.model_server import Reply, predicts
from tests.support.studies import changed, from_prolific, launch, on_prolific, short_study

ANSWER = predicts("get_balance", account="24680")


@pytest.fixture
def start(installation, model):
    """Each answer costs 150 tokens, and the task takes two."""
    model.otherwise = lambda _: ANSWER
    study = on_prolific(short_study("balance", assistant="llm", model="m", base_url=model.url))
    return lambda **fields: launch(installation, changed(study, **fields))


def test_at_the_studys_cap_enrolment_pauses_and_those_inside_finish(
    installation, client, admin, start, arrive
):
    start(spending={"tokens_per_study": 300})
    first, second = arrive(1), arrive(2)
    first.finish()
    assert "paused" in client.get(f"/s/{from_prolific(3)}").text and "CODE-completed" in second.finish().reads
    assert "has used 600 tokens" in admin.visit("").reads
    admin.press("open", expect=400)
    revise(
        installation,
        "test",
        "admin",
        "Raised",
        lambda study: changed(study, spending={"tokens_per_study": 5000}),
    )
    open_study(installation, "test")
    assert arrive(3).here.row.number == 3


@pytest.mark.parametrize("usage", [ANSWER.body["usage"], None])
def test_at_a_participants_cap_they_get_a_code_and_no_score(start, arrive, model, exported, usage):
    start(spending={"tokens_per_participant": 100})
    model.queue(Reply(ANSWER.body | {"usage": usage}))
    assert "CODE-technical_failure" in arrive(1).finish().reads and len(model.requests) == 1
    assert exported("trials")[0]["acc_e"] == ""


def test_past_the_cap_on_concurrent_calls_people_wait(start, arrive, model):
    start(spending={"concurrent_calls": 1})
    first, second, hold = arrive(1).until("predicting"), arrive(2).until("predicting"), threading.Event()
    model.queue(Reply(ANSWER.body, hold=hold))
    with ThreadPoolExecutor(1) as pool:
        pool.submit(first.press, "continue")
        assert model.asked.wait(20)
        second.press("continue")
        hold.set()
    assert len(model.requests) == 1 and "working on this step" in second.reads and second.until("deciding")


@pytest.mark.parametrize(("minutes", "status"), [(2, 422), (0, 303)])
def test_only_a_long_outage_lets_someone_stop_as_a_technical_failure(start, arrive, model, minutes, status):
    start(outage_minutes=minutes)
    person = arrive(1).until("predicting")
    person.press("give_up", 422)
    model.queue(Reply({}, 500))
    person.press("continue")
    revision = person.here.row.revision
    person.press("give_up", status)
    # As if its reply had been lost.
    person.forge("give_up", status, revision)
    assert ("CODE-technical_failure" in person.reads) == (status == 303)
