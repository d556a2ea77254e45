"""The section with models of single trials, which allow for their nesting in people."""

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection
from app.analysis.sections.tables import family_table

_INTRO = (
    "These models use every trial, and allow for one person's trials being alike: they are generalised "
    "estimating equations, with each task's own baseline and robust standard errors. A yes-or-no outcome has "
    "a logistic model. An odds ratio or a difference sets a level against the factor's first."
)
_PROVISIONAL = "The models of ct_p and plan_quality are provisional while ratings are pending."


def trial_models(analysis: Analysis) -> ReportSection | None:
    """A model of each yes-or-no outcome, and of every outcome if a factor varies within participants."""
    data = analysis.data
    if not data.factors:
        return None
    keys = []
    for measure in data.outcomes:
        if data.is_binary(measure) or data.within_factors:
            keys += analysis.gee(measure)
    note = _PROVISIONAL if data.pending_ratings else ""
    table = family_table(analysis, "gee", "Models of single trials", keys, note)
    return ReportSection("Trials nested in people", _INTRO, [table])
