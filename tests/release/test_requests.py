"""Frozen versions, and `replication`, ask the model exactly what the release asked it."""

import json

import pytest

from app.storage import tables
from app.storage.queries import participants
from app.usecases.authoring.studies import open_study
from app.usecases.authoring.study_files import load_study
from app.usecases.participation.assistant_turn import take_turn
from app.usecases.participation.take_part import visit
from tests.release.acting import Taker, model_for
from tests.support.studies import launch


@pytest.fixture
def recorded(kept):
    return json.loads((kept / "requests.json").read_bytes())


def spelled_out(body):
    """The order of a schema's fields is kept, since a model writes them in that order."""
    return {name: json.dumps(value, indent=1) for name, value in body.items()}


def rewind(installation, token, seq):
    with installation.db.write() as db:
        who = participants.by_token(db, token).id
        db.execute(tables.events.delete().filter_by(participant_id=who).where(tables.events.c.seq > seq))
        db.execute(tables.participants.update().filter_by(id=who).values(state=""))
    return visit(installation, token)


@pytest.mark.parametrize("slug", ["replication", "modes", "designs", "own-request"])
@pytest.mark.slow
def test_a_frozen_version_sends_the_same_requests(installation, model, clock, recorded, slug):
    assert recorded[slug]
    for request in reversed(recorded[slug]):
        here = rewind(installation, request["token"], request["after"])
        model.otherwise = model_for(here.study)
        take_turn(installation, request["token"], here.row.revision)
        assert spelled_out(model.requests.pop()) == spelled_out(request["body"]), here.row.pseudonym


@pytest.mark.parametrize("source", ["the release's draft", "today's preset"])
def test_replication_asks_as_it_did(installation, client, model, recorded, source):
    if source == "today's preset":
        slug = launch(installation, load_study("replication", installation.worlds))
    else:
        open_study(installation, slug := "never-opened")
    person = Taker.consenting(installation, client, slug)
    model.otherwise = model_for(person.here.study)
    person.until("execution_questions")
    # Practice comes first for everyone. Its plan differs with the cell, but both plans were recorded.
    then = [spelled_out(request["body"]) for request in recorded["replication"]]
    assert [spelled_out(body) in then for body in model.requests] == [True, True]
