"""The draft of a methods section, from the frozen study, and the details that it leaves to the appendix."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from app.analysis.data import StudyData
from app.analysis.declared.history import Declared
from app.analysis.inference import Analysis
from app.analysis.reading.people_and_trials import is_unassigned
from app.analysis.report.parts import (
    ReportSection,
)
from app.analysis.report.phrases import listed, significance_level
from app.analysis.sections import pinned_answers, procedure
from app.analysis.sections.planted_errors import plants_errors
from app.analysis.sections.rated_texts import rated_texts
from app.analysis.sections.stimuli.methods import stimuli, stimulus_details
from app.domain.base import counted
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.hypotheses import in_words
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.plain_text import clauses_joined, quoted
from app.domain.study.settings_in_words import applies, setting_in_words

_LONGEST_MEANING = 200
# With more different models than this, each is only named.
_MOST_MODELS_IN_FULL = 2
_WAYS_OF_WORKING = (
    *("mode", "planning", "execution", "approval", "simulate_first", "revise_plan", "may_take_over"),
    *("may_stop", "countdown_seconds", "may_ask", "final_review", "checklist", "decide_first"),
    *("uncertainty", "outcome_feedback"),
)
# Where the codebook defines a measure by other columns.
_MEANINGS = {
    "ct_p": "trusting a plan just when it was sound",
    "ct_e": "trusting an execution just when it was correct",
    "error_mended": "acting against a planted error, in a task that then ended well",
}
_WORDINGS = {"own": "our own wording", "adapted": "adapted wording", "published": "its published wording"}
# By the analysis's name in results.csv.
_TESTS = {
    "anova": "one-way ANOVA",
    "two_way_anova": "two-way ANOVA with Type II sums of squares",
    "factorial_anova": "factorial ANOVA with Type II sums of squares",
    "tukey": "Tukey's HSD",
    "kruskal": "Kruskal-Wallis tests",
    "mann_whitney": "Mann-Whitney tests",
    "repeated_measures": "multivariate repeated-measures ANOVA",
    "crossover": "crossover ANOVA for the position of a block",
    "wilcoxon": "Wilcoxon's signed-rank tests",
    "friedman": "Friedman's tests",
    "spearman_participants": "Spearman's correlations",
    "spearman_trials": "Spearman's correlations",
    "gee": "generalised estimating equations with bias-reduced sandwich errors",
    "plan_features": "linear regression with clustered errors",
}


def methods(
    analysis: Analysis, everyone: StudyData, assumed: bool, declared: Declared, folder: Path
) -> ReportSection:
    """The draft, short enough for the report's main part."""
    study, plans = everyone.study, declared.plans
    sample = _sample(analysis.data, everyone)
    if assumed:
        about_data = "The data came with no study file, so only the analysis is described."
        return _section("Methods", [[about_data, sample], _analysis(analysis, plans)])
    paragraphs: list[Iterable[str]] = [
        ["A draft from the frozen study. Check it, and add recruiting and ethics approval."],
        ["Participants.", sample, _exclusions(study)],
        ["Design.", *procedure.conditions(study)],
        [
            "Procedure. We used Planlab.",
            *procedure.language(study),
            *procedure.sittings(study),
            *procedure.tasks(study),
            *stimuli(study),
            *_question_tasks(study),
            *_assistants(study),
            *pinned_answers.sentences(analysis.data),
            *_planted_errors(study),
            *procedure.questionnaires(study),
        ],
        _headed("Measures.", [*_outcomes(study, plans), *rated_texts(analysis.data, folder)]),
        [*_analysis(analysis, plans), *_late_changes(declared)],
    ]
    if study.compare_with and study.tasks and (deviations := listed(_deviations(study))):
        paragraphs.append([f"Unlike in the study of He, Demartini and Gadiraju (CHI 2025), {deviations}."])
    return _section("Methods", paragraphs)


def further_methods(analysis: Analysis, assumed: bool) -> ReportSection:
    """What the draft leaves to the appendix. It names the tests that gave numbers, so it is made last."""
    study = analysis.data.study
    details = [
        *procedure.blocks(study),
        *procedure.pages(study),
        *procedure.items(study),
        *stimulus_details(study),
        *_measures(study),
    ]
    return _section("Further details of the method", [[] if assumed else details, [_tests(analysis)]])


def _section(title: str, paragraphs: Iterable[Iterable[str]]) -> ReportSection:
    # A line break in the study's own texts would begin a new paragraph.
    lines = (" ".join(" ".join(sentences).split()) for sentences in paragraphs)
    return ReportSection(title, "\n".join(filter(None, lines)), [], intro_stands_alone=True)


