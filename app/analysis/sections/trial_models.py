"""Models of single trials, which allow for their nesting in people."""

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection
from app.analysis.sections.tables import tests_table

_INTRO = (
    "These models use every trial, and allow for one person's trials being alike: they are generalised "
    "estimating equations, with each task's own baseline and robust standard errors. A yes-or-no outcome has "
    "a logistic model. An odds ratio or a difference sets a level against the factor's first."
)


def models(analysis: Analysis) -> ReportSection:
    data = analysis.data
    measures = [name for name in data.outcomes if data.is_binary(name) or data.factors != data.between]
    keys = [key for measure in measures if data.factors for key in analysis.gee(measure)]
    note = "The models of ct_p and plan_quality are provisional while ratings are pending." * bool(
        data.pending_ratings
    )
    return ReportSection(
        "Trials nested in people",
        _INTRO,
        [tests_table(analysis, "gee", "Models of single trials", keys, note)],
    )
