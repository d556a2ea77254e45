"""What the scripted assistant makes of feedback, of reworded steps and of an enforced plan."""

import pytest

from app.assistant.protocol import ActionRequest, Brief, Turn
from app.assistant.scripted.assistant import ScriptedAssistant
from app.domain.plans.parsing.text import parse_plan
from app.domain.tasks.task import Call
from app.domain.trial.attempts import Attempt, Outcome, Prediction
from tests.support.studies import WORLDS, task
from tests.unit.domain.tasks.test_task_bank import BANK, play

TIMED_OUT = Outcome(status="rejected", arguments={}, message="The service did not answer in time.")
# Patterns as a lab might write them, which know nothing of spaces in numbers or of “p.m.”.
NARROW = (
    r"(?P<amount>\d[\d,]*) (?P<currency>usd|eur)",
    r"(?:buy|sell) (?P<amount>\d+)",
    r"(?P<time>\d{1,2}:\d\d)",
)


class Talk:
    """One step of a task, from 1, after the steps before it have run."""

    def __init__(self, name, step, *, errs=False, plan=None, patterns=None, required_action=None):
        chosen = task(name)
        script = chosen.script.but(patterns=patterns or chosen.script.patterns)
        self.assistant = ScriptedAssistant(script, errs)
        self.required_action = required_action
        self.brief = Brief(chosen.request, chosen.today, WORLDS.actions(chosen))
        self.plan = parse_plan(plan) if plan else chosen.fixed_plan
        self.line, self.done, self.rejected = self.plan.primaries[step - 1], play(name)[: step - 1], []
        self.source = "assistant"
        self.predict()

    def predict(self):
        turn = Turn(self.brief, self.plan, self.line, self.done, self.rejected, self.required_action)
        self.prediction = self.assistant.answer(ActionRequest(turn))

    def say(self, comment, outcome=None):
        criticised = {"source": self.source, "prediction": self.prediction, "outcome": outcome}
        self.rejected.append(Attempt(step=self.line.step.id, fate="replaced", comment=comment, **criticised))
        self.source = "assistant"
        self.predict()
        return self.card

    @property
    def card(self):
        if not (call := self.prediction.call):
            return self.prediction.kind
        action = self.brief.actions[call.action]
        return action.sentence(action.shown(call.arguments, self.brief.today))


