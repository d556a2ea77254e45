"""Comparing, taking out and repaying loans. An account holds at most one loan of each name."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from simulated_apis.amounts import Dollars
from simulated_apis.banking.bank import AccountNumber, Bank, Loan, LoanName, Offer, banking
from simulated_apis.display import decimal, usd
from simulated_apis.phrases import _
from simulated_apis.service import Receipt, Rejected
from simulated_apis.values import Count, among, in_units

LAST_PAYMENT_DAY = 28
Months = Annotated[
    Count, in_units("months?"), among("over|for"), Field(description="How many months the loan runs")
]
DayOfMonth = Annotated[
    Count,
    in_units("the|day|st|nd|rd|th"),
    among("on|day|of|each|every|month"),
    Field(description="The day of the month"),
]


def _offer(bank: Bank, name: str, amount: Decimal, months: int) -> Offer:
    if name not in bank.offers:
        raise Rejected(_("The bank offers no loan called “{name}”.", name=name))
    offer = bank.offers[name]
    if amount > offer.most or months > offer.longest:
        raise Rejected(
            _(
                "The {loan} loan is for at most {amount} and {months} months.",
                loan=name,
                amount=usd(offer.most),
                months=offer.longest,
            )
        )
    return offer


def _unpaid_loan(bank: Bank, account: str, name: str) -> Loan:
    loans = bank.account(account).loans
    if name not in loans:
        raise Rejected(_("Account {account} has no loan called “{name}”.", account=account, name=name))
    if not loans[name].owed:
        raise Rejected(_("The {loan} loan is already paid off.", loan=name))
    return loans[name]


def _monthly_payment(offer: Offer, amount: Decimal, months: int) -> Decimal:
    rate = offer.percent / 1200
    return round(amount * rate / (1 - (1 + rate) ** -months), 2)


@banking.action(says=_("List the loans on offer"))
def list_loan_offers(bank: Bank) -> Receipt:
    """List the bank's loans, with their interest and limits."""
    rows = [
        {
            _("Offer"): name,
            _("Yearly interest"): _("{percent}%", percent=decimal(str(offer.percent))),
            _("Up to"): _("{amount} and {months} months", amount=usd(offer.most), months=offer.longest),
        }
        for name, offer in bank.offers.items()
    ]
    return Receipt(message=_("Loans on offer: {total}.", total=len(rows)), rows=rows)


@banking.action(says=_("Get a quote for a {loan} loan of {amount} USD over {months} months"))
def quote_loan(bank: Bank, loan: LoanName, amount: Dollars, months: Months) -> Receipt:
    """Show a loan's cost and terms, without taking it out."""
    offer = _offer(bank, loan, amount, months)
    monthly = _monthly_payment(offer, amount, months)
    return Receipt(
        message=_("This is the quote for the {loan} loan.", loan=loan),
        details={
            _("Each month"): usd(monthly),
            _("In all"): usd(monthly * months),
            _("Payment day"): _("Always day {day}", day=offer.fixed_day)
            if offer.fixed_day
            else _("Your choice"),
        },
    )


@banking.action(says=_("Take out a {loan} loan of {amount} USD over {months} months"), writes=True)
def apply_for_loan(
    bank: Bank, account: AccountNumber, loan: LoanName, amount: Dollars, months: Months
) -> Receipt:
    """Take out a loan. The money goes into the account at once."""
    holder, offer = bank.account(account), _offer(bank, loan, amount, months)
    if loan in holder.loans:
        raise Rejected(_("Account {account} already has a {loan} loan.", account=account, loan=loan))
    holder.loans[loan] = Loan(amount=amount, months=months, owed=amount, day=offer.fixed_day or 1)
    holder.balances["USD"] = holder.balances.get("USD", Decimal(0)) + amount
    monthly = {_("Each month"): usd(_monthly_payment(offer, amount, months))}
    return Receipt(
        message=_("Your {loan} loan is approved.", loan=loan), details=holder.loans[loan].details() | monthly
    )


@banking.action(says=_("List the loans of account {account}"))
def list_loans(bank: Bank, account: AccountNumber) -> Receipt:
    """Show an account's loans, and what is still owed on each."""
    rows = [{_("Loan"): name} | loan.details() for name, loan in bank.account(account).loans.items()]
    return Receipt(
        message=_("Loans of account {account}: {total}.", account=account, total=len(rows)), rows=rows
    )


@banking.action(says=_("Repay {amount} USD of the {loan} loan"), writes=True)
def repay_loan(bank: Bank, account: AccountNumber, loan: LoanName, amount: Dollars) -> Receipt:
    """Pay back some or all of a loan, from the account's US dollars."""
    unpaid, balances = _unpaid_loan(bank, account, loan), bank.account(account).balances
    if amount > unpaid.owed:
        raise Rejected(_("Only {owed} is owed on the {loan} loan.", owed=usd(unpaid.owed), loan=loan))
    if amount > (dollars := balances.get("USD", Decimal(0))):
        raise Rejected(_("Account {account} holds only {balance}.", account=account, balance=usd(dollars)))
    unpaid.owed -= amount
    balances["USD"] = dollars - amount
    return Receipt(
        message=_("Repaid {amount} of the {loan} loan.", amount=usd(amount), loan=loan),
        details={_("Owed now"): usd(unpaid.owed), _("Left in the account"): usd(balances["USD"])},
    )


@banking.action(says=_("Pay the {loan} loan on day {day} of each month"), writes=True)
def set_payment_day(bank: Bank, account: AccountNumber, loan: LoanName, day: DayOfMonth) -> Receipt:
    """Choose the day on which a loan's monthly payment is taken."""
    unpaid, offer = _unpaid_loan(bank, account, loan), bank.offers.get(loan)
    if day > LAST_PAYMENT_DAY:
        raise Rejected(_("Choose a day from 1 to {last}, which every month has.", last=LAST_PAYMENT_DAY))
    if offer and offer.fixed_day not in (None, day):
        raise Rejected(
            _(
                "The {loan} loan is always paid on day {day}. That cannot be changed.",
                loan=loan,
                day=offer.fixed_day,
            )
        )
    unpaid.day = day
    return Receipt(
        message=_("The payment day of the {loan} loan is set.", loan=loan), details=unpaid.details()
    )
