"""Long work on the SQLite file rests while people are clicking, and only then."""

from contextlib import closing, nullcontext
from types import SimpleNamespace

import pytest

from app.storage import tables
from app.storage.maintenance import pacing
from app.usecases.operations.heartbeat import Heartbeat

pytestmark = pytest.mark.only_on("sqlite")


def test_a_click_slows_the_work_and_a_heartbeat_or_a_deletion_does_not(installation, begin):
    person, rests = begin("balance"), []
    person.press("edit:1", text="first")
    never_stopped = SimpleNamespace(wait=rests.append)
    with closing(pacing.Pacer(installation.db.file, nullcontext(), never_stopped, lambda _: None)) as pacer:
        Heartbeat(installation).beat()
        pacer.rest(0.1)
        with installation.db.write() as db:
            newest = db.execute(tables.events.select().order_by(tables.events.c.seq.desc())).first()
            db.execute(tables.events.delete().filter_by(seq=newest.seq))
        pacer.rest(0.1)
        person.press("edit:1", text="second")
        pacer.rest(0.1)
    assert rests == [0, 0, pacing.REST * 0.1]
