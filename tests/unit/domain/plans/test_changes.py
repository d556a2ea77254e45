"""An edit as it is stored: only what changed, and readable in the first release's form too."""

import json

from app.domain.plans import edits
from app.domain.plans.changes import PlanChange
from app.domain.plans.parsing.text import parse_plan
from app.domain.trial.events import PlanEdited
from app.domain.upcasting import upcast_event

PLAN = parse_plan("1. Buy\n1.1 Euros\n1.2 Dollars\n2. Sell")


def test_rewording_touches_one_step():
    change = PlanChange.between(PLAN, edits.reword(PLAN, 2, "Pounds"))
    assert change.model_dump() == {
        "before": ({"id": 2, "text": "Euros"},),
        "after": ({"id": 2, "text": "Pounds"},),
    }


def test_moving_a_block_stores_none_of_its_text():
    change = PlanChange.between(PLAN, edits.move(PLAN, 1, "after", 4))
    assert change.model_dump() == {
        "before": ({"id": None, "children": (1, 4)},),
        "after": ({"id": None, "children": (4, 1)},),
    }


def test_an_edit_that_holds_both_whole_plans_still_applies_and_reverses():
    before = PLAN.but(steps=(PLAN.steps[0].but(intends="buy", part_of="Trade"), PLAN.steps[1]))
    after = edits.split(before, 3, "More", 5)
    stored = {"type": "plan_edited", "edit": "split", "step": 5, "undo": 4, "redo": None, "below": None}
    stored |= {"before": before.model_dump(), "after": after.model_dump()}
    change = PlanEdited.model_validate_json(upcast_event("plan_edited", 1, json.dumps(stored))).change
    assert change.applied_to(before) == after
    assert change.reversed().applied_to(after) == before
