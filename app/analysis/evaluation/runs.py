"""The report on tasks that an assistant ran without participants, in one mode or several."""

from collections.abc import Callable, Mapping, Sequence
from math import comb
from pathlib import Path

import pandas as pd

from app.analysis.evaluation.invalid_replies import invalid_reply_notices
from app.analysis.reading.sheets import read_unedited
from app.analysis.report.files import write_report
from app.analysis.report.parts import Chart, Panel, Report, ReportPart, ReportSection, ReportTable
from app.analysis.report.phrases import DASH, count_of, estimate, listed, number, percent
from app.analysis.results import ALL, Numbers, ResultKey, Results
from app.analysis.statistics.estimates import describe, present, share
from app.domain.base import counted
from app.domain.study.labels import mode_label
from app.domain.trial.assistants import SCRIPTED
from app.domain.trial.modes import ALL_MODES, EXECUTORS, PLANNING_MODES

_SCRIPTED = (
    "These runs used the scripted assistant, which follows each task's fixed plan in every mode. They test"
    " tasks and executors, and are no evidence about any model."
)
_MOST_TASKS_LISTED = 30


def report_on_runs(file: Path) -> Report:
    """Report on a table of runs, with a section for each model, and write the report beside it."""
    runs = read_unedited(file)
    results = Results()
    by_model = runs.groupby(runs["model"].fillna("scripted"), sort=False)
    sections = [
        _ModelRuns(position, model, model_runs, results).section()
        for position, (model, model_runs) in enumerate(by_model, 1)
    ]
    is_scripted = runs["assistant"].isin(SCRIPTED).any()
    report = Report(
        title="evaluation without participants",
        summary=_summary(runs),
        notices=[_SCRIPTED] if is_scripted else list(invalid_reply_notices(runs)),
        mark="Scripted assistant" if is_scripted else "",
        sections=sections,
    )
    write_report(report, results, file.parent)
    return report


def _summary(runs: pd.DataFrame) -> str:
    modes = runs["mode"].unique()
    where = f"mode {mode_label(modes[0])}" if len(modes) == 1 else f"each of {len(modes)} modes"
    summary = (
        f"{counted(len(runs), 'run')}: {counted(runs['run'].max(), 'repeat')} in {where},"
        f" on {listed(runs['task'], _MOST_TASKS_LISTED)}."
    )
    planned = runs[runs["mode"].isin(PLANNING_MODES)]
    if planned.empty:
        return summary
    if (planned["plans"] == "live").all():
        return f"{summary} The model wrote the plans."
    return f"{summary} The plans are the tasks' own."


