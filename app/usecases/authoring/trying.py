"""Tries calls on a copy of a task's world, to show each one's card, its result and what it changed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from pydantic import JsonValue

from app.domain.study.plain_text import joined
from app.domain.tasks.services.tables import Row
from app.domain.tasks.task import Call, Task
from app.domain.trial.attempts import Outcome
from app.domain.trial.events import WorldState
from app.usecases.authoring.world_headings import WorldPart
from app.usecases.simulation.tables.world import TableWorld
from app.usecases.simulation.worlds import Worlds
from simulated_apis.service import World

_LONGEST_QUOTE = 120
_MOST_NAMED = 8
_MOMENT = re.compile(r"^(\d{4}-\d\d-\d\d)T(\d\d:\d\d):00$")


@dataclass(frozen=True)
class Tried:
    sentence: str
    details: Mapping[str, object]
    outcome: Outcome
    # What it did to the world, a sentence for each change.
    effects: list[str]
    # The world after it.
    world: WorldState
    # The service raised an error of its own, and gave no answer.
    has_failed: bool = False


def try_call(worlds: Worlds, task: Task, call: Call, world: WorldState) -> Tried:
    action = worlds.actions(task)[call.action]
    shown = action.shown(call.arguments, task.today)
    try:
        implied, ran = worlds.implied(task, call, world) or {}, worlds.run(task, call, world)
    except Exception as error:  # noqa: BLE001 - a lab's service may raise anything, and the form must last
        message = f"The service failed on this world, with {type(error).__name__}: {error}"
        failure = Outcome(status="invalid", arguments=call.arguments, message=message)
        return Tried(action.sentence(shown), {}, failure, [], world, has_failed=True)
    details = {action.details[key]: value for key, value in implied.items()}
    details |= {action.labels[key]: value for key, value in shown.items() if f"{{{key}}}" not in action.says}
    effects = list(_effects(worlds.world(task, world), worlds.world(task, ran.world))) if ran.world else []
    return Tried(action.sentence(shown), details, ran.outcome, effects, ran.world or world)


def try_calls(worlds: Worlds, task: Task, calls: Iterable[Call]) -> list[Tried]:
    """One after the other, from the task's own world."""
    tried: list[Tried] = []
    for call in calls:
        tried.append(try_call(worlds, task, call, tried[-1].world if tried else task.starting_world))
    return tried


def _effects(before: World, after: World) -> Iterator[str]:
    if isinstance(before, TableWorld) and isinstance(after, TableWorld):
        yield from _in_tables(before, after)
        return
    old, new = before.model_dump(mode="json"), after.model_dump(mode="json")
    world = WorldPart.whole(type(after))
    for name in type(after).model_fields:
        yield from _in_value(world.heading(name), world.inner(name), old.get(name), new.get(name))


def _in_tables(before: TableWorld, after: TableWorld) -> Iterator[str]:
    for table in after.declared.tables:
        old, new = before.rows(table), after.rows(table)
        for key in sorted(before.changed(table) | after.changed(table)):
            if key in old and key not in new:
                yield f"{table.heading}: {key} is removed."
            elif key in new and key not in old:
                yield f"{table.heading}: {key} is added."
            elif key in new:
                for column in table.columns:
                    was, now = _cell(old[key], column.name), _cell(new[key], column.name)
                    if was != now:
                        yield f"{table.heading}: {column.heading} of {key} goes from {was} to {now}."


def _cell(row: Row, column: str) -> str:
    return f"“{row[column]}”" if column in row else "empty"


def _in_value(where: str, part: WorldPart, old: JsonValue, new: JsonValue) -> Iterator[str]:
    """A world leaves some of its empty parts out, so None can stand for any of them."""
    if old == new:
        return
    if isinstance(old, dict) or isinstance(new, dict):
        yield from _in_mapping(where, part, _entries(old), _entries(new))
    elif isinstance(old, list) or isinstance(new, list):
        before, after = old if isinstance(old, list) else [], new if isinstance(new, list) else []
        for verb, entries in (("removed", _beyond(before, after)), ("added", _beyond(after, before))):
            for entry in entries:
                words = _in_words(part.inner(), entry)
                if isinstance(entry, dict):
                    yield f"{where}: a row is {verb}, with {words}."
                else:
                    yield f"{where}: {words} is {verb}."
    else:
        yield f"{where} goes from {_in_words(part, old)} to {_in_words(part, new)}."


def _in_mapping(
    where: str, part: WorldPart, old: dict[str, JsonValue], new: dict[str, JsonValue]
) -> Iterator[str]:
    for key in old | new:
        name, inner = part.heading(key), part.inner(key)
        if key not in new:
            yield f"{where}: {name} is removed."
        elif key not in old:
            yield f"{where}: {name} is added, with {_in_words(inner, new[key])}."
        else:
            yield from _in_value(f"{where}, {name}", inner, old[key], new[key])


def _entries(value: JsonValue) -> dict[str, JsonValue]:
    return value if isinstance(value, dict) else {}


def _beyond(entries: list[JsonValue], others: list[JsonValue]) -> list[JsonValue]:
    """The entries that are left when each of the others has cancelled one like it."""
    left = list(entries)
    for other in others:
        if other in left:
            left.remove(other)
    return left


def _in_words(part: WorldPart, value: JsonValue) -> str:
    """A row reads like `Subject “Hello” and Text “Good morning”`."""
    if value in (None, "", [], {}):
        return "empty"
    if isinstance(value, dict):
        filled = {key: entry for key, entry in value.items() if entry not in (None, "", [], {})}
        cells = [f"{part.heading(key)} {_in_words(part.inner(key), entry)}" for key, entry in filled.items()]
        return joined(cells, _MOST_NAMED) if cells else "empty"
    if isinstance(value, list):
        return joined([_in_words(part.inner(), entry) for entry in value], _MOST_NAMED)
    if isinstance(value, bool):
        return "“yes”" if value else "“no”"
    text = " ".join(_MOMENT.sub(r"\1 \2", str(value)).split())
    return f"“{text[:_LONGEST_QUOTE]}…”" if text[_LONGEST_QUOTE:] else f"“{text}”"
