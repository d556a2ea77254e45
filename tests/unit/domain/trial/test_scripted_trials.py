"""What the scripted assistant makes of the built-in tasks, with and without a person's help."""

import pytest

from tests.support.solo import Participant, Solo
from tests.support.studies import short_study, task

MISTAKEN = ["credit-card", "repair", "trip"]


@pytest.mark.parametrize("planning", ["automatic", "user"])
@pytest.mark.parametrize("execution", ["automatic", "user"])
def test_the_unedited_currency_plan_loses_the_sale(planning, execution):
    person = Solo(task("currency"), planning=planning, execution=execution)
    assert person.run().acc_e == 0
    assert person.actions == ["log_in", "buy_currency"]


def test_splitting_the_trades_saves_the_sale():
    person = Solo(task("currency")).split("2.2", "Sell dollars")
    assert person.run().acc_s == 1
    assert person.actions == ["log_in", "buy_currency", "sell_currency"]


@pytest.mark.parametrize("name", ["balance", "alarm", "flight", *MISTAKEN])
def test_without_its_mistake_the_assistant_does_the_reference(name):
    assert Solo(task(name), execution="automatic", scripted_mistakes="never").run().acc_s == 1


@pytest.mark.parametrize("name", MISTAKEN)
def test_with_its_mistake_the_assistant_fails(name):
    assert Solo(task(name), execution="automatic", scripted_mistakes="always").run().acc_e == 0


def mistakes_drawn(name, **settings):
    study = short_study(name, **settings)
    return [Participant(study, seed=seed).logged("trial_started", "mistake")[0] for seed in range(400)]


@pytest.mark.parametrize(("name", "rate"), [("credit-card", 0.22), ("repair", 0.56), ("trip", 0.94)])
def test_mistakes_are_drawn_at_the_papers_rates(name, rate):
    assert sum(mistakes_drawn(name)) / 400 == pytest.approx(rate, abs=0.06)


@pytest.mark.parametrize("name", MISTAKEN)
def test_mistakes_are_drawn_alike_in_every_cell(name):
    assert mistakes_drawn(name) == mistakes_drawn(name, planning="automatic", execution="automatic")


@pytest.mark.parametrize(
    ("name", "edit", "number", "fields"),
    [
        ("credit-card", "edit", "1", {"text": "Find the card's full number"}),
        ("repair", "delete", "4", {}),
        ("trip", "edit", "2.2", {"text": "Take route 2"}),
        ("trip", "edit", "2.2", {"text": "Take the one with Nara on the 4th"}),
    ],
)
def test_mending_the_plan_prevents_the_mistake(name, edit, number, fields):
    person = Solo(task(name), scripted_mistakes="always")
    person.press(f"{edit}:{person.numbered(number)}", **fields)
    assert person.run().acc_e == 1


@pytest.mark.parametrize(
    ("name", "step", "feedback"),
    [
        ("trip", 2, "not route 1, take route 2"),
        ("trip", 2, "Route 1 is wrong. Route 2 please"),
        ("trip", 2, "This one has no Universal Studios"),
        ("credit-card", 1, "Find the full card number first"),
        ("repair", 4, "Don\u2019t book again, it is already booked"),
    ],
)
def test_feedback_that_names_the_fix_prevents_the_mistake(name, step, feedback):
    person = Solo(task(name), scripted_mistakes="always").until("deciding", step)
    assert person.press("feedback", text=feedback).run().acc_s == 1