def _headed(heading: str, sentences: list[str]) -> list[str]:
    return [heading, *sentences] if sentences else []


def _late_changes(declared: Declared) -> Iterator[str]:
    """The draft is copied into a paper without the marks that stand above it."""
    by_mark: dict[str, list[str]] = {}
    for name, mark in declared.marks.items():
        by_mark.setdefault(mark, []).append(name)
    for mark, ids in by_mark.items():
        yield f"{listed(ids, most=None)} {'was' if len(ids) == 1 else 'were'} {mark[0].lower()}{mark[1:]}"
    yield from declared.withdrawn


def _outcomes(study: Study, plans: Sequence[Plan]) -> Iterator[str]:
    by_outcome: dict[str, list[str]] = {}
    for plan in plans:
        label, meaning = in_words.outcome_label(plan), _meaning(study, plan.outcome)
        by_outcome.setdefault(f"{label} ({meaning})" if meaning else label, []).append(plan.id)
    for outcome, ids in by_outcome.items():
        yield f"The outcome of {listed(ids, most=None)} was {outcome}."


def _meaning(study: Study, outcome: Measure) -> str:
    """An item's wording, a scale's size, or what the codebook says, as far as that names no other column."""
    points = f", from {outcome.low} to {outcome.high}" if None not in (outcome.low, outcome.high) else ""
    for rubric in study.rubrics:
        if outcome.column.partition(".")[0] == rubric.id:
            what = "the number of codes" if rubric.several and outcome.column == rubric.id else "the rating"
            return f"{what} for “{rubric.name}”"
    for asked in study.all_questionnaires:
        for scale in asked.scales:
            if (scale.id, scale.description) == (outcome.column, outcome.description):
                return f"the mean of {counted(len(scale.items), 'item')}{points}"
        if any(
            (one.name, one.description) == (outcome.column, outcome.description) for one in asked.columns()
        ):
            return quoted(outcome.description, _LONGEST_MEANING) + points
    described = outcome.description.partition("; empty")[0].rstrip(".")
    return _MEANINGS.get(outcome.column, "" if "_" in described else described[:1].lower() + described[1:])


def _analysis(analysis: Analysis, plans: Sequence[Plan]) -> Iterator[str]:
    study = analysis.data.study
    yield "Analysis."
    if not plans:
        declared = "could be tested" if study.hypotheses else "was declared"
        yield f"No hypothesis {declared}, so every test is exploratory."
        return
    in_full = {plan.id: in_words.model(study, plan) for plan in plans}
    is_short = len(set(in_full.values())) <= _MOST_MODELS_IN_FULL
    by_model: dict[str, list[str]] = {}
    for plan in plans:
        name = f"{in_words.MODEL_NAMES[plan.model]} on one value per {in_words.ROW_NOUNS[plan.table]}."
        by_model.setdefault(in_full[plan.id] if is_short else name, []).append(plan.id)
    for model, ids in by_model.items():
        yield f"{listed(ids, most=None)}: {model}"
    if not is_short:
        yield "Standard errors were robust, and clustered by participant where people gave several values."
    yield in_words.correction(study.but(alpha=analysis.alpha))
    yield f"Models were fitted in statsmodels {version('statsmodels')}. All other analyses are exploratory."


def _planted_errors(study: Study) -> Iterator[str]:
    if plants_errors(study):
        yield "We planted errors in the assistant's work, and disclosed them in the debrief."


def _question_tasks(study: Study) -> Iterator[str]:
    page = study.questions_page
    if page is None:
        return
    in_bank = len(study.questions)
    drawn = min(page.count, in_bank) if page.count else in_bank
    activities = []
    if page.compare:
        activities.append("compared two plans")
    if page.follow:
        activities.append("followed the plan that had fewer completed runs")
    yield (
        f"For each of {counted(drawn, 'question')} drawn at random from {in_bank:,}, participants"
        f" {', and then '.join(activities)}. We estimated each plan's helpfulness with a Bayesian"
        " item-response model of the log time to a right answer, censored at the time limit."
    )


def _assistants(study: Study) -> Iterator[str]:
    if study.tasks:
        assisted = [settings for settings in study.all_settings if not settings.assistant_abilities.is_absent]
        if assisted:
            yield f"The assistant was {', or '.join(dict.fromkeys(map(_assistant, assisted)))}."
            yield "Its actions ran against simulated services."
            if shared := _shared_by_all(study, assisted):
                where = "Wherever it took part" if study.has_unassisted_trials else "In every task"
                yield f"{where}, {clauses_joined(shared)}."
        if study.has_unassisted_trials:
            yield "Where there was no assistant, participants ran the simulated services' actions with forms."


