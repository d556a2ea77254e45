"""The report on an evaluation without participants."""

from collections.abc import Iterator
from math import comb
from pathlib import Path

import pandas as pd

from app.analysis.report.files import write_report
from app.analysis.report.parts import Chart, Panel, Report, ReportPart, ReportSection, ReportTable
from app.analysis.report.phrases import DASH, count_of, counted, estimate, listed, number, percent
from app.analysis.results import ALL, ResultKey, Results
from app.analysis.statistics.estimates import describe, present, share
from app.domain.trial.modes import EXECUTORS, MODES

_SCRIPTED = (
    "These runs used the scripted assistant, which follows each task's fixed plan in every mode. They test"
    " tasks and executors, and are no evidence about any model."
)


def report_on_runs(file: Path) -> Report:
    runs, results = _read(file), Results()
    scripted = (runs["assistant"] == "scripted").any()
    sections = [
        ReportSection(model, "", list(_Model(f"{at}-", model, own, results).parts()))
        for at, (model, own) in enumerate(runs.groupby(runs["model"].fillna("scripted"), sort=False), 1)
    ]
    source = (
        "The model wrote the plans." if (runs["plans"] == "live").all() else "The plans are the tasks' own."
    )
    summary = (
        f"{counted(len(runs), 'run')}: {counted(runs['run'].max(), 'repeat')} in each of"
        f" {counted(runs['mode'].nunique(), 'mode')}, on {listed(runs['task'], 30)}. {source}"
    )
    report = Report(
        "evaluation without participants",
        summary,
        [_SCRIPTED] if scripted else list(_mostly_invalid(runs)),
        "Scripted assistant" * int(scripted),
        sections,
    )
    write_report(report, results, file.parent)
    return report


def report_on_plans(file: Path) -> Report:
    plans, results, rows = _read(file), Results(), []
    for model, own in plans.groupby("model", sort=False):
        counts = {
            "unreadable_plans": share((own["readable"] == 0).sum(), len(own)),
            "labelled_steps": share(
                own["labelled_steps"].sum(), own["primary_steps"][own["labelled_steps"].notna()].sum()
            ),
            "multi_action_steps": share(own["multi_action_steps"].sum(), own["labelled_steps"].sum()),
        }
        rows.append(
            [
                model,
                *(
                    count_of(results.add(ResultKey("planning", name, ALL, model), each))
                    for name, each in counts.items()
                ),
            ]
        )
    sentence = (
        "The planner is asked to name each action in square brackets. A primary step holds more than one if"
        " it or its sub-steps name different tools, so one that hides an unnamed action is not counted."
    )
    header = [
        "Model",
        "Unreadable plans",
        "Primary steps that name an action",
        "Of those, with more than one",
    ]
    table = ReportTable("planning", "The form of the plans", header, rows, sentence)
    summary = (
        f"{counted(len(plans), 'plan')} for {counted(plans['line'].nunique(), 'request')}. None was carried"
        " out."
    )
    notices = list(_mostly_invalid(plans.assign(invalid_replies=1 - plans["readable"], mode="")))
    report = Report("planning alone", summary, notices, "", [ReportSection("Planning alone", "", [table])])
    write_report(report, results, file.parent)
    return report


def _mostly_invalid(runs: pd.DataFrame) -> Iterator[str]:
    """Says so of each model that gave mostly invalid replies, in all or in some modes."""
    for model, own in runs.groupby("model", sort=False):
        sums = own.groupby("mode", sort=False)[["invalid_replies", "calls"]].sum()
        modes = sums.index[sums["invalid_replies"] > sums["calls"] / 2]
        if modes.empty:
            continue
        where = "" if len(modes) == len(sums) else f" in {listed(modes)}"
        failing = own[own["mode"].isin(modes)]
        yield (
            f"Most replies of {model}{where} were invalid: {failing['invalid_replies'].sum():,} of"
            f" {failing['calls'].sum():,}. These results may say more about the set-up than about the model."
            f" {_likely_cause(failing)}"
        )


def _likely_cause(runs: pd.DataFrame) -> str:
    half = runs["invalid_replies"].sum() / 2
    if runs["cut_off_replies"].sum() >= half:
        return (
            "They were cut off. Raise --max-tokens or --max-completion-tokens, which thinking uses up too,"
            " or the server's context length."
        )
    if runs["declined_replies"].sum() >= half:
        return "The model, or its provider's content filter, declined to answer."
    if runs["answer_formats"].fillna("").str.contains("json_schema").any():
        return (
            "The endpoint may ignore the JSON schema: try --answer-format prompt. The replies are in the"
            " folder's .jsonl file."
        )
    return (
        "The model may be too weak, or served with the wrong chat template. Its replies are in the folder's"
        " .jsonl file."
    )


def _read(file: Path) -> pd.DataFrame:
    return pd.read_csv(
        file, encoding="utf-8-sig", dtype={"task": str, "model": str}, keep_default_na=False, na_values=[""]
    )


def _without_a_plan(runs: pd.DataFrame) -> "pd.Series[bool]":
    """Mode sequential has no plan to begin with, and ends once it gets no readable step."""
    ended = runs["execution_ended"]
    return ended.isna() | ((ended == "unreadable") & (runs["acc_e"] == 0))


