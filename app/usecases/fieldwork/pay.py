"""Paying bonuses: each participant's balance, and bonus files that list no amount twice."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.base import Refused, counted
from app.domain.measures.pay import still_owed
from app.domain.study.submissions import REJECTED
from app.storage.queries import audit_log, ledger, plans, submissions
from app.storage.queries.earnings import Payee
from app.storage.queries.ledger import Destination
from app.storage.queries.participants import pseudonym_of
from app.storage.queries.submissions import Listing
from app.usecases.audit import StudySentence
from app.usecases.authoring.drafts import fingerprint
from app.usecases.fieldwork import earnings, reconcile
from app.usecases.fieldwork.people import find_person
from app.usecases.installation import Installation, NotFound, find_study

_NOTHING = Decimal("0.00")
_CHOICE_SENTENCES = {
    True: StudySentence.PAID_ANYWAY,
    False: StudySentence.LEFT_OUT_OF_BONUSES,
    None: StudySentence.BACK_IN_BONUSES,
}


class BonusAccount(NamedTuple):
    """What one participant has earned and been paid, and what else bears on paying them."""

    row: Payee
    earned: Decimal
    paid: Decimal
    # By sitting, what the next bonus files will list.
    due: dict[int, Decimal]
    # What they would list too, but for a rejection or the researcher's choice.
    withheld: Decimal
    # The researcher's word on whether to pay them, if there is one.
    choice: bool | None
    unrated_plans: int
    attention_failures: int | None

    @property
    def owed(self) -> Decimal:
        return sum(self.due.values(), _NOTHING)


class NextFile(NamedTuple):
    """A bonus file that could be made now. `amounts` is by the participant's id."""

    destination: Destination
    amounts: dict[int, Decimal]

    @property
    def total(self) -> Decimal:
        return sum(self.amounts.values(), _NOTHING)


@dataclass(frozen=True)
class Books:
    """A study's bonus accounts, its bonus files made and to be made, and how it compares with Prolific."""

    accounts: list[BonusAccount]
    payouts: list[ledger.Payout]
    next_files: list[NextFile]
    comparison: reconcile.Comparison | None
    sittings: int

    @cached_property
    def owed(self) -> dict[int, Decimal]:
        """By participant's id, for those who are owed anything."""
        return {account.row.id: account.owed for account in self.accounts if account.due}

    @property
    def names_studies(self) -> bool:
        """Whether any file, made or to be made, names its study at the recruiter."""
        destinations = [file.destination for file in self.next_files] + [
            each.destination for each in self.payouts
        ]
        return any(destination.recruiter_study for destination in destinations)

    @cached_property
    def seal(self) -> str:
        """A fingerprint that changes with the ledger, and with what is owed."""
        return fingerprint(repr((self.payouts, self.next_files)))


