"""Running counts of participants and of model calls. Each changes in the transaction that it counts."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.queries.upserts import add_to_totals
from app.storage.tables import model_tallies, tallies


class Whereabouts(NamedTuple):
    """Where a participant stands. These are columns of `participants`, too."""

    version_id: int
    cell: str
    status: str
    page_number: int
    holds_place: bool


class ModelTally(NamedTuple):
    model: str
    calls: int
    errors: int
    prompt_tokens: int
    completion_tokens: int
    tokens: int


def count_arrival(db: Connection, study_id: int, kind: str, where: Whereabouts) -> None:
    _add_people(db, study_id, kind, {where: 1})


def count_move(db: Connection, study_id: int, kind: str, before: Whereabouts, after: Whereabouts) -> None:
    # People only move forward, so changing where they leave before where they arrive cannot deadlock.
    _add_people(db, study_id, kind, {before: -1, after: 1})


def count_call(db: Connection, study_id: int, call: ModelTally) -> None:
    db.execute(add_to_totals(db.dialect.name, model_tallies), {"study_id": study_id, **call._asdict()})


def people(db: Connection, study_id: int, kind: str = "participant") -> dict[Whereabouts, int]:
    """How many stand where, leaving out where nobody does."""
    query = select(tallies.c.people, *tallies.c[Whereabouts._fields]).filter_by(study_id=study_id, kind=kind)
    return {Whereabouts(*where): count for count, *where in db.execute(query) if count}


def models(db: Connection, study_id: int) -> list[ModelTally]:
    query = select(*model_tallies.c[ModelTally._fields]).filter_by(study_id=study_id).order_by("model")
    return [ModelTally(*row) for row in db.execute(query)]


def _add_people(db: Connection, study_id: int, kind: str, changes: dict[Whereabouts, int]) -> None:
    rows = [
        {"study_id": study_id, "kind": kind, **where._asdict(), "people": change}
        for where, change in changes.items()
    ]
    db.execute(add_to_totals(db.dialect.name, tallies), rows)
