"""The page with an ending's text, its code and the way back to the recruiter."""

from collections.abc import Iterable

from flask import render_template

from app.domain.study.definition import Study
from app.domain.tasks.errors import Kind

_DISCLOSED: dict[Kind, str] = {
    "drop_step": "we left a step out of the plan",
    "merge_steps": "we joined two steps of the plan into one",
    "change_value": "we changed a detail in the plan",
    "wrong_value": "we put a wrong value into an action",
    "wrong_action": "we swapped an action for a wrong one",
    "timeout": "we made the service fail to answer",
    "refusal": "we made the service decline a request",
    "changed_price": "we changed a price at the last moment",
}


def ending_page(
    study: Study, name: str, person: str | None, planted: Iterable[tuple[str, Kind]] = (), **more: object
) -> str:
    """Call this only with an ending that is stored, or that needs nothing stored."""
    ending, recruiter = (
        getattr(study.endings, "withdrawn" if name == "erased" else name),
        study.recruiting.recruiter,
    )
    return render_template(
        "participant/ending.html",
        study=study,
        name=name,
        ending=ending,
        exit=ending.exit(recruiter, person),
        recruiter=recruiter.name if study.recruiting.platform != "open" else None,
        debriefs=name not in ("no_consent", "full", "repeated", "screened_out"),
        planted=[(study.task[task].title, _DISCLOSED[kind]) for task, kind in planted],
        **more,
    )
