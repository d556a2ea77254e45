"""Queries on the bonuses that have been listed for payment."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from app.storage.tables import payments, payouts


class Payout(NamedTuple):
    """One bonus file. It counts as paid unless it is cancelled."""

    id: int
    at: datetime
    who: str
    cancelled: bool
    people: int
    total: Decimal


def history(db: Connection, study_id: int) -> list[Payout]:
    totals = func.count().label("people"), func.sum(payments.c.cents).label("cents")
    query = (
        select(*payouts.c["id", "at", "who", "cancelled"], *totals)
        .join(payments)
        .where(payouts.c.study_id == study_id)
        .group_by(payouts.c.id)
        .order_by(payouts.c.id)
    )
    return [
        Payout(row.id, row.at, row.who, row.cancelled, row.people, _amount(row.cents))
        for row in db.execute(query)
    ]


def paid_to(db: Connection, ids: Sequence[int]) -> dict[int, Decimal]:
    """What each of these participants has been paid so far, which may be nothing."""
    query = (
        select(payments.c.participant_id, func.sum(payments.c.cents))
        .join(payouts)
        .where(payments.c.participant_id.in_(ids), ~payouts.c.cancelled)
        .group_by(payments.c.participant_id)
    )
    cents = dict(db.execute(query).all())
    return {participant_id: _amount(cents.get(participant_id, 0)) for participant_id in ids}


def lines(db: Connection, payout_id: int) -> dict[int, Decimal]:
    """The amount for each participant in one payout."""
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
        {"payout_id": payout_id, "participant_id": participant_id, "cents": int(100 * amount)}
        for participant_id, amount in amounts.items()
    ]
    db.execute(payments.insert(), rows)
    return payout_id


def cancel(db: Connection, payout_id: int) -> None:
    db.execute(payouts.update().filter_by(id=payout_id).values(cancelled=True))


def _amount(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)
