"""Running counts of participants and of model calls. Each changes in the transaction that it counts."""

from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection, Executable, Table, select

from app.storage.queries.upserts import insert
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


def count_person(db: Connection, study_id: int, kind: str, *changes: tuple[Whereabouts, int]) -> None:
    """People only move forward, so listing where they leave before where they arrive cannot deadlock."""
    rows = [{"study_id": study_id, "kind": kind, **at._asdict(), "people": change} for at, change in changes]
    db.execute(adding(db.dialect.name, tallies), rows)


def count_call(db: Connection, study_id: int, call: ModelTally) -> None:
    db.execute(adding(db.dialect.name, model_tallies), {"study_id": study_id, **call._asdict()})


def people(db: Connection, study_id: int, kind: str = "participant") -> dict[Whereabouts, int]:
    query = select(*tallies.c[Whereabouts._fields], tallies.c.people).filter_by(study_id=study_id, kind=kind)
    return {Whereabouts(*row[:-1]): row[-1] for row in db.execute(query) if row[-1]}


def models(db: Connection, study_id: int) -> list[ModelTally]:
    query = select(*model_tallies.c[ModelTally._fields]).filter_by(study_id=study_id).order_by("model")
    return [ModelTally(*row) for row in db.execute(query)]


@cache
def adding(dialect: str, table: Table) -> Executable:
    """Adds a row's amounts to those of the row with the same key, if there is one."""
    new = insert(dialect, table)
    sums = {each.name: each + new.excluded[each.name] for each in table.c if not each.primary_key}
    return new.on_conflict_do_update(index_elements=table.primary_key, set_=sums)
