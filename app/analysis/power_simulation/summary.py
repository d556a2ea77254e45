"""A simulation's result in sentences and tables, for the command line, the page and the files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from app.analysis.power_simulation.assumptions import assumed
from app.analysis.power_simulation.curve import Needed, Point, needed
from app.analysis.power_simulation.formula import by_formula
from app.analysis.power_simulation.order import Order, alpha_of, most_people_searched
from app.analysis.power_simulation.shape import Shape
from app.analysis.power_simulation.wording import UNITS, difference_in_words, level_of_test, meanings, plain
from app.domain.study.hypotheses import in_words

HEADER = ("People", "Power", "95% Monte Carlo interval", "Runs not computed")


class Assumed(NamedTuple):
    name: str
    label: str
    value: str
    meaning: str
    is_default: bool


@dataclass(frozen=True)
class Summary:
    title: str
    hypothesis: str
    comparison: str
    answer: str
    # Sentences on the target, the formula, and the runs that failed.
    remarks: list[str]
    method: str
    assumptions: list[Assumed]
    preregistration: str
    points: Sequence[Point]
    order: Order
    alpha: float
    needed: Needed
    target: int | None

    @property
    def table(self) -> list[tuple[str, ...]]:
        """The rows under `HEADER`."""
        return [
            (
                f"{point.people:,}" + (" (the target)" if point.people == self.target else ""),
                _percent(point.power),
                _interval(point),
                str(point.failures.total()),
            )
            for point in self.points
        ]


def summary_of(shape: Shape, order: Order, points: Sequence[Point]) -> Summary:
    study, plan = shape.study, shape.plan
    number = needed(points, order.power, len(study.cells))
    assumptions = _assumptions(shape, order)
    remarks = [_at_target(shape, order, points), by_formula(shape, order), _failures(points)]
    method = (
        f"{in_words.model(study, plan)} {level_of_test(shape)} Each number of people was simulated"
        f" {order.runs:,} times, with the seed {order.seed}. People are counted before exclusions."
    )
    return Summary(
        title=study.title,
        hypothesis=plan.id,
        comparison=in_words.comparison(study, plan),
        answer=_answer(shape, order, points, number),
        remarks=list(filter(None, remarks)),
        method=method,
        assumptions=assumptions,
        preregistration=_preregistration(shape, order, points, number, assumptions),
        points=points,
        order=order,
        alpha=alpha_of(shape),
        needed=number,
        target=shape.target,
    )


def _percent(share: float) -> str:
    return f"{share:.1%}"


def _interval(point: Point) -> str:
    return " to ".join(map(_percent, point.interval))


def _wanted(order: Order) -> str:
    return f"{100 * order.power:g}%"


def _assumptions(shape: Shape, order: Order) -> list[Assumed]:
    defaults, listed = assumed(shape, {}), []
    for name, meaning in meanings(shape).items():
        value = getattr(order.assumptions, name)
        # A default can follow from what was given, and the builder's page sends the usual ones back.
        is_default = name in order.left_empty or value == getattr(defaults, name)
        listed.append(Assumed(name, meaning.label, f"{value:g}", meaning.text, is_default))
    return listed


def _answer(shape: Shape, order: Order, points: Sequence[Point], number: Needed) -> str:
    first, last, plan = points[0], points[-1], shape.plan
    if number.people:
        low = f"{number.low:,}" if number.low else f"fewer than {first.people:,}"
        high = f"{number.high:,}" if number.high else f"more than {last.people:,}"
        return (
            f"About {number.people:,} people give a power of {_wanted(order)}"
            f" (within the simulation's error, {low} to {high})."
        )
    if last.power >= order.power:
        return f"Even {first.people:,} people, the fewest tried, give a power of {_wanted(order)} or more."
    answer = f"Even {last.people:,} people, the most tried, give a power of only {_percent(last.power)}."
    if plan.unit and order.assumptions.task_sd:
        answer += f" Where the difference varies among {UNITS[plan.unit]}, more of those may help more."
    return answer


def _at_target(shape: Shape, order: Order, points: Sequence[Point]) -> str:
    if not shape.target:
        return "The study has no target for every cell yet."
    for point in points:
        if point.people == shape.target:
            return (
                f"The study's target of {point.people:,} people gives a power of {_percent(point.power)}"
                f" ({_interval(point)})."
            )
    why = "is not among the numbers that you asked for"
    if not order.people:
        why = f"is beyond the {most_people_searched(shape, order.runs):,} that the search goes up to"
    return f"The study's target of {shape.target:,} people {why}."


def _failures(points: Sequence[Point]) -> str:
    reasons = sum((point.failures for point in points), Counter[str]())
    if not reasons:
        return ""
    return (
        f"{reasons.total():,} of {sum(point.runs for point in points):,} runs could not be computed,"
        f" and count as not significant. The commonest reason: {reasons.most_common(1)[0][0]}."
    )


def _preregistration(
    shape: Shape, order: Order, points: Sequence[Point], number: Needed, assumptions: Sequence[Assumed]
) -> str:
    plan = shape.plan
    at_target = next((point for point in points if point.people == shape.target), None)
    results = []
    if number.people:
        results.append(f"about {number.people:,} participants give a power of {_wanted(order)}")
    if point := at_target or (None if number.people else points[-1]):
        whose = "the planned " if at_target else ""
        results.append(
            f"{whose}{point.people:,} participants give a power of {_percent(point.power)}"
            f" (95% Monte Carlo interval {_interval(point)})"
        )
    test = "two-sided" if plan.is_single_contrast else "F test"
    if plan.hypothesis.direction or plan.hypothesis.equivalence:
        test = "one-sided" if plan.hypothesis.direction else "two one-sided tests"
    difference, *others = assumptions
    listed = "; ".join(f"{one.label.lower()} {one.value}" for one in others)
    return (
        f"In a simulation of the design and of the planned {in_words.MODEL_NAMES[plan.model]} for {plan.id}"
        f" ({test}, alpha = {plain(alpha_of(shape))}; {order.runs:,} runs for each sample size; seed"
        f" {order.seed}), {' and '.join(results)}, assuming a true difference of {difference.value} in"
        f" {in_words.outcome_label(plan)} ({listed}). The difference is"
        f" {difference_in_words(shape)}."
    )
