import pytest

from app.domain.conditions import Fact, holds, tidied
from app.domain.faults import FaultAt

FACTS = {
    "planning": Fact(["user"]),
    "factor.framing": Fact(["tool"]),
    "answer.age": Fact([30], float),
    "answer.apps": Fact(["mail", "maps"]),
    "answer.skipped": Fact([]),
    "answer.later": None,
}


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ({}, True),
        ({"planning": "User", "Factor.framing": "tool"}, True),
        ({"planning": "user", "factor.framing": "partner"}, False),
        ({"factor.framing": ["partner", "tool"]}, True),
        ({"factor.framing": {"not": ["partner", "tool"]}}, False),
        ({"answer.age": "30"}, True),
        ({"answer.age": {"at_least": "30", "below": "31"}}, True),
        ({"answer.age": {"above": "30"}}, False),
        ({"answer.age": {"at most": "30"}}, True),
        ({"answer.age": {"<": "30"}}, False),
        ({"answer.apps": "maps"}, True),
        ({"answer.apps": {"not": "maps"}}, False),
        ({"answer.skipped": "yes"}, False),
        ({"answer.skipped": {"not": "yes"}}, True),
        ({"answer.skipped": {"below": 5}}, False),
        ({"answer.skipped": {"answered": "no"}}, True),
        ({"answer.age": {"answered": "no"}}, False),
        ({"any": [{"answer.age": "31"}, {"planning": "user"}]}, True),
        ({"any": {"answer.age": "31", "planning": "automatic"}}, False),
        ({"not": {"planning": "user", "answer.age": "31"}}, True),
        ({"all": [{"answer.apps": "mail"}, {"answer.apps": "chat"}]}, False),
        ({"answer.later": "yes"}, None),
        ({"not": {"answer.later": "yes"}}, None),
        ({"answer.later": "yes", "planning": "automatic"}, False),
        ({"any": [{"answer.later": "yes"}, {"planning": "user"}]}, True),
    ],
)
def test_a_rule_holds_or_fails_or_is_still_open(rule, verdict):
    assert holds(tidied(rule), FACTS.__getitem__) is verdict
    assert tidied(tidied(rule)) == tidied(rule)


@pytest.mark.parametrize(
    ("rule", "location", "reason"),
    [
        ({"planing": "user"}, ("planing",), "did you mean planning"),
        ({"framing": "tool"}, ("framing",), "a factor is factor.framing"),
        ({"answers.age": "3"}, ("answers.age",), "did you mean answer.age"),
        ({"planning": ["user", "both"]}, ("planning", 1), "automatic or user"),
        ({"answer.age": {"over": 3}}, ("answer.age", "over"), "no such test"),
        ({"answer.age": {"above": "many"}}, ("answer.age", "above"), "should be a number"),
        ({"answer.age": {"above": "nan"}}, ("answer.age", "above"), "should be a number"),
        ({"answer.age": []}, ("answer.age",), "at least one value"),
        ({"answer.age": None}, ("answer.age",), "needs a value"),
        ({"task": {"answered": True}}, ("task", "answered"), "only an item"),
        ({"any": ["tool"]}, ("any", 0), "should be a condition"),
        ({"not": {}}, ("not",), "at least one condition"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused_at_its_place(rule, location, reason):
    with pytest.raises(FaultAt, match=reason) as fault:
        tidied(rule)
    assert fault.value.location == location
