"""Passes the new names of a task and of rubrics from their forms to the rest of the study."""

from typing import Any

from app.domain.study.definition import Study
from app.usecases.authoring import renaming
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.sheet import Sheet


def carry_task(data: dict[str, Any], old: str, new: str) -> None:
    for hypothesis in data.get("hypotheses", []):
        subset = hypothesis.get("only", {})
        for key in subset.keys() & {"task", "trials.task"}:
            subset[key] = renaming.names.in_values(subset[key], {old: new})


def carry_rubrics(study: Study, data: dict[str, Any], sheet: Sheet) -> None:
    renaming.carry_rubrics(study, data, sheet.kept_rows(f"{ROOT}.rubrics", len(study.rubrics)))