@pytest.mark.parametrize(
    ("name", "step", "feedback", "card"),
    [
        ("currency", 2, "make that 11 500 EUR", "Buy 11,500 EUR with USD"),
        ("currency", 2, "buy €9,000", "Buy 9,000 EUR with USD"),
        ("currency", 2, "buy GBP 900 and pay in euros", "Buy 900 GBP with EUR"),
        ("currency", 2, "not 10,000 but 9,000 EUR", "Buy 9,000 EUR with USD"),
        ("currency", 2, "10000 EUR is wrong, use 9000 EUR", "Buy 9,000 EUR with USD"),
        ("currency", 2, "sell 4000 US dollars", "Sell 4,000 USD for EUR"),
        ("currency", 2, "sell $4,000 for euros", "Sell 4,000 USD for EUR"),
        ("currency", 2, "now sell the dollars", "Sell 5,000 USD for EUR"),
        ("currency", 2, "dont buy, sell 4000 USD", "Sell 4,000 USD for EUR"),
        ("currency", 2, "Don't forget to sell", "Sell 5,000 USD for EUR"),
        ("currency", 2, "Once you buy 10,000 EUR, sell 4,000 USD", "Sell 4,000 USD for EUR"),
        ("currency", 2, "Buy 9,000 EUR. Then sell 5,000 USD.", "Buy 9,000 EUR with USD"),
        ("currency", 2, "sell 5,000 USD too", "Sell 5,000 USD for EUR"),
        ("currency", 2, "sell 4,000 USD too please", "Sell 4,000 USD for EUR"),
        ("currency", 2, "12,000 EUR is too much, buy 9,000 EUR", "Buy 9,000 EUR with USD"),
        ("currency", 2, "10,000 is too much, buy 9,000", "Buy 9,000 EUR with USD"),
        ("currency", 2, "buy 900 British pounds", "Buy 900 GBP with USD"),
        ("month-end", 2, "sell £200 for US dollars", "Sell 200 GBP for USD"),
        ("car-loan", 3, "borrow 7 500 US dollars", "Take out a Saver loan of 7,500 USD over 36 months"),
        ("alarm", 3, "9:15 p.m. please", "Set an alarm for 21:15 on Thursday"),
        ("alarm", 3, "9:15 in the evening", "Set an alarm for 21:15 on Thursday"),
        ("alarm", 3, "in the evening at 9:15", "Set an alarm for 21:15 on Thursday"),
        ("alarm", 3, "9 at night", "Set an alarm for 21:00 on Thursday"),
        ("alarm", 3, "half past 9 pm", "Set an alarm for 21:30 on Thursday"),
        ("alarm", 3, "twenty-five past 8 pm", "Set an alarm for 20:25 on Thursday"),
        ("alarm", 3, "ten to 8 am", "Set an alarm for 07:50 on Thursday"),
        ("alarm", 3, "quarter to 12 pm", "Set an alarm for 11:45 on Thursday"),
        ("alarm", 3, "change it from 8 to 9 pm", "Set an alarm for 21:00 on Thursday"),
        ("alarm", 3, "Mon, Wed and Friday", "Set an alarm for 20:00 on Monday, Wednesday, Friday"),
        ("alarm", 3, "9 pm on Fri", "Set an alarm for 21:00 on Friday"),
        ("alarm", 3, "not Thursday but Friday", "Set an alarm for 20:00 on Friday"),
        (
            "alarm",
            1,
            "weekdays except Thursday",
            "Set an alarm for 07:30 on Monday, Tuesday, Wednesday, Friday",
        ),
        ("early-swim", 2, "I said a quarter to six", "Set an alarm for 05:45 on Tuesday, Friday"),
        (
            "repair",
            3,
            "tomorrow at 7:30 p.m.",
            "Book Sony01 to repair the X800H tv on Tue 23 Sep 2025, 19:30",
        ),
        (
            "repair",
            3,
            "the day after tomorrow at 6pm",
            "Book Sony01 to repair the X800H tv on Wed 24 Sep 2025, 18:00",
        ),
        ("customs-fee", 3, "Friday, October 10", "Deliver parcel PX9052 to your home on Fri 10 Oct 2025"),
        ("moving-week", 5, "2 hours 30 minutes", "Add “Packing” on Tue 30 Sep 2025, 17:00, for 150 minutes"),
        ("trip", 3, "at most ¥8,000", "Book hotels for route-2 at up to 8,000 JPY a night"),
        ("trip", 3, "no more than 8 000 JPY", "Book hotels for route-2 at up to 8,000 JPY a night"),
    ],
)
def test_feedback_is_read_whole(name, step, feedback, card):
    assert Talk(name, step).say(feedback) == card


@pytest.mark.parametrize(
    ("name", "step", "feedback"),
    [
        ("currency", 2, "buy 12k EUR"),
        ("currency", 2, "buy 12.000 EUR"),
        ("currency", 2, "8,000 EUR or 9,000 EUR"),
        ("currency", 2, "buy 500 EUR more"),
        ("currency", 2, "reduce by 500 EUR"),
        ("currency", 2, "lower it 500 EUR"),
        ("currency", 2, "add 500 EUR"),
        ("currency", 2, "that is 500 EUR too much"),
        ("currency", 2, "9,000 CHF"),
        ("currency", 2, "buy 9,000 CHF"),
        ("currency", 2, "buy 9,000 THB"),
        ("currency", 2, "buy 9,000 Canadian dollars"),
        ("currency", 2, "buy 9,000 New Zealand dollars"),
        ("currency", 2, "buy Swiss francs"),
        ("currency", 2, "euros for 5000 dollars"),
        ("currency", 2, "buy euros for 5000 pounds"),
        ("currency", 2, "make it 5000 dollars"),
        ("credit-card", 2, "the amount should be 500 EUR"),
        ("alarm", 3, "9:15 on Friday evening"),
        ("alarm", 1, "weekdays but Thursday"),
        ("alarm", 1, "Monday to Friday but Thursday"),
        ("alarm", 3, "weekdays, not Thursday"),
        ("alarm", 1, "all but Thursday"),
        ("alarm", 1, "apart from Thursday"),
        ("alarm", 1, "10 to 8 am"),
        ("alarm", 1, "seven minutes past 8 am"),
        ("two-parcels", 2, "reschedule it to the day before Friday"),
        ("moving-week", 5, "30 minutes later"),
        ("two-parcels", 2, "reschedule it to next Friday"),
        ("team-dinner", 2, "9 people at 8pm"),
        ("team-dinner", 2, "2.5 people"),
    ],
)
def test_feedback_that_is_not_clear_changes_nothing(name, step, feedback):
    talk = Talk(name, step)
    before = talk.prediction.call
    talk.say(feedback)
    assert talk.prediction.call == before
    assert "changed nothing" in talk.prediction.reason


