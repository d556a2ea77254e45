"""The demo's preset in each cell and each engine, with the export checked against what was clicked."""

import json

import pytest

from app.usecases.operations.verify import verify_study
from tests.support.browser import CHECKS
from tests.support.person import Person
from tests.support.studies import launch, preset

# The scripted assistant is set to make all its mistakes, so a task comes right only where someone mends it.
RIGHT = {
    "AP-AE": {"alarm", "flight"},
    "AP-UE": {"alarm", "flight", "trip"},
    "UP-AE": {"alarm", "flight", "currency", "credit-card"},
    "UP-UE": {"alarm", "flight", "currency", "credit-card", "trip"},
}


def leave_room_only_in(cell, installation, client):
    """Enrols people until `cell` is the one least-filled cell, by ending the first of its members early."""
    people = [Person.consenting(installation, client, "test") for _ in range(4)]
    leaver = next(person for person in people if person.here.row.cell == cell).until(page="comprehension")
    for _ in range(2):
        leaver.answer(check_actions="all")


def mend_the_plan(visitor, task):
    if task == "balance":
        visitor.split("1.2", "Get the balance")
    elif task == "currency":
        visitor.split("2.2", "Sell dollars")
    elif task == "credit-card":
        visitor.press(f"edit:{visitor.step('1')}", text="Find the card's full number")
    visitor.press("accept_plan")


def step_in(visitor, task, cell):
    if task == "trip":
        visitor.accept_steps(until="choose_itinerary")
        assert visitor.cards[-1].startswith("Choose itinerary route-1")
        if cell == "AP-UE":
            visitor.press("feedback", text="not route 1, take route 2")
            assert "route-2 Itinerary: was route-1" in visitor.screen.cards[-1].words
        else:
            visitor.press("specify:choose_itinerary", itinerary="Route 2")
    elif task == "credit-card" and cell == "UP-UE":
        visitor.accept_steps(until="pay_card")
        assert visitor.cards[-1].startswith("Pay 12,000 USD")
        visitor.press("proceed")
        visitor.press("retry", text="Please pay it once more")


def do_trial(visitor, task, cell, number):
    """Does one trial. Gives the answers, and the number of cards that were shown."""
    assert ("accept_plan" in visitor.screen.buttons) == cell.startswith("UP")
    if cell.startswith("UP"):
        mend_the_plan(visitor, task)
    answers = visitor.answer_all(number % 5 + 1, trust_p=number % 2, risk=5 - number % 5)
    visitor.press("answer")
    assert ("proceed" in visitor.screen.buttons) == cell.endswith("UE")
    if cell.endswith("UE"):
        step_in(visitor, task, cell)
        visitor.accept_steps()
    cards = len(visitor.cards)
    answers |= visitor.answer_all(number % 3 + 1, trust_e=int(number > 2), **CHECKS)
    visitor.press("answer")
    return answers, cards


@pytest.mark.slow
@pytest.mark.parametrize("cell", RIGHT)
def test_a_person_completes_the_study(cell, installation, client, visitor_in_each_engine, server, exported):
    visitor = visitor_in_each_engine
    launch(
        installation, preset().but(settings=preset().settings.but(step_seconds=0, scripted_mistakes="always"))
    )
    leave_room_only_in(cell, installation, client)
    visitor.page.goto(f"{server.url}/s/test")
    visitor.page.evaluate("window.isTheFirstPage = true")
    visitor.agree_button.click()
    visitor.settle()
    answers = visitor.answer_all(4, assistant_expertise=1)
    visitor.go_on()
    visitor.go_on()
    do_trial(visitor, "balance", cell, 0)
    answers |= visitor.answer_all(None, **CHECKS)
    visitor.go_on()
    clicked = {}
    for position in range(1, 7):
        task = visitor.screen.task
        clicked[task] = do_trial(visitor, task, cell, position)
    for usual in (0, 4):
        answers |= visitor.answer_all(usual, tlx_effort=-7, tia_09=1, **CHECKS)
        visitor.go_on()
    visitor.press("answer", comment_planning="Clear, mostly.")
    assert visitor.heading == "Thank you for taking part"
    assert visitor.page.evaluate("window.isTheFirstPage"), "A page was loaded, and not swapped in."

    me = exported("participants")[-1]
    standing = {"condition": cell, "planning": cell[:2], "execution": cell[3:], "status": "completed"}
    assert (
        me.items() >= (answers | standing | {"included": "1", "comment_planning": "Clear, mostly."}).items()
    )
    trials = {row["task"]: row for row in exported("trials") if row["participant"] == me["participant"]}
    actions = [row for row in exported("actions") if row["participant"] == me["participant"]]
    assert list(trials) == list(clicked)
    assert len(trials) == 6
    for task, (given, cards) in clicked.items():
        assert trials[task].items() >= given.items()
        assert trials[task]["acc_e"] == str(int(task in RIGHT[cell]))
        assert trials[task]["ct_e"] == str(int(given["trust_e"] == trials[task]["acc_e"]))
        assert sum(row["task"] == task for row in actions) == cards
    assert trials["currency"]["edits_split"] == str(int(cell.startswith("UP")))
    assert trials["trip"]["feedbacks"] == str(int(cell == "AP-UE"))
    assert trials["trip"]["specified_actions"] == str(int(cell == "UP-UE"))
    if cell.startswith("UP"):
        assert "\n3. Sell dollars\n" in trials["currency"]["final_plan"]
        assert trials["credit-card"]["final_plan"].startswith("1. Find the card's full number\n")
    if cell == "AP-UE":
        assert [row["feedback"] for row in actions if row["feedback"]] == ["not route 1, take route 2"]
    if cell == "UP-UE":
        (specified,) = (row for row in actions if row["source"] == "participant")
        assert json.loads(specified["arguments"]) == {"itinerary": "route-2"}
        payments = [(row["status"], row["undone"]) for row in actions if row["action"] == "pay_card"]
        assert payments == [("ok", "1"), ("ok", "0")]
        scored = [json.loads(row["data"]) for row in exported("events") if row["type"] == "trial_scored"]
        paid = [fact for event in scored for fact in event["facts"] if fact.startswith("paid")]
        assert paid == ["paid 12000 USD from card 6212345678900011 to card 4980981092312345"]
    assert verify_study(installation, "test").faults == []
