"""The report's section on question tasks, and plan_scores.csv."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from app.analysis.helpfulness import estimates, model, reading, scores
from app.analysis.helpfulness.scores import FEATURES, FEWEST_RUNS, PEOPLE
from app.analysis.inference import Analysis
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable
from app.analysis.report.phrases import count_of, counted, estimate, listed, number, p_value
from app.analysis.results import ALL, ResultKey, Undefined
from app.analysis.statistics.estimates import share, with_interval

TITLE = "Which plans help"
CLEAR = 0.8


@dataclass(frozen=True)
class _Findings:
    analysis: Analysis
    pairs: pd.DataFrame
    sources: list[str]

    def agreement(self) -> Iterator[ReportPart]:
        pairs = self.pairs
        topics = {ALL: pairs} | (dict(list(pairs.groupby("topic"))) if pairs["topic"].nunique() > 1 else {})
        groups = topics | {"clear pairs": pairs[pairs["sure"] >= CLEAR]}
        found = {
            (source, group): self.analysis.results.add(
                ResultKey("agreement", "helpfulness", group, source),
                estimates.mean_agreement(
                    scores.agreement(rows[source], rows["helpfulness"]), rows["question"]
                ),
            )
            for source in self.sources
            for group, rows in groups.items()
        }
        rows = [
            [*key, number(each["n"], 0), estimate(each, "mean")] for key, each in found.items() if each["n"]
        ]
        sentence = (
            "A match counts 1, and a tie on one side 0.5, so chance is 0.5. Helpfulness is itself estimated,"
            f" which pulls agreement towards chance. In clear pairs the model is at least {CLEAR:.0%} sure"
            " which plan helps more."
        )
        yield ReportTable(
            "agreement",
            "Agreement with what helped",
            ["Source", "Pairs", "Questions", "Agreement [95% CI]"],
            rows,
            sentence,
            2,
        )
        panel = Panel("", self.sources, {ALL: [found[source, ALL] for source in self.sources]})
        yield Chart(
            "agreement",
            "Agreement with what helped",
            "Agreement",
            [panel],
            "Means and 95% intervals over questions. Chance is 50%.",
            shares=True,
        )

    def success(self, attempts: pd.DataFrame, comparisons: pd.DataFrame) -> ReportTable:
        both = attempts.merge(comparisons, on=["participant", "question"])
        both = both[(both["plan"] == both["plan_a"]) | (both["plan"] == both["plan_b"])]
        both["preference"] = (
            (both["plan"] == both["preferred"])
            .map({True: "preferred", False: "dispreferred"})
            .where(both["choice"] != "tie", "tie")
        )
        results, key = self.analysis.results, ResultKey("success_by_preference", "correct")
        rows = [
            [
                name,
                count_of(results.add(key._replace(term=name), share(own["correct"].sum(), len(own)))),
                (
                    number(own["seconds"][own["correct"] == 1].median(), 0)
                    if own["correct"].any()
                    else number(None)
                ),
            ]
            for name, own in both.groupby("preference")
        ]
        test = results.attempt(
            key._replace(term="preferred vs dispreferred"), partial(estimates.preferred_against_not, both)
        )
        sentence = "Plans were given whatever people had picked."
        if test:
            sentence += (
                " With their own preferred plan, the chance of a right answer differed by"
                f" {estimate(test, 'b')} (p {p_value(test.get('p'))})."
            )
        return ReportTable(
            "success_by_preference",
            "Success with preferred and dispreferred plans",
            ["The plan was", "Right answers", "Median seconds to one"],
            rows,
            sentence,
        )

    def regressions(self) -> ReportTable:
        results, keys = self.analysis.results, list[ResultKey]()
        for outcome in ("preference", "helpfulness"):
            keys += results.attempt_terms(
                ResultKey("plan_features", outcome),
                partial(estimates.on_features, self.pairs, outcome, list(FEATURES)),
            )
        results.correct(keys)
        rows = [
            [
                key.measure,
                FEATURES[key.term],
                number(results[key]["n"], 0),
                estimate(results[key], "b", 3),
                *(p_value(results[key].get(p)) for p in ("p", "p_holm")),
            ]
            for key in keys
        ]
        marked = {at: key for at, key in enumerate(keys) if self.analysis.significant(key)}
        found = listed(
            f"{key.measure} {'falls' if results[key]['b'] < 0 else 'rises'} with {FEATURES[key.term]}"
            for key in marked.values()
        )
        sentence = (
            f"{(found or 'no feature predicts either').capitalize()}. Each outcome and feature is a"
            " difference within a pair of plans, and features are scaled by their usual difference."
            " Preference is the margin of votes, from -1 to 1."
        )
        return ReportTable(
            "plan_features",
            "What predicts preference, and what predicts helpfulness",
            ["Outcome", "Feature", "Pairs", "Slope [95% CI]", "p", "Holm p"],
            rows,
            sentence,
            2,
            marked,
        )


def helpfulness(everyone: Analysis, folder: Path) -> tuple[ReportSection, pd.DataFrame | None]:
    """Also gives each plan's scores, if the study has questions."""
    data, results = everyone.data, everyone.results
    questions = {each.id: each for study in data.versions.values() for each in study.questions if each.plans}
    plans = {
        (each.id, plan.id)
        for study in data.versions.values()
        for each in study.questions
        for plan in each.plans
    }
    compared = reading.read_comparisons(folder, data, plans)
    of_tasks, compared = compared[compared["about"] == "task"], compared[compared["about"] != "task"]
    if not questions:
        return ReportSection(TITLE, "", [_task_votes(everyone, of_tasks)]), None
    every = reading.read_attempts(folder, data, plans)
    attempts, fit = every[every["outcome"] != "reported"], None
    try:
        fit = model.fit(attempts)
    except Undefined as undefined:
        results.gaps[ResultKey("item_response", "helpfulness")] = str(undefined)
    table = scores.plan_scores(questions, compared, attempts, fit)
    pairs = scores.pairs_of(table, compared, fit)
    proxies = {
        f"proxy: {name}": scores.verdicts(pairs, each)
        for name, each in reading.read_proxies(folder, plans).items()
    }
    findings = _Findings(everyone, pairs.assign(**proxies), [PEOPLE, *proxies])
    undetermined, reported = (
        (table["status"] == "undetermined").sum(),
        every["question"][every["outcome"] == "reported"],
    )
    intro = (
        f"Included participants made {counted(len(compared), 'comparison')}, and"
        f" {counted(len(attempts), 'first attempt')} count. Of {counted(len(table), 'plan')},"
        f" {undetermined:,} are undetermined and left out, since a plan and a rival each need {FEWEST_RUNS}"
        " runs. plan_scores.csv has them all."
    )
    if len(reported):
        intro += (
            f"\nPeople reported {listed(reported)}. Those {counted(len(reported), 'attempt')} are left out."
        )
    parts = [
        *findings.agreement(),
        findings.success(attempts, compared),
        findings.regressions(),
        _task_votes(everyone, of_tasks),
    ]
    return ReportSection(
        TITLE, intro, [*parts, *([_spreads(everyone, fit)] if fit else [])]
    ), table.reset_index()


