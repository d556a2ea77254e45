"""Finding payment cards, paying them off and listing their bills."""

from typing import Annotated

from pydantic import Field

from simulated_apis.amounts import Dollars
from simulated_apis.banking.bank import Bank, CardDigits, CardNumber, Payment, banking
from simulated_apis.display import show, usd
from simulated_apis.phrases import _
from simulated_apis.service import Receipt, Rejected
from simulated_apis.values import Count, among, in_units, reads

LastDigits = Annotated[
    CardDigits,
    reads(lambda text: text.lstrip("*•xX.… -") or text),
    among("credit|savings|card|number|its|last|digits|are|that|ends|ending|in|with"),
]


@banking.action(says=_("Find the card ending {last_digits}"))
def find_card(
    bank: Bank, last_digits: Annotated[LastDigits, Field(description="The last few digits of the card")]
) -> Receipt:
    """Find a card's full number from its last digits."""
    numbers = [number for number in bank.cards if number.endswith(last_digits)]
    if not numbers:
        raise Rejected(_("No card ends in {last_digits}.", last_digits=last_digits))
    if len(numbers) > 1:
        raise Rejected(_("More than one card ends in {last_digits}.", last_digits=last_digits))
    return Receipt(message=_("Found one card."), details={_("Full number"): numbers[0]})


@banking.action(says=_("Look up the debt on card {card}"))
def get_card_debt(bank: Bank, card: CardNumber) -> Receipt:
    """Show what is owed on a credit card."""
    return Receipt(message=_("Card {card} owes {debt}.", card=card, debt=usd(bank.card(card, "credit").debt)))


@banking.action(says=_("Pay {amount} USD from card {from_card} to card {to_card}"), writes=True)
def pay_card(
    bank: Bank,
    from_card: Annotated[CardDigits, Field(description="The savings card's full number")],
    to_card: Annotated[CardDigits, Field(description="The credit card's full number")],
    amount: Dollars,
) -> Receipt:
    """Pay off a credit card from a savings card."""
    savings, credit = bank.card(from_card, "savings"), bank.card(to_card, "credit")
    if amount > savings.balance:
        raise Rejected(_("Card {card} holds only {balance}.", card=from_card, balance=usd(savings.balance)))
    savings.balance -= amount
    credit.debt -= amount
    bank.payments.append(Payment(from_card=from_card, to_card=to_card, amount=amount))
    return Receipt(
        message=_("Paid {amount}.", amount=usd(amount)),
        details={
            _("Debt before"): usd(credit.debt + amount),
            _("Debt now"): usd(credit.debt),
            _("Savings left"): usd(savings.balance),
        },
    )


def _days_listed(card: str, days: int) -> tuple[str, range]:
    return card, range(days + 1)


@banking.action(says=_("List the next {days} days of bills on card {card}"), covers=_days_listed)
def list_card_bills(
    bank: Bank,
    card: CardNumber,
    days: Annotated[
        Count,
        in_units("days?"),
        among("in|for|next|coming|ahead"),
        Field(description="How many days ahead to look"),
    ],
) -> Receipt:
    """List the bills that will soon be charged to a card."""
    rows = [
        {_("Due"): show(bill.due), _("Payee"): bill.payee, _("Amount"): usd(bill.amount)}
        for bill in bank.card(card).bills
        if 0 <= (bill.due - bank.today).days <= days
    ]
    return Receipt(
        message=_("Bills due in the next {days} days: {total}.", days=days, total=len(rows)), rows=rows
    )
