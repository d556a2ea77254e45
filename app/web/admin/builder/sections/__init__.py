"""The sections of the study builder. Each is one form over a part of the draft."""

from collections.abc import Callable

from app.domain.study.definition import Study
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.sections import factors, fieldwork, hypotheses, pages, rubrics, settings, study

# By their names in addresses, in the order of the builder's menu.
SECTIONS: dict[str, Callable[[Study], Section]] = {
    "consent": study.consent,
    "factors": factors.factors,
    "cells": study.cells,
    "assistant": settings.assistant,
    "mode": settings.mode,
    "oversight": settings.oversight,
    "interventions": settings.interventions,
    "tasks": study.tasks,
    "pages": pages.pages,
    "rubrics": rubrics.rubrics,
    "hypotheses": hypotheses.hypotheses,
    "rules": fieldwork.rules,
    "recruiting": fieldwork.recruiting,
    "costs": fieldwork.costs,
}
