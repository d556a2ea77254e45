"""Tests of the factors' effects on judgements. Each allows for one person's judgements being alike."""

from collections.abc import Sequence

from app.analysis.inference import Analysis, Compares
from app.analysis.judgements import FEWEST_PER_BASELINE, MOST_BASELINES, Judgements
from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.results import ResultKey
from app.analysis.sections.significance import file_family, interactions_table, tests_tables
from app.domain.study.factors import Factor

MAIN_OUTCOMES = (
    "accuracy",
    "agreement",
    "matches_advice",
    "switched_to_advice",
    "over_reliance",
    "under_reliance",
    "hit",
    "false_alarm",
    "fault_found",
    "step_distance",
    "confidence",
    "response_seconds",
)
_SKEWED = ("response_seconds", "first_response_seconds", "step_distance", "opened_count")
_INTRO = (
    "Each person counts once, with their mean over the stimuli, or under a factor that varies within"
    " participants with their mean at each level. A level at which a measure cannot apply is left out of its"
    " test. Times, distances and counts are compared by ranks. People are treated as a sample, and the"
    " stimuli as fixed: the results need not hold for other stimuli."
)
_ON_MODELS = (
    "These are generalised estimating equations, with standard errors clustered by participant, and logistic"
    " for a yes-or-no outcome."
)


def stimulus_tests(analysis: Analysis) -> ReportSection | None:
    judgements = analysis.data.judgements
    if not len(judgements.rows):
        return None
    main = main_outcomes(judgements)
    # The items of a scale are left to the scale.
    own = [measure.name for judged in judgements.designs for measure in judged.measures]
    whole = judgements.measures(*own, *judgements.scores)
    others = [name for name in (*whole, *judgements.parts) if name not in main]
    of_main = _filed_tests(analysis, main)
    models = _models(analysis, main)
    if judgements.measures("matches_advice"):
        # It is agreement over again, with the levels that have no advice added.
        of_main = [key for key in of_main if key.measure not in judgements.measures("agreement")]
    scores = judgements.measures(*judgements.scores)
    of_scores = [key for key in _filed_tests(analysis, others) if key.measure in scores]
    tables = [
        *tests_tables(analysis, "judgements_tests", "Outcomes of judgements by factor", of_main),
        *models,
        *tests_tables(analysis, "judgements_other_tests", "Ratings of the stimuli by factor", of_scores),
    ]
    return ReportSection("Judgements: effects of the factors", _INTRO, tables)


def main_outcomes(judgements: Judgements) -> list[str]:
    """Questions and runs are not pooled into one accuracy."""
    by_kind = judgements.measures("accuracy.on_questions", "accuracy.on_runs")
    return (
        [*by_kind, *judgements.measures(*MAIN_OUTCOMES[1:])]
        if by_kind
        else judgements.measures(*MAIN_OUTCOMES)
    )


def tests_of(analysis: Analysis, measures: Sequence[str]) -> list[ResultKey]:
    """Test each measure by each factor under which it has values at two levels or more."""
    keys = []
    for measure in measures:
        factors = _factors_to_test(analysis, measure)
        compares = _compares(analysis, measure)
        if compares == "means" and sum(not factor.within for factor in factors) > 1:
            keys += analysis.factorial(measure)
            factors = [factor for factor in factors if factor.within]
        keys += [analysis.one_way(compares, measure, factor) for factor in factors]
    return keys


def _factors_to_test(analysis: Analysis, measure: str) -> list[Factor]:
    judged = analysis.data.judged
    rows = judged.trials.dropna(subset=measure)
    return [factor for factor in judged.factors if rows[factor.name].nunique() > 1]


def _compares(analysis: Analysis, measure: str) -> Compares:
    return "ranks" if measure in analysis.data.judgements.measures(*_SKEWED) else "means"


def _filed_tests(analysis: Analysis, measures: Sequence[str]) -> list[ResultKey]:
    """Test the measures as one family, and then the pairs of levels that may differ."""
    keys, factors = tests_of(analysis, measures), analysis.data.study.factor
    file_family(analysis, keys)
    for key in keys:
        if key.term not in factors or not analysis.results[key]:
            continue
        # A single pair costs little, so results.csv has it whatever the test found.
        if analysis.is_significant(key) or len(analysis.level_means(key)) == 2:
            analysis.level_pairs(_compares(analysis, key.measure), key.measure, factors[key.term])
    return keys


def _models(analysis: Analysis, measures: Sequence[str]) -> list[ReportTable]:
    """They are the only test of an interaction with a factor that varies within participants."""
    data = analysis.data
    keys = []
    for measure in measures:
        is_of_use = data.is_binary(measure) or data.judged.within_factors
        if is_of_use and (factors := _factors_to_test(analysis, measure)):
            keys += analysis.gee(measure, factors)
    file_family(analysis, keys)
    if not data.judged.within_factors or len(data.judged.factors) < 2:
        return []
    baselines = "Each stimulus has its own baseline."
    if not data.judgements.has_baselines:
        baselines = (
            f"The stimuli share one baseline, since there are more than {MOST_BASELINES} or they average"
            f" fewer than {FEWEST_PER_BASELINE} judgements."
        )
    note = f"{_ON_MODELS} {baselines}"
    return [interactions_table(analysis, "judgements_gee", "Interactions in judgements", keys, note)]
