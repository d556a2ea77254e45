"""A model's thoughts are no part of its plan, and a tag that a step mentions is."""

import pytest

from app.domain.plans.parsing.text import parse_plan

FLAT = "1. Log in\n2. Sell"
MUSING = "1. They want euros\n2. I have tools\n3. Be brief"


@pytest.mark.parametrize(
    "step",
    [
        "Strip the <thinking> tags",
        "Remove </reasoning> from it",
        "Remove </think> from it",
        "Remove <think> and </think> tags",
        "Drop [THINK] marks",
        "Put it in <analysis> and </analysis>",
        "Write <answer>42</answer>",
        "Close with </thinking>",
    ],
)
@pytest.mark.parametrize("lead", ["", "Plan:\n"])
def test_a_tag_that_a_step_speaks_of_cuts_nothing(lead, step):
    plan = f"1. Log in\n2. {step}\n3. Sell"
    assert parse_plan(lead + plan).text == plan


def test_a_stored_plan_may_speak_of_tags_and_steps():
    text = "1. Write <thought>this</thought>\n1.1 Schritt 2: <thinking>\n2. Notes:\n2.1 </reasoning> ends it"
    assert parse_plan(text).text == text.replace("Notes:", "Notes")
