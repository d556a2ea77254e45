"""The report's section on question tasks, and the rows of plan_scores.csv."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from app.analysis.helpfulness import estimates, model, reading, scores
from app.analysis.helpfulness.scores import FEATURES, FEWEST_RUNS, MAJORITY
from app.analysis.inference import Analysis
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable
from app.analysis.report.phrases import DASH, count_of, estimate, listed, number, p_value
from app.analysis.results import ALL, ResultKey, Results, Undefined
from app.analysis.statistics.estimates import share, share_of_ones, with_interval
from app.domain.base import counted

_TITLE = "Which plans help"
# A pair is clear if the model is at least so sure which plan helps more.
_CLEAR = 0.8


def helpfulness(everyone: Analysis, folder: Path) -> tuple[ReportSection, pd.DataFrame | None]:
    """The section, and each plan's scores if the study has questions."""
    data, results = everyone.data, everyone.results
    with_plans = [
        question for study in data.versions.values() for question in study.questions if question.plans
    ]
    questions = {question.id: question for question in with_plans}
    plan_ids = {(question.id, plan.id) for question in with_plans for plan in question.plans}

    all_comparisons = reading.read_comparisons(folder, data, plan_ids)
    is_about_task = all_comparisons["about"] == "task"
    task_comparisons, comparisons = all_comparisons[is_about_task], all_comparisons[~is_about_task]
    if not questions:
        return ReportSection(_TITLE, "", [_task_preferences_table(everyone, task_comparisons)]), None

    all_attempts = reading.read_attempts(folder, data, plan_ids)
    is_reported = all_attempts["outcome"] == "reported"
    reported, attempts = all_attempts[is_reported], all_attempts[~is_reported]
    fit = _fit_if_possible(results, attempts)
    plan_scores = scores.plan_scores(questions, comparisons, attempts, fit)
    pairs = scores.pairs_of(plan_scores, comparisons, fit)
    proxies = {
        f"proxy: {name}": scores.verdicts(pairs, proxy)
        for name, proxy in reading.read_proxies(folder, plan_ids).items()
    }

    parts = [
        *_agreement(results, pairs.assign(**proxies), sources=[MAJORITY, *proxies]),
        _success_table(results, attempts, comparisons),
        _features_table(everyone, pairs),
        _task_preferences_table(everyone, task_comparisons),
    ]
    if fit:
        parts.append(_spreads_table(results, fit))
    intro = _intro(comparisons, attempts, reported, plan_scores)
    return ReportSection(_TITLE, intro, parts, intro_stands_alone=True), plan_scores.reset_index()


def _fit_if_possible(results: Results, attempts: pd.DataFrame) -> model.Fit | None:
    try:
        return model.fit(attempts)
    except Undefined as undefined:
        results.not_computed[ResultKey("item_response", "helpfulness")] = str(undefined)
        return None


def _intro(
    comparisons: pd.DataFrame, attempts: pd.DataFrame, reported: pd.DataFrame, plan_scores: pd.DataFrame
) -> str:
    undetermined = (plan_scores["status"] == "undetermined").sum()
    intro = (
        f"Included participants made {counted(len(comparisons), 'comparison')}, and"
        f" {counted(len(attempts), 'first attempt')} count. Of {counted(len(plan_scores), 'plan')},"
        f" {counted(undetermined, 'is', 'are')} undetermined and left out,"
        f" since a plan and a rival each need {FEWEST_RUNS}"
        " runs. plan_scores.csv has them all."
    )
    if len(reported):
        intro += (
            f"\nPeople reported {listed(reported['question'])}. Those {counted(len(reported), 'attempt')} are"
            " left out."
        )
    return intro


def _agreement(results: Results, pairs: pd.DataFrame, sources: Sequence[str]) -> Iterator[ReportPart]:
    """How often each source of verdicts, which is a column of `pairs`, picks the plan that helped more."""
    subsets = {ALL: pairs}
    if pairs["topic"].nunique() > 1:
        subsets |= dict(list(pairs.groupby("topic")))
    subsets["clear pairs"] = pairs[pairs["sure"] >= _CLEAR]
    rows, overall = [], []
    for source, (subset, chosen) in itertools.product(sources, subsets.items()):
        agreements = scores.agreement(chosen[source], chosen["helpfulness"])
        key = ResultKey("agreement", "helpfulness", subset, source)
        numbers = results.add(key, estimates.mean_agreement(agreements, chosen["question"]))
        if numbers["n"]:
            rows.append([source, subset, number(numbers["n"], 0), estimate(numbers, "mean")])
        if subset == ALL:
            overall.append(numbers)
    title = "Agreement with what helped"
    yield ReportTable(
        "agreement",
        title,
        ["Source", "Pairs", "Questions", "Agreement [95% CI]"],
        rows,
        "A match counts 1, and a tie on one side 0.5, so chance is 0.5. Helpfulness is itself estimated,"
        f" which pulls agreement towards chance. In clear pairs the model is at least {_CLEAR:.0%} sure"
        " which plan helps more.",
        word_columns=2,
    )
    yield Chart(
        name="agreement",
        title=title,
        y_label="Agreement",
        panels=[Panel("", sources, {ALL: overall})],
        sentence="Means and 95% intervals over questions. Chance is 50%.",
        shares=True,
    )


