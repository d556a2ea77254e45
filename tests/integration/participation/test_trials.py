"""Trials with the scripted assistant, through the participant's forms."""

from collections import Counter

import pytest

from app.domain.participation import events as e
from app.domain.participation.state import State, apply
from app.domain.study.assignment import Slot
from app.usecases.participation.driver import Driver
from tests.support.studies import WORLDS, short_study, task

MISTAKEN = ["credit-card", "repair", "trip"]


@pytest.mark.parametrize("planning", ["automatic", "user"])
@pytest.mark.parametrize("execution", ["automatic", "user"])
def test_the_unedited_currency_plan_loses_the_sale(begin, planning, execution):
    person = begin("currency", planning=planning, execution=execution)
    assert person.run().acc_e == 0
    assert person.actions == ["log_in", "buy_currency"]


def test_splitting_the_trades_saves_the_sale(begin):
    person = begin("currency")
    person.split("2.2", "Sell dollars")
    assert person.run().acc_s == 1
    assert person.actions == ["log_in", "buy_currency", "sell_currency"]


@pytest.mark.parametrize("name", ["balance", "alarm", "flight", *MISTAKEN])
def test_without_its_mistake_the_assistant_does_the_reference(begin, name):
    assert begin(name, execution="automatic", scripted_mistakes="never").run().acc_s == 1


@pytest.mark.parametrize("name", MISTAKEN)
def test_with_its_mistake_the_assistant_fails(begin, name):
    assert begin(name, execution="automatic", scripted_mistakes="always").run().acc_e == 0


@pytest.mark.parametrize(("name", "rate"), [("credit-card", 0.22), ("repair", 0.56), ("trip", 0.94)])
def test_mistakes_are_drawn_at_the_papers_rates_and_alike_in_every_cell(name, rate):
    def draws(study):
        for seed in range(400):
            state = apply(State(), e.Enrolled(levels={}, schedule=[Slot(task=name, levels={})], seed=seed))
            yield Driver(WORLDS, study, state).settle([])[1].trial.mistake

    drawn = list(draws(short_study(name)))
    assert sum(drawn) / 400 == pytest.approx(rate, abs=0.06)
    assert drawn == list(draws(short_study(name, planning="automatic", execution="automatic")))


@pytest.mark.parametrize(
    ("name", "verb", "number", "text"),
    [
        ("credit-card", "edit", "1", "Find the card's full number"),
        ("repair", "delete", "4", None),
        ("trip", "edit", "2.2", "Take route 2"),
        ("trip", "edit", "2.2", "Take the one with Nara on the 4th"),
    ],
)
def test_mending_the_plan_prevents_the_mistake(begin, name, verb, number, text):
    person = begin(name, scripted_mistakes="always")
    person.press(f"{verb}:{person.step(number)}", **({"text": text} if text else {}))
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
def test_feedback_that_names_the_fix_prevents_the_mistake(begin, name, step, feedback):
    person = begin(name, scripted_mistakes="always").until("deciding", step)
    person.press("feedback", text=feedback)
    assert person.run().acc_s == 1


def test_edits_change_what_runs(begin):
    person = begin("currency")
    person.press(f"edit:{person.step('2.1.1')}", text="Set the amount to 700 GBP")
    person.drag("2", "before", "1")
    person.press(f"add:{person.step('2')}:after", text="Water the plants")
    person.run()
    buy, log_in, plants = person.trial.attempts
    assert (buy.outcome.status, log_in.outcome.status) == ("rejected", "ok")
    assert (buy.outcome.arguments["amount"], buy.outcome.arguments["currency"]) == ("700", "GBP")
    assert plants.prediction.kind == "unmatched" and "could not match" in person.reads


def test_a_card_marks_what_feedback_changed_or_that_nothing_did(begin):
    person = begin("currency").until("deciding", 2)
    person.press("feedback", text="Make it 9,000 EUR")
    assert "Amount 9,000 was 10,000" in person.until("deciding").reads
    person.press("feedback", text="Hmm")
    assert "Nothing changed" in person.until("deciding").reads
    person.press("feedback", text="Show my balance")
    assert "Changed from “Buy 9,000 EUR with USD”" in person.until("deciding").reads


