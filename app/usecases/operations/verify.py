"""Rebuilds every participant's state from their log, and compares it with the stored one.

The summaries that Pay has stored, and the texts in the raters' queue, are compared likewise.
"""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from app.storage.queries import log, participants, states, tallies
from app.usecases.fieldwork import earnings
from app.usecases.installation import Installation, find_study
from app.usecases.participation.refolding import DamagedLog, refolded, renew
from app.usecases.results import text_gathering

_KINDS: tuple[participants.ParticipantKind, ...] = ("participant", "bot")


class Verification(NamedTuple):
    """How many participants and events were checked, and a line for each fault."""

    participants: int
    events: int
    faults: list[str]


def verify_study(installation: Installation, slug: str) -> Verification:
    """Verifies participants and bots. A stale state is no fault, and is replaced first."""
    _renew_stale(installation, slug)
    people, events, faults = 0, 0, []
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        for kind in _KINDS:
            counted: Counter[tallies.Whereabouts] = Counter()
            for row in participants.enrolled(db, study_id, kind):
                counted[row.whereabouts] += 1
                entries = log.read(db, row.id)
                people += 1
                events += len(entries)
                if fault := _fault(row, entries):
                    faults.append(f"{row.pseudonym}: {fault}")
            if counted != tallies.people(db, study_id, kind):
                faults.append("the monitor's counts differ from the participants")
        # A damaged log could not be summarised.
        if not faults:
            for pseudonym in earnings.differing(installation, db, study_id):
                faults.append(f"{pseudonym}: the stored earnings differ from the log")
            for pseudonym in text_gathering.differing(installation, db, study_id):
                faults.append(f"{pseudonym}: the texts to rate differ from the log")
    return Verification(people, events, faults)


def _renew_stale(installation: Installation, slug: str) -> None:
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        everyone = (row for kind in _KINDS for row in participants.enrolled(db, study_id, kind))
        stale = [row.id for row in everyone if not states.current(row.state)]
    for participant_id in stale:
        with suppress(DamagedLog):  # The comparison reports it.
            renew(installation, participant_id)


def _fault(row: participants.ParticipantRow, entries: list[log.LogEntry]) -> str | None:
    try:
        rebuilt = refolded(row, entries)
    except DamagedLog as damage:
        return str(damage)
    cached_columns = row.status, row.page, row.page_number, row.holds_place
    rebuilt_columns = rebuilt.status, rebuilt.page_name, rebuilt.page, rebuilt.holds_place
    if rebuilt != states.current(row.state) or cached_columns != rebuilt_columns:
        return "the stored state differs from the log"
    return None
