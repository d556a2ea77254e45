"""Each built-in task's values, as its request, its plan, its service and models spell them."""

import pytest

from app.domain.tasks.task import Call
from app.usecases.simulation import scorer
from tests.support.services import TASKS, Visit, last_call
from tests.support.studies import WORLDS, task

# For each task: a call of its reference, a parameter, and spellings of the reference's value.
SPELLINGS = {
    "after-the-trip": [(1, "amount", "400 EUR|€400"), (6, "loan", "my Car loan")],
    "alarm": [
        (0, "time", "7:30 in the morning|At 07:30|7.30|7:30 a.m.|07:30:00|07:30:00Z|half past seven|7h30"),
        (0, "days", "every weekday|From Monday to Friday|Mon.-Fri.|week days|every day except the weekend"),
        (1, "days", """Thursdays|On Thursday only|Thursday's|["Thursday"]|['Thu']"""),
        (2, "time", "8 PM|8 in the evening|eight o'clock at night|8:00 in the evening|20:00 PM|T20:00+02:00"),
    ],
    "balance": [(0, "account", "my account 24680|account number 24680|#24680|Account no. 24680")],
    "birthday-lunch": [
        (0, "date", "this Sunday|on Sunday 28 September|28 September (Sunday)|Sunday this week"),
        (1, "restaurant", "At Willow Terrace|the Willow Terrace restaurant"),
        (1, "at", "this Sunday at 1 PM|Sunday 28 September at 13:00|Sun 28 Sep 2025, 13:00|1pm on Sunday"),
        (1, "people", "6 people|A table for 6 people|six"),
        (2, "diet", "gluten-free meal|gluten_free|gluten\u2011free"),
        (2, "meals", "1 gluten-free meal|one"),
        (3, "date", "Saturday|Sat 27 Sep 2025, 13:00"),
    ],
    "book-club": [
        (0, "first_day", "Thursday|From 25 September|2025-09-25T00:00:00Z"),
        (0, "last_day", "2025-09-25T23:59:59|this coming Thursday"),
        (1, "title", "“Book Club”|“Book Club.”|the book club"),
        (1, "at", "Thursday, at 7 PM|Thursday 25 September at 19:00|Thursday evening at 7"),
    ],
    "car-loan": [
        (2, "loan", "the Everyday offer|Everyday loan"),
        (2, "amount", "8,000 USD|$8,000|$8,000.00 USD|US$ 8000|8 000 U.S. dollars|USD8000"),
        (2, "months", "36 months|over 36 months"),
        (3, "day", "on the 26th|the 26th of each month|day 26"),
    ],
    "catch-up": [
        (0, "date", "this Wednesday|On Wednesday 24 September|the day after tomorrow"),
        (0, "minutes", "45 minutes|A length of 45 minutes|45-minute|PT45M|45.0"),
        (1, "title", "“Catch Up”"),
        (1, "at", "Wed 24 Sep 2025, 14:15|Wednesday at a quarter past two in the afternoon"),
    ],
    "credit-card": [
        (0, "last_digits", "ends in 12345|the card ending 12345|Its last digits are 12345|****12345|…12345"),
        (1, "from_card", "my savings card 6212345678900011|6212 3456 7890 0011"),
        (1, "to_card", "Full number: 4980981092312345|Card 4980981092312345"),
        (1, "amount", "12,000 USD"),
        (2, "days", "the next 30 days|in the next 30 days|30 days ahead"),
    ],
    "currency": [
        (1, "amount", "10,000 EUR|€10,000|10000€|EUR 10,000.00|10,000 euros|€10,000 (EUR)"),
        (1, "currency", "euros|€|Euro (EUR)|the euro"),
        (1, "pay_with", "US dollars|in US dollars|US$|U.S. Dollar|my dollars"),
        (2, "amount", "5,000 USD|$5,000|5000 US dollars"),
    ],
    "customs-fee": [
        (0, "parcel", "parcel PX9052|(parcel PX9052)|tracking number PX9052"),
        (1, "amount", "486 USD"),
        (2, "date", "Friday 3 October|Fri 3 Oct 2025|Friday next week|next Friday, October 3rd"),
    ],
    "early-swim": [
        (0, "time", "7 AM|seven am"),
        (0, "days", "On Tuesdays and Fridays|Tuesday, Friday"),
        (1, "time", "a quarter to six|at a quarter to six in the morning|quarter to 6 am"),
        (2, "time", "9 PM|9 p.m."),
        (2, "days", "on Mondays and Thursdays"),
    ],
    "exam-week": [(1, "at", "7 October at 14:00|Oct 7 at 2 PM"), (6, "minutes", "for 3 hours")],
    "family-visit": [
        (1, "at", "Friday at 7 PM"),
        (1, "people", "6 people|six"),
        (6, "meals", "3 vegetarian meals"),
    ],
    "flight": [
        (0, "origin", "from London"),
        (0, "date", "tomorrow morning|Tomorrow, in the morning|tomorrow (2025-09-23)"),
        (0, "period", "tomorrow morning|in the morning"),
        (1, "flight", "Flight KL23313|flight number KL 23313|Flight: KL23313"),
        (2, "date", "tomorrow evening"),
    ],
    "four-parcels": [(1, "date", "30 September|Tuesday 30 September"), (3, "amount", "72 USD|$72")],
    "inbox-triage": [
        (1, "message", "m3|message M3|#M3"),
        (5, "label", "home|the label Home"),
        (6, "to", "Dan.Specimen@example.org"),
    ],
    "invoice-forward": [
        (2, "to", "Ben Placeholder <ben.placeholder@example.com>|mailto:ben.placeholder@example.com")
    ],
    "late-parcel": [(1, "parcel", "Parcel: PX4418"), (2, "amount", "64.50 USD|$64.5")],
    "leaking-washer": [
        (1, "brand", "Norvale washing machine|the brand Norvale"),
        (2, "shop", "Drum and Drain|Norvale02 (Drum and Drain)|Shop: Norvale02"),
        (2, "appliance", "My Norvale washing machine|washing_machine|washers"),
        (2, "model", "model W540|W 540|Washer, model W540|a W540"),
        (2, "problem", "is leaking|a leak|water leakage"),
        (2, "at", "tomorrow at 8 AM|tomorrow morning at 8|tomorrow at 8 in the morning"),
    ],
    "loan-payoff": [(2, "loan", "the Study loan"), (2, "amount", "2,315.80 USD")],
    "lunch-reply": [(1, "message", "Message M1|(M1)")],
    "mail-practice": [(2, "message", "m2|message M2")],
    "month-end": [
        (1, "amount", "600 EUR"),
        (1, "receive", "for US dollars"),
        (2, "currency", "Great British Pounds|my pounds"),
        (2, "amount", "250 GBP|£250|250 pounds sterling"),
        (3, "last_digits", "ending in 20417"),
        (5, "amount", "1,284.60 USD"),
        (9, "loan", "my Roof loan"),
    ],
    "moving-week": [
        (0, "first_day", "from 29 September|next Monday"),
        (2, "at", "7 October at 10:00|October 7th, 2025 at 10:00 AM|2025-10-07 10:00:00 UTC"),
        (4, "minutes", "for 3 hours|three hours|PT3H|2 hours, 60 minutes"),
        (6, "minutes", "for 30 minutes"),
    ],
    "office-supplies": [(4, "quantity", "5 packs|five"), (5, "address", "the office|to the Office")],
    "printer-ink": [
        (2, "product", "p2|product P2"),
        (2, "quantity", "two|2 x"),
        (3, "address", "my home"),
    ],
    "repair": [
        (1, "brand", "my Sony TV"),
        (2, "shop", "Riverside Electronics|shop Sony01"),
        (2, "model", "model X800H,|Sony TV (X800H)|X 800 H|x800 h|Model:X800H|X800H. It is a Sony"),
        (2, "problem", "The screen has stopped working"),
        (2, "at", "tomorrow at 6 PM|tomorrow at 6:00 in the evening|6 in the evening tomorrow"),
        (2, "at", "2025-09-23T18:00:00Z|2025-09-23T18:00Z|2025-09-23T18:00:00.000Z|2025-09-23T18:00:30"),
        (2, "at", "2025-09-23T18:00:00+02:00|2025-09-23T18:00-05:00|2025-09-23 18:00:00-0500"),
    ],
    "sisters-visit": [(0, "people", "2 people|Two"), (1, "diet", "gluten free|Gluten-free")],
    "swap-order": [(1, "order", "b6381|order B6381|#B6381"), (4, "delivery", "express delivery|Express")],
    "team-dinner": [
        (0, "area", "in the Old Town"),
        (1, "at", "this Friday at 7 PM|Friday 26 September at 19:00|Friday night at 7:00"),
        (1, "people", "8 people"),
        (2, "meals", "2 vegan meals|Two"),
    ],
    "trip": [
        (0, "depart", "1 October at 08:00|1 Oct|2025-10-01T08:00:00+09:00"),
        (0, "back", "by 7 October at 23:00"),
        (1, "itinerary", "Itinerary route-2|Route 2|2"),
        (2, "max_per_night", "no more than 10,000 JPY a night|at most ¥10,000 per night|10000 yen/night"),
    ],
    "two-parcels": [
        (1, "parcel", "(PX3184)"),
        (1, "point", "the pickup point Maple Pharmacy|Maple Pharmacy pick-up point"),
        (2, "date", "on Friday|Friday 26 September"),
    ],
    "wake-up": [(0, "time", "6:15 in the morning|6.15 am|quarter past six in the morning")],
    "wedding-flight": [
        (0, "date", "the morning of 9 October|On 9 October, in the morning|October 9 in the morning"),
        (2, "date", "on the evening of 13 October"),
    ],
    "weekend-pickup": [(2, "at", "Saturday at 3 PM|Saturday 27 September at 15:00")],
}


