"""The section for a study's cells: their targets, and how people are assigned to them."""

from dataclasses import replace
from functools import partial
from textwrap import shorten
from typing import NamedTuple

from app.domain.languages.english import capitalized
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.labels import cell_label, factor_label, level_label
from app.domain.study.page_rules import STRATIFYING_KINDS
from app.domain.study.plain_text import quoted
from app.domain.study.strata import Assignment, Stratifier
from app.usecases.authoring.drafts import data_of
from app.web.admin.builder.forms.boxes import GroupBox
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import help_for, input_for, label_for, options_for
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, lines, plain_text
from app.web.admin.builder.forms.parts import Group, Rows
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object, pick
from app.web.fields import Field

# How much of a setting's value, or of an item's text, is shown.
_MOST_CHARACTERS = 50


class CellRow(NamedTuple):
    name: str
    label: str
    # The label of its level of each factor.
    levels: list[str]
    settings: str
    target: Field
    is_left_out: bool


class Layout(NamedTuple):
    """The form as its page draws it, with the cells as a table."""

    above: GroupBox
    factors: list[str]
    rows: list[CellRow]
    left_out: Field
    # Faults of the table as a whole, each by its path.
    errors: dict[str, str]
    below: GroupBox


def cells(study: Study) -> Section:
    labels = {cell: cell_label(study.factors, levels) for cell, levels in study.grid.items()}
    targets = [Input(cell, f"Own number for {label}", required=False) for cell, label in labels.items()]
    has_assignment = study.assignment != Assignment()
    return Section(
        title="Cells and targets",
        intro="A cell is a group of participants who get the same conditions. Each newcomer joins one of the"
        " emptiest cells, at random.",
        members=[
            replace(
                input_for(Study, "target"),
                label="People per cell",
                help="The study is full once every cell has so many. If empty, there is no limit",
            ),
            Group("targets", members=targets),
            Checkboxes("left_out", "Cells to leave out", options=list(labels.items()), required=False),
            *folded(
                "Assign people later, or balance by their answers",
                [_assignment(study)],
                is_open=has_assignment,
            ),
        ],
        value=pick(data_of(study), "target", "targets", "left_out", "assignment"),
        store=_store_cells,
        template="admin/design/cells.html",
        context=lambda: {"layout_of": partial(_layout, study)},
    )


def _assignment(study: Study) -> Group:
    after = Select(
        "after",
        "Assign after the questionnaire",
        help="Such as the one that screens people. Otherwise they are assigned as they consent",
        options=[(questionnaire.id, questionnaire.title) for questionnaire in study.questionnaires],
        required=False,
    )
    items = [
        (item.id, f"{item.id}: {quoted(item.text, _MOST_CHARACTERS)}")
        for asked in study.questionnaires
        for item in asked.items
        if item.kind in STRATIFYING_KINDS
    ]
    stratifier = [
        Select("item", "Item", options=items),
        lines("cut_at", "Cut at", help=help_for(Stratifier, "cut_at"), required=False),
    ]
    help = help_for(Assignment, "stratify_by")
    strata = Rows("stratify_by", "Stratify by", help=help, noun="item", members=stratifier)
    return Group("assignment", members=[after, strata])


def _store_cells(data: JsonObject, edited: JsonObject) -> None:
    """Cells stay in their stored order, on which a version's hash depends."""
    targets = {cell: target for cell, target in as_object(edited["targets"]).items() if target}
    kept = {cell: None for cell in as_object(data["targets"]) if cell in targets}
    is_same = set(map(str, as_list(edited["left_out"]))) == set(map(str, as_list(data["left_out"])))
    data.update(edited, targets=kept | targets, left_out=data["left_out"] if is_same else edited["left_out"])


def _layout(study: Study, form: GroupBox) -> Layout:
    target, targets, left_out, *rest = form.children
    assert isinstance(targets, GroupBox) and isinstance(left_out, Field)
    rows = []
    for (cell, label), field in zip(left_out.options, targets.children, strict=False):
        assert isinstance(field, Field)
        levels = [level_label(factor, study.grid[cell][factor.name]) for factor in study.between_factors]
        rows.append(CellRow(cell, label, levels, _settings_of(study, cell), field, cell in left_out.chosen))
    errors = {targets.path: targets.error, left_out.name: left_out.error}
    return Layout(
        above=replace(form, children=[target]),
        factors=[capitalized(factor_label(factor)) for factor in study.between_factors],
        rows=rows if study.between_factors or study.targets else [],
        left_out=left_out,
        errors={path: error for path, error in errors.items() if error},
        below=GroupBox(path=form.path, label="", help="", error="", children=rest),
    )


def _settings_of(study: Study, cell: str) -> str:
    """A cell's values for the settings that differ between cells."""
    varied = {name for factor in study.between_factors for name in factor.setting_names}
    descriptions = []
    for name, value in study.settings_for(study.grid[cell]):
        if name in varied:
            text = "false" if value is False else plain_text(value)
            if isinstance(value, tuple):
                text = str(len(value) or "")
            words = (
                dict(options_for(Settings, name)).get(text) or shorten(text, _MOST_CHARACTERS) or "not set"
            )
            descriptions.append(f"{label_for(Settings, name)}: {words}")
    return " · ".join(descriptions)
