"""The part of a factor's form that lists its conditions, typed one by one or pasted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from app.domain.base import Refused
from app.domain.faults import Location
from app.domain.study.definition import Study
from app.usecases.authoring.pasted_conditions import MAX_PASTED_CONDITIONS
from app.web.admin.builder.forms.boxes import ListBox
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.inputs import Input
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.setting_picker import level_settings
from app.web.admin.builder.forms.sheet import MAX_ROWS, Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.factors.entered import EnteredFactor, Level, key_of


def parts(study: Study) -> Iterator[Part]:
    yield _Levels(
        "levels",
        "Conditions",
        help="Such as Warm and Neutral. Participants do not see these names",
        noun="condition",
        members=partial(_level, study),
    )
    pasted = Input(
        "pasted",
        "Conditions to add",
        help=f"One on each line, up to {MAX_PASTED_CONDITIONS}. Saving adds them to those above",
        control="paragraph",
        required=False,
    )
    yield from folded("Paste a list of conditions", [pasted])


def read(study: Study, factor: EnteredFactor, location: Location) -> JsonObject:
    """A factor's `levels` and `labels`."""
    sheet, path = factor.row.sheet, factor.row.path
    sheet.paths[*location, "levels"] = sheet.paths[*location, "labels"] = f"{path}.levels"
    _check_pasted(factor)
    levels: JsonObject = {}
    for level in factor.levels:
        levels[level.name] = _read_level(study, level, levels, location)
    if len(factor.levels) < 2 and f"{path}.pasted" not in sheet.errors:
        sheet.errors[f"{path}.levels"] = "Name at least two conditions"
    labels = {level.name: level.label for level in factor.levels if level.label}
    # In their stored order, so that the version's hash stays.
    if factor.saved and labels == factor.saved.labels:
        labels = factor.saved.labels
    return {"levels": levels, "labels": {**labels}}


def _level(study: Study, _: Entered) -> Iterator[Part]:
    yield Input("label", "Condition")
    yield Input("key", "Short name", required=False)
    yield from folded("Settings that it changes", [level_settings(study)])


def _read_level(study: Study, level: Level, earlier: JsonObject, location: Location) -> JsonObject:
    if not level.row:
        return {}
    sheet, path = level.row.sheet, level.row.path
    if not level.name:
        sheet.errors[f"{path}.label"] = "Say what this condition is"
    elif level.name in earlier:
        sheet.errors[f"{path}.key"] = "This is given twice"
    sheet.paths[*location, "labels", level.name] = f"{path}.label"
    # This is where pydantic locates a fault in a key.
    sheet.paths[*location, "levels", level.name, "[key]"] = f"{path}.key"
    settings = level_settings(study).read(sheet, f"{path}.value", (*location, "levels", level.name))
    assert isinstance(settings, dict)
    return settings


def _check_pasted(factor: EnteredFactor) -> None:
    try:
        factor.pasted()
    except Refused as refusal:
        factor.row.sheet.errors[f"{factor.row.path}.pasted"] = str(refusal)


@dataclass(frozen=True, kw_only=True)
class _Levels(Rows):
    def fill_in_default(self, sheet: Sheet, path: str) -> None:
        """A new factor's two rows are in the sheet from the start, since its texts have a box for each."""
        sheet.texts.setdefault(path, "0 1")

    def view(self, sheet: Sheet, path: str) -> ListBox:
        """Pasted conditions become rows, so that their texts and settings stay with them."""
        factor = EnteredFactor(Entered(sheet, path.removesuffix(f".{self.name}")), "", None, None)
        pasted = [level.label for level in factor.levels if not level.row]
        if pasted and len(sheet.row_keys(path)) + len(pasted) <= MAX_ROWS:
            keys = [level.key for level in factor.typed_levels]
            for label in pasted:
                row = Entered(sheet, sheet.add_row(path))
                sheet.texts[f"{row.path}.label"] = label
                keys.append(key_of(row))
            sheet.texts.update({path: " ".join(keys), f"{factor.row.path}.pasted": ""})
        return super().view(sheet, path)
