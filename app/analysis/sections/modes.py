"""The section on fidelity to the plan and success, by the mode that ran."""

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection, cross_table
from app.analysis.report.phrases import count_of
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.tables import ShareRow
from app.analysis.statistics.estimates import one_if, share_of_ones
from app.domain.study.labels import mode_label
from app.domain.trial.modes import ALL_MODES

_TITLE = "Modes and fidelity"
_SENTENCE = (
    "A routed trial counts under the executor that ran it. A plan is preserved if the declared actions"
    " ran in order and no others did, whether it was the assistant or the participant that departed"
    " from it."
)


def modes(analysis: Analysis) -> ReportSection | None:
    """The trials by executor. A study with the usual mode alone has no such section."""
    data = analysis.data
    if not any(settings.declares_actions for settings in data.study.all_settings):
        return None
    if not analysis.has_columns_for(_TITLE, "executor", "acc_e"):
        return None
    executors = data.trials["executor"]
    rows = _rows(data.trials)

    def entry(measure: str, executor: str) -> str:
        values = rows[measure].values[(executors == executor).to_numpy()]
        key = ResultKey("by_executor", measure, ALL, executor)
        return count_of(analysis.results.add(key, share_of_ones(values)))

    table = cross_table(
        "modes",
        "Trials by executor",
        corner="Trials",
        rows={measure: row.label for measure, row in rows.items() if row.values.count()},
        columns=[mode for mode in ALL_MODES if mode in set(executors)],
        column_label=mode_label,
        entry=entry,
        sentence=_SENTENCE,
    )
    return ReportSection(_TITLE, "", [table])


def _rows(trials: pd.DataFrame) -> dict[str, ShareRow]:
    trials = trials.reindex(columns=["acc_e", "plan_preserved", "failure_origin", "mode_source"])
    origin, source = trials["failure_origin"], trials["mode_source"]
    return {
        "acc_e": ShareRow("right outcome", trials["acc_e"]),
        "plan_preserved": ShareRow("plan preserved", trials["plan_preserved"]),
        "failed_by_plan": ShareRow("failures due to the plan", one_if(origin == "plan", known=origin)),
        "default_mode": ShareRow("routed by default", one_if(source == "default", known=source)),
    }
