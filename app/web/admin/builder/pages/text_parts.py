"""The passages of a text page, and the buttons that give each condition one of its own."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from app.domain.conditions import Rule, tidied
from app.domain.participation.pages.text import TextSection
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.labels import factor_label, level_label
from app.domain.study.rules_in_words import rule_in_words
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import paragraph_for
from app.web.admin.builder.forms.parts import Group, Part, Rows
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_objects

_PATH = f"{ROOT}.sections"
_HELP = (
    "**Bold**, *italic*, and lists whose lines begin with a hyphen all work. An empty line parts paragraphs"
)


def passages(study: Study, rule: Rows) -> Rows:
    members = partial(_passage, study, rule)
    return Rows("sections", noun="passage", members=members, starts_with=1)


def split_buttons(study: Study, rule: Rows) -> dict[str, Callable[[Sheet], None]]:
    return {_button(factor): partial(_split, passages(study, rule), factor) for factor in study.factors}


class Split(NamedTuple):
    """A button that gives each of a factor's levels a passage."""

    value: str
    label: str
    # Once passages have all these labels, it has nothing left to do.
    done_with: list[str]


def splits(study: Study) -> Iterator[Split]:
    for factor in study.factors:
        each = "condition" if len(study.factors) == 1 else f"condition of {factor_label(factor)}"
        labels = [f"Text {_for_level(study, _only(factor, level))}" for level in factor.levels]
        yield Split(_button(factor), f"A different text for each {each}", labels)


def _button(factor: Factor) -> str:
    return f"split:{factor.name}"


def _passage(study: Study, rule: Rows, entered: Entered) -> Iterator[Part]:
    is_first = entered.sheet.row_keys(_PATH)[:1] in ([], [entered.path.rpartition(".")[2]])
    readers = _readers(study, rule, entered)
    yield replace(paragraph_for(TextSection, "text"), label=f"Text {readers}".strip(), help=_HELP * is_first)
    # A rule that the label tells in words need not take up room.
    yield from folded("Who reads this passage", [rule], is_open=False if readers else None)


def _readers(study: Study, rule: Rows, passage: Entered) -> str:
    """Who reads a passage, if its rule can be read as it stands."""
    # This reads a copy, since a fault is not to be marked until the form is saved.
    written = rule.read(Sheet(dict(passage.sheet.texts)), f"{passage.path}.{rule.name}", ())
    with suppress(ValueError, KeyError):
        if when := tidied(written):
            return _for_level(study, when) or f"only if {rule_in_words(study, when)}"
    return ""


def _for_level(study: Study, when: Rule) -> str:
    for factor in study.factors:
        for level in factor.levels:
            if when == _only(factor, level):
                return f"for “{level_label(factor, level)}”"
    return ""


def _only(factor: Factor, level: str) -> JsonObject:
    return {f"factor.{factor.name}": level}


def _split(rows: Rows, factor: Factor, sheet: Sheet) -> None:
    """A page's only passage is copied for each level. Otherwise a level that has none gets an empty one."""
    written = as_objects(rows.read(Sheet(dict(sheet.texts)), _PATH, ()))
    is_for_all = len(written) == 1 and not written[0]["when"]
    text = written[0]["text"] if is_for_all else ""
    present = []
    for passage in written:
        with suppress(ValueError):
            present.append(tidied(passage["when"]))
    lacking = [level for level in factor.levels if _only(factor, level) not in present]
    paths = [f"{_PATH}.{key}" for key in sheet.row_keys(_PATH)] if is_for_all else []
    while len(paths) < len(lacking):
        sheet.press_row_button(f"add:{_PATH}")
        paths.append(sheet.focus)
    for path, level in zip(paths, lacking, strict=True):
        Group(rows.noun, members=rows.members).write(
            sheet, path, {"text": text, "when": _only(factor, level)}
        )
    sheet.focus = paths[0] if paths else ""
