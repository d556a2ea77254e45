"""Finds what a part of a study mentions in its rules and pipes."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.base import Value
from app.domain.conditions import Rule, Test, tests_in
from app.domain.faults import Location
from app.domain.participation.facts import split_key
from app.domain.piping import NOT_READ, pipes_in
from app.domain.stimuli.stimulus import Stimulus


class Mention(NamedTuple):
    """A key such as `answer.age`, and where it stands. One in a pipe has no test."""

    location: Location
    key: str
    test: Test | None = None

    @property
    def item(self) -> str | None:
        """The id of the item that it names, if it names one."""
        source, name, _ = split_key(self.key)
        return name if source == "answer" else None


def mentions(part: object) -> Iterator[Mention]:
    for location, leaf in _leaves(part, ()):
        if isinstance(leaf, str):
            yield from (Mention(location, key) for key in pipes_in(leaf))
        else:
            yield from (Mention(test.location, test.key, test) for test in tests_in(leaf, location))


def texts_in(part: object) -> Iterator[tuple[Location, str]]:
    """Each text that may hold a pipe."""
    return ((location, leaf) for location, leaf in _leaves(part, ()) if isinstance(leaf, str))


def _leaves(part: object, location: Location) -> Iterator[tuple[Location, str | Rule]]:
    """Each text with a dollar sign or a brace, and each rule."""
    if isinstance(part, str):
        if "$" in part or "{" in part:
            yield location, part
    elif isinstance(part, tuple | list):
        for index, entry in enumerate(part):
            yield from _leaves(entry, (*location, index))
    elif isinstance(part, dict):
        for name, entry in part.items():
            yield from _leaves(entry, (*location, name))
    elif isinstance(part, Stimulus):
        yield from _leaves(part.piped_texts, location)
    elif isinstance(part, Value):
        for name in part.__pydantic_fields__:
            if name == "when":
                yield (*location, name), getattr(part, name)
            elif name not in NOT_READ and name not in (
                "phrases",
                "services",
                "declared",
                "pins",
                "hypotheses",
                "rubrics",
            ):
                yield from _leaves(getattr(part, name), (*location, name))


def items_named_in(part: object) -> set[str]:
    """The ids of the items whose answers it depends on."""
    return {mention.item for mention in mentions(part) if mention.item}
