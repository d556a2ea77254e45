"""Small designs with an outcome of any kind, for simulations of power."""

from app.analysis.power_simulation.shape import Shape
from app.domain.study.hypotheses.declaration import Hypothesis
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.hypotheses.planning import plan_for
from app.export.measures import measures_of
from tests.support.studies import changed, short_study, task

GROUP = {"name": "group", "levels": ["a", "b"]}
WAY = {"name": "way", "within": True, "levels": ["x", "y"]}
# Each outcome's kind and range.
OUTCOMES = {
    "continuous": ("continuous", None, None),
    "scale": ("continuous", 1, 7),
    "binary": ("binary", None, None),
    "ordinal": ("ordinal", 1, 5),
    "count": ("count", 0, None),
    "time": ("time", 0, None),
}


def shape_of(outcome, factors=(GROUP,), tasks=0, study=None, **hypothesis):
    """The outcome is measured in each task, or once if there are none. The first factor is compared."""
    copies = [task("balance").but(id=f"t{number}") for number in range(max(tasks, 1))]
    fields = {"factors": factors, "tasks": copies, "task_order": "latin", "alpha": 0.05} | (study or {})
    design = changed(short_study("balance"), **fields)
    kind, low, high = OUTCOMES[outcome]
    table = "trials" if tasks else "participants"
    measures = measures_of(design) | {
        "y": Measure("y", table, "y", kind, "", low, high),
        "trait": Measure("trait", "participants", "trait", "continuous", ""),
        "state": Measure("state", table, "state", "continuous", ""),
        "job": Measure("job", "participants", "job", "category", "", options=("cook", "clerk")),
    }
    declared = Hypothesis.model_validate(
        {"id": "H1", "outcome": "y", "factor": factors[0]["name"]} | hypothesis
    )
    return Shape(design, plan_for(declared, design, measures))
