"""Picks the model for each hypothesis, and refuses one that the study could never test."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from typing import Literal

from app.domain.conditions import COMPARISONS, as_number, tests_in
from app.domain.faults import FaultAt, Location
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.hypotheses.declaration import Contrast, Hypothesis, Model
from app.domain.study.hypotheses.measures import MAX_ORDINAL_POINTS, Measure, MeasureKind, Measures, Table
from app.domain.study.hypotheses.plan import Filter, Group, Plan, Side
from app.domain.study.judged import Judged

# With fewer tasks or stimuli, their variance is too poorly known to make them clusters unasked.
UNITS_FOR_A_SAMPLE = 10
_FEWEST_UNITS_IN_A_SAMPLE = 3
_MOST_NAMES_LISTED = 20
_UNITS: dict[Table, Literal["task", "stimulus", "question"]] = {
    "trials": "task",
    "judgements": "stimulus",
    "attempts": "question",
}
# The first is the one that Planlab picks.
_MODELS: dict[MeasureKind, tuple[Model, ...]] = {
    "binary": ("binary", "linear"),
    "category": ("binary", "linear"),
    "ordinal": ("ordinal", "linear"),
    "count": ("count", "linear"),
    "time": ("time", "linear"),
    "continuous": ("linear", "count", "time"),
}
YES_OR_NO = {"true": 1.0, "yes": 1.0, "1": 1.0, "false": 0.0, "no": 0.0, "0": 0.0}


def plans_for(study: Study, measures: Measures) -> list[Plan]:
    """Raises `FaultAt`, with a place in the study."""
    plans: dict[str, Plan] = {}
    for index, hypothesis in enumerate(study.hypotheses):
        try:
            if hypothesis.id.casefold() in plans:
                raise FaultAt(("id",), "two hypotheses have this id")
            plans[hypothesis.id.casefold()] = plan_for(hypothesis, study, measures)
        except FaultAt as fault:
            location = ("hypotheses", index, *fault.location)
            raise FaultAt(location, f"hypothesis {hypothesis.id}: {fault}") from None
    return list(plans.values())


def plan_for(hypothesis: Hypothesis, study: Study, measures: Measures) -> Plan:
    """Raises `FaultAt`, with a place in the hypothesis."""
    outcome = _outcome(hypothesis, study, measures)
    compared = [_side(study, outcome, hypothesis.factor, hypothesis.contrast, "factor", "contrast")]
    if hypothesis.interaction:
        contrast = hypothesis.interaction_contrast
        compared.append(
            _side(study, outcome, hypothesis.interaction, contrast, "interaction", "interaction_contrast")
        )
    weights = _weights(compared)
    if len(weights) > 1 and (hypothesis.direction or hypothesis.equivalence):
        field = "direction" if hypothesis.direction else "equivalence"
        raise FaultAt((field,), "this needs a contrast: say which two sides of each factor are compared")
    _check_bounds(hypothesis, outcome)

    filters = tuple(_filters(hypothesis, outcome, measures))
    names = [side.factor for side in compared]
    others = tuple(one.name for one in factors_of(study, outcome.table) if one.name not in names)
    units = _units(study, outcome.table, filters)
    return Plan(
        hypothesis=hypothesis,
        outcome=outcome,
        model=_model(hypothesis, outcome),
        counts=_counts(hypothesis, outcome),
        compared=tuple(compared),
        weights=weights,
        other_factors=others,
        strata=_strata(study, names, list(weights[0]), others, filters),
        covariates=_covariates(hypothesis, study, outcome, measures),
        filters=filters,
        unit=_UNITS.get(outcome.table) if units > 1 else None,
        has_unit_baselines=units > 1 and not _units_depend_on_factors(study, outcome.table),
        units_are_sample=_units_are_sample(hypothesis, units),
        has_block_baselines=outcome.table in ("blocks", "trials", "judgements")
        and any(name in study.block_factors for name in names),
    )


def _named(written: str, known: Collection[str], noun: str, at: Location) -> str:
    """The known name that was meant. Letter case matters only where it tells two apart."""
    if written in known:
        return written
    alike = [name for name in known if name.casefold() == written.casefold()]
    if len(alike) == 1:
        return alike[0]
    reason = f"there is no {noun} “{written}”"
    if 0 < len(known) <= _MOST_NAMES_LISTED:
        reason += f"; choose from {', '.join(known)}"
    elif close := get_close_matches(written.lower(), known, n=3):
        reason += f"; did you mean {' or '.join(close)}?"
    raise FaultAt(at, reason)


def _outcome(hypothesis: Hypothesis, study: Study, measures: Measures) -> Measure:
    spellings = {f"{one.table}.{one.column}": one for one in measures.values()} | dict(measures)
    written = hypothesis.outcome
    known = spellings if written in spellings else measures
    outcome = known[_named(written, known, "measure, item or scale", ("outcome",))]
    if outcome.is_of_design:
        raise FaultAt(("outcome",), f"{outcome.name} is part of the design, and no outcome")
    if not outcome.can_be_outcome:
        raise FaultAt(("outcome",), f"{outcome.name} is free text; have it rated, and name the rating")
    return outcome


def _counts(hypothesis: Hypothesis, outcome: Measure) -> tuple[str, ...]:
    if outcome.kind != "category":
        if hypothesis.counts:
            raise FaultAt(("counts",), f"{outcome.name} is a number, and no choice among answers")
        return ()
    counts = {_named(answer, outcome.options, "answer", ("counts",)) for answer in hypothesis.counts}
    if not 0 < len(counts) < len(outcome.options):
        options = ", ".join(outcome.options[:_MOST_NAMES_LISTED])
        raise FaultAt(("counts",), f"{outcome.name} is a choice; name some of {options} under `counts`")
    return tuple(answer for answer in outcome.options if answer in counts)


def _model(hypothesis: Hypothesis, outcome: Measure) -> Model:
    fitting = _MODELS[outcome.kind]
    if outcome.kind == "continuous" and outcome.low is not None and outcome.low < 0:
        fitting = ("linear",)
    if hypothesis.model and hypothesis.model not in fitting:
        reason = f"the {hypothesis.model} model does not fit {outcome.name}; use {' or '.join(fitting)}"
        if hypothesis.model == "ordinal":
            reason += f". An ordinal outcome has 3 to {MAX_ORDINAL_POINTS} points"
        raise FaultAt(("model",), reason)
    return hypothesis.model or fitting[0]


def _check_bounds(hypothesis: Hypothesis, outcome: Measure) -> None:
    """Bounds that no difference can reach would make any data equivalent."""
    if not hypothesis.equivalence:
        return
    widest = max(map(abs, hypothesis.equivalence))
    if outcome.kind in ("binary", "category") and widest >= 1:
        raise FaultAt(("equivalence",), "the outcome is a share, so 10 percentage points are written 0.1")
    if outcome.low is not None and outcome.high is not None and widest >= outcome.high - outcome.low:
        raise FaultAt(("equivalence",), f"{outcome.name} only runs from {outcome.low} to {outcome.high}")


def factors_of(study: Study, table: Table) -> list[Factor]:
    """The factors of which each row of a table has one level."""
    if table in ("participants", "attempts"):
        return study.between_factors
    if table == "blocks":
        return [one for one in study.factors if not one.within or one.name in study.block_factors]
    return list(study.factors)


def _side(study: Study, outcome: Measure, name: str, contrast: Contrast, field: str, of_levels: str) -> Side:
    factor = study.factor[_named(name, study.factor, "factor", (field,))]
    if factor not in factors_of(study, outcome.table):
        once = "in each block" if outcome.table == "blocks" else "for each participant"
        reason = f"{outcome.name} is measured once {once}, so it has no value for each level of {factor.name}"
        raise FaultAt((field,), reason)
    noun = f"level of {factor.name} named"
    sides = tuple(
        tuple(_named(level, factor.levels, noun, (of_levels,)) for level in side) for side in contrast
    )
    if len({level for side in sides for level in side}) < sum(map(len, sides)):
        raise FaultAt((of_levels,), "a level is named twice")
    return Side(factor.name, sides or tuple((level,) for level in factor.levels), factor.within)


def _weights(compared: Sequence[Side]) -> tuple[dict[Group, float], ...]:
    """An interaction's weights are the products of its factors'."""
    rows = itertools.product(*map(_differences, compared))
    return tuple(
        {
            group: math.prod(weights[level] for weights, level in zip(row, group, strict=True))
            for group in itertools.product(*row)
        }
        for row in rows
    )


def _differences(side: Side) -> list[dict[str, float]]:
    """The first side less each other one. Levels that are pooled weigh equally."""
    first, *rest = side.sides
    nought = {level: 0.0 for levels in side.sides for level in levels}
    return [
        nought | dict.fromkeys(first, 1 / len(first)) | dict.fromkeys(other, -1 / len(other))
        for other in rest
    ]


def _strata(
    study: Study, names: Sequence[str], groups: list[Group], others: Sequence[str], filters: Sequence[Filter]
) -> tuple[Group, ...]:
    """The combinations of the other factors' levels in which someone gets each of the groups."""
    of_factors = [one for one in filters if one.measure.is_of_design and one.measure.column in study.factor]
    given: dict[Group, set[Group]] = {}
    for levels in study.all_levels:
        if all(
            (levels[test.measure.column] in test.values) == (test.operator == "is") for test in of_factors
        ):
            stratum = tuple(levels[name] for name in others)
            given.setdefault(stratum, set()).add(tuple(levels[name] for name in names))
    strata = tuple(stratum for stratum, found in given.items() if found.issuperset(groups))
    if not strata:
        cause, at = (
            ("`only` leaves", "only") if of_factors else ("the cells that are left out leave", "factor")
        )
        raise FaultAt((at,), f"{cause} one side of the comparison without anyone")
    return strata


