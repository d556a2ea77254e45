"""Parts of a form. Each writes a value into text fields, reads it back, and says how to draw it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

from app.domain.base import Refused
from app.usecases.authoring.documents import Location, field_name
from app.web.fields import Control, Field

MAX_ROWS = 500


@dataclass
class Sheet:
    """A form as text, which need not be valid. Reading it notes which field holds which part of the data."""

    values: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    places: dict[Location, str] = field(default_factory=dict)
    focus: str = ""

    def mark(self, location: Location, reason: str) -> bool:
        """Puts a fault on the nearest field or row. Gives False if the form has none."""
        known: Location = ()
        for part in location:
            known += (part,) if (*known, part) in self.places else ()
        if known:
            self.errors.setdefault(self.places[known], reason[:1].upper() + reason[1:])
        return bool(known)

    def rearrange(self, order: str) -> None:
        """Carries out a row's button, as in `add:f.factors` or `up:f.factors:2`."""
        verb, _, rest = order.partition(":")
        at, _, key = rest.partition(":")
        keys = self.keys(at, "")
        if verb == "add":
            key = str(max(map(int, keys), default=-1) + 1)
            keys.append(key)
        elif key in keys:
            index = keys.index(key)
            del keys[index]
            if verb != "remove":
                keys.insert(max(index + (1 if verb == "down" else -1), 0), key)
        self.values[at] = " ".join(keys)
        self.focus = {"add": f"{at}.{key}", "remove": at}.get(verb, "")

    def keys(self, at: str, default: str) -> list[str]:
        """A list's rows, in order. A row keeps its key when it moves, so its fields keep their names."""
        keys = [key for key in self.values.get(at, default).split() if key.isdecimal() and len(key) < 7]
        if len(keys) > MAX_ROWS:
            raise Refused(f"A list in a form has at most {MAX_ROWS} rows. Use a file for more.")
        return list(dict.fromkeys(keys))


@dataclass(frozen=True)
class Box:
    """Fields that are drawn together."""

    kind: Literal["group", "rows", "row"]
    name: str
    title: str
    children: Sequence["Box | Field"]
    error: str = ""
    help: str = ""
    noun: str = ""
    full: bool = False
    folds: bool = False
    moves: bool = False
    link: str = ""


class Part(Protocol):
    def write(self, sheet: Sheet, at: str, value: Any) -> None: ...

    def read(self, sheet: Sheet, at: str, where: Location) -> Any: ...

    def view(self, sheet: Sheet, at: str) -> Box | Field: ...


def plain_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" * value
    return "" if value is None else str(value).removesuffix(".0" * isinstance(value, float))


@dataclass(frozen=True)
class Input:
    """One field. Its value stays text, as in a file, until the study's model says what it is."""

    label: str
    control: Control = "line"
    help: str = ""
    required: bool = True
    options: Sequence[tuple[str, str]] = ()
    default: str = ""
    refreshes: bool = False
    to_text: Callable[[Any], str] = plain_text
    from_text: Callable[[str], Any] = lambda text: text if text.strip() else None

    def write(self, sheet: Sheet, at: str, value: Any) -> None:
        sheet.values[at] = self.to_text(value)

    def read(self, sheet: Sheet, at: str, where: Location) -> Any:
        sheet.places[where] = at
        text = sheet.values.get(at, self.default)
        try:
            return bool(text) if self.control == "tick" else self.from_text(text)
        except Refused as unreadable:
            sheet.errors[at] = str(unreadable)
            return None

    def view(self, sheet: Sheet, at: str) -> Field:
        text, options = sheet.values.get(at, self.default), dict(self.options)
        # A choice that is no longer on offer stays in view, so that it is refused and not silently dropped.
        for chosen in {"select": [text], "checkboxes": text.split(", ")}.get(self.control, []):
            options.setdefault(chosen, chosen)
        shown = [option for option in options.items() if option[0]]
        error = sheet.errors.get(at, "")
        return Field(
            at, self.label, self.control, text, error, self.help, self.required, shown, (), self.refreshes
        )


# Gives the text that a field of the same group holds.
Get = Callable[[str], str]
Members = Iterable[tuple[str, Part]]