def test_a_value_that_is_ruled_out_is_not_taken():
    assert Talk("currency", 2).say("do not set the amount to 500 EUR") == "Buy 10,000 EUR with USD"


@pytest.mark.parametrize(
    ("name", "step", "feedback", "card"),
    [
        ("currency", 2, "11 500 EUR", "Buy 11,500 EUR with USD"),
        ("currency", 2, "buy 11,500", "Buy 11,500 EUR with USD"),
        ("currency", 2, "sell 4000 US dollars", "Sell 4,000 USD for EUR"),
        ("currency", 2, "sell $4,000", "Buy 10,000 EUR with USD"),
        ("alarm", 3, "9:15 p.m.", "Set an alarm for 21:15 on Monday, Tuesday, Wednesday, Thursday, Friday"),
    ],
)
def test_a_narrow_pattern_never_takes_part_of_a_value(name, step, feedback, card):
    assert Talk(name, step, patterns=NARROW).say(feedback) == card


@pytest.mark.parametrize(
    "feedback",
    [
        "not route 1, take route 2",
        "Nara is on the 7th",
        "don't use route 1 use route 2",
        "route 2, as route 1 has Nara on 7 October",
    ],
)
def test_feedback_that_names_the_fix_mends_the_mistake(feedback):
    assert Talk("trip", 2, errs=True).say(feedback) == "Choose itinerary route-2"


@pytest.mark.parametrize("errs", [False, True])
def test_a_value_that_is_complained_of_gives_way_to_the_other(errs):
    talk = Talk("trip", 2, errs=errs)
    assert talk.say("route 1 is too expensive, take route 2") == "Choose itinerary route-2"
    assert "changed nothing" not in talk.prediction.reason


def test_earlier_feedback_holds_for_its_own_action_only():
    talk = Talk("currency", 2)
    talk.say("buy 9,000 EUR")
    talk.say("12k EUR")
    assert talk.say("pay with GBP") == "Buy 9,000 EUR with GBP"
    assert talk.say("now sell") == "Sell 5,000 USD for EUR"


@pytest.mark.parametrize(
    "heading",
    [
        "After buying, sell the dollars",
        "After the purchase sell the dollars",
        "Once you buy 10,000 EUR, sell the dollars",
        "When the purchase is done, sell the dollars",
        "Following the purchase, sell",
        "Then, as soon as the purchase has gone through, sell the dollars",
        "With the purchase done, sell the dollars",
        "Sell the dollars after buying 10,000 EUR",
    ],
)
def test_a_step_is_about_its_main_clause(heading):
    plan = f"1. Log in\n2. {heading}\n2.1 Set the amount to 4,000 USD"
    assert Talk("currency", 2, plan=plan).card == "Sell 4,000 USD for EUR"


@pytest.mark.parametrize("feedback", ["try again", "Again, please", "Nothing happened. Do it again", "retry"])
def test_trying_again_repeats_the_call(feedback):
    talk = Talk("repair", 3)
    before = talk.say("use Sony03")
    assert talk.say(feedback, TIMED_OUT) == before


def test_trying_again_repeats_a_call_that_the_participant_specified():
    talk = Talk("alarm", 2)
    call = Call(action="create_alarm", arguments={"time": "06:10", "days": ["Sunday"]})
    talk.source, talk.prediction = "participant", Prediction(kind="action", call=call)
    assert talk.say("try again", TIMED_OUT) == "Set an alarm for 06:10 on Sunday"


@pytest.mark.parametrize("feedback", ["don't try again", "do not book again", "RP-7301 is already booked"])
def test_a_second_booking_can_be_called_off(feedback):
    assert Talk("repair", 4, errs=True).say(feedback) == "none"


@pytest.mark.parametrize("errs", [False, True])
@pytest.mark.parametrize("name", BANK)
@pytest.mark.slow
def test_an_enforced_step_gets_its_declared_action(name, errs):
    for step, intended in enumerate(task(name).intends, 1):
        if intended:
            call = Talk(name, step, errs=errs, required_action=intended).prediction.call
            assert call.action == intended
            assert WORLDS.actions(task(name))[intended].misfit(call.arguments) is None


def test_an_enforced_step_needs_no_keyword():
    talk = Talk("currency", 2, plan="1. Log in\n2. Get 900 EUR", required_action="buy_currency")
    assert talk.card == "Buy 900 EUR with USD"