def _beside(outcome: Measure, written: str, measures: Measures, at: Location) -> Measure:
    """A column of the outcome's table, or else of the participants."""
    reachable: dict[str, Measure] = {}
    for table in ("participants", outcome.table):
        reachable |= {one.column: one for one in measures.values() if one.table == table}
    qualified = {f"{one.table}.{one.column}": one for one in measures.values()}
    if written in qualified and qualified[written].table in ("participants", outcome.table):
        return qualified[written]
    if written in measures and written not in reachable:
        table = measures[written].table
        raise FaultAt(at, f"{written} is in {table}.csv, and the outcome in {outcome.table}.csv")
    return reachable[_named(written, reachable, "column", at)]


def is_in_every_model(study: Study, measure: Measure) -> bool:
    """Whether models account for it by themselves, so that it can be no covariate."""
    return measure.is_of_design and measure.column in (*study.factor, *_UNITS.values(), "condition", "block")


def _covariates(
    hypothesis: Hypothesis, study: Study, outcome: Measure, measures: Measures
) -> tuple[Measure, ...]:
    covariates: list[Measure] = []
    for index, written in enumerate(hypothesis.covariates):
        at = ("covariates", index)
        covariate = _beside(outcome, written, measures, at)
        if covariate == outcome or covariate in covariates:
            raise FaultAt(at, f"{covariate.name} is named twice")
        if is_in_every_model(study, covariate):
            raise FaultAt(at, f"the model already accounts for {covariate.column}")
        if covariate.kind == "category" and not covariate.options:
            raise FaultAt(at, f"{covariate.name} is free text")
        covariates.append(covariate)
    return tuple(covariates)