def _success_table(results: Results, attempts: pd.DataFrame, comparisons: pd.DataFrame) -> ReportTable:
    attempts = _with_preference(attempts, comparisons)
    key = ResultKey("success_by_preference", "correct")
    rows = []
    for preference, group in attempts.groupby("preference"):
        right = results.add(key.with_term(preference), share_of_ones(group["correct"]))
        seconds = group["seconds"][group["correct"] == 1]
        median = number(seconds.median(), 0) if len(seconds) else DASH
        rows.append([preference, count_of(right), median])
    test = results.compute(
        key.with_term("preferred vs dispreferred"), partial(estimates.preferred_against_not, attempts)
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


def _with_preference(attempts: pd.DataFrame, comparisons: pd.DataFrame) -> pd.DataFrame:
    """The attempts with a plan that the person had compared. `preference` says what they made of it."""
    both = attempts.merge(comparisons, on=["participant", "question"])
    both = both[(both["plan"] == both["plan_a"]) | (both["plan"] == both["plan_b"])]
    preference = (both["plan"] == both["preferred"]).map({True: "preferred", False: "dispreferred"})
    return both.assign(preference=preference.where(both["choice"] != "tie", "tie"))


def _features_table(analysis: Analysis, pairs: pd.DataFrame) -> ReportTable:
    results = analysis.results
    keys = []
    for outcome in ("preference", "helpfulness"):
        regression = partial(estimates.on_features, pairs, outcome, list(FEATURES))
        keys += results.compute_terms(ResultKey("plan_features", outcome), regression)
    results.add_holm(keys)
    rows = []
    for key in keys:
        numbers, feature = results[key], FEATURES[key.term]
        p_values = [p_value(numbers.get("p")), p_value(numbers.get("p_holm"))]
        rows.append([key.measure, feature, number(numbers["n"], 0), estimate(numbers, "b", 3), *p_values])
    return ReportTable(
        "plan_features",
        "What predicts preference, and what predicts helpfulness",
        ["Outcome", "Feature", "Pairs", "Slope [95% CI]", "p", "Holm p"],
        rows,
        "Each outcome and feature is a difference within a pair of plans, and features are scaled by their"
        " usual difference. Preference is the margin of votes, from -1 to 1.",
        word_columns=2,
        bold_rows={index for index, key in enumerate(keys) if analysis.is_significant(key, "p_holm")},
    )


def _task_preferences_table(analysis: Analysis, comparisons: pd.DataFrame) -> ReportTable:
    rows = []
    for task, votes in comparisons.groupby("question"):
        for plan, count in votes["preferred"].fillna("tie").value_counts().items():
            key = ResultKey("task_preferences", "preferred", task, plan)
            chosen = analysis.results.add(key, share(count, len(votes)))
            rows.append([analysis.names.task(task), plan, count_of(chosen)])
    return ReportTable(
        "task_preferences",
        "Preferences among the tasks' plans",
        ["Task", "Preferred", "People"],
        rows,
        "“fixed” is the task's own plan.",
        word_columns=2,
    )


def _spreads_table(results: Results, fit: model.Fit) -> ReportTable:
    rows = []
    for name, draws in fit.spreads.items():
        spread = with_interval("sd", draws.mean(), tuple(draws.quantile([0.025, 0.975])))
        numbers = results.add(ResultKey("item_response", "log_seconds", ALL, name), spread)
        rows.append([name, estimate(numbers, "sd")])
    return ReportTable(
        "item_response",
        "Where the differences lie",
        ["Between", "SD of log seconds [95% credible]"],
        rows,
        "Planlab's item-response model splits the log time to a right answer into a person's skill, a"
        " question's difficulty and a plan's effect. An attempt with no right answer counts as needing longer"
        " than the limit.",
    )
