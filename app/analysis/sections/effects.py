"""The tests of each factor: those that the design asks for, and then every other outcome."""

from collections.abc import Iterator, Sequence
from typing import get_args

from app.analysis.hypotheses import Hypothesis, self_reports
from app.analysis.inference import Analysis, Method
from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.report.phrases import counted
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.tables import listing, tests_table
from app.analysis.variables import EFFORT, label

_INTRO = (
    "Task “all” compares participants' means. Calibrated trust is 1 when a person trusted sound work or "
    "distrusted flawed work. An F is from an ANOVA, and an H from the Kruskal-Wallis test."
)
_WITHIN = (
    "\nOver all tasks, a within-participant factor has a repeated-measures F, or Wilcoxon's W or Friedman's"
    " χ². Each person did a task once, so the test of one task compares different people."
)


def effects(analysis: Analysis, asked: Sequence[Hypothesis]) -> ReportSection:
    data = analysis.data
    for factor in data.factors:
        for kind in get_args(Method):
            for measure in data.outcomes:
                for task in (*data.tasks, ALL):
                    analysis.one_way(kind, measure, factor, task)
            for measure in () if factor.within else data.scores:
                analysis.one_way(kind, measure, factor)
    tables = [table for question in asked for table in _answer(analysis, question)]
    intro = _INTRO + _WITHIN * (data.factors != data.between)
    return ReportSection("Effects of the factors", intro, [*tables, _others(analysis, asked)])


def pairs_table(
    analysis: Analysis, name: str, title: str, keys: Sequence[ResultKey], method: str
) -> ReportTable:
    differing = [key for key in keys if analysis.significant(key)]
    found = "No single pair was found to differ."
    if differing:
        clearest = min(differing, key=lambda key: analysis.results[key]["p"])
        where = label(clearest.measure) + ("" if clearest.task == ALL else f" in {clearest.task}")
        found = (
            f"A difference shows in {len(differing)} of {counted(len(keys), 'pair')}, most clearly in {where}"
            f" ({clearest.term})."
        )
    return listing(analysis, name, title, keys, f"{found} {method}")


def _answer(analysis: Analysis, question: Hypothesis) -> Iterator[ReportTable]:
    data, view, factor = analysis.data, question.view(analysis), question.factor
    keys = [
        question.test(analysis, measure, task) for measure in question.measures for task in (*data.tasks, ALL)
    ]
    title, notes = question.title, []
    if question.filtered:
        left_out = counted(len(data.trials) - len(view.data.trials), "trial")
        notes.append(f"Left out, since the plan got worse or has no rating: {left_out}.")
    if question.rests_on_ratings and data.pending_ratings:
        title += " (provisional)"
        notes.append(f"Provisional: ratings are pending for {counted(data.pending_ratings, 'trial')}.")
    yield tests_table(analysis, question.name, title, keys, " ".join(notes))
    # For two levels the pair costs little, so results.csv has it whatever the test found.
    pairs = {
        key: view.pairs(question.kind, key.measure, factor, key.task)
        for key in keys
        if analysis.significant(key) or (len(factor.levels) == 2 and analysis.results[key])
    }
    shown = [pair for key, each in pairs.items() if analysis.significant(key) for pair in each]
    method = (
        "The tests are Tukey's HSD, or paired t tests within participants; g and dz are differences in"
        " standard deviations."
        if question.kind == "anova"
        else (
            "U is Mann and Whitney's, W Wilcoxon's. Superiority is the chance that the first level scores"
            " higher, with a tie as half."
        )
    )
    yield pairs_table(analysis, f"{question.name}_pairs", f"{title}: pairs of levels", shown, method)


def _others(analysis: Analysis, asked: Sequence[Hypothesis]) -> ReportTable:
    data = analysis.data
    covered = {
        (measure, question.factor.name)
        for question in asked
        if not question.filtered
        for measure in question.measures
    }
    covered |= {
        (measure, factor.name)
        for each in self_reports(data).values()
        for measure in each
        for factor in data.between
    }
    skewed = [name for name in ("wrong_writes", *EFFORT) if data.has(name)]
    keys = [
        analysis.one_way(
            "kruskal" if measure in skewed or measure.startswith("acc_") else "anova", measure, factor
        )
        for measure in dict.fromkeys([*data.outcomes, *skewed])
        for factor in data.factors
        if (measure, factor.name) not in covered
    ]
    note = "These tests use all trials, and are exploratory."
    return tests_table(analysis, "other_outcomes", "Every other outcome", keys, note)
