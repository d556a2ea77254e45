"""What changed between two definitions or two plans, in a form that people can read."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from app.domain.plans.tree import Plan

# The fields that can name an entry of a list, in order of preference.
_NAMING_FIELDS = ("id", "name", "title", "value", "kind")


class Marked(NamedTuple):
    """One line of a comparison."""

    mark: Literal["same", "removed", "added"]
    text: str


class Change(NamedTuple):
    """The lines that changed at one place in a definition."""

    where: str
    lines: list[Marked]


def changes(before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[Change]:
    """The changes between two pieces of JSON data. Entries of a list that have names are matched by name."""
    where = " / ".join(path)
    old, new = _parts_by_name(before), _parts_by_name(after)
    if old is None or new is None:
        if before != after:
            yield Change(where, _changed_lines(before, after))
        return
    is_list = isinstance(after, list)
    old_order = [name for name in old if name in new]
    new_order = [name for name in new if name in old]
    if is_list and new_order != old_order:
        yield Change(where, [Marked("added", f"New order: {', '.join(new_order)}")])
    for name, part in (old | new).items():
        if name in old and name in new:
            yield from changes(old[name], new[name], (*path, name))
        else:
            summary = name if is_list else f"{name}: {' '.join(_as_lines(part))}"
            yield Change(where, [Marked("added" if name in new else "removed", summary)])


def plan_difference(before: Plan, after: Plan) -> list[Marked]:
    """Every line of both plans. A step that only got another number counts as the same."""

    def shown(plan: Plan) -> list[str]:
        return [f"{line.number} {line.step.text}" for line in plan.lines]

    def compared(plan: Plan) -> list[str]:
        return [f"{len(line.path)} {line.step.text}" for line in plan.lines]

    return _marked(shown(before), shown(after), SequenceMatcher(None, compared(before), compared(after)))


def _changed_lines(before: Any, after: Any) -> list[Marked]:
    old, new = _as_lines(before), _as_lines(after)
    return [line for line in _marked(old, new, SequenceMatcher(None, old, new)) if line.mark != "same"]


def _marked(old: list[str], new: list[str], matcher: "SequenceMatcher[str]") -> list[Marked]:
    lines = []
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            lines += [Marked("same", text) for text in new[new_start:new_end]]
        else:
            lines += [Marked("removed", text) for text in old[old_start:old_end]]
            lines += [Marked("added", text) for text in new[new_start:new_end]]
    return lines


def _parts_by_name(value: Any) -> dict[str, Any] | None:
    """The parts of an object or of a list of objects. Entries without names of their own are numbered."""
    if isinstance(value, dict):
        return value
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        return None
    names = [_name_of(entry) for entry in value]
    if None in names or len(set(names)) < len(names):
        return {str(number): entry for number, entry in enumerate(value, 1)}
    return dict(zip(map(str, names), value, strict=True))


def _name_of(entry: dict[str, Any]) -> str | None:
    # A page goes by the name of what it shows.
    fields = entry.get("questionnaire") or entry.get("task") or entry
    return next((str(fields[name]) for name in _NAMING_FIELDS if name in fields), None)


def _as_lines(value: Any) -> list[str]:
    if isinstance(value, str):
        return value.splitlines()
    if value in (None, []):
        return ["(empty)"]
    return [json.dumps(value, ensure_ascii=False)]
