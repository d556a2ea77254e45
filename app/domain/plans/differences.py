"""What changed between two definitions or two plans, in a form that people can read."""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from app.domain.plans.tree import Plan


class Marked(NamedTuple):
    mark: Literal["same", "removed", "added"]
    text: str


class Change(NamedTuple):
    where: str
    lines: list[Marked]


def changes(before: Any, after: Any, at: tuple[str, ...] = ()) -> Iterator[Change]:
    """Compares JSON data. Parts of a list that have names are matched by name."""
    where = " / ".join(at)
    old, new = _named(before), _named(after)
    if old is None or new is None:
        if before != after:
            lines = _compare(_lines(before), _lines(after))
            yield Change(where, [line for line in lines if line.mark != "same"])
        return
    if isinstance(after, list) and (kept := [name for name in new if name in old]) != [
        n for n in old if n in new
    ]:
        yield Change(where, [Marked("added", f"New order: {', '.join(kept)}")])
    for name in old | new:
        if name in old and name in new:
            yield from changes(old[name], new[name], (*at, name))
        else:
            part = (old | new)[name]
            summary = name if isinstance(after, list) else f"{name}: {' '.join(_lines(part))}"
            yield Change(where, [Marked("added" if name in new else "removed", summary)])


def plan_difference(before: Plan, after: Plan) -> list[Marked]:
    """Every line of both plans. A step that only got another number counts as the same."""
    old, new = before.lines, after.lines
    return _compare(
        [f"{line.number} {line.step.text}" for line in old],
        [f"{line.number} {line.step.text}" for line in new],
        [[f"{len(line.path)} {line.step.text}" for line in lines] for lines in (old, new)],
    )


def _compare(old: list[str], new: list[str], keys: Sequence[list[str]] = ()) -> list[Marked]:
    first, second = keys or (old, new)
    lines = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, first, second).get_opcodes():
        if kind != "equal":
            lines += [Marked("removed", text) for text in old[start:end]]
        lines += [Marked("same" if kind == "equal" else "added", text) for text in new[new_start:new_end]]
    return lines


def _named(value: Any) -> dict[str, Any] | None:
    if isinstance(value, dict):
        return value
    if not isinstance(value, list) or not all(isinstance(part, dict) for part in value):
        return None
    names = [_name(part) for part in value]
    if None in names or len(set(names)) < len(names):
        return {str(number): part for number, part in enumerate(value, 1)}
    return dict(zip(map(str, names), value, strict=True))


def _name(part: dict[str, Any]) -> str | None:
    inner = part.get("questionnaire") or part.get("task") or part
    return next((str(inner[key]) for key in ("id", "name", "title", "value", "kind") if key in inner), None)


def _lines(value: Any) -> list[str]:
    if isinstance(value, str):
        return value.splitlines()
    return ["(empty)"] if value in (None, []) else [json.dumps(value, ensure_ascii=False)]
