"""The assumptions of a simulation, in the words of the hypothesis that it is about."""

from typing import NamedTuple

from app.analysis.power_simulation.assumptions import applicable, scale_of
from app.analysis.power_simulation.order import alpha_of
from app.analysis.power_simulation.shape import Shape
from app.domain.study.hypotheses.in_words import ROW_NOUNS, side_labels

UNITS = {"task": "tasks", "stimulus": "stimuli", "question": "questions"}


class Meaning(NamedTuple):
    label: str
    text: str


def meanings(shape: Shape) -> dict[str, Meaning]:
    """Of each assumption that applies, by its name."""
    plan = shape.plan
    is_share = scale_of(plan).kind == "share"
    mean = "share" if is_share else "mean"
    last = side_labels(shape.study, plan.compared[0])[-1]
    units = UNITS[plan.unit or "task"]
    pair = "in two of the compared conditions" if shape.is_within else "in one condition"
    everything = {
        "difference": Meaning(
            "True difference" if plan.hypothesis.equivalence else "Difference to detect",
            f"This is {difference_in_words(shape)}."
            + (" Ten percentage points are 0.1." if is_share else ""),
        ),
        "baseline": Meaning(f"Baseline {mean}", f"The {mean} with “{last}”."),
        "sd": Meaning(
            "Standard deviation",
            f"Of single values with “{last}”" + (f", in one {plan.unit}." if plan.unit else "."),
        ),
        "correlation": Meaning(
            "Correlation within a person", f"Between two values that one person gives {pair}."
        ),
        "people_sd": Meaning(
            "Variation among people", "The standard deviation of the true difference, from person to person."
        ),
        "task_sd": Meaning(
            f"Variation among {units}",
            f"The standard deviation of the true difference, from {plan.unit} to {plan.unit}.",
        ),
        "covariate_correlation": Meaning(
            "Correlation with the covariates",
            "Of the outcome with all numeric covariates together, in one condition.",
        ),
        "share": Meaning("Share of values that count", _share(shape)),
        "share_of_people": Meaning(
            "Share of people who count", "Of those not excluded, how many the hypothesis's subset takes in."
        ),
        "exclusions": Meaning(
            "Share of people excluded", "Those who fill a place, and are then left out of the analysis."
        ),
    }
    return {name: everything[name] for name in applicable(shape)}


def difference_in_words(shape: Shape) -> str:
    mean = "share" if scale_of(shape.plan).kind == "share" else "mean"
    sides = [[f"“{label}”" for label in side_labels(shape.study, side)] for side in shape.plan.compared]
    text = f"the {mean} with {sides[0][0]} less that with {sides[0][-1]}"
    if len(sides) == 2:
        text += f", under {sides[1][0]}. Under {sides[1][-1]} there is no difference"
    if any(len(labels) > 2 for labels in sides):
        text += ". All other levels lie midway between those"
    return text


def _share(shape: Shape) -> str:
    plan = shape.plan
    rows = f"{ROW_NOUNS[plan.table]}s"
    if shape.has_planted_errors:
        rows += " that get a planted error"
    elif plan.filters or plan.table == "judgements":
        rows += " that the design leaves for this test"
    text = f"Of the {rows}, how many have a value"
    own = [test.measure.label for test in shape.assumed_filters if test.measure.table == plan.table]
    if own:
        text += f" and pass the condition on “{'” and “'.join(dict.fromkeys(own))}”"
    return f"{text}."


def level_of_test(shape: Shape) -> str:
    """The alpha that a run must reach, and why."""
    study, alpha = shape.study, alpha_of(shape)
    sentence = f"A run counts if its p is below {plain(alpha)}."
    if alpha != study.alpha:
        sentence += (
            f" That is {plain(study.alpha)} shared among {len(study.hypotheses)} hypotheses, the strictest"
            " level that Holm's correction can set, so the real power may be somewhat higher."
        )
    return sentence


def plain(number: float) -> str:
    """With three significant digits."""
    return f"{number:.3g}"
