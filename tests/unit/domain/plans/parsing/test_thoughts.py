"""A model's thoughts are no part of its plan, and a tag that a step mentions is."""

import pytest

from app.domain.base import Refused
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


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"<{tag}>\n{MUSING}\n</{tag}>\n{FLAT}"
            for tag in ("thinking", "Thought", "reasoning", "seed:think")
        ),
        f"[THINK]{MUSING}[/THINK]{FLAT}",
        f"◁think▷{MUSING}◁/think▷{FLAT}",
        f"<|begin_of_thought|>{MUSING}<|end_of_thought|><|begin_of_solution|>{FLAT}<|end_of_solution|>",
        f"<|channel|>analysis<|message|>{MUSING}<|end|><|start|>assistant<|channel|>final<|message|>{FLAT}",
        f"Here is my thought process:\n{MUSING}\nHere is my response:\n{FLAT}",
        f"```thinking\n{MUSING}\n```\n{FLAT}",
        f"{MUSING}</thinking>\n{FLAT}",
        f"<think>{MUSING}</think><response>{FLAT}</response>",
        f"<think>{MUSING}\n<answer>{FLAT}</answer>",
        f"<thinking>\n<reflection>Hmm</reflection>\n{MUSING}</thinking>{FLAT}",
        f"{FLAT}\n<think>{MUSING}</think>",
        "1. Log in\n<think>And then?</think>\n2. Sell",
        f"{MUSING} </think>\n{FLAT}",
        f"{MUSING} </thinking>\n{FLAT}",
        f"{MUSING} </thinking> {FLAT}",
        "1. Log in <think> and then? </think>\n2. Sell",
    ],
)
def test_thoughts_are_no_part_of_the_plan(text):
    assert parse_plan(text).text == FLAT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"<think>\n{MUSING}", "never end"),
        (f"<thought>\n{MUSING}\n\n{FLAT}", "never end"),
        (f"<thinking>{MUSING}</thinking>", "no numbered or bulleted steps"),
        ("1. Log in\n2. Close with </think>\n3. Sell", "in the middle of the steps"),
    ],
)
def test_a_text_whose_plan_cannot_be_told_from_its_thoughts_is_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        parse_plan(text)