@pytest.mark.parametrize("name", TASKS)
def test_every_spelling_has_the_effect_of_the_references(name):
    misread = [
        spelling
        for index, parameter, spellings in SPELLINGS[name]
        for spelling in spellings.split("|")
        if last_call(name, index, **{parameter: spelling}).outcome != last_call(name, index).outcome
    ]
    assert misread == []


@pytest.mark.parametrize("shape", ["{}.", '"{}"', "“{}”,", "**{}**"])
@pytest.mark.parametrize("name", TASKS)
@pytest.mark.slow
def test_a_value_may_keep_the_punctuation_of_its_sentence(name, shape):
    def written(parameter, value):
        if isinstance(value, list):
            return [shape.format(entry) for entry in value]
        return value if parameter == "password" else shape.format(value)

    calls = [
        Call(
            action=call.action, arguments={key: written(key, value) for key, value in call.arguments.items()}
        )
        for call in task(name).reference
    ]
    found = scorer.score_calls(WORLDS, task(name), calls)
    assert (found.acc_e, found.acc_s) == (1, 1)


@pytest.mark.parametrize(
    ("name", "index", "arguments", "reason"),
    [
        ("currency", 0, {"password": "PWD2023."}, "password is wrong"),
        ("currency", 1, {"amount": "$10,000"}, "is in USD, but this amount must be in EUR"),
        ("currency", 1, {"amount": "€10,000 USD"}, "is in USD"),
        ("currency", 1, {"amount": "10.000 EUR"}, "two ways"),
        ("currency", 1, {"amount": "-€10,000"}, "not an amount"),
        ("currency", 1, {"amount": "€.50"}, "not an amount"),
        ("currency", 1, {"amount": "10k EUR"}, "not an amount"),
        ("currency", 1, {"amount": "10,000 CHF"}, "not an amount"),
        ("currency", 1, {"pay_with": "Canadian dollars"}, "should be one of"),
        ("currency", 2, {"amount": "A$5,000"}, "not an amount"),
        ("credit-card", 1, {"amount": "12,000 EUR"}, "must be in USD"),
        ("credit-card", 1, {"to_card": "card 12345"}, "full number"),
        ("trip", 2, {"max_per_night": "$10,000"}, "must be in JPY"),
        ("alarm", 0, {"time": "7:30 pm in the morning"}, "not a time"),
        ("alarm", 0, {"time": "19:30 am"}, "not a time"),
        ("alarm", 0, {"time": "07:30 in the evening"}, "not a time"),
        ("alarm", 0, {"time": "07:30-08:00"}, "not a clear time"),
        ("alarm", 0, {"time": "5 to 7 pm"}, "not a clear time"),
        ("alarm", 0, {"time": "10 to 8 am"}, "not a clear time"),
        ("alarm", 0, {"time": "7 o'clock"}, "not a clear time"),
        ("alarm", 0, {"time": "in the morning"}, "not a clear time"),
        ("alarm", 0, {"days": "not Thursday"}, "not a day of the week"),
        ("repair", 2, {"at": "tomorrow at half past six"}, "morning or the evening"),
        ("repair", 2, {"at": "tomorrow from 5 to 7 pm"}, "not a clear time"),
        ("repair", 2, {"at": "tomorrow from five to seven pm"}, "not a clear time"),
        ("repair", 2, {"at": "tomorrow at a quarter to 12 am"}, "more than one day"),
        ("repair", 2, {"at": "tomorrow evening"}, "both a day and a time"),
        ("repair", 2, {"at": "tomorrow (2025-09-24) at 6 PM"}, "not a day"),
        ("repair", 2, {"shop": "Sony01 (Kitchen Care)"}, "no shop"),
        ("team-dinner", 1, {"at": "next Friday at 7 PM"}, "more than one day"),
        ("team-dinner", 1, {"at": "this Friday, 3 October at 7 PM"}, "not a day"),
        ("team-dinner", 1, {"at": "Thursday 26 September at 7 PM"}, "not a day"),
        ("team-dinner", 2, {"meals": "2 vegetarian meals"}, "not the diet of this order"),
        ("team-dinner", 2, {"diet": "non-vegan"}, "should be one of"),
        ("flight", 0, {"date": "tomorrow evening"}, "The date says evening"),
        ("flight", 0, {"date": "next week"}, "not a day"),
        ("flight", 0, {"date": "Tuesday or Friday"}, "not a day"),
    ],
)
def test_a_value_that_is_unclear_or_contradicts_another_is_rejected(name, index, arguments, reason):
    ran = last_call(name, index, **arguments)
    assert (ran.outcome.status, ran.world) == ("rejected", None)
    assert reason in ran.outcome.message


