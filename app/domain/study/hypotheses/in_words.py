"""A planned test in words, for the builder, the pre-registration and the report."""

from app.domain.languages.english import capitalized
from app.domain.phrases import Figure
from app.domain.study.definition import Study
from app.domain.study.hypotheses.declaration import Model
from app.domain.study.hypotheses.measures import Table
from app.domain.study.hypotheses.plan import Filter, Plan, Side
from app.domain.study.labels import factor_label, level_label

MODEL_NAMES: dict[Model, str] = {
    "linear": "linear regression",
    "binary": "logistic regression",
    "ordinal": "ordinal (cumulative logit) regression",
    "count": "quasi-Poisson regression",
    "time": "gamma regression with a log link",
}
ROW_NOUNS: dict[Table, str] = {
    "participants": "participant",
    "blocks": "block",
    "trials": "trial",
    "judgements": "judgement",
    "attempts": "attempt",
}
_UNITS = {"task": "tasks", "stimulus": "stimuli", "question": "questions"}


def outcome_label(plan: Plan) -> str:
    if plan.hypothesis.label:
        return plan.hypothesis.label
    label = plan.outcome.label
    return f"{label} ({' or '.join(plan.counts)})" if plan.counts else label


def side_labels(study: Study, side: Side) -> list[str]:
    factor = study.factor[side.factor]
    return [" or ".join(level_label(factor, level) for level in levels) for levels in side.sides]


def comparison(study: Study, plan: Plan) -> str:
    """What is expected, as a sentence."""
    hypothesis, outcome = plan.hypothesis, outcome_label(plan)
    first = [f"“{label}”" for label in side_labels(study, plan.compared[0])]
    factors = [factor_label(study.factor[side.factor]) for side in plan.compared]
    if not plan.is_single_contrast and len(factors) == 2:
        sentence = f"the effect of {factors[0]} on {outcome} depends on {factors[1]}"
    elif not plan.is_single_contrast:
        sentence = f"the measure “{outcome}” differs among {_listed(first)}"
    elif len(factors) == 2:
        second = [f"“{label}”" for label in side_labels(study, plan.compared[1])]
        sentence = _two_sides(plan, f"the difference in {outcome} ({first[0]} less {first[1]})", second)
    else:
        sentence = _two_sides(plan, f"the measure “{outcome}”", first)
    if hypothesis.only:
        sentence += f", where {subset(study, plan)}"
    return f"{capitalized(sentence)}."


def _two_sides(plan: Plan, subject: str, sides: list[str]) -> str:
    hypothesis = plan.hypothesis
    if hypothesis.direction:
        return f"{subject} is {hypothesis.direction} with {sides[0]} than with {sides[1]}"
    if hypothesis.equivalence:
        low, high = hypothesis.equivalence
        bounds = f"{low:g} and {high:g}"
        if plan.outcome.kind in ("binary", "category"):
            bounds = f"{100 * low:g} and {100 * high:g} percentage points"
        return f"{subject} is equivalent with {sides[0]} and {sides[1]}, to within {bounds}"
    return f"{subject} differs between {sides[0]} and {sides[1]}"


def subset(study: Study, plan: Plan) -> str:
    return _listed([_filter(study, test) for test in plan.filters])


def _filter(study: Study, test: Filter) -> str:
    measure = test.measure
    if measure.is_of_design and (factor := study.factor.get(measure.column)):
        name, values = factor_label(factor), [f"“{level_label(factor, str(one))}”" for one in test.values]
    elif measure.kind == "binary" and test.operator in ("is", "not"):
        name, values = f"“{measure.label}”", ["true" if one else "false" for one in test.values]
    else:
        name = measure.label
        values = [f"“{one}”" if isinstance(one, str) else f"{one:g}" for one in test.values]
    verb = "is" if test.operator == "is" else f"is {test.operator.replace('_', ' ')}"
    return f"{name} {verb} {' or '.join(values)}"


def model(study: Study, plan: Plan) -> str:
    """The model and its test, in a few sentences."""
    terms = ["a mean for each condition"]
    if plan.has_unit_baselines:
        terms.append(f"a baseline for each {plan.unit}")
    if plan.has_block_baselines:
        terms.append("a baseline for each place in the order of blocks")
    terms += [f"{one.label} as a covariate" for one in plan.covariates]
    name = MODEL_NAMES[plan.model]
    sentences = [f"{capitalized(name)} on one value per {ROW_NOUNS[plan.table]}, with {_listed(terms)}."]
    if len(plan.strata) > 1:
        others = _listed([factor_label(study.factor[one]) for one in plan.other_factors])
        sentences.append(f"The levels of {others} weigh equally.")
    sentences.append(f"{_test(plan)}, with {_errors(plan)}.")
    if plan.unit and not plan.units_are_sample:
        sentences.append(f"The conclusion is about these {_UNITS[plan.unit]}.")
    return " ".join(sentences)


def _test(plan: Plan) -> str:
    if not plan.is_single_contrast:
        return "An F test"
    if plan.hypothesis.equivalence:
        return "Two one-sided t tests"
    return "A one-sided t test" if plan.hypothesis.direction else "A two-sided t test"


def _errors(plan: Plan) -> str:
    if plan.table == "participants":
        return "robust (HC2) standard errors and Satterthwaite's degrees of freedom"
    clusters = (
        f"participants and {_UNITS[plan.unit]}" if plan.unit and plan.units_are_sample else "participants"
    )
    return f"{clusters} as clusters (CR2 standard errors, Satterthwaite's degrees of freedom)"


def correction(study: Study) -> str:
    """The rule by which a hypothesis counts as supported."""
    count, alpha = len(study.hypotheses), f"{study.alpha:g}".removeprefix("0")
    if count == 1:
        return f"The hypothesis is supported if its p is below {alpha}."
    if study.correction == "none":
        return f"A hypothesis is supported if its p, before any correction, is below {alpha}."
    return f"A hypothesis is supported if its p, with Holm's correction for {count} tests, is below {alpha}."


def _listed(words: list[str]) -> str:
    return Figure.joined(words, "and")
