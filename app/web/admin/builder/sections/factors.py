"""The section for a study's factors, with each level's settings and texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import JsonValue

from app.domain.faults import Location
from app.domain.study.definition import Study
from app.domain.study.factors import Factor, cell_names
from app.usecases.authoring.drafts import data_of
from app.web.admin.builder.forms.from_models import inputs_for, some_settings
from app.web.admin.builder.forms.inputs import Input
from app.web.admin.builder.forms.parts import Group, KeyedRows, Part, Rows
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object, as_objects, pick
from app.web.admin.builder.sections.hypothesis_renaming import carry_factors, keep_pairs
from app.web.admin.builder.sections.renaming import NewNames, Renaming, renamed, renamed_stimuli

# Until it is stored, a factor that was renamed has its old name here, and each old level's new name.
_WAS = "was"
# Likewise, one whose levels were added to, removed or moved has its old name here.
_REARRANGED = "rearranged"


def factors(study: Study) -> Section:
    return Section(
        title="Factors",
        intro="A level is a label that pages and items can depend on. It may also change settings, the model"
        " included, and have texts of its own.",
        members=[_Factors("factors", noun="factor", members=_factor, saved=study.factors)],
        value=pick(data_of(study), "factors"),
        store=partial(_store, study),
    )


def _factor(entered: Entered) -> Iterator[Part]:
    yield from inputs_for(Factor, "name", "title", "within")
    level = [
        Input("key", "Level's name", help="Short, since it names cells. Participants see it only in a pipe"),
        Input("label", "Label", help="What reports call it", required=False),
        some_settings("value", noun="setting"),
    ]
    yield KeyedRows("levels", "Levels", noun="level", members=level, starts_with=2)
    # A wording's box is named for its level's row, so it follows the level through a change of name.
    wordings = [
        Input(row, f"For {name or 'the new level'}", control="paragraph", if_empty="")
        for row, name in _level_names(entered).items()
    ]
    yield KeyedRows(
        "texts",
        "Texts that differ by level",
        help=f"Write ${{factor.{entered.text('name') or 'NAME'}.TEXT}} in a page, item, task or prompt",
        noun="text",
        members=[Input("key", "Text's name"), Group("value", members=wordings)],
        can_move=False,
    )


def _level_names(factor: Entered) -> dict[str, str]:
    """Each level's name, by the key of its row."""
    return {level.path.rpartition(".")[2]: level.text("key").strip() for level in factor.rows("levels")}


@dataclass(frozen=True, kw_only=True)
class _Factors(Rows):
    """The factors. The form does not show their phrases, which stay with their levels."""

    saved: Sequence[Factor]

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        shown: list[JsonValue] = []
        for factor in self.saved:
            texts: JsonValue = {
                name: {str(row): text.get(level, "") for row, level in enumerate(factor.levels)}
                for name, text in factor.texts.items()
            }
            shown.append(factor.model_dump(mode="json") | {"texts": texts})
        super().write(sheet, path, shown)
        for index, factor in enumerate(self.saved):
            for row, level in enumerate(factor.levels):
                sheet.texts[f"{path}.{index}.levels.{row}.label"] = factor.labels.get(level, "")

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        edited = as_objects(super().read(sheet, path, location))
        kept = sheet.kept_rows(path, len(self.saved))
        for index, (key, factor) in enumerate(zip(self._keys(sheet, path), edited, strict=True)):
            factor["labels"] = _labels(Entered(sheet, f"{path}.{key}"), (*location, index, "labels"))
            names = _level_names(Entered(sheet, f"{path}.{key}"))
            factor["texts"] = {
                name: {names[row]: wording for row, wording in as_object(text).items()}
                for name, text in as_object(factor["texts"]).items()
            }
            if int(key) in kept:
                saved = self.saved[int(key)]
                if factor["labels"] == saved.labels:
                    # In their stored order, so that the version's hash stays.
                    factor["labels"] = {**saved.labels}
                rows = sheet.kept_rows(f"{path}.{key}.levels", len(saved.levels))
                if list(rows) != list(range(len(names))) or len(names) != len(saved.levels):
                    factor[_REARRANGED] = saved.name
                names = {row: name for row, name in names.items() if int(row) in rows}
                factor["phrases"] = _kept_phrases(saved, names)
                levels = {old: names.get(str(row), old) for row, old in enumerate(saved.levels)}
                if factor["name"] != saved.name or any(old != new for old, new in levels.items()):
                    factor[_WAS] = {"name": saved.name, "levels": {**levels}}
        return [*edited]


def _labels(factor: Entered, location: Location) -> JsonObject:
    labels: JsonObject = {}
    factor.sheet.paths[location] = f"{factor.path}.levels"
    for level in factor.rows("levels"):
        if label := level.text("label").strip():
            labels[level.text("key").strip()] = label
            factor.sheet.paths[*location, level.text("key").strip()] = f"{level.path}.label"
    return labels


def _kept_phrases(saved: Factor, names: dict[str, str]) -> JsonObject:
    """The phrases of the levels that are still there, under their present names."""
    kept: JsonObject = {}
    for row, level in enumerate(saved.levels):
        if level in saved.phrases and str(row) in names:
            kept[names[str(row)]] = saved.model_dump(mode="json")["phrases"][level]
    return kept


def _take_out_renaming(factors: list[JsonObject]) -> Renaming:
    renaming = {}
    for factor in factors:
        if was := as_object(factor.pop(_WAS, {})):
            levels = {old: str(new) for old, new in as_object(was["levels"]).items()}
            renaming[str(was["name"])] = NewNames(str(factor["name"]), levels)
    return renaming


def _store(study: Study, data: JsonObject, edited: JsonObject) -> None:
    """Stores the factors, and drops the targets, bonuses and omissions of cells that no longer exist."""
    data.update(edited)
    rearranged = [str(one.pop(_REARRANGED)) for one in as_objects(edited["factors"]) if _REARRANGED in one]
    keep_pairs(data, study, rearranged)
    if renaming := _take_out_renaming(as_objects(edited["factors"])):
        stimuli = as_objects(data.pop("stimuli", []))
        data.update(renamed(data, renaming))
        carry_factors(data, renaming)
        data["stimuli"] = renamed_stimuli(stimuli, renaming, as_objects(edited["factors"]))
    between = [factor for factor in as_objects(edited["factors"]) if not factor["within"]]
    cells = cell_names([list(as_object(factor["levels"])) for factor in between])
    for by_cell in (as_object(data["targets"]), as_object(as_object(data["pay"])["per_cell"])):
        for cell in by_cell.keys() - cells:
            del by_cell[cell]
    data["left_out"] = [cell for cell in as_list(data["left_out"]) if cell in cells]
