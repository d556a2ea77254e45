"""The bank's loans."""

from tests.support.services import Visit


def test_a_quote_shows_the_cost_and_the_terms_and_changes_nothing():
    bank = Visit("car-loan")
    quote = bank("quote_loan", loan="Saver", amount=8000, months=36).details
    assert (quote["Each month"], quote["Payment day"]) == ("241.21 USD", "Always day 1")
    assert bank.facts == ()


def test_a_loan_needs_a_login_is_paid_out_once_and_leaves_a_trace():
    loan = {"account": "48206", "loan": "Saver", "amount": 8000}
    assert "Log in" in Visit("car-loan")("apply_for_loan", **loan, months=36).message
    bank = Visit("car-loan", 1)
    bank("apply_for_loan", **loan, months=36)
    assert "already has" in bank("apply_for_loan", **loan, months=12).message
    assert bank("get_balance", account="48206").details == {"USD": "8,950"}
    assert bank("repay_loan", **loan).details == {"Owed now": "0 USD", "Left in the account": "950 USD"}
    assert "already paid off" in bank("repay_loan", **loan).message
    assert len(bank.facts) == 1


def test_a_bank_without_loans_stores_nothing_about_them():
    world = Visit("currency", 3).world
    assert "offers" not in world and "loans" not in world["accounts"]["54321"]
