"""References to a step's number, where no numbers are shown."""

import pytest

from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.references import without_numbers


def reworded(text, shown=()):
    plan = parse_plan(f"1. List the loans.\n1.1 Note each\n2. Compare with step 1\n3. Repay\n3.1 {text}")
    return without_numbers(plan, shown).lines[-1].step.text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Use the loan from step 1.", "Use the loan from the step “List the loans”."),
        ("Step 1.1 has it", "The step “Note each” has it"),
        ("See Step #1, 2 times", "See the step “List the loans”, 2 times"),
        ("See steps 1 and 3", "See the steps “List the loans” and “Repay”"),
        ("See steps 1-3", "See the steps “List the loans” to “Repay”"),
        ("See step 2", "See the step “Compare with another step”"),
        ("Send what step 1 shows to 4", "Send what the step “List the loans” shows to 4"),
        ("Do step 9 of the recipe", "Do step 9 of the recipe"),
        ("Send it to Block 12, Clementi Road", "Send it to Block 12, Clementi Road"),
        ("Leave it at block 1", "Leave it at block 1"),
        ("Walk 3 steps, 10,000 steps 12:30", "Walk 3 steps, 10,000 steps 12:30"),
    ],
)
def test_a_number_gives_way_to_its_steps_words(text, words):
    assert reworded(text) == words


def test_a_number_that_is_shown_stays():
    assert reworded("See step 1 and step 1.1", shown=["1", "2", "3"]) == "See step 1 and the step “Note each”"