def _filters(hypothesis: Hypothesis, outcome: Measure, measures: Measures) -> Iterator[Filter]:
    for test in tests_in(hypothesis.only, ("only",)):
        measure = _beside(outcome, test.key, measures, test.location)
        if measure.kind == "category" and test.operator in COMPARISONS:
            raise FaultAt(test.location, f"{measure.name} is no number, so it cannot be {test.operator}")
        values = tuple(_value(measure, wanted, test.location) for wanted in test.wanted)
        yield Filter(measure, test.operator, values)


def _value(measure: Measure, written: str | float, at: Location) -> str | float:
    if measure.kind == "category":
        if not measure.options:
            raise FaultAt(at, f"{measure.name} is free text")
        return _named(str(written), measure.options, f"{measure.column} named", at)
    if isinstance(written, float):
        return written
    number = YES_OR_NO.get(written.lower()) if measure.kind == "binary" else as_number(written)
    if number is None:
        raise FaultAt(at, f"{measure.name} is {'true or false' if measure.kind == 'binary' else 'a number'}")
    return number


def _units(study: Study, table: Table, filters: Sequence[Filter]) -> int:
    """How many tasks, stimuli or questions the rows are about."""
    ids = {
        "trials": {task.id for task in study.tasks},
        "judgements": {stimulus.id for stimulus in Judged(study).stimuli},
        "attempts": set(study.question),
    }.get(table, set())
    for test in filters:
        if test.measure.is_of_design and test.measure.column == _UNITS.get(table):
            ids = {one for one in ids if (one in test.values) == (test.operator == "is")}
            if not ids:
                raise FaultAt(("only",), f"this leaves no {test.measure.column}")
    return len(ids)


def _units_depend_on_factors(study: Study, table: Table) -> bool:
    if table != "trials":
        return False
    return any(study.factor_behind(test.key) for task in study.tasks for test in tests_in(task.when))


def _units_are_sample(hypothesis: Hypothesis, units: int) -> bool:
    if hypothesis.tasks_as_sample is None:
        return units >= UNITS_FOR_A_SAMPLE
    if hypothesis.tasks_as_sample and units < _FEWEST_UNITS_IN_A_SAMPLE:
        reason = f"this needs an outcome of at least {_FEWEST_UNITS_IN_A_SAMPLE} tasks or stimuli"
        raise FaultAt(("tasks_as_sample",), reason)
    return hypothesis.tasks_as_sample