class _ModelRuns:
    """One model's runs, and its section of the report. `position` tells its files from another model's."""

    def __init__(self, position: int, model: str, runs: pd.DataFrame, results: Results) -> None:
        self._prefix = f"{position}-"
        self._model = model
        self._results = results
        self._repeats = int(runs["run"].max())
        self._by_mode: dict[str, pd.DataFrame] = {
            mode: runs[runs["mode"] == mode] for mode in ALL_MODES if mode in set(runs["mode"])
        }
        self._planning_modes = [mode for mode in self._by_mode if mode in PLANNING_MODES]
        # The share of runs that succeeded, with a row for each task and a column for each mode.
        self._success = runs.pivot_table("acc_e", "task", "mode", sort=False)[list(self._by_mode)]

    def section(self) -> ReportSection:
        success = {
            mode: self._add("acc_e", mode, describe(present(runs["acc_e"]), binary=True))
            for mode, runs in self._by_mode.items()
        }
        parts: list[ReportPart] = [self._success_chart(success), self._success_table(success)]
        if self._planning_modes:
            parts.append(self._fidelity_table())
        parts += [self._costs_table(), self._best_modes_table()]
        return ReportSection(self._model, "", parts)

    def _success_chart(self, success: Mapping[str, Numbers]) -> Chart:
        return Chart(
            name=f"{self._prefix}success",
            title="Success by mode",
            y_label="Right outcome",
            panels=[Panel("", list(map(mode_label, success)), {ALL: list(success.values())})],
            sentence=(
                "The 95% intervals are Wilson's, over runs. They speak of these tasks, and not of tasks in"
                " general."
            ),
            shares=True,
        )

    def _success_table(self, success: Mapping[str, Numbers]) -> ReportTable:
        repeats = self._repeats
        # Two runs, half of them, and all. For one run, pass^k is the plain share of successes.
        ks = sorted({min(2, repeats), (repeats + 1) // 2, repeats} - {1})
        rows = []
        for mode, runs in self._by_mode.items():
            passes = {f"pass^{k}": _pass_k(runs, k, repeats) for k in ks}
            self._add("acc_e", mode, passes)
            numbers = success[mode]
            rows.append(
                [
                    mode_label(mode),
                    number(numbers["n"], 0),
                    estimate(numbers, "mean"),
                    *map(number, passes.values()),
                ]
            )
        if ks:
            sentence = "pass^k is the chance that k runs of one task all succeed, averaged over tasks."
        else:
            sentence = "With more than one repeat, this table also gives pass^k."
        header = ["Mode", "Runs", "Success [95% CI]", *(f"pass^{k}" for k in ks)]
        return ReportTable(f"{self._prefix}success", "Success", header, rows, sentence)

    def _fidelity_table(self) -> ReportTable:
        def row(mode: str, runs: pd.DataFrame) -> dict[str, str]:
            preserved, origin = runs["plan_preserved"], runs["failure_origin"]
            return {
                "Plan preserved": self._share("plan_preserved", mode, preserved.sum(), preserved.count()),
                "Skipped": self._total("steps_skipped", mode),
                "Added": self._total("steps_added", mode),
                "Reordered": self._total("steps_reordered", mode),
                "Refused": self._total("off_plan_predictions", mode),
                "Failures due to the plan": self._share(
                    "failed_by_plan", mode, (origin == "plan").sum(), origin.count()
                ),
            }

        sentence = (
            "Runs that declared no action are left out of the shares. “Refused” counts suggestions that"
            " departed from an enforced plan, and did not run."
        )
        return self._table_by_mode("fidelity", "Fidelity to the plan", self._planning_modes, row, sentence)

    def _costs_table(self) -> ReportTable:
        def row(mode: str, runs: pd.DataFrame) -> dict[str, str]:
            def share_of(column: str, among: str) -> str:
                return self._share(column, mode, runs[column].sum(), runs[among].sum())

            no_plan = DASH
            if mode in PLANNING_MODES:
                no_plan = self._share("no_plan", mode, _had_no_plan(runs).sum(), len(runs))
            return {
                "Invalid actions": share_of("invalid_predictions", among="predictions"),
                "Rejected actions": share_of("rejected_actions", among="predictions"),
                "No readable plan": no_plan,
                "Invalid replies": share_of("invalid_replies", among="calls"),
                "Calls per run": self._mean("calls", mode, digits=1),
                "Tokens per run": self._mean("tokens", mode, digits=0),
            }

        sentence = (
            "An invalid action is no well-formed call. A rejected one was refused by the service. A run with"
            " no readable plan, or that fails for want of a readable next step, counts as a failure. Invalid"
            " replies are counted over all calls, whatever they asked for."
        )
        return self._table_by_mode("costs", "Mistakes and costs", list(self._by_mode), row, sentence)

    def _table_by_mode(
        self,
        name: str,
        title: str,
        modes: Sequence[str],
        row: Callable[[str, pd.DataFrame], dict[str, str]],
        sentence: str,
    ) -> ReportTable:
        """A table in which `row` gives each mode's texts by their headings."""
        rows = [{"Mode": mode_label(mode), **row(mode, self._by_mode[mode])} for mode in modes]
        texts = [list(by_heading.values()) for by_heading in rows]
        return ReportTable(self._prefix + name, title, list(rows[0]), texts, sentence)

    def _best_modes_table(self) -> ReportTable:
        routed = self._by_mode.get("routed")
        rows = []
        for task, rates in self._success.iterrows():
            row = [task, _best_executors(rates)]
            if routed is not None:
                row.append(listed(routed["executor"][routed["task"] == task].dropna()))
            for mode, rate in rates.items():
                row.append(percent(self._add("acc_e", mode, {"mean": rate}, task)["mean"]))
            rows.append(row)
        word_headings = ["Task", "Best executor"]
        sentence = "Each cell is the share of runs that succeeded."
        if routed is not None:
            word_headings.append("Router chose")
            if any(executor in self._by_mode for executor in EXECUTORS):
                sentence += f" {self._on_the_router(routed)}"
        return ReportTable(
            f"{self._prefix}tasks",
            "The best mode for each task",
            [*word_headings, *map(mode_label, self._by_mode)],
            rows,
            sentence,
            word_columns=len(word_headings),
        )

    def _on_the_router(self, routed: pd.DataFrame) -> str:
        best = self._success.filter(EXECUTORS).max(axis=1)
        loss = self._add("router_loss", "routed", {"mean": (best - self._success["routed"]).mean()})
        by_default = (routed["mode_source"] == "default").sum()
        defaults = self._share("default_mode", "routed", by_default, len(routed))
        return (
            f"The router's loss against each task's best executor is {number(100 * loss['mean'], 0)} points."
            " The best is picked after the fact, so with few repeats this overstates the loss. The default"
            f" mode was taken in {defaults} routed runs."
        )

    # Each of these puts its numbers into results.csv as well.

    def _add(self, measure: str, mode: str, numbers: Numbers, task: str = ALL) -> Numbers:
        return self._results.add(ResultKey("evaluation", measure, task, f"{self._model}: {mode}"), numbers)

    def _share(self, measure: str, mode: str, count: float, total: float) -> str:
        return count_of(self._add(measure, mode, share(count, total)))

    def _total(self, column: str, mode: str) -> str:
        numbers = self._add(column, mode, {"count": self._by_mode[mode][column].sum()})
        return number(numbers["count"], 0)

    def _mean(self, column: str, mode: str, digits: int) -> str:
        numbers = self._add(column, mode, {"mean": self._by_mode[mode][column].mean()})
        return number(numbers.get("mean"), digits)


def _pass_k(runs: pd.DataFrame, k: int, repeats: int) -> float:
    """The chance that k runs of one task all succeed, averaged over the tasks."""
    successes = runs.groupby("task")["acc_e"].sum()
    return float(successes.map(lambda count: comb(count, k) / comb(repeats, k)).mean())


def _had_no_plan(runs: pd.DataFrame) -> pd.Series:
    """Whether each run lacked a readable plan.

    Mode sequential has no plan to begin with, so there it means failing for want of a readable step.
    """
    ended = runs["execution_ended"]
    return ended.isna() | ((ended == "unreadable") & (runs["acc_e"] == 0))


def _best_executors(success_by_mode: pd.Series) -> str:
    """The executors that did best on one task, unless none ever succeeded."""
    rates = success_by_mode.filter(EXECUTORS)
    best = [executor for executor, rate in rates.items() if rate == rates.max() and rate > 0]
    if len(best) == len(EXECUTORS):
        return "any"
    return listed(best) or DASH
