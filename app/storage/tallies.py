"""Running counts of participants and of model calls. Each changes in the transaction that it counts."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, Table, select

from app.storage.tables import model_tallies, tallies


class Standing(NamedTuple):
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


def count_person(db: Connection, study_id: int, kind: str, standing: Standing, change: int) -> None:
    _raise(db, tallies, {"study_id": study_id, "kind": kind, **standing._asdict()}, {"people": change})


def count_call(db: Connection, study_id: int, call: ModelTally) -> None:
    amounts = call._asdict()
    _raise(db, model_tallies, {"study_id": study_id, "model": amounts.pop("model")}, amounts)


def people(db: Connection, study_id: int, kind: str = "participant") -> dict[Standing, int]:
    query = select(*tallies.c[Standing._fields], tallies.c.people).filter_by(study_id=study_id, kind=kind)
    return {Standing(*row[:-1]): row[-1] for row in db.execute(query) if row[-1]}


def models(db: Connection, study_id: int) -> list[ModelTally]:
    query = select(*model_tallies.c[ModelTally._fields]).filter_by(study_id=study_id).order_by("model")
    return [ModelTally(*row) for row in db.execute(query)]


def _raise(db: Connection, table: Table, key: Mapping[str, object], amounts: Mapping[str, int]) -> None:
    sums = {name: table.c[name] + amount for name, amount in amounts.items()}
    if not db.execute(table.update().filter_by(**key).values(sums)).rowcount:
        db.execute(table.insert().values(**key, **amounts))
