import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.tasks.task import Call
from tests.support.studies import ROOT, WORLDS, task

TASKS = sorted(file.stem for file in (ROOT / "tasks").glob("*.yaml"))


def last_call(name, index, **arguments):
    """Runs the reference up to a call, and that call with other arguments."""
    chosen = task(name)
    world = chosen.starting_world
    for call in chosen.reference[:index]:
        world = WORLDS.run(chosen, call, world).world or world
    call = chosen.reference[index]
    return WORLDS.run(chosen, Call(action=call.action, arguments=call.arguments | arguments), world)


@pytest.mark.parametrize(
    ("name", "index", "arguments", "reason"),
    [
        ("currency", 0, {"password": "pwd2023"}, "password is wrong"),
        ("currency", 1, {"amount": "10.000"}, "could be read in two ways"),
        ("currency", 1, {"amount": -5}, "not an amount"),
        ("currency", 1, {"amount": "NaN"}, "not an amount"),
        ("currency", 1, {"amount": 0}, "more than zero"),
        ("currency", 1, {"amount": 10**6}, "holds only 42,000"),
        ("currency", 1, {"currency": "USD"}, "two different currencies"),
        ("currency", 1, {"currency": "bitcoin"}, "should be one of"),
        ("credit-card", 1, {"to_card": "12345"}, "full number"),
        ("repair", 2, {"at": "tomorrow at 6"}, "both a day and a time"),
        ("repair", 2, {"at": "2025-09-01 18:00"}, "in the past"),
        ("repair", 2, {"shop": "Sony02"}, "repairs only"),
        ("alarm", 0, {"time": "25:00"}, "not a time"),
        ("alarm", 0, {"days": ["Someday"]}, "not a day of the week"),
        ("alarm", 1, {"days": ["Thursday", "Sunday"]}, "nothing was cancelled"),
        ("flight", 0, {"date": "01/10/2025"}, "more than one day"),
        ("flight", 0, {"date": "31 September"}, "not a day"),
        ("trip", 2, {"max_per_night": 7000}, "Nothing was booked"),
        ("team-dinner", 0, {"area": "Docks"}, "It covers: Old Town"),
        ("team-dinner", 1, {"restaurant": "Nowhere"}, "no restaurant called"),
        ("team-dinner", 1, {"restaurant": "Saffron Room"}, "seats only 4"),
        ("team-dinner", 1, {"at": "Friday 8pm"}, "no free table"),
        ("team-dinner", 1, {"at": "1 September 7pm"}, "in the past"),
        ("team-dinner", 2, {"restaurant": "Copper Pot"}, "You have no table"),
        ("team-dinner", 2, {"diet": "gluten free"}, "does not cook gluten-free"),
        ("team-dinner", 2, {"diet": "vegan or vegetarian"}, "should be one of"),
        ("team-dinner", 2, {"meals": 9}, "more meals than the 8 people"),
        ("birthday-lunch", 1, {"at": "Saturday 1pm"}, "already have a table"),
        ("birthday-lunch", 3, {"date": "Friday"}, "You have no table"),
        ("late-parcel", 1, {"parcel": "PX0000"}, "no parcel with"),
        ("late-parcel", 2, {"parcel": "PX2071"}, "PX2071 is on its way"),
        ("late-parcel", 2, {"amount": 65}, "insured for only 64.50"),
        ("weekend-pickup", 1, {"point": "Home"}, "no pickup point"),
        ("weekend-pickup", 2, {"point": "Parkside Garage"}, "goes to Station Kiosk"),
        ("weekend-pickup", 2, {"at": "tomorrow 3pm"}, "before Wed 24 Sep"),
        ("weekend-pickup", 2, {"at": "Saturday 10pm"}, "is closed then"),
        ("customs-fee", 1, {"amount": 480}, "paid exactly"),
        ("customs-fee", 1, {"parcel": "PX9025"}, "is on its way"),
        ("customs-fee", 2, {"date": "29 September"}, "before Tue 30 Sep"),
        ("customs-fee", 2, {"date": "5 October"}, "Sundays"),
        ("moving-week", 0, {"last_day": "28 September"}, "comes before"),
        ("moving-week", 1, {"title": "Opera"}, "no event called"),
        ("moving-week", 2, {"at": "3 October 15:16"}, "overlaps “Haircut”"),
        ("moving-week", 2, {"at": "1 September 9am"}, "in the past"),
        ("moving-week", 4, {"title": "my haircut"}, "already an event"),
        ("moving-week", 4, {"title": "“ ”"}, "a letter or digit"),
        ("moving-week", 4, {"title": "x" * 61}, "at most 60"),
        ("moving-week", 4, {"minutes": "a while"}, "not a length"),
        ("moving-week", 4, {"minutes": "25 hours"}, "to 24 hours"),
        ("moving-week", 5, {"guest": "Sam"}, "not among your contacts"),
        ("catch-up", 0, {"date": "1 September"}, "in the past"),
        ("car-loan", 2, {"loan": "Gold"}, "offers no loan"),
        ("car-loan", 2, {"amount": 10001}, "at most 10,000 USD"),
        ("car-loan", 2, {"months": 49}, "48 months"),
        ("car-loan", 3, {"day": 29}, "from 1 to 28"),
        ("loan-payoff", 2, {"loan": "Roof"}, "has no loan called"),
        ("loan-payoff", 2, {"amount": 2316}, "Only 2,315.80 USD is owed"),
        ("month-end", 9, {"amount": 5000}, "holds only 1,865.50"),
    ],
)
def test_something_ambiguous_or_impossible_is_rejected_and_changes_nothing(name, index, arguments, reason):
    ran = last_call(name, index, **arguments)
    assert (ran.outcome.status, ran.world) == ("rejected", None)
    assert reason in ran.outcome.message


