"""The part of a form that edits a `when` rule, as a list of conditions that must all hold."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote

from pydantic import JsonValue

from app.domain.conditions import COMPARISONS
from app.domain.faults import Location
from app.domain.questionnaires.items.item import Item
from app.domain.settings import PIPED_SETTINGS, PROMPTS, Settings
from app.domain.study.definition import Study
from app.web.admin.builder.forms.from_models import input_for
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, Yaml, lines, plain_text
from app.web.admin.builder.forms.parts import Part, Rows, ValueRows
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object
from app.web.fields import Options, plain_options

_TESTS = {
    "is": "is one of",
    "not": "is none of",
    "above": "is above",
    "at_least": "is at least",
    "below": "is below",
    "at_most": "is at most",
    "answered": "is answered",
}
_JOINS = {"any": "Any of several alternatives", "all": "All of several groups", "not": "Not all of these"}
# Holds an entry that the other rows cannot show, such as a setting that must be empty.
_WRITTEN = "yaml"
_OTHER_ROWS = {**_JOINS, _WRITTEN: "A condition in YAML"}


class Subject(NamedTuple):
    """What a condition can test. With no options, its values are typed."""

    label: str
    options: Options = ()


def rule_part(study: Study, unsaved_items: Iterable[Item] = ()) -> Rows:
    """The part for a field `when`. `unsaved_items` are the items as their form has them so far."""
    subjects = {
        f"factor.{factor.name}": Subject(f"Factor {factor.name}", plain_options(factor.levels))
        for factor in study.factors
    }
    for item in (study.item | {item.id: item for item in unsaved_items}).values():
        subjects |= _subjects_of(item)
    if study.all_tasks:
        subjects["task"] = Subject("The task", plain_options(study.task))
    for name in Settings.model_fields:
        if name not in (*PROMPTS, *PIPED_SETTINGS):
            setting = input_for(Settings, name)
            subjects[name] = Subject(f"Setting: {setting.label}", setting.options)
    return _conditions("when", subjects)


def subset_part(name: str, subjects: Mapping[str, Subject]) -> Rows:
    """Conditions that must all hold, with no alternatives among them."""
    return _Conditions(name, noun="condition", members=partial(_condition, subjects, {}), can_move=False)


def _subjects_of(item: Item) -> dict[str, Subject]:
    subjects = {}
    for part in item.distinct_parts:
        key = f"{item.id}.{part}" if part else item.id
        subjects[f"answer.{key}"] = Subject(f"Answer to {key}", item.values_to_compare(part))
    return subjects


def _conditions(name: str, subjects: Mapping[str, Subject]) -> Rows:
    return _Conditions(
        name, noun="condition", members=partial(_condition, subjects, _OTHER_ROWS), can_move=False
    )


def _condition(
    subjects: Mapping[str, Subject], other_rows: Mapping[str, str], entered: Entered
) -> Iterator[Part]:
    options = [*((key, subject.label) for key, subject in subjects.items()), *other_rows.items()]
    yield Select("key", "Only if", options=options, refreshes=True)
    key = entered.text("key")
    if key == _WRITTEN:
        yield Yaml(key, "Condition")
    elif key == "not":
        yield replace(_conditions(key, subjects), label="These")
    elif key in _JOINS:
        noun = "alternative" if key == "any" else "group"
        yield ValueRows(key, noun=noun, members=[_conditions(noun, subjects)], starts_with=2, can_move=False)
    elif key:
        tests = [(name, text) for name, text in _TESTS.items() if name != "answered" or "answer." in key]
        yield Select("test", "Test", options=tests, default="is", refreshes=True)
        yield _values(key, subjects.get(key, Subject(key)), entered)


def _values(key: str, subject: Subject, entered: Entered) -> Part:
    name = _name_of_values(key, entered.text("test"))
    if entered.text("test") == "answered":
        return Select(name, "Answered", options=[("true", "Yes"), ("false", "No")], default="true")
    if entered.text("test") in COMPARISONS:
        return Input(name, "Number")
    if not subject.options:
        return lines(name, "Values")
    return value_ticks(name, "Values", subject.options, entered)


def value_ticks(name: str, label: str, options: Options, entered: Entered) -> Checkboxes:
    """Checkboxes for values of any text."""
    offered = {_encoded(value): words for value, words in options}
    # Those that are ticked keep their order, where that is not the order on offer.
    ticked = entered.ticked(name)
    if ticked != [value for value in offered if value in ticked]:
        offered = {value: offered.get(value, unquote(value)) for value in ticked} | offered
    return _Ticks(name, label, options=list(offered.items()))


def _name_of_values(key: str, test: str) -> str:
    """The field is named for what it holds, so that its text does not carry over to another subject."""
    if test == "answered":
        return "answered"
    if test in COMPARISONS:
        return "number"
    # A subset's keys are columns, which may be named like the row's other parts.
    return f"{key}-values" if key in ("key", "test") else _encoded(key)


def _encoded(value: str) -> str:
    """A value without commas, which stand between the ticked ones."""
    return quote(value, safe="")


@dataclass(frozen=True, kw_only=True)
class _Ticks(Checkboxes):
    def to_text(self, value: JsonValue) -> str:
        return super().to_text([_encoded(str(one)) for one in as_list(value)])

    def from_text(self, text: str) -> JsonValue:
        return [unquote(str(one)) for one in as_list(super().from_text(text))]


@dataclass(frozen=True, kw_only=True)
class _Conditions(Rows):
    """A row for each test. Two tests of one key become one entry of the rule."""

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        rows = [row for key, given in as_object(value).items() for row in _rows_for(key, given)]
        super().write(sheet, path, [*rows])

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonObject:
        sheet.paths[location] = path
        rule: JsonObject = {}
        for row_key in self._keys(sheet, path):
            row_path = f"{path}.{row_key}"
            key = sheet.texts.get(f"{row_path}.key", "")
            # A row's parts lie where the rule has them, so that a fault inside `any` finds its own row.
            row = self._row.read(sheet, row_path, location if key in _JOINS else (*location, key))
            sheet.paths[location] = path
            if not key:
                sheet.errors[f"{row_path}.key"] = "This is needed"
            elif not _add(rule, key, row):
                sheet.errors[f"{row_path}.key"] = (
                    "This is tested twice. Put one under “All of several groups”"
                )
        return rule


def _rows_for(key: str, given: JsonValue) -> list[JsonObject]:
    if key in _JOINS:
        return [{"key": key, key: given}]
    rows: list[JsonObject] = []
    for test, wanted in (given if isinstance(given, dict) else {"is": given}).items():
        values = wanted if isinstance(wanted, list) else [wanted]
        if key in PROMPTS or any(value in (None, "") or "\n" in str(value) for value in values):
            return [{"key": _WRITTEN, _WRITTEN: {key: given}}]
        texts: JsonValue = ["false" if value is False else plain_text(value) for value in values]
        rows.append(
            {"key": key, "test": test, _name_of_values(key, test): texts if test in ("is", "not") else wanted}
        )
    return rows


def _add(rule: JsonObject, key: str, row: JsonObject) -> bool:
    """Adds a row to the rule. Gives False if the rule already has such a test."""
    if key == _WRITTEN or key in _JOINS:
        entries = as_object(row[key] or {}) if key == _WRITTEN else {key: row[key]}
        is_new = rule.keys().isdisjoint(entries)
        rule.update(entries)
        return is_new
    tests, test = rule.setdefault(key, {}), str(row["test"] or "is")
    if not isinstance(tests, dict) or test in tests:
        return False
    tests[test] = row[_name_of_values(key, test)]
    return True
