"""Drafts a methods paragraph from the frozen study."""

from collections.abc import Iterator
from importlib.metadata import version

from app.analysis.data import StudyData
from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection
from app.analysis.report.phrases import counted, level, listed
from app.domain.settings import Settings
from app.domain.study.definition import Study

_ORDERS = {
    "latin": "an order from a balanced Latin square",
    "random": "random order",
    "fixed": "a fixed order",
}
_EVERY = 1000


def methods(analysis: Analysis, everyone: StudyData, assumed: bool) -> ReportSection:
    study, data = everyone.study, analysis.data
    sample = (
        f"Of {counted(len(everyone.people), 'participant')}, we included {len(data.people):,}"
        + f", with {counted(len(data.trials), 'finished trial')}" * bool(study.tasks)
        + "."
    )
    if assumed:
        paragraphs = [
            "The data came with no study file, so only the analysis is described.",
            f"{sample} {_analysis(analysis)}",
        ]
    else:
        text = " ".join(
            [
                *_design(study),
                *_assistants(study),
                *_measures(study),
                *_exclusions(study),
                sample,
                _analysis(analysis),
            ]
        )
        paragraphs = [
            "A draft, from the frozen study. Check it, and add recruiting and ethics approval.",
            text,
            *_deviations(study),
        ]
    return ReportSection("Methods", "\n".join(" ".join(each.split()) for each in paragraphs), [])


def _design(study: Study) -> Iterator[str]:
    yield "We ran the study in Planlab."
    for within, how in ((False, "Between participants"), (True, "Within participants, across tasks")):
        if factors := [
            f"{each.name} ({', '.join(each.levels)})" for each in study.factors if each.within == within
        ]:
            yield f"{how}, we varied {listed(factors, _EVERY)}."
    if len(study.cells) > 1:
        yield f"Each newcomer was drawn at random into one of the least filled of {len(study.cells)} cells."
    if study.left_out:
        yield f"Nobody was assigned to {listed(study.left_out, _EVERY)}."
    if study.tasks:
        practice = " after a practice task" if len(study.all_tasks) > len(study.tasks) else ""
        names = ", ".join(task.id for task in study.tasks)
        yield (
            f"Participants did {counted(len(study.tasks), 'task')} ({names}) in"
            f" {_ORDERS[study.task_order]}{practice}."
        )
    if breaks := sum(page.kind == "break" for page in study.pages):
        yield f"The study took {breaks + 1} sittings."
    if any(each.planted_errors != "none" for each in study.all_settings):
        yield "We planted errors in the assistant's work, and disclosed them in the debrief."
    if page := study.questions_page:
        parts = ["compared two plans"] * page.compare + [
            "followed the plan that had fewer completed runs"
        ] * page.follow
        yield (
            f"For each of {counted(min(page.count or _EVERY**2, len(study.questions)), 'question')} drawn at"
            f" random from {len(study.questions):,}, participants {', and then '.join(parts)}. We estimated"
            " each plan's helpfulness with a Bayesian item-response model of the log time to a right answer,"
            " censored at the time limit."
        )


def _assistants(study: Study) -> Iterator[str]:
    def described(settings: Settings) -> str:
        if settings.assistant == "scripted":
            return "a script and not a language model, with fixed plans" + f" in mode {settings.mode}" * (
                settings.mode != "predefined"
            )
        given = ", ".join(f"{name} {value}" for name, value in settings.model_parameters.items())
        plans = "fixed plans" if settings.plan_source == "fixed" else "plans that it wrote itself"
        plans += f" in mode {settings.mode}" * (settings.mode != "predefined")
        return f"{settings.model or 'a language model'}{f' ({given})' if given else ''}, with {plans}"

    if study.tasks:
        yield f"The assistant was {', or '.join(dict.fromkeys(map(described, study.all_settings)))}."
        yield "Its actions ran against simulated services."


def _measures(study: Study) -> Iterator[str]:
    for each in study.questionnaires:
        if each.source:
            wording = {
                "own": "our own wording",
                "adapted": "adapted wording",
                "published": "its published wording",
            }[each.wording]
            yield f"Questionnaire “{each.id}” followed {each.source.rstrip('.')}, in {wording}."
    if study.tasks:
        right = (
            "the final state was right"
            if study.accuracy == "acc_e"
            else "the reference actions ran in order, with no other change"
        )
        yield f"A plan counted as sound at quality 5 of 5, and an execution as correct if {right}."


def _exclusions(study: Study) -> Iterator[str]:
    rules, who = study.exclusions, ["did not complete the study"]
    if (most := rules.max_failed_attention_checks) is not None:
        who.append(f"failed {f'more than {most} attention checks' if most else 'an attention check'}")
    if (most := rules.max_low_quality_plans) is not None:
        who.append(
            f"left more than {counted(most, 'plan')} of quality"
            f" {rules.low_quality}{' or lower' * (rules.low_quality > 1)}"
        )
    yield f"The rules excluded anyone who {', or '.join(who)}."


def _analysis(analysis: Analysis) -> str:
    ran = {key.analysis for key, numbers in analysis.results.numbers.items() if numbers}
    names = {
        "anova": "one-way ANOVA",
        "two_way_anova": "two-way ANOVA with Type II sums of squares",
        "factorial_anova": "factorial ANOVA with Type II sums of squares",
        "tukey": "Tukey's HSD",
        "kruskal": "Kruskal-Wallis tests",
        "mann_whitney": "Mann-Whitney tests",
        "repeated_measures": "multivariate repeated-measures ANOVA",
        "wilcoxon": "Wilcoxon's signed-rank tests",
        "friedman": "Friedman's tests",
        "spearman_participants": "Spearman's correlations",
        "spearman_trials": "Spearman's correlations",
        "gee": "generalised estimating equations with bias-reduced sandwich errors",
    }
    names["plan_features"] = "linear regression with clustered errors"
    if not (used := [words for name, words in names.items() if name in ran]):
        return "No test could be computed."
    tools = f"SciPy {version('scipy')} and statsmodels {version('statsmodels')}"
    return (
        f"We used {listed(used, _EVERY)}, in {tools}. Tests are two-sided at alpha {level(analysis.alpha)},"
        " and are also reported with Holm's correction within each table."
    )


def _deviations(study: Study) -> Iterator[str]:
    every = study.all_settings

    def as_in_paper(settings: Settings) -> bool:
        model = settings.assistant == "llm" and "gpt-3.5-turbo" in (settings.model or "")
        return model and settings.temperature == 0.7 and settings.plan_source == "fixed"

    differences = {
        "the assistant was not GPT-3.5-turbo at temperature 0.7 with fixed plans": not all(
            map(as_in_paper, every)
        ),
        "the tasks were not shuffled at random": study.task_order != "random",
        "the plan editor also offered move, undo, redo and reset": any(
            each.planning == "user" and each.move_and_undo for each in every
        ),
        "the model could answer that no action fits a step": any(
            each.assistant == "llm" and each.may_decline for each in every
        ),
        "a retry restored the simulated world": any(
            each.execution == "user" and each.retry_restores_world for each in every
        ),
        "execution accuracy was judged by the final state and not by the order of actions": (
            study.accuracy == "acc_e"
        ),
    }
    if study.tasks and (taken := [words for words, applies in differences.items() if applies]):
        yield f"Unlike in the study of He, Demartini and Gadiraju (CHI 2025), {listed(taken)}."
