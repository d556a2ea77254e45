"""The part of a questionnaire's form in which items are pasted as a list. Saving adds them to the others."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from app.domain.base import Refused
from app.domain.faults import Location
from app.domain.study.definition import Study
from app.usecases.authoring.pasted_items import as_items, as_matrix
from app.usecases.authoring.pasted_statements import MAX_PASTED_ITEMS, read_statements
from app.web.admin.builder.forms.inputs import Input
from app.web.admin.builder.forms.parts import Group, Part
from app.web.admin.builder.forms.sheet import MAX_ROWS, Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object, as_objects
from app.web.admin.builder.sections.questionnaire import entry_details, items, kinds, points
from app.web.admin.builder.sections.questionnaire.scales import ScaleName

_NAME = "pasted"
_KINDS = ("likert", "matrix", "slider", "choice", "dropdown", "checkboxes", "number", "text")
_SCORED_KINDS = ("likert", "matrix", "slider")


def part(study: Study) -> Part:
    return _Pasted(_NAME, members=partial(_members, study), study=study)


def with_pasted(edited: JsonObject) -> JsonObject:
    """The questionnaire with the pasted items after its own. A scale that it has already gains them."""
    questionnaire = dict(edited)
    pasted = as_object(questionnaire.pop(_NAME))
    scales = as_objects(edited["scales"])
    if new := as_object(pasted.get("scale") or {}):
        if same := next((scale for scale in scales if scale["id"] == new["id"]), None):
            for field in ("items", "reversed"):
                same[field] = [*as_list(same.get(field, [])), *as_list(new[field])]
        else:
            scales.append(new)
    all_items = [*as_list(edited["items"]), *as_list(pasted.get("items", []))]
    return questionnaire | {"items": all_items, "scales": [*scales]}


def _members(study: Study, pasted: Entered) -> Iterator[Part]:
    yield Input(
        "lines",
        "Items to add",
        help=f"One on each line, numbered or not, or rows from a spreadsheet. Up to {MAX_PASTED_ITEMS}."
        " Put (R) after one that is reversed",
        control="paragraph",
    )
    yield kinds.select(_KINDS, "Kind of answer")
    yield from (part for part in kinds.parts_of(pasted, study.language) if part.name != "rows")
    yield from entry_details.codes_of_options(pasted)
    if pasted.text("kind") == "matrix":
        yield Input("text", "Question above the matrix")
    if pasted.text("kind") in _SCORED_KINDS:
        help = "Such as Trust. Their mean is its score"
        yield ScaleName("scale", "Name of their scale", help=help, required=False)


@dataclass(frozen=True, kw_only=True)
class _Pasted(Group):
    study: Study

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonObject:
        """It gives `items` and `scale`, or nothing if nothing is pasted."""
        text = Entered(sheet, path).text("lines")
        if not text.strip():
            return {}
        questionnaire = Entered(sheet, path.removesuffix(f".{self.name}"))
        first = len(items.filled_in(questionnaire))
        # What all of them share is faulty in the first, if at all, and that leads back to these fields.
        shared = points.as_stored(super().read(sheet, path, (*location[:-1], "items", first)))
        shared = entry_details.as_stored(shared, Entered(sheet, path))
        scale = str(shared.pop("scale", None) or "")
        del shared["lines"]
        make = as_matrix if shared["kind"] == "matrix" else as_items
        try:
            made = make(
                read_statements(text), shared, scale, partial(items.is_taken, self.study, questionnaire)
            )
        except Refused as refusal:
            sheet.errors[f"{path}.lines"] = str(refusal)
            return {}
        if first + len(made.items) > MAX_ROWS:
            sheet.errors[f"{path}.lines"] = (
                f"The form of a questionnaire holds at most {MAX_ROWS} items, and this one has {first}."
                " Put these into another questionnaire."
            )
            return {}
        for index in range(first + 1, first + len(made.items)):
            for name in shared:
                sheet.paths[*location[:-1], "items", index, name] = f"{path}.{name}"
            sheet.paths[*location[:-1], "items", index] = path
        sheet.paths[*location[:-1], "scales", len(questionnaire.rows("scales"))] = f"{path}.scale"
        return {"items": [*made.items], "scale": made.scale}
