"""Rewrites a study's rules and pipes, wherever it can have them."""

from collections.abc import Callable
from typing import Any

from app.domain.conditions import COMPARISONS, JOINS, Fact, as_number, holds
from app.domain.piping import NOT_READ, with_keys_replaced
from app.domain.tasks.piped import PIPED_FIELDS
from app.usecases.authoring.renaming.names import Data, NewNames, in_values

# For a key such as `answer.age`, its new spelling, and the new names of the values that a rule tests it for.
Rewrite = Callable[[str], tuple[str, NewNames]]

_WITH_MENTIONS = ("debrief", "endings", "settings", "pages", "plan_questions", "execution_questions")


def rewrite_study(data: Data, rewrite: Rewrite) -> None:
    for name in data.keys() & _WITH_MENTIONS:
        data[name] = rewritten(data[name], rewrite)
    data["tasks"] = [_in_task(task, rewrite) for task in data["tasks"]]
    for factor in data["factors"]:
        factor["levels"] = _in_each(factor["levels"], rewrite)
    # A run holds no pipe, whatever its text looks like.
    for question in (one for one in data.get("stimuli", []) if not one.get("run")):
        if "text" in question:
            question["text"] = rewritten(question["text"], rewrite)
        if "advice" in question:
            question["advice"] = _in_each(question["advice"], rewrite)


def rewritten(part: Any, rewrite: Rewrite) -> Any:
    """A copy of a text, a page, a questionnaire or some settings, with its rules and pipes rewritten."""
    if isinstance(part, str):
        return with_keys_replaced(part, lambda key: rewrite(key)[0])
    if isinstance(part, list):
        return [rewritten(entry, rewrite) for entry in part]
    if isinstance(part, dict):
        return {name: _in_field(name, value, rewrite) for name, value in part.items()}
    return part


def _in_field(name: str, value: Any, rewrite: Rewrite) -> Any:
    if name == "when":
        return _in_rule(value, rewrite)
    if name == "task":
        return _in_task(value, rewrite)
    return value if name in NOT_READ else rewritten(value, rewrite)


def _in_each(by_level: Data, rewrite: Rewrite) -> Data:
    """The researcher has named these keys, so none of them is the name of a field."""
    return {level: rewritten(value, rewrite) for level, value in by_level.items()}


def _in_task(task: Any, rewrite: Rewrite) -> Any:
    if not isinstance(task, dict):
        return task
    return task | rewritten({name: task[name] for name in (*PIPED_FIELDS, "when") if name in task}, rewrite)


def _in_rule(rule: Any, rewrite: Rewrite) -> Any:
    if isinstance(rule, list):
        return [_in_rule(inner, rewrite) for inner in rule]
    if not isinstance(rule, dict):
        return rule
    result: Data = {}
    for key, given in rule.items():
        if key in JOINS:
            result[key] = _in_rule(given, rewrite)
            continue
        new_key, values = rewrite(key)
        if new_key in result:
            # It names one thing by its old name and by its new one, and both tests must hold.
            return {"all": [_in_rule({key: given}, rewrite) for key, given in rule.items()]}
        result[new_key] = _in_tests(given, values)
    return result


def _in_tests(given: Any, names: NewNames) -> Any:
    """A test such as `above: 1` means some levels or options. If it now would mean others, it lists them."""
    renamed = in_values(given, names)
    if not isinstance(given, dict) or given.keys().isdisjoint(COMPARISONS):
        return renamed
    numbered = {old: new for old, new in names.items() if as_number(old) is not None}
    meant = [new for old, new in numbered.items() if _passes(old, given)]
    # One that told none of the old numbers apart has been written for the new ones.
    if len(meant) in (0, len(numbered)):
        return renamed
    are_numbers = all(as_number(new) is not None for new in numbered.values())
    if are_numbers and meant == [new for new in numbered.values() if _passes(new, renamed)]:
        return renamed
    return meant


def _passes(value: str, tests: Data) -> bool:
    return bool(holds({"value": tests}, lambda _: Fact([value])))
