"""What the formula for a one-way ANOVA says of a simulated hypothesis, where it applies."""

import math
from statistics import pstdev

from app.analysis.power import sample_size
from app.analysis.power_simulation.assumptions import group_means, scale_of
from app.analysis.power_simulation.order import Order, alpha_of
from app.analysis.power_simulation.shape import Shape
from app.domain.base import Refused

_LARGEST_F = 10


def by_formula(shape: Shape, order: Order) -> str:
    """A sentence with its answer, or with the reason why it has none."""
    if obstacle := _obstacle(shape):
        return f"The formula for a one-way ANOVA does not apply, since {obstacle}."
    plan, assumptions, cells = shape.plan, order.assumptions, len(shape.study.cells)
    f = pstdev(group_means(plan, assumptions)) / assumptions.sd
    # A one-sided test has the critical value of a two-sided one at twice its alpha.
    alpha = alpha_of(shape) * (2 if plan.hypothesis.direction else 1)
    if not (0 < f <= _LARGEST_F and alpha < 1):
        return "The formula for a one-way ANOVA has no answer for these assumptions."
    try:
        each = sample_size(f, alpha, order.power, len(plan.groups)).per_cell
    except Refused as refusal:
        return f"The formula for a one-way ANOVA has no answer. {refusal}"
    levels = len(shape.study.factor[plan.compared[0].factor].levels)
    staying = (1 - assumptions.exclusions) * assumptions.share * assumptions.share_of_people
    total = cells * math.ceil(round(each * levels / staying / cells, 6))
    sentence = f"The formula for a one-way ANOVA (f = {f:.3g}) asks for {each * levels:,} people"
    return f"{sentence}, or {total:,} before the assumed losses." if staying < 1 else f"{sentence}."


def _obstacle(shape: Shape) -> str | None:
    study, plan = shape.study, shape.plan
    has_equal_cells = not study.left_out and len({study.target_for(cell) for cell in study.cells}) == 1
    obstacles = {
        "each person gives several values": shape.is_repeated or shape.is_within,
        "this is an interaction": len(plan.compared) > 1,
        "this is a test of equivalence": plan.hypothesis.equivalence,
        "the outcome is a share": scale_of(plan).kind == "share",
        "the outcome is a count or a time, whose spread grows with its mean": (
            scale_of(plan).kind in ("count", "positive")
        ),
        "the model has covariates": plan.covariates,
        "the tasks or stimuli are a sample too": plan.units_are_sample,
        "levels are pooled": any(len(levels) > 1 for levels in plan.compared[0].sides),
        "the cells differ in size": not has_equal_cells,
        "the design leaves only some people with a value": (
            shape.has_planted_errors or len(plan.filters) > len(shape.assumed_filters)
        ),
    }
    return next((reason for reason, holds in obstacles.items() if holds), None)
