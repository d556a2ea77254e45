"""Finds what a part of a study mentions in its rules and pipes."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.base import Value
from app.domain.conditions import Test, tests_in
from app.domain.faults import Location
from app.domain.participation.facts import split_key
from app.domain.piping import NOT_READ, pipes_in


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


def mentions(part: object, location: Location = ()) -> Iterator[Mention]:
    if isinstance(part, str):
        yield from (Mention(location, key) for key in pipes_in(part))
    elif isinstance(part, tuple | list):
        for index, entry in enumerate(part):
            yield from mentions(entry, (*location, index))
    elif isinstance(part, dict):
        for name, entry in part.items():
            yield from mentions(entry, (*location, name))
    elif isinstance(part, Value):
        for name in part.__pydantic_fields__:
            if name == "when":
                tests = tests_in(getattr(part, name), (*location, name))
                yield from (Mention(test.location, test.key, test) for test in tests)
            elif name not in NOT_READ and name != "phrases":
                yield from mentions(getattr(part, name), (*location, name))


def items_named_in(part: object) -> set[str]:
    """The ids of the items whose answers it depends on."""
    return {mention.item for mention in mentions(part) if mention.item}
