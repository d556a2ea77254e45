"""The append-only event log."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, case, select

from app.domain import upcasting
from app.domain.base import STORED
from app.domain.events import Event
from app.domain.participation.vocabulary import EVENT
from app.storage.tables import events, now


class LogEntry(NamedTuple):
    """One row of the log.

    `data` is as it was stored, and only for showing as such. Read `event` or `upcast` instead.
    """

    seq: int
    at: datetime
    type: str
    version: int
    data: str

    @property
    def upcast(self) -> str:
        """The event as JSON, in today's version."""
        return upcasting.upcast_event(self.type, self.version, self.data)

    @property
    def event(self) -> Event:
        return read_event(self.type, self.version, self.data)


def read_event(kind: str, version: int, data: str) -> Event:
    return EVENT.validate_json(upcasting.upcast_event(kind, version, data), context=STORED)


_ENTRIES = (
    select(*events.c[LogEntry._fields]).filter_by(participant_id=bindparam("participant")).order_by("seq")
)
_ENTRY = _ENTRIES.where(events.c.seq == bindparam("seq"))
_APPEND = events.insert()


def append(db: Connection, participant_id: int, last_seq: int, new: Sequence[Event]) -> None:
    """Adds events, the last of which takes the place `last_seq`."""
    shared = {"participant_id": participant_id, "at": now(), "version": upcasting.EVENT_VERSION}
    rows = [
        shared | {"seq": seq, "type": event.type, "data": event.model_dump_json()}
        for seq, event in enumerate(new, start=last_seq - len(new) + 1)
    ]
    db.execute(_APPEND, rows)


def read(db: Connection, participant_id: int) -> list[LogEntry]:
    return list(map(LogEntry._make, db.execute(_ENTRIES, {"participant": participant_id}).all()))


def entries_of(db: Connection, ids: Sequence[int], types: Sequence[str]) -> dict[int, list[LogEntry]]:
    """Each of these participants' entries of the given types."""
    found = defaultdict(list)
    for participant_id, *entry in db.execute(_select(ids, types, LogEntry._fields)).all():
        found[participant_id].append(LogEntry(*entry))
    return found


def data_of(db: Connection, ids: Sequence[int], types: Sequence[str]) -> dict[int, list[str]]:
    """Like `entries_of`, but with only each event's JSON, in today's version."""
    # Few events need upcasting, and fetching the type and version of all would take as long as the rest.
    changed_types = {kind for kind, _ in upcasting.EVENT_UPCASTERS}.intersection(types)
    is_current = (events.c.version <= upcasting.EVENT_VERSION) & events.c.type.not_in(changed_types)
    rows = db.execute(_select(ids, types, ()).add_columns(case((is_current, events.c.data)))).all()
    found: dict[int, list[str]] = defaultdict(list)
    for participant_id, their_rows in groupby(rows, itemgetter(0)):
        texts = list(map(itemgetter(1), their_rows))
        if None in texts:
            texts = [entry.upcast for entry in entries_of(db, [participant_id], types)[participant_id]]
        found[participant_id] = texts
    return found


def _select(ids: Sequence[int], types: Sequence[str], columns: tuple[str, ...]) -> Select[*tuple[Any, ...]]:
    query = select(events.c.participant_id, *(events.c[name] for name in columns)).order_by(
        "participant_id", "seq"
    )
    return query.where(events.c.participant_id.in_(ids), events.c.type.in_(types))


def recall(db: Connection, participant_id: int, seq: int) -> Event:
    """One earlier event, by its place in the log."""
    return LogEntry(*db.execute(_ENTRY, {"participant": participant_id, "seq": seq}).one()).event
