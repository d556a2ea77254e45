"""YAML that people write: read with the line of every field, so that a fault can be pointed at."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from app.domain.base import Refused
from app.domain.faults import Location, field_name, place_in_words
from app.domain.languages.english import capitalized
from app.usecases.authoring.reasons import cause_among, is_side_effect, locations_of, reason_for
from app.usecases.authoring.yaml_faults import WIDE_SPACE, syntax_refusal, text_in

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000
# In a study file these fields have limits of their own, beside those for the rest.
BULK_FIELDS = ("stimuli", "pins")
MAX_STUDY_FILE_BYTES = 30_000_000
MAX_BULK_VALUES = 600_000
_BULK_FIELD = re.compile("|".join(rf"\b{name}[\"']?:" for name in BULK_FIELDS))
_SURROGATE = re.compile("[\ud800-\udfff]")
# The reader in Python needs up to a second for so much.
_MAX_BYTES_IN_PYTHON = 50_000
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"
_MERGE = "tag:yaml.org,2002:merge"
_MOST_OTHER_LINES = 3

M = TypeVar("M", bound=BaseModel)


class Faulty(Refused):
    """A refused document. The message tells one fault, and `faults` has them all, for a form to mark."""

    def __init__(self, message: str, faults: dict[Location, str], data: Any = None) -> None:
        super().__init__(message)
        self.faults = faults
        # What was refused, in which those locations lie.
        self.data = data


class _Limits(NamedTuple):
    characters: int
    values: int

    @property
    def too_many(self) -> str:
        return f"the file holds more than {self.values:,} values"


_USUAL = _Limits(MAX_BYTES, MAX_VALUES)
_BULK = _Limits(MAX_STUDY_FILE_BYTES, MAX_BULK_VALUES)


@dataclass
class Document:
    """The data of a file or a form, with the line of each field.

    Scalars stay text until a model says what they are, so `20:00`, `012` and `no` keep their meaning.
    """

    name: str
    data: Any = None
    lines: dict[Location, int] = field(default_factory=dict)
    # Those of all its names and values, where an alias counts as what it stands for.
    characters: Counter[_Limits] = field(default_factory=Counter)
    values: Counter[_Limits] = field(default_factory=Counter)
    # The other files from which parts of its data come, by where those stand.
    parts: dict[Location, "Document"] = field(default_factory=dict)

    def lift(self, location: Location) -> None:
        """Notes that the value at this location has taken the place of the one that held it."""
        depth = len(location)
        inside = {at[depth:]: line for at, line in self.lines.items() if at[:depth] == location}
        self.lines |= {location[:-1] + at: line for at, line in inside.items()}

    def fault(self, location: Sequence[str | int], reason: str, also: Sequence[Location] = ()) -> Faulty:
        """The refusal for a fault, which points at the nearest line that the file has.

        `also` has the other values of a fault that lies between several.
        """
        places = [tuple(location), *also]
        # A part that has a file of its own is right by itself. Its name in this file is at fault.
        named = [self._part_holding(place) if also else place for place in places]
        # A value that is left at its default has no line.
        first, *others = [place for place in named if place in self.lines] or named[:1]
        message = self._message(first, reason)
        if lines := sorted({self.lines[place] for place in others} - {self.lines.get(first)}):
            message += f" (see also line {' and line '.join(map(str, lines[:_MOST_OTHER_LINES]))})"
        return Faulty(message, dict.fromkeys(places, reason), self.data)

    def _part_holding(self, location: Location) -> Location:
        return next((start for start in self.parts if location[: len(start)] == start), location)

    def _message(self, location: Location, reason: str) -> str:
        if not self.name:
            place = place_in_words(location)
            return f"{capitalized(place)}: {reason}" if place else reason
        for start, other in self.parts.items():
            inside = location[len(start) :]
            is_in_its_file = location[: len(start)] == start and inside and inside[:1] in other.lines
            if is_in_its_file and (*start, inside[0]) not in self.lines:
                return other._message(inside, reason)
        known: Location = ()
        for part in location:
            if (*known, part) in self.lines:
                known = (*known, part)
        where = f"{self.name}, line {self.lines[known]}" if known else self.name
        # A field that is missing has no line, but the message still names it.
        named = known
        if location and location[-1] not in (*known[-1:], "[key]"):
            named = (*known, location[-1])
        return ": ".join(filter(None, (where, field_name(named), reason)))

    def validate(self, model: type[M]) -> M:
        return self.validate_at((), model, self.data)

    def validate_at(self, location: Location, model: type[M], data: Any) -> M:
        """Reads some data that stands at this location."""
        try:
            return model.model_validate(data)
        except ValidationError as invalid:
            errors = invalid.errors()
            for error in errors:
                error["loc"] = (*location, *error["loc"])
            raise self._refusal(errors, model) from None

    def _refusal(self, errors: list[ErrorDetails], model: type[BaseModel]) -> Faulty:
        location, reason = cause_among(errors, model)
        together = next(places for places in map(locations_of, errors) if places[0] == location)
        refusal = self.fault(location, reason, together[1:])
        for error in errors:
            if not is_side_effect(error):
                for place in locations_of(error):
                    refusal.faults.setdefault(place, reason_for(error))
        return refusal


def read_document(name: str, content: bytes | str) -> Document:
    _check_length(name, content, _USUAL)
    return _read(name, text_in(name, content), _USUAL)


def read_study_document(name: str, content: bytes | str) -> Document:
    # Without the zeros, UTF-16 can be searched like UTF-8.
    roughly = content if isinstance(content, str) else content.replace(b"\0", b"").decode(errors="replace")
    limits = _BULK if _BULK_FIELD.search(roughly) else _USUAL
    _check_length(name, content, limits)
    return _read(name, text_in(name, content), limits)


def _check_length(name: str, content: bytes | str, limits: _Limits) -> None:
    if len(content) > limits.characters:
        raise Refused(f"{name}: the file is larger than {limits.characters:,} bytes")


def _read(name: str, text: str, limits: _Limits) -> Document:
    document = Document(name)
    try:
        root = _root_of(name, text, limits)
    except yaml.MarkedYAMLError as error:
        raise syntax_refusal(name, text, error) from None
    if not isinstance(root, yaml.MappingNode):
        raise Refused(f"{name}: the file should hold fields, like `title: My study`")
    document.data = _data_of(root, (), document)
    return document


def _root_of(name: str, text: str, limits: _Limits) -> Any:
    try:
        return _composed(name, text, yaml.CSafeLoader, limits)
    except yaml.MarkedYAMLError:
        if len(text) > _MAX_BYTES_IN_PYTHON:
            raise
        # The reader in Python takes twenty times as long, but accepts `{a:}` and words its errors better.
        return _composed(name, text, yaml.SafeLoader, limits)


def _composed(name: str, text: str, loader: type[yaml.CSafeLoader | yaml.SafeLoader], limits: _Limits) -> Any:
    """The file's tree. A first pass builds nothing, and stops as soon as the file is past a limit."""
    depth = nodes = 0
    for event in yaml.parse(text, loader):
        nodes += isinstance(event, yaml.NodeEvent)
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH + 1:
            line = f", line {event.start_mark.line + 1}" if event.start_mark else ""
            raise Refused(f"{name}{line}: {_TOO_DEEP}")
        # A value may have a name, which is a node too.
        if nodes > 2 * limits.values:
            raise Refused(f"{name}: {limits.too_many}")
    return yaml.compose(text, loader)


