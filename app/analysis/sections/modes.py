"""Fidelity to the plan and success, by the mode that ran."""

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection, grid
from app.analysis.report.phrases import count_of
from app.analysis.results import ALL, ResultKey
from app.analysis.statistics.estimates import share
from app.domain.trial.modes import MODES


def modes(analysis: Analysis) -> ReportSection:
    """A study with the usual mode alone has no such section."""
    data, title = analysis.data, "Modes and fidelity"
    if not (
        any(each.declares_actions for each in data.study.all_settings)
        and analysis.needs(title, "executor", "acc_e")
    ):
        return ReportSection(title, "", [])
    trials = data.trials.reindex(
        columns=["executor", "acc_e", "plan_preserved", "failure_origin", "mode_source"]
    )
    origin, source = trials["failure_origin"], trials["mode_source"]
    values = {
        "acc_e": ("right outcome", trials["acc_e"]),
        "plan_preserved": ("plan preserved", trials["plan_preserved"]),
        "failed_by_plan": (
            "failures due to the plan",
            (origin == "plan").astype(float).where(origin.notna()),
        ),
        "default_mode": ("routed by default", (source == "default").astype(float).where(source.notna())),
    }

    def cell(measure: str, mode: str) -> str:
        own = values[measure][1][(trials["executor"] == mode).to_numpy()]
        return count_of(
            analysis.results.add(ResultKey("by_executor", measure, ALL, mode), share(own.sum(), own.count()))
        )

    rows = {measure: words for measure, (words, each) in values.items() if each.count()}
    sentence = (
        "A routed trial counts under the executor that ran it. A plan is preserved if the declared actions"
        " ran in order and no others did, whether it was the assistant or the participant that departed"
        " from it."
    )
    ran = [mode for mode in MODES if mode in set(trials["executor"])]
    return ReportSection(
        title, "", [grid("modes", "Trials by executor", "Trials", rows, ran, cell, sentence)]
    )
