"""What a draft plainly still lacks, in the order in which a researcher would see to it.

These are quick to tell. The full checks wait under Launch.
"""

from collections.abc import Iterator
from typing import NamedTuple

from flask import url_for

from app.domain.study.definition import Study
from app.domain.study.design_checks import has_too_few_tasks, levels_alike
from app.domain.study.labels import factor_label
from app.domain.study.launch_checks import PLACEHOLDER
from app.usecases.authoring.drafts import draft_of
from app.web.http.context import installation


class NextStep(NamedTuple):
    label: str
    why: str
    address: str


def next_steps(slug: str) -> list[NextStep]:
    return list(_steps(slug, draft_of(installation(), slug)))


def _steps(slug: str, study: Study) -> Iterator[NextStep]:
    def section(name: str) -> str:
        return url_for("admin.design.section", slug=slug, name=name)

    if PLACEHOLDER in study.consent.lower():
        yield NextStep("Write your consent text", "It still holds a placeholder.", section("consent"))
    if any(page.holds_a_task for page in study.all_pages) and not study.tasks:
        yield NextStep("Add tasks", "The page of tasks has none to show.", section("tasks"))
    if has_too_few_tasks(study):
        why = f"Each of the {len(study.within)} conditions needs a task of its own."
        yield NextStep("Add tasks", why, section("tasks"))
    if study.stimulus_pools and not study.stimuli:
        address = url_for("admin.stimuli.list.page", slug=slug)
        yield NextStep("Add stimuli", "The page of stimuli has none to show.", address)
    if study.stimuli and not study.stimulus_pools:
        address = url_for("admin.design.new_page.form", slug=slug, number=len(study.pages), kind="stimuli")
        yield NextStep("Add a page of stimuli", "No page shows your stimuli.", address)
    if not study.factors:
        yield NextStep("Add your conditions", "So far everyone gets the same.", section("factors"))
    for factor in study.factors:
        if any(levels_alike(study, factor)):
            why = "Give each its own text or settings."
            address = _first_text(slug, study) or section("factors")
            yield NextStep(f"Make the conditions of {factor_label(factor)} differ", why, address)
            break
    if study.factors and not study.hypotheses:
        yield NextStep("State a hypothesis", "The report then tests it.", section("hypotheses"))
    if not all(study.target_for(cell) for cell in study.cells):
        yield NextStep("Set a target", "How many people do you want?", section("cells"))


def _first_text(slug: str, study: Study) -> str:
    """The address of the first text page that people read once they have their cell, if there is one."""
    for placed in study.outline:
        if placed.page.kind == "text" and placed.place[0] > study.pages_before_assignment:
            return url_for("admin.design.page.form", slug=slug, number=placed.number)
    return ""
