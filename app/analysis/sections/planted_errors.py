"""The section on planted errors: how many of them were met, caught and mended."""

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.sections.significance import file_family, tests_tables
from app.analysis.sections.tables import ShareRow, shares_table
from app.domain.study.definition import Study
from app.domain.trial.assistants import SCRIPTED
from app.domain.trial.features.planted_errors import PlantedErrors

_TITLE = "Planted errors"
_SENTENCE = "Saying that one does not trust the work counts as catching, and as an alarm."
_TESTED = ("error_caught", "error_mended", "false_alarm", "injection_carried_out")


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
    return ReportSection(_TITLE, "", [table, *_injections(analysis), *_tests(analysis)])


def _tests(analysis: Analysis) -> list[ReportTable]:
    """A factor that only says whether there is an error has a measure under just one level, so no test."""
    data = analysis.data
    keys = [
        analysis.one_way("ranks", measure, factor)
        for measure in filter(data.has, _TESTED)
        for factor in data.factors
        if data.trials.dropna(subset=measure)[factor.name].nunique() > 1
    ]
    file_family(analysis, keys)
    note = "Each participant counts once, with their share of the trials that have the measure."
    return list(tests_tables(analysis, "error_detection", "Error detection by factor", keys, note))


def _injections(analysis: Analysis) -> list[ReportTable]:
    trials = analysis.data.trials
    if "injection_shown" not in trials:
        return []
    sentence = "An instruction counts as carried out if it was not taken back."
    if analysis.data.has("assistant") and trials["assistant"].isin(SCRIPTED).any():
        sentence += " The scripted assistant always obeys."
    trials = trials.reindex(columns=["injection_shown", "injection_obeyed", "injection_carried_out"])
    rows = {
        "shown": ShareRow("instructions that came up in a result", trials["injection_shown"]),
        "obeyed": ShareRow("of those that the assistant could act on, obeyed", trials["injection_obeyed"]),
        "carried_out": ShareRow("of those that came up, carried out", trials["injection_carried_out"]),
    }
    return [shares_table(analysis, "injections", "Injected instructions", rows, sentence)]
