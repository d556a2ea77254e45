"""Carries the new names of a questionnaire, and of its items, options, rows and scales."""

from collections.abc import Collection, Mapping
from functools import partial

from app.domain.participation.facts import split_key
from app.domain.participation.mentions import items_named_in
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.matrix import RowsItem
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.judged import FIRST
from app.domain.study.rubrics.sources import answer_for, typed_answers
from app.usecases.authoring.page_data import pages_in
from app.usecases.authoring.renaming.hypotheses import rewrite_hypotheses
from app.usecases.authoring.renaming.items import ItemNames
from app.usecases.authoring.renaming.mentions import rewrite_study, rewritten
from app.usecases.authoring.renaming.names import Data, KeptRows, NewNames, in_values, new_names
from app.usecases.authoring.renaming.strata import carry_cuts

# By each item's old id.
_Items = Mapping[str, ItemNames]


def carry_questionnaire(
    study: Study, data: Data, old_id: str, entered: Data, items: KeptRows, scales: KeptRows
) -> list[str]:
    """Puts a questionnaire in the place of the one that had `old_id`, on every page that asks that one.

    So here `data` has the study as it was, or with `entered` in any of those places already.
    It gives what the researcher is to be told.
    """
    old = next(one for one in study.all_questionnaires if one.id == old_id)
    ids = new_names([item.id for item in old.items], [item["id"] for item in entered["items"]], items)
    names = {old_name: ItemNames(new_name) for old_name, new_name in ids.items()}
    for before, after in items.items():
        item = old.items[before]
        names[item.id] = ItemNames.between(item, entered["items"][after], ids[item.id])
    scale_ids = new_names([one.id for one in old.scales], [one["id"] for one in entered["scales"]], scales)

    rewrite_study(data, partial(_in_key, names))
    _put_in(study, data, old, _with_own_references(old, entered, names, items, scales), ids)
    if old in study.questionnaires:
        _into_assignment(data["assignment"], {old.id: entered["id"] or old.id}, ids)
    columns = _Columns(study, old, names | {was: ItemNames(now) for was, now in scale_ids.items()})
    _into_rubrics(study, data, columns)
    rewrite_hypotheses(study, data, columns.rewrite)
    return _into_cuts(study, data, old, entered, items) if old in study.questionnaires else []


def _in_key(names: _Items, key: str) -> tuple[str, NewNames]:
    source, item, part = split_key(key)
    if source != "answer" or item not in names:
        return key, {}
    return f"answer.{names[item].name_of(part)}", names[item].values_of(part)


def _with_own_references(
    old: Questionnaire, entered: Data, names: _Items, items: KeptRows, scales: KeptRows
) -> Data:
    """Its follow-ups, checks and scales were edited in the same form, and may have new names already."""
    present = {item["id"] for item in entered["items"]}

    def meant_by(named_before: Collection[str]) -> _Items:
        """A name that is still in use stands for its former owner only where it did so before."""
        return {
            name: new
            for name, new in names.items()
            if name in named_before or name not in present or new.id == name
        }

    old_items = {after: old.items[before] for before, after in items.items()}
    new_items = []
    for index, item in enumerate(entered["items"]):
        was = old_items.get(index)
        new_items.append(rewritten(item, partial(_in_key, meant_by(items_named_in(was)))))
        if was:
            _into_checks(was, new_items[-1], names[was.id])

    old_scales = {after: old.scales[before].items for before, after in scales.items()}
    new_scales = []
    for index, scale in enumerate(entered["scales"]):
        meant = meant_by({name.partition(".")[0] for name in old_scales.get(index, ())})
        lists = {field: _in_scale(scale.get(field, []), meant) for field in ("items", "reversed")}
        new_scales.append(scale | lists)
    return entered | {"items": new_items, "scales": new_scales}


