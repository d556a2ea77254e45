"""What holds for every service: rejections, normalised arguments, and no memory between calls."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.services import TASKS, last_call
from tests.support.studies import WORLDS, task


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
    assert ran.outcome.message
    assert ran.outcome.status == "ok" or ran.world is None
