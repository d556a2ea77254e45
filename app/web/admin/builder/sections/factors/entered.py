"""The factors as their form has them so far, with a short name made wherever none is typed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.usecases.authoring.pasted_conditions import read_conditions
from app.usecases.authoring.renaming import KeptFactor
from app.usecases.authoring.short_names import column_name, factor_name, level_names
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.sheet import Entered, Sheet


class Level(NamedTuple):
    """One that is pasted has no row until the form is drawn again."""

    # It names the boxes of this level's texts, which so follow it through a change of name.
    key: str
    name: str
    label: str
    row: Entered | None


class Text(NamedTuple):
    name: str
    row: Entered


@dataclass(frozen=True)
class EnteredFactor:
    row: Entered
    name: str
    old_index: int | None
    saved: Factor | None

    @property
    def is_within(self) -> bool:
        return self.row.text("within") == "true"

    @property
    def is_empty(self) -> bool:
        return not (self.name or self.levels or self.texts or self.row.text("pasted").strip())

    def pasted(self) -> list[str]:
        """The labels in the box for a list. Raises `Refused` for one that cannot be read."""
        return read_conditions(self.row.text("pasted"), (one.label or one.name for one in self.typed_levels))

    @cached_property
    def typed_levels(self) -> list[Level]:
        """Those of the rows that are not empty."""
        levels = [
            Level(key_of(row), row.text("key").strip(), " ".join(row.text("label").split()), row)
            for row in self.row.rows("levels")
        ]
        return [level for level in levels if level.name or level.label or self._has_contents(level)]

    @cached_property
    def levels(self) -> list[Level]:
        """The typed ones and then the pasted ones, each with a name."""
        given = list(self.typed_levels)
        with suppress(Refused):
            given += [Level("pasted", "", label, None) for label in self.pasted()]
        unnamed = {index: level.label for index, level in enumerate(given) if level.label and not level.name}
        names = level_names(unnamed.values(), [level.name for level in given])
        for index, name in zip(unnamed, names, strict=True):
            given[index] = given[index]._replace(name=name)
        return given

    @cached_property
    def texts(self) -> list[Text]:
        return [text for text in self.all_texts if text.row.text("key").strip() or self._has_words(text.row)]

    @cached_property
    def all_texts(self) -> list[Text]:
        """The empty ones too."""
        rows = self.row.rows("texts")
        taken = {row.text("key").strip() for row in rows}
        texts = []
        for row in rows:
            texts.append(
                Text(row.text("key").strip() or column_name("text", "text", taken.__contains__), row)
            )
            taken.add(texts[-1].name)
        return texts

    def old_text(self, text: Text) -> str | None:
        """The name under which a text is saved, if it is."""
        names = list(self.saved.texts) if self.saved else []
        index = old_index(text.row, len(names))
        return None if index is None else names[index]

    def kept_at(self, place: int) -> KeptFactor:
        assert self.saved
        levels = _kept([level.row for level in self.levels], len(self.saved.levels))
        return KeptFactor(place, levels, _kept([text.row for text in self.texts], len(self.saved.texts)))

    def _has_contents(self, level: Level) -> bool:
        wordings = (text.text(f"value.{level.key}").strip() for text in self.row.rows("texts"))
        return bool(level.row and level.row.rows("value")) or any(wordings)

    def _has_words(self, text: Entered) -> bool:
        return any(text.text(f"value.{level.key}").strip() for level in self.levels)


class EnteredFactors:
    """Finds a form's factors. Making a name takes all the export's columns, so the names are remembered."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._names: dict[tuple[tuple[str, str], ...], list[str]] = {}

    def all_in(self, sheet: Sheet) -> Iterator[EnteredFactor]:
        saved, rows = self._study.factors, Entered(sheet, ROOT).rows("factors")
        kept = sheet.kept_rows(f"{ROOT}.factors", len(saved))
        typed = tuple((row.text("name").strip(), row.text("title").strip()) for row in rows)
        if typed not in self._names:
            self._names[typed] = list(self._named(typed))
        for row, name in zip(rows, self._names[typed], strict=True):
            index = int(key_of(row)) if int(key_of(row)) in kept else None
            yield EnteredFactor(row, name, index, None if index is None else saved[index])

    def in_row(self, row: Entered) -> EnteredFactor:
        """A row that has been removed has no name."""
        listed = (one for one in self.all_in(row.sheet) if one.row.path == row.path)
        return next(listed, EnteredFactor(row, "", None, None))

    def _named(self, typed: Sequence[tuple[str, str]]) -> Iterator[str]:
        taken = {name for name, _ in typed}
        for typed_name, title in typed:
            name = typed_name or (title and factor_name(title, self._study, taken))
            taken.add(name)
            yield name


def key_of(row: Entered) -> str:
    return row.path.rpartition(".")[2]


def old_index(row: Entered, saved: int) -> int | None:
    """Its place among the `saved` rows that its list had when the form was opened."""
    path, _, key = row.path.rpartition(".")
    return int(key) if int(key) in row.sheet.kept_rows(path, saved) else None


def _kept(rows: list[Entered | None], saved: int) -> dict[int, int]:
    places = ((old_index(row, saved), place) for place, row in enumerate(rows) if row)
    return {old: place for old, place in places if old is not None}
