"""Paying bonuses: each participant's balance, and bonus files that list no amount twice."""

from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.base import Refused
from app.domain.measures.pay import still_owed
from app.export.records import Record
from app.storage.queries import audit_log, ledger, participants, recruits
from app.usecases.audit import StudySentence
from app.usecases.authoring.drafts import fingerprint
from app.usecases.installation import Installation, NotFound, find_study
from app.usecases.results.export import records


class BonusAccount(NamedTuple):
    """What one participant has earned and been paid, and what else bears on paying them."""

    row: participants.ParticipantRow
    recruit: recruits.Recruit
    earned: Decimal
    paid: Decimal
    unrated_plans: int
    attention_failures: int

    @property
    def owed(self) -> Decimal:
        return still_owed(self.earned, self.paid)


class Books(NamedTuple):
    """A study's bonus accounts, and the ledger of the bonus files made so far."""

    accounts: list[BonusAccount]
    payouts: list[ledger.Payout]

    @property
    def owed(self) -> dict[int, Decimal]:
        """By participant's id, for those who are owed anything."""
        return {account.row.id: account.owed for account in self.accounts if account.owed}

    @property
    def seal(self) -> str:
        """A fingerprint that changes with the ledger, and with what is owed."""
        return fingerprint(repr((self.payouts, self.owed)))


def books(installation: Installation, slug: str) -> Books:
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        accounts = [_account(record) for record in records(installation, db, study_id)]
        return Books(accounts, ledger.history(db, study_id))


def pay_out(installation: Installation, slug: str, who: str, seal: str) -> int:
    """Enter what is owed in the ledger, if that is still what the researcher saw. Gives the payout's id."""
    # Working out the bonuses takes long, so it is done before the write begins.
    current = books(installation, slug)
    owed = current.owed
    with installation.db.write() as db:
        study_id = find_study(db, slug).id
        if seal != current.seal or ledger.history(db, study_id) != current.payouts:
            raise Refused("The amounts have changed since you looked, so no new file was made.")
        if not owed:
            raise Refused("Nobody is owed anything.")
        payout_id = ledger.add(db, study_id, who, owed)
        entry = StudySentence.BONUS_FILE_MADE.format(
            number=payout_id, total=sum(owed.values()), people=len(owed)
        )
        audit_log.note(db, who, slug, entry)
    return payout_id


def bonus_file(installation: Installation, slug: str, payout_id: int) -> str:
    """Lines of `id,amount`, as Prolific takes them. Without a recruiter, pseudonyms stand for the ids."""
    lines = []
    with installation.db.read() as db:
        _require_payout(db, slug, payout_id)
        for participant_id, amount in ledger.lines(db, payout_id).items():
            row = participants.by_id(db, participant_id)
            if row.status != "erased":
                payee = recruits.of(db, row.id).person or row.pseudonym
                lines.append(f"{payee},{amount}\n")
    return "".join(lines)


def cancel_payout(installation: Installation, slug: str, who: str, payout_id: int) -> None:
    """Cancel a bonus file that was never sent. Its amounts are owed again."""
    with installation.db.write() as db:
        _require_payout(db, slug, payout_id)
        ledger.cancel(db, payout_id)
        audit_log.note(db, who, slug, StudySentence.BONUS_FILE_CANCELLED.format(number=payout_id))


def _account(record: Record) -> BonusAccount:
    return BonusAccount(
        # All accounts are held at once, and the cached state is most of a row's size.
        row=record.row._replace(state=""),
        recruit=recruits.of(record.db, record.row.id),
        earned=record.bonus or Decimal(0),
        paid=record.paid,
        unrated_plans=record.plans_awaiting_rating,
        attention_failures=record.failed_attention_checks,
    )


def _require_payout(db: Connection, slug: str, payout_id: int) -> None:
    payouts = ledger.history(db, find_study(db, slug).id)
    if not any(payout.id == payout_id and not payout.cancelled for payout in payouts):
        raise NotFound("There is no such bonus file, or it was cancelled.")