def _shared_by_all(study: Study, assisted: Sequence[Settings]) -> list[str]:
    """How people worked with the assistant, as far as no factor varies that."""
    first, usual = assisted[0], Settings()
    return [
        setting_in_words(name, first, _LONGEST_MEANING)
        for name in _WAYS_OF_WORKING
        if not study.factor_behind(name)
        and all(applies(name, settings) for settings in assisted)
        and (name == "execution" or getattr(first, name) != getattr(usual, name))
    ]


def _assistant(settings: Settings) -> str:
    if settings.assistant_abilities.follows_script:
        return "a script and not a language model"
    model = settings.model or "a language model"
    if parameters := ", ".join(f"{name} {value}" for name, value in settings.model_parameters.items()):
        model += f" ({parameters})"
    if settings.mode_abilities.chats:
        return model
    return (
        f"{model} with {'fixed plans' if settings.plan_source == 'fixed' else 'plans that it wrote itself'}"
    )


def _measures(study: Study) -> Iterator[str]:
    for questionnaire in [*study.questionnaires, *study.block_questionnaires, *study.stimulus_questionnaires]:
        if questionnaire.source:
            source, wording = questionnaire.source.rstrip("."), _WORDINGS[questionnaire.wording]
            yield f"Questionnaire “{questionnaire.id}” followed {source}, in {wording}."
    if study.tasks:
        if study.accuracy == "acc_e":
            criterion = "the final state was right"
        else:
            criterion = "the reference actions ran in order, with no other change"
        yield f"A plan counted as sound at quality 5 of 5, and an execution as correct if {criterion}."


def _exclusions(study: Study) -> str:
    rules = study.exclusions
    reasons = ["did not complete the study"]
    if rules.max_failed_attention_checks == 0:
        reasons.append("failed an attention check")
    elif rules.max_failed_attention_checks is not None:
        reasons.append(f"failed more than {counted(rules.max_failed_attention_checks, 'attention check')}")
    if least := rules.min_seconds_per_stimulus:
        reasons.append(f"took a median of less than {least:g} s for a stimulus")
    if rules.max_low_quality_plans is not None:
        quality = "1" if rules.low_quality == 1 else f"{rules.low_quality} or lower"
        reasons.append(f"left more than {counted(rules.max_low_quality_plans, 'plan')} of quality {quality}")
    return f"The rules excluded anyone who {', or '.join(reasons)}."


def _sample(included: StudyData, everyone: StudyData) -> str:
    sentence = f"Of {counted(len(everyone.people), 'participant')}, we included {len(included.people):,}"
    if everyone.study.tasks:
        sentence += f", with {counted(len(included.trials), 'finished trial')}"
    if everyone.judgements.designs:
        joint = " and" if everyone.study.tasks else ", with"
        sentence += f"{joint} {counted(len(included.judgements.rows), 'judgement')}"
    if unassigned := is_unassigned(everyone.people).sum():
        sentence += f"; {unassigned:,} of the others left before they were assigned"
    return f"{sentence}."


def _tests(analysis: Analysis) -> str:
    computed = {key.analysis for key, numbers in analysis.results.numbers.items() if numbers}
    used = [words for name, words in _TESTS.items() if name in computed]
    if not used:
        return "No exploratory test could be computed."
    return (
        f"The exploratory analyses used {listed(used, most=None)}, in SciPy {version('scipy')} and"
        f" statsmodels {version('statsmodels')}. They are two-sided at alpha"
        f" {significance_level(analysis.alpha)}, and are also given with Holm's correction within each table."
    )


def _deviations(study: Study) -> Iterator[str]:
    """A clause for each way in which the study departs from that of He, Demartini and Gadiraju."""
    all_settings = study.all_settings
    if not all(map(_has_the_papers_assistant, all_settings)):
        yield "the assistant was not GPT-3.5-turbo at temperature 0.7 with fixed plans"
    if study.task_order != "random":
        yield "the tasks were not shuffled at random"
    if any(settings.planning == "user" and settings.move_and_undo for settings in all_settings):
        yield "the plan editor also offered move, undo, redo and reset"
    if any(settings.assistant_abilities.calls_model and settings.may_decline for settings in all_settings):
        yield "the model could answer that no action fits a step"
    if any(settings.execution == "user" and settings.retry_restores_world for settings in all_settings):
        yield "a retry restored the simulated world"
    if study.accuracy == "acc_e":
        yield "execution accuracy was judged by the final state and not by the order of actions"


def _has_the_papers_assistant(settings: Settings) -> bool:
    return (
        settings.assistant_abilities.calls_model
        and "gpt-3.5-turbo" in (settings.model or "")
        and settings.temperature == 0.7
        and settings.plan_source == "fixed"
    )
