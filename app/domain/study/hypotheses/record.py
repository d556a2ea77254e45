"""What a version had fixed about its tests. An export keeps this, so that a report can tell what changed."""

from collections.abc import Iterable

from pydantic import JsonValue

from app.domain.study.definition import Study
from app.domain.study.hypotheses.plan import Plan
from app.domain.tables.manifest import Facts, FixedTests


def fixed_tests(study: Study, plans: Iterable[Plan], number: int | None = None) -> FixedTests:
    rules: Facts = {
        "significance level": study.alpha,
        "correction for several tests": study.correction,
        "exclusion rules": study.exclusions.model_dump(mode="json", exclude_defaults=True),
    }
    return FixedTests(number=number, hypotheses={plan.id: _facts(study, plan) for plan in plans}, rules=rules)


def _facts(study: Study, plan: Plan) -> Facts:
    """Each under the words that a report has for it. A claim or a label may be reworded."""
    hypothesis, outcome = plan.hypothesis, plan.outcome
    return {
        "outcome": [outcome.table, outcome.column, list(plan.counts)],
        "definition of the outcome": [outcome.low, outcome.high, _scoring(study, outcome.column)],
        "comparison": [[side.factor, [list(levels) for levels in side.sides]] for side in plan.compared],
        "direction": hypothesis.direction,
        "bounds for equivalence": list(hypothesis.equivalence or ()),
        "covariates": [*sorted(f"{one.table}.{one.column}" for one in plan.covariates)],
        "subset": [
            *sorted(f"{one.measure.column} {one.operator} {sorted(one.values)}" for one in plan.filters)
        ],
        "model": [plan.model, plan.units_are_sample],
    }


def _scoring(study: Study, column: str) -> JsonValue:
    if column == "ct_e":
        return study.accuracy
    for rubric in study.rubrics:
        if rubric.id == column.partition(".")[0]:
            return rubric.scheme
    scales = (scale for asked in study.all_questionnaires for scale in asked.scales if scale.id == column)
    return [[[*sorted(scale.items)], [*sorted(scale.reversed)]] for scale in scales]
