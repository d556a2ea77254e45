"""How an export reads many people's events."""

import gc
import weakref
from datetime import UTC, datetime

from sqlalchemy import select

from app.domain import upcasting
from app.storage import tables
from app.storage.queries import log
from app.usecases.results.export import records

AT = datetime(2025, 3, 30, 1, 2, 3, 4, UTC)


def replace_log(db, participant_id, events):
    db.execute(tables.events.delete().filter_by(participant_id=participant_id))
    shared = {"participant_id": participant_id, "at": AT, "version": upcasting.EVENT_VERSION}
    rows = [shared | {"seq": seq, "type": kind, "data": data} for seq, kind, data in events]
    db.execute(tables.events.insert(), rows)


def test_events_are_joined_in_the_order_of_the_log_however_the_rows_lie(installation, begin):
    person = begin("alarm").here.row.id
    with installation.db.write() as db:
        replace_log(
            db, person, [(10, "a", '"last"'), (2, "b", '"middle"'), (3, "c", '"other"'), (1, "a", '"one"')]
        )
        assert log.joined_data_of(db, [person], ["b", "a"]) == {person: '"one","middle","last"'}
        assert log.joined_data_of(db, [person], ["d"]) == {person: ""}


def test_a_record_is_freed_without_the_garbage_collector(installation, begin):
    study_id = begin("alarm").here.row.study_id
    with installation.db.read() as db:
        [record] = records(installation, db, study_id, replays_all=True)
        assert len(record.trials) == 1
    freed = weakref.ref(record)
    gc.disable()
    try:
        del record
        assert freed() is None
    finally:
        gc.enable()


def test_a_time_is_read_to_the_microsecond_and_in_utc(installation, begin):
    person = begin("alarm").here.row.id
    with installation.db.write() as db:
        replace_log(db, person, [(1, "a", "{}")])
        at = db.scalar(select(tables.events.c.at))
    assert (at, at.tzinfo) == (AT, UTC)
