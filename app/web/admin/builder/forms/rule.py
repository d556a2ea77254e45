"""The part of a form that edits a `when` rule, as a list of conditions that must all hold."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple
from urllib.parse import quote, unquote

from pydantic import JsonValue

from app.domain.conditions import COMPARISONS
from app.domain.faults import Location
from app.domain.languages.english import capitalized
from app.domain.questionnaires.items.item import Item
from app.domain.settings import PIPED_SETTINGS, PROMPTS, Settings
from app.domain.study.definition import Study
from app.domain.study.labels import factor_label, level_label, told_apart
from app.domain.study.plain_text import quoted
from app.web.admin.builder.forms.from_models import label_for, options_for
from app.web.admin.builder.forms.inputs import (
    Checkboxes,
    GroupedSelect,
    Input,
    Select,
    Yaml,
    lines,
    plain_text,
)
from app.web.admin.builder.forms.parts import Part, Rows, ValueRows
from app.web.admin.builder.forms.setting_topics import TOPICS
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object
from app.web.fields import Options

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
_OTHER_ROWS = {**_JOINS, _WRITTEN: "A rule in YAML"}
_FACTORS = "Conditions"
_OTHER_SETTINGS = "Settings: "
# In an option's value, it stands between a factor and one of its levels.
_IS = "="
# Before such an option's value, it stands for all the other levels.
_NOT = "!"
_MOST_LEVELS_OFFERED = 12
_LONGEST_QUESTION = 60
_MOST_READ = 1_000


class Subject(NamedTuple):
    """What a condition can test. With no options, its values are typed."""

    label: str
    options: Options = ()
    # The heading under which it is offered, if any.
    heading: str = ""


def rule_part(study: Study, unsaved_items: Iterable[Item] = ()) -> Rows:
    """The part for a field `when`. `unsaved_items` are the items as their form has them so far."""
    subjects = {}
    for factor in study.factors:
        levels = [(level, level_label(factor, level)) for level in factor.levels]
        subjects[f"factor.{factor.name}"] = Subject(capitalized(factor_label(factor)), levels, _FACTORS)
    for item in (study.item | {item.id: item for item in unsaved_items}).values():
        subjects |= _subjects_of(item)
    if study.all_tasks:
        titles = told_apart({name: task.title for name, task in study.task.items()})
        subjects["task"] = Subject("The task", list(titles.items()), "Tasks")
    elif study.stimuli:
        subjects["task"] = Subject(
            "The stimulus, for a question asked with it (by its id)", heading="Stimuli"
        )
    return _conditions("when", subjects | _settings(study))


def subset_part(name: str, subjects: Mapping[str, Subject]) -> Rows:
    """Conditions that must all hold, with no alternatives among them."""
    members = partial(_condition, subjects, _picker(subjects, {}))
    return _Conditions(name, noun="condition", members=members, can_move=False)


def _subjects_of(item: Item) -> dict[str, Subject]:
    subjects = {}
    question = _question(item.text)
    for part in item.distinct_parts:
        key = f"{item.id}.{part}" if part else item.id
        subjects[f"answer.{key}"] = Subject(f"{question} ({key})", item.values_to_compare(part), "Answers")
    return subjects


@lru_cache(maxsize=2048)
def _question(text: str) -> str:
    return quoted(text[:_MOST_READ], _LONGEST_QUESTION)


def _settings(study: Study) -> dict[str, Subject]:
    """Only a setting that a factor changes tells people apart, so those come first."""
    varied = [name for factor in study.factors for name in sorted(factor.setting_names)]
    headings = dict.fromkeys(varied, "Settings that a factor changes")
    for topic in TOPICS:
        for name in topic.names:
            headings.setdefault(name, f"{_OTHER_SETTINGS}{topic.heading}")
    return {
        name: Subject(label_for(Settings, name), options_for(Settings, name), heading)
        for name, heading in headings.items()
        if name not in (*PROMPTS, *PIPED_SETTINGS)
    }


def _picker(subjects: Mapping[str, Subject], other_rows: Mapping[str, str]) -> GroupedSelect:
    """It offers each subject, and before a factor each of its levels, so that one choice makes that rule."""
    groups: dict[str, dict[str, str]] = {}
    for key, subject in subjects.items():
        if subject.heading.startswith(_OTHER_SETTINGS):
            groups.setdefault("Combinations", dict(other_rows))
        options = groups.setdefault(subject.heading, {})
        if subject.heading == _FACTORS and len(subject.options) <= _MOST_LEVELS_OFFERED:
            options |= {
                f"{key}{_IS}{value}": f"{subject.label} is {words}" for value, words in subject.options
            }
            if len(subject.options) > 2:
                options |= {
                    f"{_NOT}{key}{_IS}{value}": f"{subject.label} is not {words}"
                    for value, words in subject.options
                }
        options[key] = subject.label
    first = list(groups.pop("", {}).items())
    return GroupedSelect("key", "Only if", options=first, groups=groups, refreshes=True)


def _conditions(name: str, subjects: Mapping[str, Subject]) -> Rows:
    members = partial(_condition, subjects, _picker(subjects, _OTHER_ROWS))
    return _Conditions(name, noun="“only if” rule", members=members, can_move=False)


def _condition(subjects: Mapping[str, Subject], picker: GroupedSelect, entered: Entered) -> Iterator[Part]:
    _spell_out_level(entered)
    yield picker
    key = entered.text("key")
    if key == _WRITTEN:
        yield Yaml(key, "Rule")
    elif key == "not":
        yield replace(_conditions(key, subjects), label="These")
    elif key in _JOINS:
        noun = "alternative" if key == "any" else "group"
        yield ValueRows(key, noun=noun, members=[_conditions(noun, subjects)], starts_with=2, can_move=False)
    elif key:
        subject = subjects.get(key, Subject(key))
        tests = [(name, text) for name, text in _TESTS.items() if _suits(name, key)]
        yield Select("test", "Comparison", options=tests, default="is", refreshes=True)
        yield _values(key, subject, entered)


def _spell_out_level(entered: Entered) -> None:
    """Turns a level that was picked in one choice into its factor, with that level ticked."""
    test = "not" if entered.text("key").startswith(_NOT) else "is"
    key, is_level, level = entered.text("key").removeprefix(_NOT).partition(_IS)
    if is_level and key.startswith("factor."):
        texts = {"key": key, "test": test, _name_of_values(key, test): _encoded(level)}
        entered.sheet.texts.update({f"{entered.path}.{name}": text for name, text in texts.items()})


def _suits(test: str, key: str) -> bool:
    """Only an item can be answered, and a setting with fixed values is no number."""
    if test == "answered":
        return "answer." in key
    is_choice = key == "task" or (key in Settings.model_fields and bool(options_for(Settings, key)))
    return test not in COMPARISONS or not is_choice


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
            _spell_out_level(Entered(sheet, row_path))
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