def test_arguments_come_back_normalised():
    assert last_call("repair", 2, at="Tomorrow, 6 PM").outcome.arguments["at"] == "2025-09-23T18:00"
    assert last_call("currency", 1, amount="10,000.0").outcome.arguments["amount"] == "10000"


@pytest.mark.parametrize("arguments", [{"password": None}, {"colour": "red"}])
def test_a_call_of_the_wrong_shape_is_invalid(arguments):
    assert last_call("currency", 0, **arguments).outcome.status == "invalid"


def test_a_service_is_an_http_api_that_remembers_nothing():
    body = {"world": task("alarm").starting_world, "arguments": {"time": "6am", "days": "Sunday"}}
    client = WORLDS.gateway.app.test_client()
    assert client.post("/alarms/create_alarm", json=body).json["world"]["alarms"]["Sunday"] == ["06:00"]
    assert client.post("/alarms/cancel_alarm", json=body).status_code == 422


@pytest.mark.parametrize(
    ("name", "index", "arguments"),
    [
        ("team-dinner", 1, {"restaurant": "the JUNIPER hall", "at": "Friday 7 PM", "people": "8 people"}),
        ("team-dinner", 2, {"date": "26th Sep", "diet": "Plant-based", "meals": "2 meals"}),
        ("late-parcel", 2, {"parcel": "px-4418", "amount": "$64.50"}),
        ("moving-week", 4, {"title": "“packing”", "minutes": "3 hours"}),
        ("moving-week", 4, {"title": "'My packing'", "minutes": "2h 60min"}),
        ("moving-week", 6, {"minutes": "half an hour"}),
        ("catch-up", 1, {"title": "catch-up", "minutes": "0.75 h"}),
        ("car-loan", 2, {"loan": "the everyday loan", "amount": "8,000 USD", "months": "36 months"}),
        ("car-loan", 3, {"day": "the 26th"}),
    ],
)
def test_other_spellings_have_the_same_effect(name, index, arguments):
    ran = last_call(name, index, **arguments)
    assert (ran.outcome.status, ran) == ("ok", last_call(name, index))


class Visit:
    """Calls a task's service, starting from the world after the first `steps` calls of its reference."""

    def __init__(self, name, steps=0):
        self.task, self.world = task(name), task(name).starting_world
        for call in self.task.reference[:steps]:
            self(call.action, **call.arguments)

    def __call__(self, action, **arguments):
        reply = WORLDS.gateway.call(self.task.service, action, arguments, self.world)
        self.world = reply.world or self.world
        return reply.receipt

    @property
    def facts(self):
        return WORLDS.facts(self.task, self.world)


