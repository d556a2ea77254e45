"""The section for a study's cells: their targets, and how people are assigned to them."""

from collections.abc import Iterator
from dataclasses import replace

from app.domain.study.definition import Study
from app.domain.study.page_rules import STRATIFYING_KINDS
from app.domain.study.strata import Assignment, Stratifier
from app.usecases.authoring.drafts import data_of
from app.web.admin.builder.forms.from_models import (
    help_for,
    input_for,
)
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, lines, plain_text
from app.web.admin.builder.forms.parts import Group, Rows
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import JsonObject, as_object, pick
from app.web.fields import plain_options
from simulated_apis.display import label

# How much of a setting's value a cell's help shows.
_MAX_VALUE_CHARACTERS = 40


def cells(study: Study) -> Section:
    targets = [Input(cell, cell, help=_describe_cell(study, cell)) for cell in study.grid]
    help = "Fill in a number only for a cell that needs a target of its own"
    return Section(
        title="Cells",
        intro="Each combination of the between-participant factors is a cell.",
        members=[
            input_for(Study, "target"),
            Group("targets", "The cells", help=help, members=targets),
            Checkboxes("left_out", "Cells to leave out", options=plain_options(study.grid), required=False),
            _assignment(study),
        ],
        value=pick(data_of(study), "target", "targets", "left_out", "assignment"),
        store=_store_cells,
    )


def _assignment(study: Study) -> Group:
    after = replace(
        input_for(Assignment, "after"),
        control="select",
        options=plain_options(questionnaire.id for questionnaire in study.questionnaires),
    )
    items = [
        item.id for asked in study.questionnaires for item in asked.items if item.kind in STRATIFYING_KINDS
    ]
    stratifier = [
        Select("item", "Item", options=plain_options(items)),
        lines("cut_at", "Cut at", help=help_for(Stratifier, "cut_at"), required=False),
    ]
    strata = Rows(
        "stratify_by",
        "Stratify by",
        help=help_for(Assignment, "stratify_by"),
        noun="item",
        members=stratifier,
    )
    help = "People are assigned as they consent, unless you set one of these"
    return Group("assignment", "Assignment", help=help, members=[after, strata])


def _store_cells(data: JsonObject, edited: JsonObject) -> None:
    data.update(edited)
    data["targets"] = {cell: target for cell, target in as_object(edited["targets"]).items() if target}


def _describe_cell(study: Study, cell: str) -> str:
    """A cell's values for the settings that differ between cells."""
    settings = study.settings_for(study.grid[cell])
    descriptions = []
    for name in sorted(_varied_between_cells(study)):
        value = plain_text(getattr(settings, name))[:_MAX_VALUE_CHARACTERS]
        descriptions.append(f"{label(name)}: {value or 'no'}")
    return " · ".join(descriptions)


def _varied_between_cells(study: Study) -> Iterator[str]:
    for factor in study.factors:
        if not factor.within:
            yield from factor.setting_names
