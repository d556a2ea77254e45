"""The sections of the study builder. Each is one form over a part of the draft."""

from collections.abc import Callable

from app.domain.study.definition import Study
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.sections import (
    cells,
    consent,
    factors,
    fieldwork,
    hypotheses,
    rubrics,
    settings,
    task_list,
    task_questions,
)

# By their names in addresses. Each has an entry in `builder/menu.py`.
SECTIONS: dict[str, Callable[[Study], Section]] = {
    "consent": consent.consent,
    "factors": factors.factors,
    "cells": cells.cells,
    "assistant": settings.assistant,
    "mode": settings.mode,
    "oversight": settings.oversight,
    "interventions": settings.interventions,
    "tasks": task_list.tasks,
    "task-questions": task_questions.task_questions,
    "rubrics": rubrics.rubrics,
    "hypotheses": hypotheses.hypotheses,
    "rules": fieldwork.rules,
    "recruiting": fieldwork.recruiting,
    "costs": fieldwork.costs,
}
