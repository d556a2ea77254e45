"""Logging in to an account, and trading its currencies."""

from typing import Annotated

from pydantic import Field

from simulated_apis.amounts import in_currency_of
from simulated_apis.banking.bank import AccountNumber, Bank, Trade, TradedCurrency, banking, holdings
from simulated_apis.phrases import _
from simulated_apis.service import Receipt, Rejected
from simulated_apis.values import Money, Text


@banking.action(says=_("Log in to account {account}"))
def log_in(bank: Bank, account: AccountNumber, password: Text) -> Receipt:
    """Open an account, so that it can be used."""
    if account not in bank.accounts or bank.accounts[account].password != password:
        raise Rejected(_("The account number or the password is wrong."))
    bank.accounts[account].logged_in = True
    return Receipt(message=_("Logged in to account {account}.", account=account))


@banking.action(says=_("Read the balance of account {account}"))
def get_balance(bank: Bank, account: AccountNumber) -> Receipt:
    """Show how much of each currency an account holds."""
    return Receipt(
        message=_("Account {account} holds:", account=account), details=holdings(bank.account(account))
    )


@banking.action(says=_("Buy {amount} {currency} with {pay_with}"), writes=True)
def buy_currency(
    bank: Bank,
    account: AccountNumber,
    currency: Annotated[TradedCurrency, Field(description="The currency to buy")],
    amount: Annotated[Money, in_currency_of("currency"), Field(description="How much of it to buy")],
    pay_with: Annotated[TradedCurrency, Field(description="The currency to pay in")],
) -> Receipt:
    """Buy an amount of one currency, paying in another."""
    return bank.settle(Trade(account=account, side="buy", currency=currency, amount=amount, other=pay_with))


@banking.action(says=_("Sell {amount} {currency} for {receive}"), writes=True)
def sell_currency(
    bank: Bank,
    account: AccountNumber,
    currency: Annotated[TradedCurrency, Field(description="The currency to sell")],
    amount: Annotated[Money, in_currency_of("currency"), Field(description="How much of it to sell")],
    receive: Annotated[TradedCurrency, Field(description="The currency to get in return")],
) -> Receipt:
    """Sell an amount of one currency, receiving another."""
    return bank.settle(Trade(account=account, side="sell", currency=currency, amount=amount, other=receive))
