"""Queries on the bonuses that have been listed for payment."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from app.storage.tables import participants, pay_choices, payments, payouts, recruits

_CENTS_PAID = (
    select(payments.c.participant_id, func.sum(payments.c.cents))
    .join(payouts)
    .where(payments.c.participant_id.in_(bindparam("ids", expanding=True)), ~payouts.c.cancelled)
    .group_by(payments.c.participant_id)
)


class Destination(NamedTuple):
    """The sitting that a bonus file pays for, and its study at the recruiter, as far as they are known."""

    sitting: int | None
    recruiter_study: str | None


class Payout(NamedTuple):
    """One bonus file. It counts as paid unless it is cancelled.

    `people` and `total` are what it holds now. Those who were erased after it was made are counted apart.
    """

    id: int
    at: datetime
    who: str
    cancelled: bool
    destination: Destination
    people: int
    total: Decimal
    erased_people: int
    erased_total: Decimal


def history(db: Connection, study_id: int) -> list[Payout]:
    is_erased = participants.c.status == "erased"
    query = (
        select(
            payouts,
            func.count().filter(~is_erased).label("people"),
            func.sum(payments.c.cents).filter(~is_erased).label("cents"),
            func.count().filter(is_erased).label("erased_people"),
            func.sum(payments.c.cents).filter(is_erased).label("erased_cents"),
        )
        .select_from(payouts.join(payments).join(participants))
        .where(payouts.c.study_id == study_id)
        .group_by(payouts.c.id)
        .order_by(payouts.c.id)
    )
    return [
        Payout(
            id=row.id,
            at=row.at,
            who=row.who,
            cancelled=row.cancelled,
            destination=Destination(row.sitting, row.recruiter_study),
            people=row.people,
            total=_amount(row.cents or 0),
            erased_people=row.erased_people,
            erased_total=_amount(row.erased_cents or 0),
        )
        for row in db.execute(query)
    ]


def paid_by_sitting(db: Connection, study_id: int) -> dict[int, dict[int | None, Decimal]]:
    """What a study has paid, by the participant's id and then by the sitting."""
    query = (
        select(payments.c.participant_id, payouts.c.sitting, func.sum(payments.c.cents))
        .join(payouts)
        .where(payouts.c.study_id == study_id, ~payouts.c.cancelled)
        .group_by(payments.c.participant_id, payouts.c.sitting)
    )
    paid: dict[int, dict[int | None, Decimal]] = defaultdict(dict)
    for participant_id, sitting, cents in db.execute(query):
        paid[participant_id][sitting] = _amount(cents)
    return paid


def paid_to(db: Connection, ids: Sequence[int]) -> dict[int, Decimal]:
    """What each of these participants has been paid so far, which may be nothing."""
    cents = dict(db.execute(_CENTS_PAID, {"ids": ids}).all())
    return {participant_id: _amount(cents.get(participant_id, 0)) for participant_id in ids}


def lines(db: Connection, payout_id: int) -> list[tuple[int, str | None, Decimal]]:
    """The number, the id at the recruiter and the amount of each person in a payout who is not erased."""
    query = (
        select(participants.c.number, recruits.c.person, payments.c.cents)
        .select_from(payments.join(participants))
        .outerjoin(recruits, recruits.c.participant_id == participants.c.id)
        .where(payments.c.payout_id == payout_id, participants.c.status != "erased")
        .order_by(participants.c.number)
    )
    return [(number, person, _amount(cents)) for number, person, cents in db.execute(query)]


def add(
    db: Connection, study_id: int, who: str, destination: Destination, amounts: Mapping[int, Decimal]
) -> int:
    insert = payouts.insert().values(study_id=study_id, who=who, cancelled=False, **destination._asdict())
    payout_id = int(db.execute(insert.returning(payouts.c.id)).scalar_one())
    rows = [
        {"payout_id": payout_id, "participant_id": participant_id, "cents": int(100 * amount)}
        for participant_id, amount in amounts.items()
    ]
    db.execute(payments.insert(), rows)
    return payout_id


def cancel(db: Connection, payout_id: int) -> None:
    db.execute(payouts.update().filter_by(id=payout_id).values(cancelled=True))


def choices(db: Connection, study_id: int) -> dict[int, bool]:
    """Whether to pay, by the id of each participant about whom a researcher has said so."""
    query = select(pay_choices).join(participants).where(participants.c.study_id == study_id)
    return dict(db.execute(query).all())


def choose(db: Connection, participant_id: int, pays: bool | None) -> None:
    """Notes whether to pay someone. None leaves it to the rules again."""
    db.execute(pay_choices.delete().filter_by(participant_id=participant_id))
    if pays is not None:
        db.execute(pay_choices.insert().values(participant_id=participant_id, pays=pays))


def _amount(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)
