"""Who may enter a study: someone new, someone coming back, a bot, or nobody."""

import hmac
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from app.domain.base import Refused
from app.domain.participation.events import UNDER_WAY
from app.domain.participation.recruiting import Arrival, BadLink
from app.domain.study.assignment import Place, is_full
from app.domain.study.definition import Study
from app.storage.queries import participants, recruits, studies
from app.storage.tables import now
from app.usecases.installation import Installation, find_study
from app.usecases.participation import signed_links
from app.usecases.participation.refolding import state_of


class NotOpen(Refused):
    def __init__(self, status: str) -> None:
        later = " It is paused, so please try again later." if status == "paused" else ""
        super().__init__(f"This study is not taking new participants.{later}")


class TurnedAway(Exception):
    """An ending for someone of whom nothing is stored."""

    def __init__(
        self, ending: Literal["full", "repeated", "no_consent"], study: Study, arrival: Arrival | None
    ) -> None:
        self.ending, self.study, self.person = ending, study, arrival.person if arrival else None


class Credentials(NamedTuple):
    """What a visitor brings: the link's parameters, tokens from cookies, and proof of a signed link."""

    query: Mapping[str, str] = {}
    remembered: Collection[str] = ()
    ticket: str = ""


NO_CREDENTIALS = Credentials()


class Entrance(NamedTuple):
    """`token` is set for someone who already has a record."""

    row: studies.StudyRow
    version_id: int
    study: Study
    arrival: Arrival | None = None
    token: str | None = None


def find_entrance(
    installation: Installation, slug: str, credentials: Credentials = NO_CREDENTIALS
) -> Entrance:
    with installation.db.read() as db:
        return entrance_in(installation, db, slug, credentials)


def entrance_in(installation: Installation, db: Connection, slug: str, credentials: Credentials) -> Entrance:
    """Whoever has a record comes back in, even if the study is paused, closed or full."""
    entrance = _released_entrance(installation, db, slug, credentials.query)
    row, _, study, arrival, _ = entrance
    signed = bool(arrival and study.recruiting.signed and same(credentials.ticket, _ticket(row, arrival)))
    if arrival and (known := recruits.find(db, row, arrival.person)):
        if not known.person:
            raise TurnedAway("repeated", study, arrival)
        token = (own := participants.by_id(db, known.participant_id)).token
        # A later sitting is a new submission at the recruiter, so its id cannot match.
        returning = own.status in UNDER_WAY and state_of(db, own).sitting > 1
        if (
            signed
            or (returning and not study.recruiting.signed)
            or token in credentials.remembered
            or (known.submission and same(arrival.submission or "", known.submission))
        ):
            return entrance._replace(token=token)
        raise BadLink(
            "Someone has already begun with this id. If that was you, please use the same link in the same "
            "browser as before, or ask the researcher for your personal link."
        )
    if row.status != "open":
        raise NotOpen(row.status)
    if study.recruiting.signed and not signed:
        raise BadLink("This link is not signed by Prolific. Please open the study from Prolific again.")
    earlier = filter(None, (studies.find(db, name) for name in study.recruiting.keep_out))
    if arrival and any(recruits.find(db, each, arrival.person) for each in earlier):
        raise TurnedAway("repeated", study, arrival)
    if any(map(study.target_for, study.cells)) and is_full(study, places_taken(db, entrance, "participant")):
        raise TurnedAway("full", study, arrival)
    return entrance


def ticket_for(installation: Installation, slug: str, query: Mapping[str, str], address: str) -> str:
    """Prolific's token expires within minutes, so a ticket vouches for it while the consent text is read."""
    with installation.db.read() as db:
        row, _, study, arrival, _ = _released_entrance(installation, db, slug, query)
    if not (arrival and study.recruiting.signed):
        return ""
    signed_links.verify(
        installation.config.planlab_prolific_keys_url, query.get(signed_links.PARAMETER, ""), arrival, address
    )
    return _ticket(row, arrival)


def unfinished(installation: Installation, slug: str, tokens: Collection[str]) -> str | None:
    """One of these tokens, if it belongs to someone in progress who came without an id."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        for row in filter(None, (participants.by_token(db, token) for token in tokens)):
            if row.study_id == study_id and row.status in UNDER_WAY and not recruits.of(db, row.id).person:
                return row.token
    return None


def is_demo(installation: Installation, slug: str) -> bool:
    with installation.db.read() as db:
        return find_study(db, slug).demo


def bot_pass(installation: Installation, slug: str) -> str:
    """Only someone who can read the database can make this."""
    with installation.db.read() as db:
        return recruits.salted(find_study(db, slug), "bots")


def idle_cut_off(study: Study) -> datetime:
    """Someone in progress with no click since then has dropped out, and holds no place."""
    return now() - timedelta(minutes=study.idle_minutes)


def places_taken(db: Connection, entrance: Entrance, kind: participants.Kind) -> dict[Place, int]:
    return participants.places_taken(db, entrance.row.id, kind, idle_cut_off(entrance.study))


def same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _released_entrance(
    installation: Installation, db: Connection, slug: str, query: Mapping[str, str]
) -> Entrance:
    row = find_study(db, slug)
    if not (released := studies.released(db, row.id)):
        raise NotOpen(row.status)
    study = installation.version(db, released[-1].id)
    return Entrance(row, released[-1].id, study, study.recruiting.arrival(query))


def _ticket(row: studies.StudyRow, arrival: Arrival) -> str:
    return recruits.salted(row, f"ticket {arrival.person} {arrival.submission}")
