"""What a version had fixed about its tests. An export keeps this, so that a report can tell what changed."""

from collections.abc import Iterable

from pydantic import JsonValue

from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.hypotheses.plan import Filter, Plan
from app.domain.study.judged import FIRST
from app.domain.tables.manifest import Facts, FixedTests

CORRECTION = "correction for several tests"


def fixed_tests(study: Study, plans: Iterable[Plan], number: int | None = None) -> FixedTests:
    rules: Facts = {
        "significance level": study.alpha,
        CORRECTION: study.correction,
        "exclusion rules": study.exclusions.model_dump(mode="json", exclude_defaults=True),
    }
    return FixedTests(number=number, hypotheses={plan.id: _facts(study, plan) for plan in plans}, rules=rules)


def _facts(study: Study, plan: Plan) -> Facts:
    """Each under the words that a report has for it. Two ways of writing one test give the same facts."""
    outcome = plan.outcome
    strata = (sorted(map("=".join, zip(plan.other_factors, one, strict=True))) for one in plan.strata)
    return {
        "outcome": [outcome.table, outcome.column, [*sorted(plan.counts)]],
        "definition of the outcome": [outcome.low, outcome.high, _scoring(study, outcome)],
        **_expectation(plan),
        "conditions that it averages over": [*sorted(map(", ".join, strata))],
        "covariates": {f"{one.table}.{one.column}": _scoring(study, one) for one in plan.covariates},
        "subset": {_as_text(one): _scoring(study, one.measure) for one in plan.filters},
        "model": [plan.model, plan.units_are_sample, plan.has_unit_baselines, plan.has_block_baselines],
    }


def _expectation(plan: Plan) -> Facts:
    """With the sides in alphabetical order. Where that turns the difference round, the rest turns with it."""
    direction, bounds = plan.hypothesis.direction, plan.hypothesis.equivalence
    comparison: Facts = {}
    for side in plan.compared:
        sides = [sorted(levels) for levels in side.sides]
        comparison[side.factor] = [[*levels] for levels in sorted(sides)]
        if sides != sorted(sides):
            if direction:
                direction = "lower" if direction == "higher" else "higher"
            if bounds:
                bounds = (-bounds[1], -bounds[0])
    return {"comparison": comparison, "direction": direction, "bounds for equivalence": list(bounds or ())}


def _as_text(test: Filter) -> str:
    return f"{test.measure.table}.{test.measure.column} {test.operator} {sorted(set(test.values))}"


def _scoring(study: Study, measure: Measure) -> JsonValue:
    """What the study itself says of how a measure's values come about."""
    column = measure.column
    if column == "ct_e":
        return study.accuracy
    for rubric in study.rubrics:
        if rubric.id == column.partition(".")[0]:
            return rubric.scheme
    names = (column, column.removeprefix("mean_").removeprefix(FIRST)) if measure.is_own else ()
    scales = (scale for asked in study.all_questionnaires for scale in asked.scales if scale.id in names)
    return [[[*sorted(scale.items)], [*sorted(scale.reversed)]] for scale in scales]
