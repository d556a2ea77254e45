"""A bank with currency accounts and payment cards."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from simulated_apis.display import show
from simulated_apis.service import Receipt, Record, Rejected, Service, World
from simulated_apis.values import Count, Digits, Money, Text, in_units, one_of, plain

Currency = Annotated[
    Literal["USD", "EUR", "GBP", "JPY"],
    one_of(USD=r"dollars?|\$", EUR="euros?|€", GBP="pounds?|sterling|£", JPY="yen|¥"),
]
AccountNumber = Annotated[Digits, Field(description="The account number")]
CardNumber = Annotated[Digits, Field(description="The card's full number")]


class Account(Record):
    password: str
    balances: dict[Currency, Decimal]
    logged_in: bool = False


class Bill(Record):
    due: date
    payee: str
    amount: Decimal


class Card(Record):
    kind: Literal["credit", "savings"]
    balance: Decimal = Decimal(0)
    debt: Decimal = Decimal(0)
    bills: list[Bill] = Field(default_factory=list)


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

    def account(self, number: str) -> Account:
        if number not in self.accounts:
            raise Rejected(f"There is no account {number}.")
        if not self.accounts[number].logged_in:
            raise Rejected(f"Log in to account {number} first.")
        return self.accounts[number]

    def card(self, number: str, kind: str | None = None) -> Card:
        if number not in self.cards:
            raise Rejected(f"There is no card with the number {number}. The bank needs a card's full number.")
        if kind and self.cards[number].kind != kind:
            raise Rejected(f"Card {number} is not a {kind} card.")
        return self.cards[number]

    def settle(self, trade: Trade) -> Receipt:
        balances = self.account(trade.account).balances
        if trade.currency == trade.other:
            raise Rejected("A trade needs two different currencies.")
        for currency in (trade.currency, trade.other):
            if currency not in self.dollar_value:
                raise Rejected(f"The bank does not trade {currency}.")
        worth = round(trade.amount * self.dollar_value[trade.currency] / self.dollar_value[trade.other], 2)
        sides = [(trade.currency, trade.amount), (trade.other, worth)]
        (gained, received), (spent, paid) = sides if trade.side == "buy" else sides[::-1]
        if paid > (held := balances.get(spent, Decimal(0))):
            raise Rejected(f"That takes {show(paid)} {spent}, and the account holds only {show(held)}.")
        balances[spent] = held - paid
        balances[gained] = balances.get(gained, Decimal(0)) + received
        self.trades.append(trade)
        verb = "Bought" if trade.side == "buy" else "Sold"
        return Receipt(
            message=f"{verb} {show(trade.amount)} {trade.currency}.",
            details={
                "Paid": f"{show(paid)} {spent}",
                "Received": f"{show(received)} {gained}",
                "Trade number": f"FX-{4100 + len(self.trades)}",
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

    def panel(self) -> list[Receipt]:
        accounts = [
            Receipt(message=f"Account {number}", details=_balances(account))
            for number, account in self.accounts.items()
        ]
        cards = [
            Receipt(
                message=f"{card.kind.capitalize()} card ending {number[-5:]}",
                details={"Debt": _usd(card.debt)}
                if card.kind == "credit"
                else {"Balance": _usd(card.balance)},
            )
            for number, card in self.cards.items()
        ]
        return accounts + cards


def _usd(amount: Decimal) -> str:
    return f"{show(amount)} USD"


def _balances(account: Account) -> dict[str, str]:
    return {currency: show(amount) for currency, amount in account.balances.items()}


banking = Service("banking", Bank)


@banking.action(says="Log in to account {account}")
def log_in(bank: Bank, account: AccountNumber, password: Text) -> Receipt:
    """Open an account, so that it can be used."""
    if account not in bank.accounts or bank.accounts[account].password != password:
        raise Rejected("The account number or the password is wrong.")
    bank.accounts[account].logged_in = True
    return Receipt(message=f"Logged in to account {account}.")


@banking.action(says="Read the balance of account {account}")
def get_balance(bank: Bank, account: AccountNumber) -> Receipt:
    """Show how much of each currency an account holds."""
    return Receipt(message=f"Account {account} holds:", details=_balances(bank.account(account)))


@banking.action(says="Buy {amount} {currency} with {pay_with}", writes=True)
def buy_currency(
    bank: Bank,
    account: AccountNumber,
    currency: Annotated[Currency, Field(description="The currency to buy")],
    amount: Annotated[Money, Field(description="How much of it to buy")],
    pay_with: Annotated[Currency, Field(description="The currency to pay in")],
) -> Receipt:
    """Buy an amount of one currency, paying in another."""
    return bank.settle(Trade(account=account, side="buy", currency=currency, amount=amount, other=pay_with))


@banking.action(says="Sell {amount} {currency} for {receive}", writes=True)
def sell_currency(
    bank: Bank,
    account: AccountNumber,
    currency: Annotated[Currency, Field(description="The currency to sell")],
    amount: Annotated[Money, Field(description="How much of it to sell")],
    receive: Annotated[Currency, Field(description="The currency to get in return")],
) -> Receipt:
    """Sell an amount of one currency, receiving another."""
    return bank.settle(Trade(account=account, side="sell", currency=currency, amount=amount, other=receive))


@banking.action(says="Find the card ending {last_digits}")
def find_card(
    bank: Bank, last_digits: Annotated[Digits, Field(description="The last few digits of the card")]
) -> Receipt:
    """Find a card's full number from its last digits."""
    found = [number for number in bank.cards if number.endswith(last_digits)]
    if len(found) != 1:
        raise Rejected(f"{'More than one' if found else 'No'} card ends in {last_digits}.")
    return Receipt(message="Found one card.", details={"Full number": found[0]})


@banking.action(says="Look up the debt on card {card}")
def get_card_debt(bank: Bank, card: CardNumber) -> Receipt:
    """Show what is owed on a credit card."""
    return Receipt(message=f"Card {card} owes {_usd(bank.card(card, 'credit').debt)}.")


@banking.action(says="Pay {amount} USD from card {from_card} to card {to_card}", writes=True)
def pay_card(
    bank: Bank,
    from_card: Annotated[Digits, Field(description="The savings card's full number")],
    to_card: Annotated[Digits, Field(description="The credit card's full number")],
    amount: Annotated[Money, in_units(r"usd|us\$|\$|(us )?dollars"), Field(description="In US dollars")],
) -> Receipt:
    """Pay off a credit card from a savings card."""
    savings, credit = bank.card(from_card, "savings"), bank.card(to_card, "credit")
    if amount > savings.balance:
        raise Rejected(f"Card {from_card} holds only {_usd(savings.balance)}.")
    savings.balance -= amount
    credit.debt -= amount
    bank.payments.append(Payment(from_card=from_card, to_card=to_card, amount=amount))
    return Receipt(
        message=f"Paid {_usd(amount)}.",
        details={
            "Debt before": _usd(credit.debt + amount),
            "Debt now": _usd(credit.debt),
            "Savings left": _usd(savings.balance),
        },
    )


@banking.action(says="List the next {days} days of bills on card {card}")
def list_card_bills(
    bank: Bank,
    card: CardNumber,
    days: Annotated[Count, in_units("days?"), Field(description="How many days ahead to look")],
) -> Receipt:
    """List the bills that will soon be charged to a card."""
    rows = [
        {"Due": show(bill.due), "Payee": bill.payee, "Amount": _usd(bill.amount)}
        for bill in bank.card(card).bills
        if 0 <= (bill.due - bank.today).days <= days
    ]
    return Receipt(message=f"Bills due in the next {days} days: {len(rows)}.", rows=rows)
