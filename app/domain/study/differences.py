"""How two drafts differ, under the names that the builder gives their parts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from pydantic import BaseModel

from app.domain.plans.differences import Marked, changed_lines
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.pins import Pin
from app.domain.value_labels import value_labels

MAX_LINES = 30
MAX_LINE_CHARACTERS = 600
# How much is shown on either side of a change within a text.
_CONTEXT_CHARACTERS = 80
_PLACES_NAMED = 3
# The fields that can name an entry of a list, in order of preference.
_NAMING_FIELDS = ("id", "name", "title", "label", "kind")
_NAME_CHARACTERS = 60

Place = tuple[str, ...]


class Difference(NamedTuple):
    """One value that differs. A part that only one of the drafts has is None in the other."""

    place: Place
    before: object
    after: object

    @property
    def where(self) -> str:
        return " / ".join(self.place)

    @property
    def lines(self) -> list[Marked]:
        """What was there and is no longer, and what is new."""
        before, after = _without_shared_ends(_in_words(self.before), _in_words(self.after))
        lines = [line for line in changed_lines(before, after) if line.text.strip()]
        removed = _first_lines([line for line in lines if line.mark == "removed"])
        added = _first_lines([line for line in lines if line.mark == "added"])
        return [*removed, *added] or [Marked("same", "Only its line breaks or its form differ.")]


def differences(before: Study, after: Study) -> Iterator[Difference]:
    # A file's stored name is a hash, which would tell a reader nothing.
    yield from _between(before.but(media={}), after.but(media={}), ())
    for name in before.media | after.media:
        old, new = before.media.get(name), after.media.get(name)
        if old and new and old != new:
            yield Difference(("Media", name), "The earlier file", "Another file")
        elif old != new:
            yield Difference(("Media",), old and name, new and name)


def places_in_words(before: Study, after: Study) -> str:
    """The first few places that differ, on one line. It holds no value, so no completion code either."""
    places: list[str] = []
    for difference in differences(before, after):
        if difference.where not in places:
            if len(places) == _PLACES_NAMED:
                return f"{', '.join(places)} and more"
            places.append(difference.where)
    return ", ".join(places)


def _between(before: object, after: object, place: Place) -> Iterator[Difference]:
    if isinstance(before, BaseModel) and isinstance(after, BaseModel) and type(before) is type(after):
        # This is quick, and unlike `==` it heeds the order of a factor's levels.
        if before.model_dump_json() != after.model_dump_json():
            model = type(before)
            for name in model.model_fields:
                old, new = (_labelled(model, name, getattr(one, name)) for one in (before, after))
                yield from _between(old, new, (*place, _label(model, name)))
    elif isinstance(before, Mapping) and isinstance(after, Mapping):
        yield from _between_mappings(before, after, place)
    elif isinstance(before, tuple) and isinstance(after, tuple) and _holds_models((*before, *after)):
        yield from _between_lists(_by_name(before), _by_name(after), place)
    elif before != after:
        yield Difference(place, before, after)


def _between_mappings(
    before: Mapping[object, object], after: Mapping[object, object], place: Place
) -> Iterator[Difference]:
    yield from _reordered([_key_label(key) for key in before], [_key_label(key) for key in after], place)
    for key in {**before, **after}:
        if key in before and key in after:
            old, new = _labelled_at(key, before[key]), _labelled_at(key, after[key])
            yield from _between(old, new, (*place, _key_label(key)))
        elif key in before:
            yield Difference(place, {key: before[key]}, None)
        else:
            yield Difference(place, None, {key: after[key]})


def _between_lists(before: dict[str, object], after: dict[str, object], place: Place) -> Iterator[Difference]:
    """An entry that stands where one of its kind but another name stood is taken for the same, renamed."""
    renamed = {
        old: new
        for old, new in zip(before, after, strict=False)
        if old not in after and new not in before and type(before[old]) is type(after[new])
    }
    yield from _reordered(list(before), list(after), place)
    for name, entry in before.items():
        new_name = renamed.get(name, name)
        if new_name in after:
            yield from _between(entry, after[new_name], (*place, new_name))
        else:
            yield Difference(place, entry, None)
    new_names = set(renamed.values())
    for name, entry in after.items():
        if name not in before and name not in new_names:
            yield Difference(place, None, entry)


def _reordered(before: list[str], after: list[str], place: Place) -> Iterator[Difference]:
    shared = set(before) & set(after)
    old, new = [name for name in before if name in shared], [name for name in after if name in shared]
    if old != new:
        yield Difference((*place, "Order"), ", ".join(old), ", ".join(new))


def _holds_models(entries: Sequence[object]) -> bool:
    return all(isinstance(entry, BaseModel) for entry in entries)


def _by_name(entries: Sequence[object]) -> dict[str, object]:
    named: dict[str, object] = {}
    counts: Counter[str] = Counter()
    for number, entry in enumerate(entries, 1):
        name = _name_of(entry) or str(number)
        counts[name] += 1
        named[name if counts[name] == 1 else f"{name} ({counts[name]})"] = entry
    return named


def _name_of(entry: object) -> str:
    """A page goes by the name of what it shows."""
    if isinstance(entry, Pin):
        return f"Reply {entry.id[:8]} in task {entry.task}"
    for holder in (getattr(entry, "questionnaire", None), getattr(entry, "task", None), entry):
        if isinstance(holder, BaseModel):
            for field in _NAMING_FIELDS:
                if field in type(holder).model_fields and (name := getattr(holder, field)):
                    return _shortened(str(name), _NAME_CHARACTERS)
    return ""


def _label(model: type[BaseModel], name: str) -> str:
    return model.model_fields[name].title or name.replace("_", " ").capitalize()


def _key_label(key: object) -> str:
    """A level, for one, is a mapping from the names of settings."""
    if key in Settings.model_fields:
        return _label(Settings, str(key))
    return _shortened(str(key), _NAME_CHARACTERS)


def _labelled(model: type[BaseModel], name: str, value: object) -> object:
    """A field's value, or the label for it if it is one of a fixed few."""
    if isinstance(value, tuple):
        return tuple(_labelled(model, name, element) for element in value)
    if isinstance(value, str):
        return value_labels(model, name).get(value) or value
    return value