def books(installation: Installation, slug: str, in_request: bool = False) -> Books:
    """The books as they stand. `in_request`, it raises `NotWorkedOut` rather than read many logs."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        summaries = earnings.Summaries(installation, db, study_id)
        made = summaries.fill_in(in_request)
        listed = submissions.listed(db, study_id)
        accounts = _accounts(installation, db, study_id, summaries, listed)
        found = Books(
            accounts=accounts,
            payouts=ledger.history(db, study_id),
            next_files=_next_files(db, study_id, accounts),
            comparison=reconcile.compare(summaries.payees, summaries.sittings, listed),
            sittings=reconcile.most_sittings(installation, db, study_id),
        )
    earnings.store(installation, made)
    return found


def pay_out(
    installation: Installation, slug: str, who: str, seal: str, index: int = 0, in_request: bool = False
) -> int:
    """Enters one of the next files in the ledger, if the books are as they were seen. Gives its id."""
    # The books take a while, so they are read before the write begins.
    current = books(installation, slug, in_request)
    with installation.db.write() as db:
        study_id = find_study(db, slug).id
        if seal != current.seal or ledger.history(db, study_id) != current.payouts:
            raise Refused("The amounts have changed since you looked, so no new file was made.")
        if not 0 <= index < len(current.next_files):
            raise Refused("Nobody is owed anything.")
        file = current.next_files[index]
        payout_id = ledger.add(db, study_id, who, file.destination, file.amounts)
        entry = StudySentence.BONUS_FILE_MADE.format(
            number=payout_id, total=file.total, people=counted(len(file.amounts), "person", "people")
        )
        audit_log.note(db, who, slug, entry)
    return payout_id


def bonus_file(installation: Installation, slug: str, payout_id: int) -> str:
    """Lines of `id,amount`, as Prolific takes them. Without a recruiter, pseudonyms stand for the ids."""
    with installation.db.read() as db:
        _require_payout(db, slug, payout_id)
        lines = ledger.lines(db, payout_id)
    return "".join(
        f"{person or pseudonym_of('participant', number)},{amount}\n" for number, person, amount in lines
    )


def cancel_payout(installation: Installation, slug: str, who: str, payout_id: int) -> None:
    """Cancel a bonus file that was never sent. Its amounts are owed again."""
    with installation.db.write() as db:
        _require_payout(db, slug, payout_id)
        ledger.cancel(db, payout_id)
        audit_log.note(db, who, slug, StudySentence.BONUS_FILE_CANCELLED.format(number=payout_id))


def choose(installation: Installation, slug: str, who: str, pseudonym: str, pays: bool | None) -> None:
    """Leaves someone out of later bonus files, or pays them despite a rejection. None undoes either."""
    with installation.db.write() as db:
        row = find_person(db, slug, pseudonym)
        if row.status == "erased":
            raise Refused("Their data is erased, so they cannot be paid a bonus.")
        ledger.choose(db, row.id, pays)
        audit_log.note(db, who, slug, _CHOICE_SENTENCES[pays].format(pseudonym=row.pseudonym))


def _accounts(
    installation: Installation,
    db: Connection,
    study_id: int,
    summaries: earnings.Summaries,
    listed: Mapping[tuple[str | None, int], Listing],
) -> list[BonusAccount]:
    rates = {version_id: installation.version(db, version_id).pay for version_id in summaries.sittings}
    qualities = {}
    if any(pay.per_good_plan for pay in rates.values()):
        qualities = {plan.digest: plan.quality for plan in plans.of_study(db, study_id)}
    payments, choices = ledger.paid_by_sitting(db, study_id), ledger.choices(db, study_id)
    rejected = {key for key, listing in listed.items() if listing.status == REJECTED}
    accounts = []
    for payee in summaries.payees:
        summary, pay = summaries.of(payee.id), rates[payee.version_id]
        earned = summary.amounts(pay, payee.cell, qualities)
        paid, choice = payments.get(payee.id, {}), choices.get(payee.id)
        due, withheld = {}, _NOTHING
        for sitting, amount in enumerate(still_owed(earned, paid), 1):
            pays = (payee.hash, sitting) not in rejected if choice is None else choice
            if not pays:
                withheld += amount
            elif amount:
                due[sitting] = amount
        accounts.append(
            BonusAccount(
                row=payee,
                earned=sum(earned, _NOTHING),
                paid=sum(paid.values(), _NOTHING),
                due=due,
                withheld=withheld,
                choice=choice,
                unrated_plans=summary.unrated_plans(pay, qualities),
                attention_failures=summary.attention_failures,
            )
        )
    return accounts


def _next_files(db: Connection, study_id: int, accounts: list[BonusAccount]) -> list[NextFile]:
    """A file for each sitting and study at the recruiter, since a list can be sent to only one study."""
    came_from = {key: study for key, (_, study) in submissions.in_study(db, study_id).items()}
    studies_of: dict[int, set[str]] = defaultdict(set)
    for study, sitting in submissions.sittings_by_study(db, study_id).items():
        studies_of[sitting].add(study)
    # Someone whose link did not name its study belongs to the sitting's only one.
    only_study = {sitting: min(studies) for sitting, studies in studies_of.items() if len(studies) == 1}
    files: dict[Destination, dict[int, Decimal]] = defaultdict(dict)
    for account in accounts:
        for sitting, amount in account.due.items():
            recruiter_study = came_from.get((account.row.id, sitting))
            # The first release stored no studies, so its people may be from one that is not known here.
            if not recruiter_study and (account.row.id, 1) in came_from:
                recruiter_study = only_study.get(sitting)
            files[Destination(sitting, recruiter_study)][account.row.id] = amount
    in_order = sorted(files, key=lambda destination: (destination.sitting, destination.recruiter_study or ""))
    return [NextFile(destination, files[destination]) for destination in in_order]


def _require_payout(db: Connection, slug: str, payout_id: int) -> None:
    payouts = ledger.history(db, find_study(db, slug).id)
    if not any(payout.id == payout_id and not payout.cancelled for payout in payouts):
        raise NotFound("There is no such bonus file, or it was cancelled.")