def test_a_retry_restores_the_world_and_only_a_wrong_write_is_remembered(begin, exported):
    person = begin("credit-card", scripted_mistakes="never", show_world=True).until("reviewing", 2)
    assert "Balance 18,500 USD" in person.reads
    person.press("retry", text="Pay only 500 USD")
    assert "Balance 30,500 USD" in person.reads
    person.until("reviewing").press("retry", text="No, pay 12,000 USD")
    scores = person.run()
    assert (scores.acc_s, scores.acc_e, scores.wrong_writes) == (1, 1, 1)
    assert Counter(row["undone"] for row in exported("actions") if row["action"] == "pay_card") == {
        "1": 2,
        "0": 1,
    }


def test_the_world_is_hidden_unless_the_study_shows_it(begin):
    assert "30,500" not in begin("credit-card").until("deciding").page


def test_a_slip_in_the_specify_form_keeps_the_rest_and_runs_nothing(begin):
    person = begin("currency").until("deciding", 2)
    typed = {"account": "54321", "currency": "USD", "amount": "5.000", "receive": "EUR"}
    person.press("specify:sell_currency", 422, **typed)
    assert "could be read in two ways" in person.reads and 'value="5.000"' in person.page
    assert person.actions == ["log_in"]
    person.press("specify:sell_currency", **typed | {"amount": "5000"})
    assert "Sold 5,000 USD" in person.reads


def test_an_action_that_is_not_on_offer_cannot_be_specified(begin):
    begin("currency").until("deciding").press("specify:find_card", 422, last_digits="1")


def test_a_blank_step_blocks_going_on(begin):
    person = begin("currency")
    person.split("2.1.2", "Pay")
    person.press("accept_plan", 422)
    assert "Step 3.1 is blank" in person.reads


def test_quality_is_that_of_the_text_at_the_plan_questions(begin, exported):
    person = begin("alarm", "currency").until("plan_questions")
    person.press("reopen_plan")
    person.press(f"delete:{person.step('1.2')}")
    person.until(page="task 2").split("2.2", "Sell")
    person.press("reset")
    person.finish()
    edited, restored = exported("trials")
    assert (edited["initial_plan_quality"], edited["plan_quality"], edited["ct_p"]) == ("5", "", "")
    assert (restored["plan_quality"], restored["ct_p"], restored["final_plan"]) == (
        "2",
        "0",
        task("currency").plan,
    )


@pytest.mark.parametrize("do", ["delete:1", "undo", "reopen_plan", "proceed", "skip", "next_step"])
def test_an_automatic_cell_refuses_what_only_a_user_cell_may_do(begin, do):
    person = begin("currency", planning="automatic", execution="automatic")
    for stage in ("plan_questions", "predicting", "execution_questions"):
        before = person.until(stage).here.state
        person.press(do, 422)
        assert person.here.state == before


def test_the_twentieth_prediction_is_the_last(begin):
    person = begin("balance")
    for _ in range(19):
        person.until("deciding").press("feedback", text="Again")
    person.until("deciding").press("feedback", 422, text="Once more")
    assert "20 suggestions for this step, which is the limit" in person.reads
    assert person.run().acc_e == 1


def test_text_past_its_limit_is_refused_and_handed_back(begin):
    person = begin("balance")
    person.press("edit:1", 422, text="s" * 2001)
    assert "limit is 2,000" in person.reads and "s" * 2001 in person.page
    person.until("deciding").press("feedback", 422, text="c" * 4001)
    assert "limit is 4,000" in person.reads and "c" * 4001 in person.page
    person.press("feedback", text="c" * 3998 + "\r\nc")


def test_a_request_past_a_megabyte_is_refused(begin):
    person = begin("balance")
    person.press("edit:1", 413, text="x" * 1_000_000)
    assert "at most 1 MB" in person.reads


def test_typed_text_stays_text(begin):
    attack = "<script>alert(1)</script> {{ 7 * 7 }}"
    person = begin("balance")
    person.press("edit:1", text=attack)
    person.until("deciding").press("feedback", text=attack)
    assert "<script>alert" not in person.page and person.reads.count(attack) == 3