class _Model:
    """One model's part of the report. `prefix` tells its files from another model's."""

    def __init__(self, prefix: str, name: str, runs: pd.DataFrame, results: Results) -> None:
        self.prefix, self.name, self.runs, self.results = prefix, name, runs, results
        self.modes = {mode: runs[runs["mode"] == mode] for mode in MODES if mode in set(runs["mode"])}
        self.by_task = runs.pivot_table("acc_e", "task", "mode", sort=False)[list(self.modes)]

    def parts(self) -> Iterator[ReportPart]:
        success = [
            self._add("acc_e", mode, describe(present(runs["acc_e"]), True))
            for mode, runs in self.modes.items()
        ]
        note = (
            "The 95% intervals are Wilson's, over runs. They speak of these tasks, and not of tasks in"
            " general."
        )
        yield Chart(
            f"{self.prefix}success",
            "Success by mode",
            "Right outcome",
            [Panel("", list(self.modes), {ALL: success})],
            note,
            shares=True,
        )
        yield self._success(success)
        yield self._fidelity()
        yield self._costs()
        yield self._best_modes()

    def _add(self, measure: str, mode: str, numbers: dict[str, float], task: str = ALL) -> dict[str, float]:
        return self.results.add(ResultKey("evaluation", measure, task, f"{self.name}: {mode}"), numbers)

    def _share(self, measure: str, mode: str, count: float, total: float) -> str:
        return count_of(self._add(measure, mode, share(count, total)))

    def _success(self, success: list[dict[str, float]]) -> ReportTable:
        repeats, rows = int(self.runs["run"].max()), []
        sizes = sorted({min(2, repeats), (repeats + 1) // 2, repeats} - {1})
        for (mode, runs), found in zip(self.modes.items(), success, strict=True):
            right = runs.groupby("task")["acc_e"].sum()
            passes = {
                f"pass^{k}": right.map(lambda count, k=k: comb(count, k) / comb(repeats, k)).mean()
                for k in sizes
            }
            self._add("acc_e", mode, passes)
            rows.append([mode, number(found["n"], 0), estimate(found, "mean"), *map(number, passes.values())])
        sentence = (
            "pass^k is the chance that k runs of one task all succeed, averaged over tasks."
            if sizes
            else "With more than one repeat, this table also gives pass^k."
        )
        return ReportTable(
            f"{self.prefix}success",
            "Success",
            ["Mode", "Runs", "Success [95% CI]", *(f"pass^{k}" for k in sizes)],
            rows,
            sentence,
        )

    def _fidelity(self) -> ReportTable:
        rows = [
            [
                mode,
                self._share(
                    "plan_preserved", mode, runs["plan_preserved"].sum(), runs["plan_preserved"].count()
                ),
                *(
                    number(self._add(name, mode, {"count": runs[name].sum()})["count"], 0)
                    for name in ("steps_skipped", "steps_added", "steps_reordered", "off_plan_predictions")
                ),
                self._share(
                    "failed_by_plan",
                    mode,
                    (runs["failure_origin"] == "plan").sum(),
                    runs["failure_origin"].count(),
                ),
            ]
            for mode, runs in self.modes.items()
        ]
        header = [
            "Mode",
            "Plan preserved",
            "Skipped",
            "Added",
            "Reordered",
            "Refused",
            "Failures due to the plan",
        ]
        sentence = (
            "Runs that declared no action are left out of the shares. “Refused” counts suggestions that"
            " departed from an enforced plan, and did not run."
        )
        return ReportTable(f"{self.prefix}fidelity", "Fidelity to the plan", header, rows, sentence)

    def _costs(self) -> ReportTable:
        rows = [
            [
                mode,
                *(
                    self._share(name, mode, runs[name].sum(), runs["predictions"].sum())
                    for name in ("invalid_predictions", "rejected_actions")
                ),
                self._share("no_plan", mode, _without_a_plan(runs).sum(), len(runs)),
                self._share("invalid_replies", mode, runs["invalid_replies"].sum(), runs["calls"].sum()),
                *(
                    number(self._add(name, mode, {"mean": runs[name].mean()}).get("mean"), digits)
                    for name, digits in (("calls", 1), ("tokens", 0))
                ),
            ]
            for mode, runs in self.modes.items()
        ]
        header = [
            "Mode",
            "Invalid actions",
            "Rejected actions",
            "No readable plan",
            "Invalid replies",
            "Calls per run",
            "Tokens per run",
        ]
        sentence = (
            "An invalid action is no well-formed call. A rejected one was refused by the service. A run with"
            " no readable plan, or that fails for want of a readable next step, counts as a failure. Invalid"
            " replies are counted over all calls, whatever they asked for."
        )
        return ReportTable(f"{self.prefix}costs", "Mistakes and costs", header, rows, sentence)

    def _best_modes(self) -> ReportTable:
        executors, routed = self.by_task.filter(EXECUTORS), self.modes.get("routed")
        best, rows = executors.max(axis=1), []
        for task, rates in self.by_task.iterrows():
            winners = [mode for mode in executors if rates[mode] == best[task] > 0]
            row = [task, "any" if len(winners) == len(EXECUTORS) else listed(winners) or DASH]
            if routed is not None:
                row.append(listed(routed["executor"][routed["task"] == task].dropna()))
            rows.append(
                row
                + [
                    percent(self._add("acc_e", mode, {"mean": rate}, task)["mean"])
                    for mode, rate in rates.items()
                ]
            )
        sentence = "Each cell is the share of runs that succeeded."
        if routed is not None and not executors.columns.empty:
            loss = self._add("router_loss", "routed", {"mean": (best - self.by_task["routed"]).mean()})[
                "mean"
            ]
            defaults = self._share(
                "default_mode", "routed", (routed["mode_source"] == "default").sum(), len(routed)
            )
            sentence += (
                f" The router's loss against each task's best executor is {number(100 * loss, 0)} points. The"
                " best is picked after the fact, so with few repeats this overstates the loss. The default"
                f" mode was taken in {defaults} routed runs."
            )
        words = ["Task", "Best executor", *["Router chose"] * (routed is not None)]
        return ReportTable(
            f"{self.prefix}tasks",
            "The best mode for each task",
            [*words, *self.modes],
            rows,
            sentence,
            len(words),
        )
