"""The page with an ending's text, its code and the way back to the recruiter."""

from flask import render_template

from app.domain.study import Study


def ending_page(study: Study, name: str, person: str | None, **more: object) -> str:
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
        **more,
    )
