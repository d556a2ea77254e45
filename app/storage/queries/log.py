"""The append-only event log."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, func, select

from app.domain import upcasting
from app.domain.base import STORED
from app.domain.events import Event
from app.domain.participation.vocabulary import EVENT
from app.storage.tables import events, now, participants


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
_IDS = bindparam("ids", expanding=True, type_=participants.c.id.type)
_OF_TYPES = events.c.type.in_(bindparam("types", expanding=True))
_ENTRIES_OF = (
    select(events.c.participant_id, *events.c[LogEntry._fields])
    .where(events.c.participant_id.in_(_IDS), _OF_TYPES)
    .order_by("participant_id", "seq")
)
# Stands for an event that may need upcasting. JSON holds no bare control character.
_NOT_CURRENT = "\x01"
_IS_CURRENT = (events.c.version <= bindparam("version")) & events.c.type.not_in(
    bindparam("changed_types", expanding=True)
)
_THEIR_DATA = (
    select(case((_IS_CURRENT, events.c.data), else_=_NOT_CURRENT).label("data"))
    .where(events.c.participant_id == participants.c.id, _OF_TYPES)
    .order_by(events.c.seq)
    .correlate(participants)
    .subquery()
)
# An aggregate keeps the order of a sorted subquery, as long as nothing is joined or grouped in between.
_JOINED_DATA = select(
    participants.c.id, select(func.aggregate_strings(_THEIR_DATA.c.data, ",")).scalar_subquery()
).where(participants.c.id.in_(_IDS))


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
    for participant_id, *entry in db.execute(_ENTRIES_OF, {"ids": ids, "types": types}).all():
        found[participant_id].append(LogEntry(*entry))
    return found


def joined_data_of(db: Connection, ids: Sequence[int], types: Sequence[str]) -> dict[int, str]:
    """Like `entries_of`, but with only the events' JSON, in today's version and with commas between.

    The database joins them, since a row for each event takes twice as long to fetch.
    """
    changed_types = [kind for kind, _ in upcasting.EVENT_UPCASTERS]
    wanted = {"ids": ids, "types": types, "version": upcasting.EVENT_VERSION, "changed_types": changed_types}
    found = {}
    for participant_id, joined in db.execute(_JOINED_DATA, wanted).all():
        if joined and _NOT_CURRENT in joined:
            entries = entries_of(db, [participant_id], types)[participant_id]
            found[participant_id] = ",".join(entry.upcast for entry in entries)
        else:
            found[participant_id] = joined or ""
    return found


def recall(db: Connection, participant_id: int, seq: int) -> Event:
    """One earlier event, by its place in the log."""
    return LogEntry(*db.execute(_ENTRY, {"participant": participant_id, "seq": seq}).one()).event
