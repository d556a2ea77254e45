"""How model calls are stored: what they share only once, and an answer even when writing fails at first."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event, select

from app.storage import tables
from app.usecases.participation.withdrawal import erase_by_token
from tests.support.model_server import predicts
from tests.support.person import Person
from tests.support.studies import changed, launch, short_study
from tests.support.waiting import wait_for

LOG_IN = predicts("log_in", account="24680", password="maple77")


@pytest.fixture
def person(begin, model):
    model.otherwise = lambda request: LOG_IN
    return begin("balance", assistant="llm", model="tiny", base_url=model.url)


def parts(installation):
    with installation.db.read() as db:
        return list(db.scalars(select(tables.call_parts.c.text)))


def test_what_calls_share_is_stored_once_and_exported_whole(installation, client, person, model, exported):
    person.press("edit:1", text="Log in for Zoë 🙂")
    person.finish()
    Person.consenting(installation, client, "test").finish()
    calls = exported("llm_calls")
    assert len(calls) == 4 and len(parts(installation)) == 2
    assert [call["prompt"] for call in calls] == model.prompts
    assert [json.loads(call["parameters"]) for call in calls] == [
        {name: value for name, value in request.items() if name not in ("model", "messages")}
        for request in model.requests
    ]


def test_erasure_leaves_nothing_that_a_participant_put_into_a_prompt(installation, person, model):
    person.press("edit:1", text="Log in for my aunt Wilhelmina")
    person.finish()
    assert "Wilhelmina" in model.prompts[0]
    erase_by_token(installation, person.here.row.token)
    assert "Wilhelmina" not in "".join(parts(installation))
    with installation.db.read() as db:
        assert not db.execute(select(tables.llm_calls)).all()


def test_erasure_leaves_no_answer_that_was_piped_into_a_prompt_or_a_task(installation, client, model):
    model.otherwise = lambda request: LOG_IN
    prompt = "Serve ${answer.name} for $$5.\n$request\n$plan\n$step"
    study = short_study("balance", assistant="llm", model="tiny", base_url=model.url)
    name = {"id": "you", "title": "You", "items": [{"kind": "text", "id": "name", "text": "Your name"}]}
    plan = "1. Log in as ${answer.name}\n2. Get the balance"
    balance = study.tasks[0].but(request="I am ${answer.name}.", plan=plan).model_dump()
    study = changed(
        study,
        pages=[{"kind": "questionnaire", "questionnaire": name}, {"kind": "tasks"}],
        tasks=[balance],
        settings=study.settings.but(action_prompt=prompt).model_dump(),
    )
    person = Person.consenting(installation, client, launch(installation, study))
    person.answer(name="Wilhelmina $step")
    person.finish()
    assert model.prompts[0].startswith(
        "Serve Wilhelmina $step for $5.\nI am Wilhelmina $step.\n1. Log in as Wil"
    )
    erase_by_token(installation, person.here.row.token)
    assert parts(installation) and "Wilhelmina" not in "".join(parts(installation))


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_an_answer_outwaits_a_database_that_cannot_be_written(installation, person, model, exported):
    engine, failures, broken = installation.db.engine, [], threading.Event()

    @event.listens_for(engine, "checkout")
    def refuse_writes(connection, *_):
        connection.execute(f"PRAGMA query_only={broken.is_set()}")

    def answer_and_break(request):
        broken.set()
        return LOG_IN

    event.listen(engine, "handle_error", lambda context: failures.append(context.original_exception))
    person.until("predicting")
    model.otherwise = answer_and_break
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(person.press, "continue")
        wait_for(lambda: len(failures) >= 2)
        broken.clear()
        turn.result()
    assert person.trial.newest.prediction.call.action == "log_in"
    assert len(model.requests) == len(exported("llm_calls")) == 1