def _labelled_at(key: object, value: object) -> object:
    return _labelled(Settings, str(key), value) if key in Settings.model_fields else value


def _in_words(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "Yes" if value else "No"
        case float():
            return str(value).removesuffix(".0")
        case BaseModel():
            return _model_in_words(value)
        case Mapping():
            return "\n".join(_entry(_key_label(key), _labelled_at(key, one)) for key, one in value.items())
        case tuple() | list():
            return "\n".join(map(_in_words, value))
    return str(value)


def _model_in_words(model: BaseModel) -> str:
    """Its name, and those of its fields that are not as they are by default."""
    name = _name_of(model)
    lines = [name] if name else []
    for key, field in type(model).model_fields.items():
        value = getattr(model, key)
        if value != name and value != field.get_default(call_default_factory=True):
            lines.append(_entry(_label(type(model), key), _labelled(type(model), key, value)))
    return "\n".join(lines)


def _entry(label: str, value: object) -> str:
    if isinstance(value, tuple) and _holds_models(value) and all(map(_name_of, value)):
        words = ", ".join(map(_name_of, value))
    else:
        words = "; ".join(filter(None, _in_words(value).splitlines()))
    return f"{label}: {words}" if words else label


def _without_shared_ends(before: str, after: str) -> tuple[str, str]:
    """Two texts from just before their first difference to just after their last."""
    start = _shared_length(before, after)
    end = _shared_length(before[start:][::-1], after[start:][::-1])
    start, end = max(start - _CONTEXT_CHARACTERS, 0), max(end - _CONTEXT_CHARACTERS, 0)

    def cut(text: str) -> str:
        middle = f"{'…' if start else ''}{text[start : len(text) - end]}{'…' if end else ''}"
        # Comparing takes the square of the number of lines.
        return "\n".join(islice(middle.splitlines(), 1000))

    return cut(before), cut(after)


def _shared_length(one: str, other: str) -> int:
    """How many characters two texts begin with alike."""
    unlike = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))


def _first_lines(lines: list[Marked]) -> list[Marked]:
    shown = [line._replace(text=_shortened(line.text, MAX_LINE_CHARACTERS)) for line in lines[:MAX_LINES]]
    if len(lines) > MAX_LINES:
        shown.append(Marked("same", "… and more"))
    return shown


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