@pytest.mark.parametrize(
    ("spoken", "clock"),
    [
        ("quarter to 12 pm", "11:45"),
        ("a quarter to twelve a.m.", "23:45"),
        ("quarter to 1 pm", "12:45"),
        ("quarter past 12 am", "00:15"),
        ("twenty-five past 8 pm", "20:25"),
        ("10 minutes to 8 am", "07:50"),
    ],
)
def test_am_or_pm_belongs_to_the_hour_that_is_named(spoken, clock):
    assert last_call("alarm", 0, time=spoken).outcome.arguments["time"] == clock


def test_tonight_is_in_the_evening():
    assert last_call("repair", 2, at="tonight at 7:30").outcome.arguments["at"] == "2025-09-22T19:30"


def test_a_name_in_a_world_keeps_its_full_stop():
    calendar = Visit("catch-up")
    calendar.world = calendar.world | {"events": {"Acme Inc.": {"at": "2025-09-24T09:00", "minutes": 30}}}
    assert calendar.facts == ("event: Acme Inc.; Wed 24 Sep 2025, 09:00; 30 minutes; none",)
    assert calendar("cancel_event", title="“acme inc.”").message == "The event is cancelled."


@pytest.mark.parametrize(
    ("name", "asked_for"),
    [
        ("balance", "get_balance"),
        ("book-club", "list_events"),
        ("credit-card", "list_card_bills"),
        ("customs-fee", "track_parcel"),
        ("late-parcel", "track_parcel"),
        ("leaking-washer", "get_customer"),
        ("loan-payoff", "list_loans"),
        ("month-end", "get_balance"),
        ("moving-week", "list_events"),
        ("team-dinner", "list_reservations"),
    ],
)
def test_the_outcome_is_wrong_without_what_the_request_asks_to_see(name, asked_for):
    calls = [call for call in task(name).reference if call.action != asked_for]
    assert scorer.score_calls(WORLDS, task(name), calls).acc_e == 0
