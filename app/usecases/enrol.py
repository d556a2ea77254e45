"""Letting someone into a study: a participant who consents, or a researcher who previews a cell."""

import re
import secrets
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain import events as e
from app.domain.assignment import Place, choose_place, schedule
from app.domain.base import Refused
from app.domain.participant import State, apply
from app.domain.study import Study
from app.storage import log, participants, studies
from app.usecases.driver import Driver
from app.usecases.lab import Lab, find_study
from app.usecases.studies import preview_version


class NotOpen(Refused):
    def __init__(self, status: str) -> None:
        later = " It is paused, so please try again later." if status == "paused" else ""
        super().__init__(f"This study is not taking new participants.{later}")


class Entrance(NamedTuple):
    row: studies.StudyRow
    version_id: int
    study: Study


def new_nonce() -> str:
    return secrets.token_urlsafe(24)


def entrance(lab: Lab, slug: str) -> Entrance:
    with lab.db.read() as db:
        return _entrance(lab, db, slug)


def enrol(lab: Lab, slug: str, nonce: str) -> str:
    """Assign a cell, and give the participant's token. The same nonce gives the same participant."""
    if not re.fullmatch(r"[\w-]{32}", nonce, re.ASCII):
        raise Refused("This form is incomplete. Please open the study's link again.")
    with lab.db.write() as db:
        if token := participants.token_for_nonce(db, nonce):
            return token
        row, version_id, study = _entrance(lab, db, slug)
        number = participants.next_number(db, row.id, "participant")
        rng = Random(f"{row.seed}:{number}")
        seed = rng.getrandbits(48)  # Drawn before the cell, so that it is the same whatever the cell.
        place = choose_place(study, participants.places_taken(db, row.id), rng)
        who = {"study_id": row.id, "version_id": version_id, "kind": "participant", "number": number}
        return _admit(lab, db, study, place, seed, who | {"nonce": nonce})


def start_preview(lab: Lab, slug: str, cell: str) -> str:
    """Try one cell of the draft. A preview takes no place, and stays out of counts and exports."""
    with lab.db.write() as db:
        study_id = find_study(db, slug).id
        version_id = preview_version(lab, db, study_id)
        study = studies.definition(db, version_id)
        if cell not in study.cells:
            raise Refused(f"This study has no cell “{cell}”.")
        seed = secrets.randbits(48)
        place = choose_place(study, {}, Random(seed), cell)
        return _admit(
            lab, db, study, place, seed, {"study_id": study_id, "version_id": version_id, "kind": "preview"}
        )


def _entrance(lab: Lab, db: Connection, slug: str) -> Entrance:
    row = find_study(db, slug)
    if row.status != "open":
        raise NotOpen(row.status)
    version_id = studies.released(db, row.id)[-1].id
    return Entrance(row, version_id, lab.version(db, version_id))


def _admit(lab: Lab, db: Connection, study: Study, place: Place, seed: int, who: dict[str, object]) -> str:
    enrolled = e.Enrolled(levels=study.cells[place.cell], schedule=schedule(study, place, seed), seed=seed)
    following, state = Driver(lab.worlds, study, apply(State(), enrolled)).settle([])
    token = secrets.token_urlsafe(24)
    log.append(
        db, participants.add(db, state, place, token=token, **who).id, state.seq, [enrolled, *following]
    )
    return token
