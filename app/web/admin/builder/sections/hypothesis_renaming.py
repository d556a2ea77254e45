"""Carries the new names of factors, levels, items, options, tasks and rubrics into a study's hypotheses."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from app.domain.base import Refused
from app.domain.faults import FaultAt, Location
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure, Measures
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.judged import FIRST
from app.domain.study.rubrics.declaration import Rubric
from app.domain.study.rubrics.sources import answer_for, table_of, typed_answers
from app.export.measures import measures_of, plans_of
from app.usecases.authoring.documents import Document
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import value_at
from app.web.admin.builder.sections.renaming import Renaming, in_values

_SIDES = {"factor": "contrast", "interaction": "interaction_contrast"}
Data = dict[str, Any]


def keep_pairs(data: Data, study: Study, changed: Sequence[str]) -> None:
    """Spells out the contrast of two levels, where a new level or a new order would change its meaning."""
    pairs = {name.casefold(): study.factor[name].levels for name in changed}
    for hypothesis in data.get("hypotheses", []):
        for field, sides in _SIDES.items():
            levels = pairs.get(hypothesis.get(field, "").casefold(), {})
            if len(levels) == 2 and not hypothesis.get(sides):
                hypothesis[sides] = [[level] for level in levels]


def carry_factors(data: Data, renaming: Renaming) -> None:
    by_name = {old.casefold(): new for old, new in renaming.items()}
    for hypothesis in data.get("hypotheses", []):
        for field, sides in _SIDES.items():
            if new := by_name.get(hypothesis.get(field, "").casefold()):
                hypothesis[field] = new.factor
                hypothesis[sides] = [in_values(side, new.levels) for side in hypothesis.get(sides, [])]
        subset = {}
        for key, given in hypothesis.get("only", {}).items():
            new = by_name.get(key.casefold().removeprefix("participants.").removeprefix("trials."))
            subset[new.factor if new else key] = in_values(given, new.levels) if new else given
        hypothesis["only"] = subset


def carry_task(data: Data, old: str, new: str) -> None:
    for hypothesis in data.get("hypotheses", []):
        subset = hypothesis.get("only", {})
        for key in subset.keys() & {"task", "trials.task"}:
            subset[key] = in_values(subset[key], {old: new})


def carry_questionnaire(study: Study, location: Location, data: Data, sheet: Sheet) -> None:
    """`study` is the draft as it was, and `data` has the questionnaire as it was entered.

    A rubric follows the item that it rates, too.
    """
    if not study.hypotheses and not study.rubrics:
        return
    # What cannot be read here is refused when the whole study is checked.
    with suppress(Refused, FaultAt):
        name = value_at(study.model_dump(mode="json"), (*location, "id"))
        old = next(one for one in study.all_questionnaires if one.id == name)
        new = Document("", deepcopy(value_at(data, location))).validate(Questionnaire)
        names = _NewNames(measures_of(study), _tables_of(study, old))
        for before, after in sheet.kept_rows(f"{ROOT}.items", len(old.items)).items():
            names.note_item(old.items[before], new.items[after])
        for before, after in sheet.kept_rows(f"{ROOT}.scales", len(old.scales)).items():
            names.columns[old.scales[before].id] = new.scales[after].id
        names.carry_into_rubrics(study, data)
        names.carry_into_hypotheses(study, data)


def carry_rubrics(study: Study, data: Data, sheet: Sheet) -> None:
    """`study` is the draft as it was, and `data` has the rubrics as they were entered."""
    if not study.hypotheses:
        return
    with suppress(Refused, FaultAt):
        names = _NewNames(measures_of(study), [table_of(rubric, study) for rubric in study.rubrics])
        for before, after in sheet.kept_rows(f"{ROOT}.rubrics", len(study.rubrics)).items():
            new = Document("", deepcopy(data["rubrics"][after])).validate(Rubric)
            names.note_rubric(study.rubrics[before], new)
        names.carry_into_hypotheses(study, data)


def _tables_of(study: Study, questionnaire: Questionnaire) -> tuple[str, ...]:
    """The tables that have its answers, or their means."""
    if questionnaire in study.trial_questionnaires:
        return ("trials",)
    if questionnaire in study.block_questionnaires:
        return ("blocks",)
    if questionnaire in study.stimulus_questionnaires:
        return ("judgements", "blocks", "participants")
    return ("participants",)


class _NewNames:
    def __init__(self, measures: Measures, tables: Sequence[str]) -> None:
        self.measures, self.tables = measures, tables
        self.columns: dict[str, str] = {}
        # By a column's old name.
        self.options: dict[str, Mapping[str, str]] = {}

    def note_item(self, old: Item, new: Item) -> None:
        before = {column.name.removeprefix(old.id): column for column in old.columns()}
        after = {column.name.removeprefix(new.id): column for column in new.columns()}
        parts = _replaced(list(before), list(after))
        for part, column in before.items():
            if now := after.get(parts.get(part, part)):
                self.columns[column.name] = now.name
                self.options[column.name] = _replaced(column.options, now.options)

    def note_rubric(self, old: Rubric, new: Rubric) -> None:
        codes = _replaced([code.value for code in old.codes], [code.value for code in new.codes])
        self.columns[old.id], self.options[old.id] = new.id, codes
        if old.several:
            for code in old.choices:
                self.columns[f"{old.id}.{code}"] = f"{new.id}.{codes.get(code, code)}"

    def carry_into_rubrics(self, study: Study, data: Data) -> None:
        taken = {answer.column.name for answer in typed_answers(study)}
        for entered, rubric in zip(data.get("rubrics", []), study.rubrics, strict=True):
            answer = answer_for(rubric, study)
            if not answer or answer.table not in self.tables:
                continue
            column = self._column(answer.column.name)
            if column != answer.column.name:
                entered["item"] = f"{answer.table}.{column}" if column in taken else column

    def carry_into_hypotheses(self, study: Study, data: Data) -> None:
        for hypothesis, plan in zip(data.get("hypotheses", []), plans_of(study), strict=True):
            self._carry_into(hypothesis, plan)

    def _carry_into(self, hypothesis: Data, plan: Plan) -> None:
        hypothesis["outcome"] = self._name(hypothesis["outcome"], plan.outcome)
        hypothesis["counts"] = self._values(hypothesis.get("counts", []), plan.outcome)
        covariates = zip(hypothesis.get("covariates", []), plan.covariates, strict=True)
        hypothesis["covariates"] = [self._name(written, measure) for written, measure in covariates]
        # The plan has a filter for each test of each key, in their order.
        filters, subset = list(plan.filters), {}
        for key, given in hypothesis.get("only", {}).items():
            measure = filters[0].measure
            del filters[: len(given) if isinstance(given, dict) else 1]
            subset[self._name(key, measure)] = self._values(given, measure)
        hypothesis["only"] = subset

    def _name(self, written: str, measure: Measure) -> str:
        column = self._column(measure.column) if measure.table in self.tables else measure.column
        if column == measure.column:
            return written
        # Another table may have a column of the new name.
        return f"{measure.table}.{column}" if column in self.measures else column

    def _column(self, column: str) -> str:
        for prefix in ("mean_", FIRST):
            if column not in self.columns and column.startswith(prefix) and "judgements" in self.tables:
                return prefix + self._column(column.removeprefix(prefix))
        return self.columns.get(column, column)

    def _values(self, given: Any, measure: Measure) -> Any:
        options = self.options.get(measure.column, {}) if measure.table in self.tables else {}
        return in_values(given, options)


def _replaced(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """Options are lines of text, so one counts as renamed if a new one stands in its place."""
    if len(before) != len(after):
        return {}
    return {
        old: new for old, new in zip(before, after, strict=True) if old not in after and new not in before
    }