@dataclass(frozen=True)
class Group:
    """Named parts. `members` is lazy, so a later one can depend on what an earlier one holds."""

    members: Callable[[Get], Members]
    title: str = ""
    help: str = ""

    def write(self, sheet: Sheet, at: str, value: Any) -> None:
        for name, part in self.parts(sheet, at):
            if name in value:
                part.write(sheet, f"{at}.{name}", value[name])

    def read(self, sheet: Sheet, at: str, where: Location) -> Any:
        sheet.places[where] = at
        return {
            name: part.read(sheet, f"{at}.{name}", (*where, name)) for name, part in self.parts(sheet, at)
        }

    def view(self, sheet: Sheet, at: str) -> Box:
        children = [part.view(sheet, f"{at}.{name}") for name, part in self.parts(sheet, at)]
        return Box("group", at, self.title, children, sheet.errors.get(at, ""), self.help)

    def parts(self, sheet: Sheet, at: str) -> Iterator[tuple[str, Part]]:
        for name, part in self.members(lambda name: sheet.values.get(f"{at}.{name}", "")):
            if isinstance(part, Input):
                sheet.values.setdefault(f"{at}.{name}", part.default)
            yield name, part


@dataclass(frozen=True)
class Rows:
    """A list. With `summary`, its rows fold up under that text. `start` is the rows that a new one has."""

    title: str
    noun: str
    row: Group
    help: str = ""
    start: int = 0
    most: int = MAX_ROWS
    moves: bool = True
    summary: Callable[[Get], str] | None = None
    link: Callable[[Get], str] = lambda get: ""

    def write(self, sheet: Sheet, at: str, value: Any) -> None:
        sheet.values[at] = " ".join(map(str, range(len(value))))
        for index, each in enumerate(value):
            self.row.write(sheet, f"{at}.{index}", each)

    def read(self, sheet: Sheet, at: str, where: Location) -> Any:
        sheet.places[where] = at
        return [self.row.read(sheet, row, (*where, index)) for index, row in enumerate(self.rows(sheet, at))]

    def view(self, sheet: Sheet, at: str) -> Box:
        rows = [self._row(sheet, row, number) for number, row in enumerate(self.rows(sheet, at), 1)]
        return Box(
            "rows",
            at,
            self.title,
            rows,
            sheet.errors.get(at, ""),
            self.help,
            self.noun,
            len(rows) >= self.most,
        )

    def rows(self, sheet: Sheet, at: str) -> list[str]:
        return [f"{at}.{key}" for key in sheet.keys(at, " ".join(map(str, range(self.start))))]

    def _row(self, sheet: Sheet, at: str, number: int) -> Box:
        def get(name: str) -> str:
            return sheet.values.get(f"{at}.{name}", "")

        box = self.row.view(sheet, at)
        return replace(
            box,
            kind="row",
            title=self.summary(get) if self.summary else "",
            noun=f"{self.noun} {number}" if self.most > 1 else self.noun,
            folds=bool(self.summary),
            moves=self.moves,
            link=self.link(get),
        )


@dataclass(frozen=True)
class Maybe(Rows):
    """Something that is there or not."""

    most: int = 1
    moves: bool = False

    def write(self, sheet: Sheet, at: str, value: Any) -> None:
        super().write(sheet, at, [value] if value else [])

    def read(self, sheet: Sheet, at: str, where: Location) -> Any:
        return next((self.row.read(sheet, row, where) for row in self.rows(sheet, at)), None)


@dataclass(frozen=True)
class Plain(Rows):
    """A list of plain values. Each row has one field, which is named as the noun."""

    def write(self, sheet: Sheet, at: str, value: Any) -> None:
        super().write(sheet, at, [{self.noun: each} for each in value])

    def read(self, sheet: Sheet, at: str, where: Location) -> Any:
        return [row[self.noun] for row in super().read(sheet, at, where)]


@dataclass(frozen=True)
class Pairs(Rows):
    """A mapping. Each row has its `key`, and then the field that `slot` names for that key."""

    slot: Callable[[str], str] = lambda key: "value"

    def write(self, sheet: Sheet, at: str, value: Any) -> None:
        super().write(sheet, at, [{"key": key, self.slot(key): each} for key, each in value.items()])

    def read(self, sheet: Sheet, at: str, where: Location) -> Any:
        sheet.places[where] = at
        pairs: dict[str, Any] = {}
        for row in self.rows(sheet, at):
            key = sheet.values.get(f"{row}.key", "").strip()
            if not key or key in pairs:
                sheet.errors[f"{row}.key"] = "This is given twice" if key else "This is needed"
                continue
            sheet.places[*where, key, "[key]"] = f"{row}.key"
            part = dict(self.row.parts(sheet, row)).get(self.slot(key))
            pairs[key] = part.read(sheet, f"{row}.{self.slot(key)}", (*where, key)) if part else None
        return pairs


def unplaced(sheet: Sheet, faults: dict[Location, str], at: Location) -> list[str]:
    """Marks each fault on its field, and gives those that lie outside the form, which starts at `at`."""
    rest = []
    for location, reason in faults.items():
        if not (location[: len(at)] == at and sheet.mark(location[len(at) :], reason)):
            rest.append(": ".join(filter(None, (field_name(location) if not at else "", reason))))
    return rest
