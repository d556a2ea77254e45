"""Drafting a task's fixed plan with the model, from a form that is not saved yet."""

from app.domain.tasks.task import Task
from app.usecases.authoring.documents import Document
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.study_models import PLANS_DRAFTED, draft_plans
from app.usecases.authoring.task_checks import check_actions
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.task.plans import WRITES_PLAN
from app.web.admin.builder.sections.task.running import STAND_INS
from app.web.http.context import installation

CANDIDATES = range(PLANS_DRAFTED)
_NEEDED_FOR_PLANNING = ("today", "request", "service", "actions")
_DEPENDING_ON_THE_PLAN = ("plan_quality", "intends", "stages", WRITES_PLAN.name)


def draft_candidates(slug: str, sheet: Sheet, edited: JsonObject) -> None:
    """Has the model write some plans, which stay in the sheet until one is picked. Raises `Refused`."""
    sheet.focus = f"{ROOT}.{WRITES_PLAN.name}"
    task = Document("", STAND_INS | {name: edited.get(name) for name in _NEEDED_FOR_PLANNING}).validate(Task)
    task = task.among(draft_of(installation(), slug).services)
    check_actions(installation().worlds, task)
    plans = draft_plans(installation(), slug, task)
    _drop_candidates(sheet)
    sheet.texts |= {_path(number): plan for number, plan in enumerate(plans)}


def candidates_in(sheet: Sheet) -> dict[int, str]:
    return {number: sheet.texts[_path(number)] for number in CANDIDATES if _path(number) in sheet.texts}


def use_candidate(number: int, sheet: Sheet) -> None:
    """Puts a plan into the form, and empties the fields that described the old one."""
    if plan := candidates_in(sheet).get(number):
        sheet.texts |= {f"{ROOT}.{name}": "" for name in _DEPENDING_ON_THE_PLAN}
        sheet.texts[f"{ROOT}.plan"] = plan
        sheet.focus = f"{ROOT}.plan"
        _drop_candidates(sheet)


def _drop_candidates(sheet: Sheet) -> None:
    for number in CANDIDATES:
        sheet.texts.pop(_path(number), None)


def _path(number: int) -> str:
    return f"{ROOT}:candidate.{number}"
