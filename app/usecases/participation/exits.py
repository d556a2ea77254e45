"""Which code someone is due. Neither leaving at a break nor erasure takes back one that they were given."""

from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.participation.events import UNDER_WAY
from app.domain.participation.recruiting import Ending
from app.domain.study.definition import Study
from app.domain.study.sittings import Sittings
from app.storage.maintenance import erasure
from app.storage.queries import participants, submissions
from app.storage.queries.participants import ParticipantRow
from app.usecases.installation import Installation

_BREAK = "break"


class Exit(NamedTuple):
    """An ending by its name, or the break after `sitting`."""

    name: str
    ending: Ending
    sitting: int | None = None


def exit_of(installation: Installation, token: str, study: Study) -> Exit:
    """The way back to the recruiter for someone who has withdrawn, or whose data is erased."""
    with installation.db.read() as db:
        row = participants.by_token(db, token)
        name = exit_name(db, row, study) if row else "withdrawn"
    if row and name == _BREAK:
        sittings = Sittings.of(study)
        return Exit(name, sittings.breaks[row.page_number], sittings.breaks_reached(row.page_number))
    return Exit(name, getattr(study.endings, name))


def exit_name(db: Connection, row: ParticipantRow, study: Study) -> str:
    """The name of the ending whose code someone gets if they leave now, or “break” for their sitting's."""
    if row.status == "erased":
        return erasure.kept_exit(db, row.id) or "withdrawn"
    if row.status not in (*UNDER_WAY, "withdrawn"):
        return row.status
    sittings = Sittings.of(study)
    next_sitting = sittings.breaks_reached(row.page_number) + 1
    if row.page_number in sittings.breaks and next_sitting not in submissions.of(db, row.id):
        return _BREAK
    return "withdrawn"


def has_come_for(installation: Installation, token: str, sitting: int) -> bool:
    """Whether someone has followed the recruiter's link for this sitting."""
    with installation.db.read() as db:
        row = participants.by_token(db, token)
        return row is not None and sitting in submissions.of(db, row.id)
