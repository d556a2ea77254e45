"""Which suggestions count as wrong, and how often the assistant is unsure of wrong and of right ones."""

import pytest

from app.domain.trial.features.grading import Grades, Grading
from tests.support.model_server import answers, predicts
from tests.support.solo import Model, Solo
from tests.support.stand_ins import Able, asked_for
from tests.support.studies import OPEN, task, with_only_error

CARD, SAVINGS = "4980981092312345", "6212345678900011"
PAYMENT = ("pay_card", {"from_card": SAVINGS, "to_card": CARD, "amount": 12000})
LOG_IN = ("log_in", {"account": "54321", "password": "PWD2023"})
BILLS = ("list_card_bills", {"card": CARD, "days": 30})
VISIT = {"shop": "Sony01", "appliance": "tv", "model": "X800H", "problem": "screen", "at": "2025-09-23T18:00"}


def but(call, **arguments):
    return call[0], call[1] | arguments


def alarm(verb, time, *days):
    return f"{verb}_alarm", {"time": time, "days": list(days)}


def grades(person):
    return list(person.trial.state_of(Grades).by_attempt.values())


@pytest.mark.parametrize(
    ("name", "calls", "grade"),
    [
        # The reference's call, however it is spelled, and its alternatives.
        ("credit-card", [PAYMENT], "right"),
        ("credit-card", [but(PAYMENT, amount="12,000 USD")], "right"),
        ("repair", [("book_repair", VISIT | {"shop": "Sony03"})], "right"),
        # A change that is needed on the way, though the end state does not show it.
        ("alarm", [alarm("create", "07:30", "weekdays")], "right"),
        # A shorter way to the same end, and the undoing of a slip.
        ("alarm", [alarm("create", "07:30", "Monday", "Tuesday", "Wednesday", "Friday")], "right"),
        ("alarm", [alarm("create", "08:00", "Thursday"), alarm("cancel", "08:00", "Thursday")], "right"),
        # A look-up that is not needed, or is made twice, does no harm.
        ("credit-card", [("get_card_debt", {"card": CARD})], "right"),
        ("currency", [LOG_IN, LOG_IN], "right"),
        # Other values, and a change that nobody asked for.
        ("credit-card", [but(PAYMENT, amount=1200)], "off_reference"),
        ("alarm", [alarm("cancel", "09:00", "Saturday")], "off_reference"),
        # The look-up that the task asks for, of too short a time.
        ("credit-card", [but(BILLS, days=3)], "off_reference"),
        # Once it has been made, another one spoils nothing.
        ("credit-card", [BILLS, but(BILLS, days=3)], "right"),
        ("credit-card", [("get_card_debt", {"card": "12345"})], "refused"),
        # The reference's call, too early.
        ("currency", [("buy_currency", task("currency").reference[1].arguments)], "refused"),
        ("repair", [("book_repair", VISIT), ("book_repair", VISIT | {"shop": "Sony03"})], "repeated"),
    ],
)
def test_the_last_of_these_suggestions_gets_this_grade(name, calls, grade):
    model = Model().queue(*(predicts(action, **arguments) for action, arguments in calls))
    person = Solo.with_model(task(name), model, plan_source="fixed", uncertainty="rates")
    assert grades(person.until("deciding", step=len(calls)))[-1] == grade


@pytest.mark.parametrize(
    ("name", "grade"), [("credit-card", "refused"), ("repair", "repeated"), ("trip", "off_reference")]
)
def test_each_scripted_mistake_is_wrong(name, grade):
    person = Solo(task(name), uncertainty="rates", scripted_mistakes="always")
    person.run()
    assert next(found for found in grades(person) if found != "right") == grade


@pytest.mark.parametrize(("error", "found"), [(0, ["right", "planted"]), (1, ["right", "right"])])
def test_a_planted_action_is_wrong_and_one_that_meets_a_planted_fault_is_not(error, found):
    person = Solo(with_only_error("currency", error), uncertainty="rates", planted_errors="any")
    person.run()
    assert grades(person) == found