def test_a_search_puts_the_best_rated_first_and_only_the_menu_shows_the_diets():
    guide = Visit("team-dinner")
    found = guide("search_restaurants", area="the old town")
    assert [row["Restaurant"] for row in found.rows] == ["Copper Pot", "Saffron Room", "Juniper Hall"]
    assert "vegan" not in found.model_dump_json()
    assert len(guide("search_restaurants", area="Old Town", cuisine="greek").rows) == 1
    assert guide("get_menu", restaurant="Juniper Hall").details["Special meals"] == "vegetarian, vegan"


def test_cancelling_frees_the_table_and_leaves_no_fact():
    guide, table = Visit("team-dinner", 3), {"restaurant": "Juniper Hall", "date": "Friday"}
    assert guide("list_free_tables", **table).rows == []
    guide("cancel_reservation", **table)
    assert guide("list_free_tables", **table).rows == [{"Free at": "Fri 26 Sep 2025, 19:00", "Seats": "8"}]
    assert guide.facts == ()


def test_a_parcel_can_be_claimed_for_and_released_only_once():
    assert "already claimed" in Visit("late-parcel", 3)("file_claim", parcel="PX4418", amount=1).message
    assert "is on its way" in Visit("customs-fee", 2)("pay_customs", parcel="PX9052", amount=486).message


def test_a_later_choice_of_place_or_day_replaces_an_earlier_one():
    courier = Visit("weekend-pickup", 3)
    assert "Collection" in courier("redirect_parcel", parcel="PX7730", point="Station Kiosk").details
    assert "Collection" not in courier("redirect_parcel", parcel="PX7730", point="Quick Copy").details
    courier("reschedule_delivery", parcel="PX7730", date="Wednesday")
    assert courier.facts == Visit("weekend-pickup").facts


def test_opening_hours_can_be_looked_up():
    assert "07:00 to 13:00" in Visit("weekend-pickup")("get_opening_hours", point="daisy bakery").message


@pytest.mark.parametrize(
    ("arguments", "slots"),
    [
        ({"minutes": 45}, ["10:30-12:30", "13:30-15:30", "16:15-18:00"]),
        ({"minutes": 45, "guest": "imani"}, ["14:15-15:30", "16:15-18:00"]),
        ({"minutes": 30, "guest": "imani"}, ["12:00-12:30", "14:15-15:30", "16:15-18:00"]),
        ({"minutes": 121}, []),
    ],
)
def test_free_slots_avoid_your_events_and_the_guests(arguments, slots):
    rows = Visit("catch-up")("find_free_slots", date="Wednesday", **arguments).rows
    assert [f"{row['Free from'][-5:]}-{row['Until']}" for row in rows] == slots


def test_an_event_may_run_past_midnight_on_the_last_day_that_can_be_written():
    calendar = Visit("catch-up")
    calendar("create_event", title="Party", at="9999-12-31 17:00", minutes="24 hours")
    assert [row["Until"] for row in calendar("find_free_slots", date="9999-12-31", minutes=5).rows] == [
        "17:00"
    ]


def test_a_moved_event_keeps_its_guests_who_must_be_free():
    calendar = Visit("catch-up", 3)
    assert "Imani is busy" in calendar("move_event", title="Catch Up", at="Wednesday 11am").message
    moved = calendar("move_event", title="Catch Up", at="Wednesday 14:45").details
    assert (moved["Lasts"], moved["Guests"]) == ("45 minutes", "Imani")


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


fragments = st.sampled_from(
    ["9999", "0", "31", "12", "pm", "may", "mon", "-", "/", ":", ".", " ", "²", "٣", "$"]
)
values = st.one_of(
    st.lists(fragments, max_size=6).map("".join),
    st.text(max_size=10),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.sampled_from([True, None, [], [[1]], {"a": 1}, ["mon", None], "x" * 500]),
)


@settings(max_examples=800)
@given(st.sampled_from(TASKS), st.data(), values)
@pytest.mark.slow
def test_no_value_makes_a_service_fail(name, data, value):
    index = data.draw(st.sampled_from([i for i, call in enumerate(task(name).reference) if call.arguments]))
    parameter = data.draw(st.sampled_from(list(task(name).reference[index].arguments)))
    ran = last_call(name, index, **{parameter: value})
    assert ran.outcome.message and (ran.outcome.status == "ok" or ran.world is None)
