"""Giving someone a place: a participant who consents, a bot, or a researcher who previews a cell."""

import re
import secrets
from collections.abc import Sequence
from random import Random

from sqlalchemy import Connection

from app.domain.base import Refused
from app.domain.events import Event
from app.domain.participation.page import FollowContext
from app.domain.participation.state import fold
from app.domain.phrases import _
from app.domain.study.assignment import choose_place, enrolment
from app.domain.study.consent import consent_version
from app.domain.study.definition import Study
from app.domain.study.schedule import NO_PLACE, Place
from app.storage.queries import log, participants, recruits, studies, submissions
from app.storage.queries.participants import ParticipantKind
from app.storage.tables import now
from app.usecases.authoring.studies import filled_in, preview_version
from app.usecases.installation import Installation, find_study
from app.usecases.participation.admission import (
    NO_CREDENTIALS,
    Credentials,
    Entrance,
    entrance_in,
    idle_cut_off,
    note_submission,
    require_proof,
)
from app.usecases.participation.driver import Driver
from app.usecases.participation.places import places_taken
from app.usecases.participation.spending import check_budget
from app.usecases.participation.take_part import Visit, assign_if_due
from app.usecases.previews.arrival import arrival_at, events_up_to
from app.usecases.previews.spots import find_spot


class ConsentChanged(Refused):
    def __init__(self) -> None:
        super().__init__(_("This text was changed while you were reading it. Please read it again."))


def new_nonce() -> str:
    return secrets.token_urlsafe(24)


def enrol(
    installation: Installation,
    slug: str,
    nonce: str,
    credentials: Credentials = NO_CREDENTIALS,
    consent: str = "",
) -> str:
    """Assign a cell, and give the token. The same nonce gives the same participant."""
    with installation.db.write("places") as db:
        if token := _enrolled_with(db, nonce):
            return token
        entrance = entrance_in(installation, db, slug, credentials)
        if entrance.token:
            require_proof(entrance)
            note_submission(db, entrance)
            return entrance.token
        if consent not in ("", consent_version(entrance.study)):
            raise ConsentChanged
        number = participants.next_number(db, entrance.row.id, "participant")
        rng = Random(f"{entrance.row.seed}:{number}")
        return _admit(installation, db, entrance, "participant", rng, number=number, nonce=nonce)


def enrol_bot(installation: Installation, slug: str, nonce: str, persona: str, seed: str) -> str:
    """Enrol a bot. Bots take the draft, whatever the study's status, and are balanced among themselves."""
    with installation.db.write() as db:
        if token := _enrolled_with(db, nonce):
            return token
        entrance = _draft_entrance(installation, db, slug)
        check_budget(db, entrance.row.id, entrance.study)
        number = participants.next_number(db, entrance.row.id, "bot")
        return _admit(
            installation, db, entrance, "bot", Random(seed), persona=persona[:20], number=number, nonce=nonce
        )


def start_preview(installation: Installation, slug: str, cell: str, at: str = "", level: str = "") -> str:
    """Try one cell of the draft. A preview takes no place, and stays out of counts and exports.

    With `at`, the key of a spot, it begins there. `level` is the code of the within-participant levels.
    """
    if at:
        return _start_preview_at(installation, slug, cell, at, level)
    with installation.db.write() as db:
        entrance = _draft_entrance(installation, db, slug)
        _check_cell(entrance.study, cell)
        return _admit(installation, db, entrance, "preview", Random(), cell)


def _start_preview_at(installation: Installation, slug: str, cell: str, at: str, level: str) -> str:
    # Finding the way lays out many routes. That comes before the transaction, for which clicks wait.
    with installation.db.read() as db:
        text = studies.draft_text(db, find_study(db, slug).id)
    study = filled_in(installation, studies.read_stored(text))
    _check_cell(study, cell)
    spot = find_spot(study, at)
    arrival = spot and arrival_at(study, spot, cell, level)
    if not (spot and arrival):
        raise Refused("In the saved draft, nobody in this cell comes to that page.")
    first = events_up_to(spot, arrival, FollowContext(now(), installation.worlds.writing))
    with installation.db.write() as db:
        entrance = _draft_entrance(installation, db, slug)
        if studies.draft_text(db, entrance.row.id) != text:
            raise Refused("The draft was changed just now. Please try again.")
        return _store(installation, db, entrance, "preview", arrival.place, first)


def _check_cell(study: Study, cell: str) -> None:
    if cell not in study.cells:
        raise Refused(f"The draft has no cell “{cell}”.")


def _enrolled_with(db: Connection, nonce: str) -> str | None:
    if not re.fullmatch(r"[\w-]{32}", nonce, re.ASCII):
        raise Refused(_("This form is incomplete. Please open the study's link again."))
    return participants.token_for_nonce(db, nonce)


def _draft_entrance(installation: Installation, db: Connection, slug: str) -> Entrance:
    row = find_study(db, slug)
    version_id = preview_version(installation, db, row.id)
    # The version may yet be rolled back, so it must not enter the cache.
    return Entrance(row, version_id, studies.definition(db, version_id))


def _admit(
    installation: Installation,
    db: Connection,
    entrance: Entrance,
    kind: ParticipantKind,
    rng: Random,
    cell: str | None = None,
    persona: str | None = None,
    **identity: object,
) -> str:
    study = entrance.study
    seed = rng.getrandbits(48)  # Drawn before the cell, so that it is the same whatever the cell.
    place = NO_PLACE
    if cell or not study.pages_before_assignment:
        taken = entrance.taken or places_taken(installation, db, entrance.row.id, kind, idle_cut_off(study))
        place = choose_place(study, taken, rng, cell)
    return _store(
        installation, db, entrance, kind, place, [enrolment(study, place, seed, persona)], **identity
    )


def _store(
    installation: Installation,
    db: Connection,
    entrance: Entrance,
    kind: ParticipantKind,
    place: Place,
    first: Sequence[Event],
    **identity: object,
) -> str:
    """Adds someone whose log begins with these events, and gives their token."""
    study = entrance.study
    later, state = Driver(installation.worlds, study, fold(first)).settle([])
    identity |= {"study_id": entrance.row.id, "version_id": entrance.version_id, "kind": kind}
    row = participants.add(db, state, place, token=secrets.token_urlsafe(24), **identity)
    log.append(db, row.id, state.seq, [*first, *later])
    assign_if_due(installation, db, Visit(installation.worlds, study, state, row))
    if entrance.arrival:
        recruits.add(db, entrance.row, row.id, entrance.arrival)
        submissions.note(db, row.id, 1, entrance.arrival)
    return row.token
