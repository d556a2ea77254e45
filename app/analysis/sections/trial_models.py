"""The section on interactions, from models of single trials that allow for their nesting in people."""

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection
from app.analysis.sections.effects import PROVISIONAL, tested_outcomes
from app.analysis.sections.significance import file_family, interactions_table

_INTRO = (
    "These are generalised estimating equations on single trials, with a baseline for each task and standard"
    " errors clustered by participant. A yes-or-no outcome has a logistic model."
)


def trial_models(analysis: Analysis) -> ReportSection | None:
    """A model of each yes-or-no outcome, and of every outcome if a factor varies within participants."""
    data = analysis.data
    if not data.factors:
        return None
    keys = []
    for measure in data.outcomes:
        if data.is_binary(measure) or data.within_factors:
            keys += analysis.gee(measure)
    file_family(analysis, keys)
    if len(data.factors) < 2:
        return None
    measures = tested_outcomes(data)
    keys = [key for key in keys if key.measure in measures]
    note = PROVISIONAL if data.pending_ratings else ""
    table = interactions_table(analysis, "gee", "Interactions in the outcomes of tasks", keys, note)
    return ReportSection("Interactions", _INTRO, [table])
