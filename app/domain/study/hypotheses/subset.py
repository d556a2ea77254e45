"""The `only` of a hypothesis, which picks the rows that it is about.

It is written like a `when` rule without `any`, `all` and `not`, and its keys are columns of the export.
"""

from typing import Any

from app.domain.conditions import COMPARISONS, Rule, as_number, operator_named
from app.domain.faults import FaultAt, Location

SUBSET_OPERATORS = ("is", "not", *COMPARISONS)
MAX_TESTS = 20


def tidied_subset(given: object) -> Rule:
    """A subset as it is stored. Whether its columns and values exist is for the plan of the test to say."""
    if not isinstance(given, dict):
        raise FaultAt((), "this should be a condition, like `task: alarm` or `position: {above: 1}`")
    if len(given) > MAX_TESTS:
        raise FaultAt((), f"this can test at most {MAX_TESTS} columns")
    subset: Rule = {}
    for written, tests in given.items():
        key = str(written).strip().removeprefix("factor.").removeprefix("answer.")
        if key in ("any", "all", "not"):
            raise FaultAt(
                (written,), "here all entries must hold; for an exception, write `task: {not: alarm}`"
            )
        if key in subset:
            raise FaultAt((written,), "this is tested twice")
        subset[key] = _tidied_tests(tests, (written,))
    return subset


def _tidied_tests(given: object, at: Location) -> Any:
    if not isinstance(given, dict):
        return _tidied_values(given, at)
    tests: dict[str, Any] = {}
    for written, value in given.items():
        name = operator_named(written)
        if name not in SUBSET_OPERATORS:
            raise FaultAt((*at, written), f"there is no such test; use {', '.join(SUBSET_OPERATORS)}")
        if name in tests:
            raise FaultAt((*at, written), "this test is given twice")
        tests[name] = as_number(value) if name in COMPARISONS else _tidied_values(value, (*at, written))
        if tests[name] is None:
            raise FaultAt((*at, written), "this should be a number, like 18 or 2.5")
    if not tests:
        raise FaultAt(at, "this needs a value")
    return tests["is"] if tests.keys() == {"is"} else tests


def _tidied_values(given: object, at: Location) -> str | list[str]:
    values = given if isinstance(given, list) else [given]
    if not values or any(value is None or isinstance(value, list | dict) or value == "" for value in values):
        raise FaultAt(at, "this needs a value, or a list of values")
    texts = [" ".join(str(value).split()) for value in values]
    return texts if len(texts) > 1 else texts[0]
