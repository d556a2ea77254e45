"""The section on planted errors: how many of them were met, caught and mended."""

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection
from app.analysis.sections.tables import ShareRow, shares_table
from app.domain.study.definition import Study
from app.domain.trial.features.planted_errors import PlantedErrors

_TITLE = "Planted errors"
_SENTENCE = (
    "In all cells together, people caught {caught} errors that they met, and mended {mended}. They raised"
    " {false_alarms} possible false alarms. Saying that one does not trust the work counts as catching,"
    " and as an alarm."
)


def plants_errors(study: Study) -> bool:
    return any(PlantedErrors().is_on(settings) for settings in study.all_settings)


def planted_errors(analysis: Analysis) -> ReportSection | None:
    data = analysis.data
    if not plants_errors(data.study) or not analysis.has_columns_for(_TITLE, "error_met"):
        return None
    trials = data.trials.reindex(columns=["error_met", "error_caught", "error_mended", "false_alarm"])
    rows = {
        "met": ShareRow("planted errors that were met", trials["error_met"]),
        "caught": ShareRow("of those, caught", trials["error_caught"]),
        "mended": ShareRow("of those, mended", trials["error_mended"]),
        "false_alarms": ShareRow("false alarms in sound trials", trials["false_alarm"]),
    }
    table = shares_table(analysis, "planted_errors", "Errors met, caught and mended", rows, _SENTENCE)
    return ReportSection(_TITLE, "", [table])