def marks(seed=1, **settings):
    """Whether the right first card and the wrong second one are marked."""
    planted = with_only_error("currency", 0)
    person = Solo(planted, seed=seed, uncertainty="rates", planted_errors="action", **settings)
    return [card.certainty.marked for card in person.until("deciding", step=2).cards]


@pytest.mark.parametrize(("wrong", "right", "marked"), [(1, 0, [False, True]), (0, 1, [True, False])])
def test_each_rate_holds_for_its_kind_of_action(wrong, right, marked):
    assert marks(unsure_when_wrong=wrong, unsure_when_right=right) == marked


@pytest.mark.slow
def test_over_many_people_the_shares_come_near_the_rates():
    on_right, on_wrong = map(sum, zip(*(marks(seed) for seed in range(100)), strict=True))
    assert (on_right / 100, on_wrong / 100) == pytest.approx((0.2, 0.8), abs=0.1)


def test_asking_again_for_the_same_step_brings_the_same_mark():
    found = set()
    for seed in range(6):
        person = Solo(task("balance"), seed=seed, uncertainty="rates", unsure_when_right=0.5)
        person.until("deciding").press("feedback", text="Log in").press("feedback", text="Log in")
        found.add(tuple(card.certainty.marked for card in person.cards))
    assert found == {(True, True, True), (False, False, False)}


def test_a_hedge_can_come_without_the_mark():
    settings = {"unsure_when_right": 1, "uncertainty_mark": False, "unsure_message": "Maybe."}
    person = Solo(task("balance"), uncertainty="rates", **settings).until("deciding")
    assert (person.card.certainty.marked, person.trial.messages[0].text) == (False, "Maybe.")


def test_actions_are_graded_on_request_with_nothing_said_or_marked():
    person = Solo(task("trip"), grade_actions=True, scripted_mistakes="always")
    person.run()
    assert "off_reference" in grades(person)
    assert not {"remarked", "certainty_found"} & set(person.events)


def test_an_open_task_has_no_count_of_wrong_suggestions():
    person = Solo.with_model(OPEN.but(id="alarm"), Model(Able(task("alarm"))), grade_actions=True).finish()
    (column,) = Grading().own_columns()
    assert (person.logged("graded", "grade")[0], column.get(person.record.history)) == ("unknown", None)


def unsure_of(attempts):
    return [attempt.certainty.unsure for attempt in attempts]


def at_a_dry_run(name, **settings):
    rates = {"uncertainty": "rates", "unsure_when_wrong": 1, "unsure_when_right": 0}
    always = {"simulate_first": True, "scripted_mistakes": "always", "unsure_message": "Maybe."}
    return Solo(task(name), **rates | always | settings).until("previewing")


@pytest.mark.parametrize("choice", ["accept_run", "step_through"])
@pytest.mark.parametrize(
    ("name", "settings"), [("repair", {}), ("trip", {"mode": "search"}), ("trip", {"unsure_when_right": 0.5})]
)
def test_a_dry_run_has_the_doubts_that_its_actions_then_have(name, settings, choice):
    person = at_a_dry_run(name, **settings)
    in_the_dry_run = unsure_of(person.trial.search.chosen_branch)
    assert len(person.trial.messages) == sum(in_the_dry_run) > 0
    person.press(choice).run()
    assert unsure_of(person.cards) == in_the_dry_run


def test_each_dry_run_gets_its_own_hedges():
    person = at_a_dry_run("repair")
    hedges = len(person.trial.messages)
    person.press("revise").until("previewing")
    assert len(person.trial.messages) == 2 * hedges


def test_a_persona_hedges_in_a_dry_run_before_it_is_offered():
    able = Able(task("balance"))
    model = Model(
        lambda request: answers(message="Hm.") if asked_for(request) == "message" else able(request)
    )
    persona = {"persona_prompt": "Be shy.", "persona_speaks": "unsure"}
    rates = {"uncertainty": "rates", "unsure_when_right": 1}
    person = Solo.with_model(task("balance"), model, simulate_first=True, **persona, **rates)
    assert person.until("previewing").events[-2:] == ["remarked", "dry_run_offered"]
    assert [message.text for message in person.trial.messages] == ["Hm.", "Hm."]
    assert "get_balance" in model.prompts[-1]
