"""The form for one questionnaire."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from app.domain.faults import Location
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.usecases.authoring.renaming import carry_questionnaire
from app.usecases.authoring.short_names import column_name
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import input_for, inputs_for, paragraph_for
from app.web.admin.builder.forms.inputs import Input
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.rule import rule_part
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object, as_objects, put_at, value_at
from app.web.admin.builder.sections.embedded import TRIAL_QUESTIONNAIRES
from app.web.admin.builder.sections.questionnaire import items, pasting, scales
from app.web.admin.builder.sections.questionnaire.losses import lost_lists


def questionnaire_section(value: JsonObject, location: Location, study: Study) -> Section:
    in_trial = location[0] in TRIAL_QUESTIONNAIRES
    # A position means something only in a trial, but saving must not drop one that is there.
    asks_position = in_trial or any(item["position"] for item in as_objects(value["items"]))
    intro = "Asked inside every task." if in_trial else "A page of questions."
    if location[:-1] in study.stimulus_pools:
        intro = "Asked with each stimulus, beside the answer."

    def store(data: JsonObject, edited: JsonObject) -> None:
        put_at(data, location, _completed(study, edited, str(value["id"])))

    return Section(
        title=f"Questionnaire: {value['title']}",
        intro=intro,
        members=partial(_questionnaire, study, asks_position, not value["items"]),
        value=value,
        location=location,
        store=store,
        carry_names=partial(_carry_names, study, value, location),
        losses=partial(_losses, value),
        preview=f"questionnaire:{value['id']}",
    )


def new_questionnaire_section(page_count: int, study: Study) -> Section:
    def store(data: JsonObject, edited: JsonObject) -> None:
        as_list(data["pages"]).append({"kind": "questionnaire", "questionnaire": _completed(study, edited)})

    return Section(
        title="New questionnaire",
        intro="Paste your items as a list, or write them one by one.",
        members=partial(_questionnaire, study, False, True),
        value={},
        location=("pages", page_count, "questionnaire"),
        store=store,
        preview=f"new:page:{page_count + 1}",
    )


def _questionnaire(study: Study, asks_position: bool, is_new: bool, entered: Entered) -> Iterator[Part]:
    items.fill_in_ids(study, entered)
    yield replace(input_for(Questionnaire, "title"), help="Participants see it above the items")
    seldom_used = [
        replace(paragraph_for(Questionnaire, "intro"), label="Introduction"),
        replace(input_for(Questionnaire, "shuffle", refreshes=True), label="Shuffle the items"),
        Input("id", "Short name", help="For the export. Made from the title if empty", required=False),
        *inputs_for(Questionnaire, "wording", "source"),
    ]
    yield from folded("Introduction, shuffling and source", seldom_used, is_open=False)

    so_far = (items.as_far_as_entered(row, study.language) for row in entered.rows("items"))
    readable = [item for item in so_far if item]
    listed = items.part(study, asks_position, entered.is_ticked("shuffle"), rule_part(study, readable))
    pasted = folded("Paste a list of items", [pasting.part(study)], is_open=is_new or None)
    yield from (*pasted, listed) if is_new else (listed, *pasted)
    yield scales.part(readable)


def _completed(study: Study, edited: JsonObject, own_id: str = "") -> JsonObject:
    """The questionnaire with its pasted items, and with an id."""
    taken = {one.id for one in study.all_questionnaires} - {own_id}
    name = edited["id"] or column_name(str(edited["title"] or ""), "questionnaire", taken.__contains__)
    return pasting.with_pasted(edited) | {"id": name}


def _carry_names(study: Study, saved: JsonObject, location: Location, data: JsonObject, sheet: Sheet) -> None:
    kept_items = items.kept_rows(Entered(sheet, ROOT), len(as_list(saved["items"])))
    kept_scales = sheet.kept_rows(f"{ROOT}.scales", len(as_list(saved["scales"])))
    entered = as_object(value_at(data, location))
    sheet.notes += carry_questionnaire(study, data, str(saved["id"]), entered, kept_items, kept_scales)


def _losses(saved: JsonObject, sheet: Sheet) -> list[str]:
    form, before = Entered(sheet, ROOT), as_objects(saved["items"])
    rows, notes = items.filled_in(form), []
    for old, new in items.kept_rows(form, len(before)).items():
        item = before[old]
        if item["kind"] != rows[new].text("kind") and (lost := lost_lists(rows[new])):
            notes.append(f"The {lost} of {item['id']} went with its kind of answer. Undo takes this back.")
    return notes
