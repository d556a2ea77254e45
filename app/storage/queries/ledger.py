"""Queries on the bonuses that have been listed for payment."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from app.storage.tables import payments, payouts


class Payout(NamedTuple):
    id: int
    at: datetime
    who: str
    cancelled: bool
    people: int
    total: Decimal


def history(db: Connection, study_id: int) -> list[Payout]:
    query = (
        select(*payouts.c["id", "at", "who", "cancelled"], func.count(), func.sum(payments.c.cents))
        .join(payments)
        .where(payouts.c.study_id == study_id)
        .group_by(payouts.c.id)
        .order_by(payouts.c.id)
    )
    return [Payout._make((*row[:-1], _amount(row[-1]))) for row in db.execute(query)]


def paid_to(db: Connection, ids: Sequence[int]) -> dict[int, Decimal]:
    to = payments.c.participant_id
    query = select(to, func.sum(payments.c.cents)).join(payouts).where(to.in_(ids), ~payouts.c.cancelled)
    paid = dict.fromkeys(ids, 0) | dict(db.execute(query.group_by(to)).all())
    return {who: _amount(cents) for who, cents in paid.items()}


def lines(db: Connection, payout_id: int) -> dict[int, Decimal]:
    query = (
        select(payments.c.participant_id, payments.c.cents)
        .filter_by(payout_id=payout_id)
        .order_by("participant_id")
    )
    return {participant_id: _amount(cents) for participant_id, cents in db.execute(query)}


def add(db: Connection, study_id: int, who: str, amounts: Mapping[int, Decimal]) -> int:
    insert = payouts.insert().values(study_id=study_id, who=who, cancelled=False)
    payout_id = int(db.execute(insert.returning(payouts.c.id)).scalar_one())
    rows = [
        {"payout_id": payout_id, "participant_id": to, "cents": int(100 * amount)}
        for to, amount in amounts.items()
    ]
    db.execute(payments.insert(), rows)
    return payout_id


def cancel(db: Connection, payout_id: int) -> None:
    db.execute(payouts.update().filter_by(id=payout_id).values(cancelled=True))


def _amount(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)
