"""Going to an outside tool and coming back. Several tabs take part, so no form's revision counts here."""

from contextlib import suppress
from urllib.parse import quote, urlencode, urlsplit

from app.domain.commands import Command
from app.domain.participation.events import Noticed
from app.domain.participation.pages.outside import OutsidePage
from app.domain.piping import Piped
from app.storage.queries import studies
from app.usecases.installation import Installation
from app.usecases.participation.take_part import Stale, Visit, act, visit


def outside_page(here: Visit, number: int | None = None) -> OutsidePage | None:
    """The participant's page, if it is an outside tool's and has this number on their route."""
    if here.state.ending or number not in (None, here.state.page):
        return None
    page = here.page.definition
    return page if isinstance(page, OutsidePage) else None


def take_step(
    installation: Installation, here: Visit, command: Command, noticed: Noticed | None = None
) -> None:
    """Carries out a command on an outside tool's page, once more if another tab got in first."""
    try:
        act(installation, here, here.row.revision, command, noticed)
    except Stale:
        again = visit(installation, here.row.token)
        if outside_page(again, here.state.page):
            with suppress(Stale):
                act(installation, again, again.row.revision, command, noticed)


def slug_of(installation: Installation, here: Visit) -> str:
    with installation.db.read() as db:
        return studies.by_id(db, here.row.study_id).slug


def address_for(here: Visit, page: OutsidePage, return_address: str) -> str:
    """Where this participant is sent. It holds their pseudonym, and neither their token nor another id."""
    address = here.page.fill(page.address)
    if isinstance(address, Piped):
        pieces = enumerate(address.pieces)
        address = "".join(quote(piece, safe="") if index % 2 else piece for index, piece in pieces)
    parts = urlsplit(address)
    added = urlencode({page.pseudonym_parameter: here.row.pseudonym, page.return_parameter: return_address})
    return parts._replace(query=f"{parts.query}&{added}" if parts.query else added).geturl()
