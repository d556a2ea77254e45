import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.task import Call
from tests.support.studies import TASKS, WORLDS, task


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


@settings(max_examples=400)
@given(st.sampled_from(TASKS), st.data(), values)
def test_no_value_makes_a_service_fail(name, data, value):
    index = data.draw(st.sampled_from([i for i, call in enumerate(task(name).reference) if call.arguments]))
    parameter = data.draw(st.sampled_from(list(task(name).reference[index].arguments)))
    ran = last_call(name, index, **{parameter: value})
    assert ran.outcome.message and (ran.outcome.status == "ok" or ran.world is None)
