"""The `when` rule, which says who meets a page, a section, an item or a task.

A rule is a mapping, and all its entries must hold. A key is a setting, `factor.NAME`, `answer.ITEM`, `task`,
or one of `any`, `all` and `not`, which join further rules.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, ValidationInfo

from app.domain.base import STORED
from app.domain.faults import FaultAt, Location
from app.domain.reasons import plain_reason
from app.domain.settings import Settings
from app.domain.tasks.task import Task

Rule = dict[str, Any]
# True, False, or None where that depends on something that is not known yet.
Verdict = bool | None

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}
OPERATORS = ("is", "not", *COMPARISONS, "answered")
SIGNS = {">": "above", ">=": "at_least", "<": "below", "<=": "at_most"}
JOINS = ("any", "all", "not")
# For keys that people try.
_HINTS = {
    "factor": "name the factor after a dot, as in `factor.framing: tool`",
    "answer": "name the item after a dot, as in `answer.age: 30`",
    "or": "put alternatives under `any`",
    "and": "all entries of a condition must hold, so leave this out, or use `all`",
}
_YES_OR_NO = TypeAdapter(bool)


class Fact(NamedTuple):
    """What a key stands for: usually one value, several for ticked boxes, and none for a missing answer."""

    values: Sequence[object]
    # Turns a value as the rule writes it into one that can be among them.
    read: Callable[[Any], object] = lambda written: written


# Gives None for what is not known yet.
LookUp = Callable[[str], Fact | None]


class Test(NamedTuple):
    """One comparison in a rule. `wanted` has the values of `is` or `not`, or else the one of its operator."""

    location: Location
    key: str
    operator: str
    wanted: list[Any]


def holds(rule: Rule, look_up: LookUp) -> Verdict:
    return _all(_entry_holds(key, given, look_up) for key, given in rule.items())


def tests_in(rule: Rule, location: Location = ()) -> Iterator[Test]:
    for key, given in rule.items():
        if key == "not":
            yield from tests_in(given, (*location, key))
        elif key in JOINS:
            for index, inner in enumerate(given):
                yield from tests_in(inner, (*location, key, index))
        else:
            yield from _tests_of(key, given, (*location, key))


def _tests_of(key: str, given: Any, location: Location = ()) -> Iterator[Test]:
    by_operator = given if isinstance(given, dict) else {"is": given}
    for name, wanted in by_operator.items():
        yield Test(location, key, name, wanted if isinstance(wanted, list) else [wanted])


def _entry_holds(key: str, given: Any, look_up: LookUp) -> Verdict:
    if key == "not":
        return _not(holds(given, look_up))
    if key == "all":
        return _all(holds(inner, look_up) for inner in given)
    if key == "any":
        return _not(_all(_not(holds(inner, look_up)) for inner in given))
    fact = look_up(key)
    if fact is None:
        return None
    return all(_passes(test, fact) for test in _tests_of(key, given))


def _passes(test: Test, fact: Fact) -> bool:
    if test.operator == "answered":
        return bool(fact.values) == bool(test.wanted[0])
    if compare := COMPARISONS.get(test.operator):
        numbers = (as_number(value) for value in fact.values)
        return any(number is not None and compare(number, test.wanted[0]) for number in numbers)
    is_among = any(fact.read(wanted) in fact.values for wanted in test.wanted)
    return is_among if test.operator == "is" else not is_among


def _all(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    if False in found:
        return False
    return None if None in found else True


def _not(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def as_number(value: object) -> float | None:
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := float(value)):
                return number
    return None


def with_rules_read(task: Task, info: ValidationInfo) -> Task:
    """The task with its rule and those of its messages, which it cannot read by itself."""
    if task.when:
        task = task.but(when=tidied(task.when, info.context, ("when",)))
    if not task.messages:
        return task
    messages = (
        message.but(when=tidied(message.when, info.context, ("messages", index, "when")))
        for index, message in enumerate(task.messages)
    )
    return task.but(messages=tuple(messages))


def tidied(rule: object, context: object = None, location: Location = ()) -> Rule:
    """A rule as it is stored. Whether its factors, items and tasks exist is for the whole study to say."""
    if not isinstance(rule, dict):
        raise FaultAt(location, "this should be a condition, like `factor.framing: tool`")
    result: Rule = {}
    for written, given in rule.items():
        at = (*location, written)
        key = _tidied_key(str(written), at)
        if key in result:
            raise FaultAt(at, "this is tested twice; put the two tests under `all`")
        if key in JOINS and not given:
            raise FaultAt(at, "this needs at least one condition")
        if key == "not":
            result[key] = tidied(given, context, at)
        elif key in JOINS:
            result[key] = _tidied_rules(given, context, at)
        elif isinstance(given, dict):
            result[key] = _tidied_operators(key, given, context, at)
        else:
            result[key] = _tidied_values(key, given, context, at)
    return result


def _tidied_rules(given: object, context: object, at: Location) -> list[Rule]:
    """The rules under `any` or `all`. Each entry of a mapping is one of them."""
    if isinstance(given, dict):
        return [tidied({key: value}, context, at) for key, value in given.items()]
    if not isinstance(given, list):
        raise FaultAt(at, "this should be a list of conditions")
    return [tidied(inner, context, (*at, index)) for index, inner in enumerate(given)]


def _tidied_key(written: str, at: Location) -> str:
    if written.strip().startswith("$"):
        raise FaultAt(at, f"a condition names it without the pipe's signs: {written.strip('${} ')}")
    source, dot, name = written.strip().partition(".")
    source = source.lower()
    if dot and source in ("factor", "answer"):
        return f"{source}.{name}"
    if not dot and source in (*JOINS, "task", *Settings.model_fields):
        return source
    if source in _HINTS:
        raise FaultAt(at, _HINTS[source])
    known = [*Settings.model_fields, *JOINS, "task", f"factor.{name}", f"answer.{name}"]
    if close := get_close_matches(written.lower(), known, n=1, cutoff=0.8):
        raise FaultAt(at, f"there is no such setting; did you mean {close[0]}?")
    raise FaultAt(at, f"there is no such setting; a factor is factor.{written}, and an item answer.{written}")


def _tidied_operators(key: str, given: dict[Any, Any], context: object, at: Location) -> Any:
    result: dict[str, Any] = {}
    for written, value in given.items():
        name = operator_named(written)
        if name not in OPERATORS:
            raise FaultAt((*at, written), f"there is no such test; use {', '.join(OPERATORS)}")
        if name in result:
            raise FaultAt((*at, written), "this test is given twice")
        if name in COMPARISONS:
            result[name] = _tidied_number(value, (*at, written))
        elif name == "answered":
            result[name] = _tidied_answered(key, value, (*at, written))
        else:
            result[name] = _tidied_values(key, value, context, (*at, written))
    if not result:
        raise FaultAt(at, "this needs a value")
    return result["is"] if result.keys() == {"is"} else result


def operator_named(written: object) -> str:
    return SIGNS.get(str(written)) or "_".join(str(written).lower().split())


def _tidied_number(value: object, at: Location) -> float:
    number = as_number(value)
    if number is None:
        raise FaultAt(at, "this should be a number, like 18 or 2.5")
    return int(number) if number.is_integer() else number


def _tidied_answered(key: str, value: object, at: Location) -> bool:
    if not key.startswith("answer."):
        raise FaultAt(at, "only an item can be answered")
    try:
        return _YES_OR_NO.validate_python(value)
    except ValidationError:
        raise FaultAt(at, "this should be true or false") from None


def _tidied_values(key: str, given: object, context: object, at: Location) -> Any:
    if not isinstance(given, list):
        return _tidied_value(key, given, context, at)
    if not given:
        raise FaultAt(at, "this needs at least one value")
    values = [_tidied_value(key, value, context, (*at, index)) for index, value in enumerate(given)]
    return values if len(values) > 1 else values[0]


def _tidied_value(key: str, value: object, context: object, at: Location) -> Any:
    """A setting's value has the setting's type, and any other is text."""
    if key in Settings.model_fields:
        try:
            return Settings.model_validate({key: value}, context=context).model_dump()[key]
        except ValidationError as invalid:
            raise FaultAt(at, plain_reason(invalid.errors()[0])) from None
    if value is None or isinstance(value, list | dict) or not str(value).strip():
        raise FaultAt(at, "this needs a value, or a list of values")
    return " ".join(str(value).split())


def _read_rule(rule: Rule, info: ValidationInfo) -> Rule:
    return tidied(rule, STORED if info.context == STORED else None)


When = Annotated[Rule, AfterValidator(_read_rule)]


def optional_rule(description: str) -> Any:
    """A field for a rule, which is stored only where there is one."""
    return Field(default_factory=dict, description=description, exclude_if=operator.not_)