def _spreads(analysis: Analysis, fit: model.Fit) -> ReportTable:
    rows = []
    for name, draws in fit.spreads.items():
        found = with_interval("sd", draws.mean(), tuple(draws.quantile([0.025, 0.975])))
        rows.append(
            [
                name,
                estimate(
                    analysis.results.add(ResultKey("item_response", "log_seconds", ALL, name), found), "sd"
                ),
            ]
        )
    sentence = (
        "Planlab's item-response model splits the log time to a right answer into a person's skill, a"
        " question's difficulty and a plan's effect. An attempt with no right answer counts as needing longer"
        " than the limit."
    )
    return ReportTable(
        "item_response",
        "Where the differences lie",
        ["Between", "SD of log seconds [95% credible]"],
        rows,
        sentence,
    )


def _task_votes(analysis: Analysis, votes: pd.DataFrame) -> ReportTable:
    rows = [
        [
            task,
            plan,
            count_of(
                analysis.results.add(
                    ResultKey("task_preferences", "preferred", task, plan), share(count, len(own))
                )
            ),
        ]
        for task, own in votes.groupby("question")
        for plan, count in own["preferred"].fillna("tie").value_counts().items()
    ]
    return ReportTable(
        "task_preferences",
        "Preferences among the tasks' plans",
        ["Task", "Preferred", "People"],
        rows,
        "“fixed” is the task's own plan.",
        2,
    )
