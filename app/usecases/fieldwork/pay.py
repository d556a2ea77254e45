"""Bonuses: what each person is owed, and bonus files that list no amount twice."""

from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.base import Refused
from app.storage.queries import audit_log, ledger, participants, recruits
from app.usecases.authoring.drafts import fingerprint
from app.usecases.installation import Installation, NotFound, find_study
from app.usecases.results.export import records


class Account(NamedTuple):
    row: participants.ParticipantRow
    recruit: recruits.Recruit
    earned: Decimal
    paid: Decimal
    unrated_plans: int
    attention_failures: int

    @property
    def owed(self) -> Decimal:
        """A rating that falls after a payment takes nothing back."""
        return max(self.earned - self.paid, Decimal(0))


class Books(NamedTuple):
    accounts: list[Account]
    payouts: list[ledger.Payout]

    @property
    def owed(self) -> dict[int, Decimal]:
        return {account.row.id: account.owed for account in self.accounts if account.owed}

    @property
    def seal(self) -> str:
        """Changes with the ledger, and with what is owed."""
        return fingerprint(repr((self.payouts, self.owed)))


def books(installation: Installation, slug: str) -> Books:
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        accounts = [
            Account(
                who.row._replace(state=""),
                recruits.of(db, who.row.id),
                who.bonus or Decimal(0),
                who.paid,
                sum(bool(each.quality and not each.quality.value) for each in who.verdicts)
                if who.bonus is not None and who.study.pay.per_good_plan
                else 0,
                who.failed_attention_checks,
            )
            for who in records(installation, db, study_id)
        ]
        return Books(accounts, ledger.history(db, study_id))


def pay_out(installation: Installation, slug: str, who: str, seal: str) -> int:
    """Enters what is owed in the ledger, if that is still what the researcher saw."""
    seen = books(installation, slug)
    with installation.db.write() as db:
        study_id = find_study(db, slug).id
        if seal != seen.seal or ledger.history(db, study_id) != seen.payouts:
            raise Refused("The amounts have changed since you looked, so no new file was made.")
        if not seen.owed:
            raise Refused("Nobody is owed anything.")
        payout_id = ledger.add(db, study_id, who, seen.owed)
        audit_log.note(
            db,
            who,
            slug,
            f"Made bonus file {payout_id}, of {sum(seen.owed.values())} for {len(seen.owed):,} people",
        )
    return payout_id


def bonus_file(installation: Installation, slug: str, payout_id: int) -> str:
    """Lines of `id,amount`, as Prolific takes them. Without a recruiter, pseudonyms stand for the ids."""
    with installation.db.read() as db:
        _standing(db, slug, payout_id)
        listed = ((participants.by_id(db, to), amount) for to, amount in ledger.lines(db, payout_id).items())
        return "".join(
            f"{recruits.of(db, row.id).person or row.pseudonym},{amount}\n"
            for row, amount in listed
            if row.status != "erased"
        )


def cancel_payout(installation: Installation, slug: str, who: str, payout_id: int) -> None:
    """For a file that was never sent. Its amounts are owed again."""
    with installation.db.write() as db:
        _standing(db, slug, payout_id)
        ledger.cancel(db, payout_id)
        audit_log.note(db, who, slug, f"Cancelled bonus file {payout_id}")


def _standing(db: Connection, slug: str, payout_id: int) -> None:
    if not any(
        each.id == payout_id and not each.cancelled for each in ledger.history(db, find_study(db, slug).id)
    ):
        raise NotFound("There is no such bonus file, or it was cancelled.")
