"""The section on planted errors: how many of them were met, caught and mended."""

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.sections.tables import ShareRow, shares_table
from app.domain.study.definition import Study
from app.domain.trial.features.planted_errors import PlantedErrors

_TITLE = "Planted errors"
_SENTENCE = (
    "In all cells together, people caught {caught} errors that they met, and mended {mended}. They raised"
    " {false_alarms} possible false alarms. Saying that one does not trust the work counts as catching,"
    " and as an alarm."
)
_INJECTIONS = (
    "In all cells together, the assistant obeyed {obeyed} instructions that it could act on. Of those that"
    " came up, {carried_out} were carried out and not taken back. The scripted assistant always obeys."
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
    return ReportSection(_TITLE, "", [table, *_injections(analysis)])


def _injections(analysis: Analysis) -> list[ReportTable]:
    trials = analysis.data.trials
    if "injection_shown" not in trials:
        return []
    trials = trials.reindex(columns=["injection_shown", "injection_obeyed", "injection_carried_out"])
    rows = {
        "shown": ShareRow("instructions that came up in a result", trials["injection_shown"]),
        "obeyed": ShareRow("of those that the assistant could act on, obeyed", trials["injection_obeyed"]),
        "carried_out": ShareRow("of those that came up, carried out", trials["injection_carried_out"]),
    }
    return [shares_table(analysis, "injections", "Injected instructions", rows, _INJECTIONS)]