def _limits_at(location: Location) -> _Limits:
    return _BULK if location and location[0] in BULK_FIELDS else _USUAL


def _text_of(node: yaml.Node, location: Location, document: Document) -> str:
    text: str = node.value
    limits = _limits_at(location)
    document.characters[limits] += len(text)
    if document.characters[limits] > limits.characters:
        most = limits.characters
        reason = f"with each alias (*name) written out, the file has more than {most:,} characters"
        raise document.fault(location[:1], reason)
    if not text.isascii() and _SURROGATE.search(text):
        # JSON writes an emoji as two escapes. One alone is no character, and cannot be stored.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def _data_of(node: yaml.Node, location: Location, document: Document) -> Any:
    """A node as dicts, lists and text. Each one's line is noted in the document."""
    document.lines.setdefault(location, node.start_mark.line + 1)
    if len(location) > MAX_DEPTH:
        raise document.fault(location[:1], _TOO_DEEP)
    _count_value(location, document)
    if isinstance(node, yaml.SequenceNode):
        return [_data_of(child, (*location, index), document) for index, child in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        text = _text_of(node, location, document)
        return None if node.tag.endswith(":null") else text
    fields: dict[str, Any] = {}
    for name, (key, child) in _fields_of(node, location, document).items():
        document.lines[(*location, name)] = key.start_mark.line + 1
        fields[name] = _data_of(child, (*location, name), document)
    return fields


def _fields_of(
    node: yaml.MappingNode, location: Location, document: Document, merges: int = 0
) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """A mapping's keys and values by name. Its own win over those that `<<: *name` takes from others."""
    own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, child in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise document.fault(
                location, "a field's name must be plain text; put quotes around text with braces"
            )
        if merges:
            # One that is overridden is never read as a value, but takes time all the same.
            _count_value(location, document)
        name = _text_of(key, location, document)
        if not key.style and name.startswith("\N{NO-BREAK SPACE}"):
            raise _fault_in_key(key, (*location, name.strip()), WIDE_SPACE, document)
        if name in own:
            reason = f"this field is given twice, first on line {own[name][0].start_mark.line + 1}"
            raise _fault_in_key(key, (*location, name), reason, document)
        if key.tag != _MERGE:
            own[name] = key, child
            continue
        for source in child.value if isinstance(child, yaml.SequenceNode) else [child]:
            _count_value(location, document)
            if not isinstance(source, yaml.MappingNode):
                reason = "this takes the fields of another place, as in `<<: *name`, where that has `&name`"
                raise _fault_in_key(key, (*location, name), reason, document)
            if merges >= MAX_DEPTH:
                raise _fault_in_key(key, (*location, name), _TOO_DEEP, document)
            for other, field_there in _fields_of(source, location, document, merges + 1).items():
                merged.setdefault(other, field_there)
    return merged | own


def _fault_in_key(key: yaml.Node, location: Location, reason: str, document: Document) -> Faulty:
    document.lines[location] = key.start_mark.line + 1
    return document.fault(location, reason)


def _count_value(location: Location, document: Document) -> None:
    limits = _limits_at(location)
    document.values[limits] += 1
    if document.values[limits] > limits.values:
        raise document.fault((), limits.too_many)
