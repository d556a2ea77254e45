"""What the bank remembers, and the service on which its actions are declared."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from operator import not_
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from simulated_apis.amounts import read_currency
from simulated_apis.display import money, show, usd
from simulated_apis.phrases import _
from simulated_apis.service import Receipt, Record, Rejected, Service, World
from simulated_apis.values import Digits, Title, among, in_units, one_of, plain

Currency = Annotated[
    Literal["USD", "EUR", "GBP", "JPY"],
    one_of(USD=r"dollars?|\$", EUR="euros?|€", GBP="pounds?|sterling|£", JPY="yen|¥"),
]
TradedCurrency = Annotated[Currency, BeforeValidator(read_currency)]
AccountNumber = Annotated[Digits, among("account|number|no"), Field(description="The account number")]
CardDigits = Annotated[Digits, among("credit|savings|card|full|number|no")]
CardNumber = Annotated[CardDigits, Field(description="The card's full number")]
LoanName = Annotated[Title, in_units("loan"), among("offer"), Field(description="The loan's name")]


class Offer(Record):
    percent: Annotated[Decimal, Field(gt=0)]
    most: Decimal
    longest: int
    fixed_day: int | None = None


class Loan(Record):
    amount: Decimal
    months: int
    owed: Decimal
    day: int = 1

    def details(self) -> dict[str, str]:
        return {
            _("Borrowed"): _("{amount} over {months} months", amount=usd(self.amount), months=self.months),
            _("Still owed"): usd(self.owed),
            _("Payment day"): str(self.day),
        }


class Account(Record):
    password: str
    balances: dict[Currency, Decimal]
    logged_in: bool = False
    # Most banks have no loans, and every trial stores its world.
    loans: dict[LoanName, Loan] = Field(default_factory=dict, exclude_if=not_)


class Bill(Record):
    due: date
    payee: str
    amount: Decimal


class Card(Record):
    kind: Literal["credit", "savings"]
    balance: Decimal = Decimal(0)
    debt: Decimal = Decimal(0)
    bills: list[Bill] = Field(default_factory=list)

    def summary(self, last_digits: str) -> Receipt:
        if self.kind == "credit":
            heading = _("Credit card ending {last_digits}", last_digits=last_digits)
            return Receipt(message=heading, details={_("Debt"): usd(self.debt)})
        heading = _("Savings card ending {last_digits}", last_digits=last_digits)
        return Receipt(message=heading, details={_("Balance"): usd(self.balance)})


class Trade(Record):
    account: str
    side: Literal["buy", "sell"]
    currency: Currency
    amount: Decimal
    other: Currency


class Payment(Record):
    from_card: str
    to_card: str
    amount: Decimal


class Bank(World):
    accounts: dict[str, Account] = Field(default_factory=dict)
    cards: dict[str, Card] = Field(default_factory=dict)
    dollar_value: dict[Currency, Annotated[Decimal, Field(gt=0)]] = Field(default_factory=dict)
    trades: list[Trade] = Field(default_factory=list)
    payments: list[Payment] = Field(default_factory=list)
    offers: dict[LoanName, Offer] = Field(default_factory=dict, exclude_if=not_)

    def account(self, number: str) -> Account:
        if number not in self.accounts:
            raise Rejected(_("There is no account {account}.", account=number))
        if not self.accounts[number].logged_in:
            raise Rejected(_("Log in to account {account} first.", account=number))
        return self.accounts[number]

    def card(self, number: str, kind: str | None = None) -> Card:
        if number not in self.cards:
            raise Rejected(
                _(
                    "There is no card with the number {number}. The bank needs a card's full number.",
                    number=number,
                )
            )
        if kind == "credit" and self.cards[number].kind != kind:
            raise Rejected(_("Card {card} is not a credit card.", card=number))
        if kind == "savings" and self.cards[number].kind != kind:
            raise Rejected(_("Card {card} is not a savings card.", card=number))
        return self.cards[number]

    def settle(self, trade: Trade) -> Receipt:
        """Carries out a trade at the rates in `dollar_value`."""
        balances = self.account(trade.account).balances
        if trade.currency == trade.other:
            raise Rejected(_("A trade needs two different currencies."))
        for currency in (trade.currency, trade.other):
            if currency not in self.dollar_value:
                raise Rejected(_("The bank does not trade {currency}.", currency=currency))
        worth = round(trade.amount * self.dollar_value[trade.currency] / self.dollar_value[trade.other], 2)
        if trade.side == "buy":
            gained, received = trade.currency, trade.amount
            spent, paid = trade.other, worth
        else:
            gained, received = trade.other, worth
            spent, paid = trade.currency, trade.amount
        held = balances.get(spent, Decimal(0))
        if paid > held:
            raise Rejected(
                _(
                    "That takes {amount}, and the account holds only {held}.",
                    amount=money(paid, spent),
                    held=held,
                )
            )
        balances[spent] = held - paid
        balances[gained] = balances.get(gained, Decimal(0)) + received
        self.trades.append(trade)
        amount = money(trade.amount, trade.currency)
        return Receipt(
            message=_("Bought {amount}.", amount=amount)
            if trade.side == "buy"
            else _("Sold {amount}.", amount=amount),
            details={
                _("Paid"): money(paid, spent),
                _("Received"): money(received, gained),
                _("Trade number"): f"FX-{4100 + len(self.trades)}",
            },
        )

    def facts(self) -> Iterator[str]:
        for trade in self.trades:
            yield f"{trade.account}: {trade.side} {plain(trade.amount)} {trade.currency} for {trade.other}"
        cents: Counter[tuple[str, str]] = Counter()
        for payment in self.payments:
            cents[payment.from_card, payment.to_card] += int(payment.amount * 100)
        for (from_card, to_card), total in cents.items():
            yield f"paid {plain(Decimal(total) / 100)} USD from card {from_card} to card {to_card}"
        for number, account in self.accounts.items():
            for name, loan in account.loans.items():
                yield f"{number}: {name} loan; {'; '.join(loan.details().values())}"

    def panel(self) -> list[Receipt]:
        accounts = [
            Receipt(message=_("Account {account}", account=number), details=holdings(account))
            for number, account in self.accounts.items()
        ]
        cards = [card.summary(number[-5:]) for number, card in self.cards.items()]
        loans = [
            Receipt(message=_("{loan} loan", loan=name), details=loan.details())
            for account in self.accounts.values()
            for name, loan in account.loans.items()
        ]
        return accounts + cards + loans


def holdings(account: Account) -> dict[str, str]:
    return {currency: show(amount) for currency, amount in account.balances.items()}


banking = Service("banking", Bank)
