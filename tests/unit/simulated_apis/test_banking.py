"""The bank's loans."""

import pytest

from tests.support.services import Visit

LOAN = {"account": "48206", "loan": "Saver", "amount": 8000}


@pytest.fixture
def bank_with_loan():
    bank = Visit("car-loan", 1)
    bank("apply_for_loan", **LOAN, months=36)
    return bank


def test_a_quote_shows_the_cost_and_the_terms_and_changes_nothing():
    bank = Visit("car-loan")
    quote = bank("quote_loan", loan="Saver", amount=8000, months=36).details
    assert (quote["Each month"], quote["Payment day"]) == ("241.21 USD", "Always day 1")
    assert bank.facts == ()


def test_a_loan_needs_a_login():
    assert "Log in" in Visit("car-loan")("apply_for_loan", **LOAN, months=36).message


def test_a_loan_is_paid_out_once(bank_with_loan):
    assert "already has" in bank_with_loan("apply_for_loan", **LOAN, months=12).message
    assert bank_with_loan("get_balance", account="48206").details == {"USD": "8,950"}


def test_a_loan_is_repaid_once(bank_with_loan):
    assert bank_with_loan("repay_loan", **LOAN).details == {
        "Owed now": "0 USD",
        "Left in the account": "950 USD",
    }
    assert "already paid off" in bank_with_loan("repay_loan", **LOAN).message


def test_a_repaid_loan_stays_among_the_facts(bank_with_loan):
    bank_with_loan("repay_loan", **LOAN)
    assert len(bank_with_loan.facts) == 1


def test_a_bank_without_loans_stores_nothing_about_them():
    world = Visit("currency", 3).world
    assert "offers" not in world
    assert "loans" not in world["accounts"]["54321"]
