"""Carries the new names of factors and levels into the rules, pipes, blocks and advice of a study's data."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from app.domain.conditions import JOINS
from app.domain.piping import with_factors_renamed
from app.domain.tables.rows import header_name


class NewNames(NamedTuple):
    """A factor's new name, and each of its levels' by the old one."""

    factor: str
    levels: Mapping[str, str]


# By each factor's old name.
Renaming = Mapping[str, NewNames]


def renamed(data: Any, renaming: Renaming) -> Any:
    if isinstance(data, str):
        return with_factors_renamed(data, {old: new.factor for old, new in renaming.items()})
    if isinstance(data, list):
        return [renamed(entry, renaming) for entry in data]
    if not isinstance(data, dict):
        return data
    result = {name: renamed(value, renaming) for name, value in data.items()}
    if isinstance(data.get("when"), dict):
        result["when"] = _in_rule(data["when"], renaming)
    if data.get("kind") == "block" and "pages" in data:
        result["factor"] = [renaming[name].factor if name in renaming else name for name in data["factor"]]
    return result


def renamed_stimuli(stimuli: list[Any], renaming: Renaming, factors: list[Any]) -> list[Any]:
    """A question's advice follows its levels. `factors` have their new names already."""
    by_factor = {names.factor: names.levels for names in renaming.values()}
    new_levels = [by_factor.get(one["name"]) or {level: level for level in one["levels"]} for one in factors]
    levels = {}
    for key in {header_name(key) for one in stimuli for key in one.get("advice", ())}:
        # A key that could mean several levels stays, since the advice may be for one that has not changed.
        new, *others = _new_keys(key, new_levels) or [key]
        if not others and header_name(new) != key:
            levels[key] = new
    # A run holds no pipe, whatever its text looks like.
    return [one if "run" in one else _in_question(one, renaming, levels) for one in stimuli]


def _new_keys(key: str, new_levels: Sequence[Mapping[str, str]]) -> set[str]:
    """The new name of each level, or combination of levels in the factors' order, that this key can mean."""
    found = set()
    for index, levels in enumerate(new_levels):
        for old, new in levels.items():
            name = header_name(old)
            if key == name:
                found.add(new)
            elif key.startswith(f"{name}_"):
                rest = key.removeprefix(f"{name}_")
                found |= {f"{new}-{more}" for more in _new_keys(rest, new_levels[index + 1 :])}
    return found


def _in_question(question: dict[str, Any], renaming: Renaming, levels: Mapping[str, str]) -> dict[str, Any]:
    result = dict(question)
    for name in question.keys() & {"text", "advice"}:
        result[name] = renamed(question[name], renaming)
    for name in question.keys() & {"advice", "advised_by_level"}:
        result[name] = {levels.get(header_name(key), key): value for key, value in result[name].items()}
    return result


def _in_rule(rule: dict[str, Any], renaming: Renaming) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, given in rule.items():
        source, _, name = key.partition(".")
        if key == "not":
            result[key] = _in_rule(given, renaming)
        elif key in JOINS:
            result[key] = [_in_rule(inner, renaming) for inner in given]
        elif source == "factor" and name in renaming:
            result[f"factor.{renaming[name].factor}"] = in_values(given, renaming[name].levels)
        else:
            result[key] = given
    return result


def in_values(given: Any, levels: Mapping[str, str]) -> Any:
    """The values of a condition's tests, under their new names."""
    if isinstance(given, dict):
        return {test: in_values(wanted, levels) for test, wanted in given.items()}
    if isinstance(given, list):
        return [levels.get(level, level) for level in given]
    return levels.get(given, given)
