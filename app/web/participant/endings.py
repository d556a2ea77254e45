"""The page with an ending's text, its code and the way back to the recruiter."""

from collections.abc import Iterable

from flask import render_template

from app.domain.participation.state import Disclosure
from app.domain.study.definition import Study

# Whoever comes to one of these has done no task.
_WITHOUT_DEBRIEF = ("no_consent", "full", "repeated", "screened_out")


def ending_page(
    study: Study, name: str, person: str | None, disclosures: Iterable[Disclosure] = (), **around: object
) -> str:
    """The page for an ending that is stored, or that needs nothing stored. `person` is the recruiter's id."""
    ending = getattr(study.endings, "withdrawn" if name == "erased" else name)
    recruiter = study.recruiting.recruiter
    return render_template(
        "participant/ending.html",
        study=study,
        name=name,
        ending=ending,
        exit=ending.exit(recruiter, person),
        recruiter=recruiter.name if study.recruiting.platform != "open" else None,
        debriefs=name not in _WITHOUT_DEBRIEF,
        planted=[(study.task[task].title, what) for task, what in disclosures],
        **around,
    )
