"""A copy of a page's data that can stand in the same study, since all in it that has an id gets a new one."""

import json
from collections.abc import Iterator

from app.domain.base import Refused
from app.domain.participation.facts import split_key
from app.usecases.authoring.free_names import first_free
from app.usecases.authoring.page_data import Data, pages_in
from app.usecases.authoring.renaming.mentions import rewritten
from app.usecases.authoring.renaming.names import NewNames

# A study's tasks, and its questions, are each shown once.
KINDS_WITHOUT_COPIES = frozenset({"tasks", "questions", "comparisons"})
# This leaves room for a number in the shortest kind of id.
_MOST_STEM_CHARACTERS = 36


def copy_of(page: Data, study: Data) -> Data:
    """Rules and pipes in the copy name its own items, where those of the page named the page's."""
    copy: Data = json.loads(json.dumps(page))
    taken = set(_ids_in(study))
    new_items: dict[str, str] = {}
    for one in (copy, *pages_in(copy)):
        if one["kind"] in KINDS_WITHOUT_COPIES:
            raise Refused("A page of the study's tasks or questions cannot be duplicated.")
        if one["kind"] == "outside":
            _renumber(one, "_", taken)
        elif one["kind"] == "practice":
            _renumber(one["task"], "-", taken)
        elif one["kind"] == "questionnaire":
            new_items |= _renumber_questionnaire(one["questionnaire"], taken)

    def in_key(key: str) -> tuple[str, NewNames]:
        source, item, _ = split_key(key)
        if source != "answer" or item not in new_items:
            return key, {}
        return f"answer.{new_items[item]}{key.removeprefix(f'answer.{item}')}", {}

    return dict(rewritten(copy, in_key))


def _ids_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("id"), str):
            yield value["id"]
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _ids_in(inner)


def _renumber(part: Data, joint: str, taken: set[str]) -> str:
    part["id"] = name = first_free(part["id"], joint, lambda name: name in taken, _MOST_STEM_CHARACTERS)
    taken.add(name)
    return name


def _renumber_questionnaire(questionnaire: Data, taken: set[str]) -> dict[str, str]:
    """Gives each item's new id by its old one."""
    _renumber(questionnaire, "-", taken)
    new_ids = {item["id"]: _renumber(item, "_", taken) for item in questionnaire["items"]}
    for scale in questionnaire["scales"]:
        _renumber(scale, "_", taken)
        for field in ("items", "reversed"):
            columns = (name.partition(".") for name in scale[field])
            scale[field] = [new_ids[item] + dot + row for item, dot, row in columns]
    return new_ids