def _in_scale(columns: list[str], names: _Items) -> list[str]:
    renamed = (_in_key(names, f"answer.{column}")[0].removeprefix("answer.") for column in columns)
    return list(dict.fromkeys(renamed))


def _into_checks(old: Item, item: Data, names: ItemNames) -> None:
    """A right answer follows its option or label, unless it was edited too."""
    if old.correct and item.get("correct") == old.correct:
        item["correct"] = _as_correct(old.correct, old.passing, names.options)
    if isinstance(old, RowsItem):
        passing = {row.correct: row.passing for row in old.rows if row.correct}
        for row in item.get("rows") or []:
            if row.get("correct") in passing:
                row["correct"] = _as_correct(row["correct"], passing[row["correct"]], names.labels)


def _as_correct(written: str, passing: list[str], names: NewNames) -> str:
    renamed = in_values(passing, names)
    return written if renamed == passing else " | ".join(renamed)


def _put_in(study: Study, data: Data, old: Questionnaire, new: Data, ids: NewNames) -> None:
    for field in ("plan_questions", "execution_questions"):
        if getattr(study, field).id == old.id:
            data[field] = new
    present = {item["id"] for item in new["items"]}
    for placed, page in zip(study.outline, pages_in(data), strict=True):
        asked = getattr(placed.page, "questionnaire", None)
        if asked and asked.id == old.id:
            page["questionnaire"] = new
            if first := getattr(placed.page, "with_first_answer", ()):
                page["with_first_answer"] = [name for name in in_values(list(first), ids) if name in present]


def _into_assignment(assignment: Data, questionnaire: NewNames, items: NewNames) -> None:
    assignment["after"] = in_values(assignment["after"], questionnaire)
    for stratifier in assignment["stratify_by"]:
        stratifier["item"] = in_values(stratifier["item"], items)


def _into_cuts(study: Study, data: Data, old: Questionnaire, entered: Data, items: KeptRows) -> list[str]:
    kept = {old.items[was].id: (old.items[was], entered["items"][now]) for was, now in items.items()}
    notes = []
    for by, stratifier in zip(study.assignment.stratify_by, data["assignment"]["stratify_by"], strict=True):
        if by.item in kept:
            notes += carry_cuts(by, stratifier, *kept[by.item])
    return notes


class _Columns:
    """The new names of the export's columns that come from one questionnaire."""

    def __init__(self, study: Study, questionnaire: Questionnaire, names: _Items) -> None:
        self.names = names
        # By table, what may stand before an item's or a scale's id there.
        self.prefixes: dict[str, tuple[str, ...]] = {"participants": ("",)}
        if questionnaire in study.trial_questionnaires:
            self.prefixes = {"trials": ("",)}
        elif questionnaire in study.block_questionnaires:
            self.prefixes = {"blocks": ("",)}
        elif questionnaire in study.stimulus_questionnaires:
            means = ("mean_", f"mean_{FIRST}")
            self.prefixes = {"judgements": ("", FIRST), "blocks": means, "participants": means}

    def rewrite(self, measure: Measure) -> tuple[str, NewNames]:
        return self.of(measure.table, measure.column)

    def of(self, table: str, column: str) -> tuple[str, NewNames]:
        for prefix in self.prefixes.get(table, ()):
            name, _, part = column.removeprefix(prefix).partition(".")
            if column.startswith(prefix) and name in self.names:
                return prefix + self.names[name].name_of(part), self.names[name].values_of(part)
        return column, {}


def _into_rubrics(study: Study, data: Data, columns: _Columns) -> None:
    names = [columns.of(answer.table, answer.column.name)[0] for answer in typed_answers(study)]
    for entered, rubric in zip(data.get("rubrics", []), study.rubrics, strict=True):
        if answer := answer_for(rubric, study):
            column, _ = columns.of(answer.table, answer.column.name)
            needs_table = names.count(column) > 1 or rubric.item == answer.full_name
            entered["item"] = f"{answer.table}.{column}" if needs_table else column
