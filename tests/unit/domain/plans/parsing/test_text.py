"""The ways to write a plan as text, and its limits."""

import json

import pytest

from app.domain.base import Refused
from app.domain.plans.parsing.text import parse_plan
from tests.support.studies import outside_data

CLEAN = "1. Log in\n1.1 Use account 7\n1.2 Use the password\n2. Sell dollars\n2.1 Set the amount"

SPELLINGS = {
    "clean": CLEAN,
    "chatter": f"Sure! Here is the plan:\n\n{CLEAN}\n\nLet me know if you need more.",
    "fence": f"```markdown\n{CLEAN}\n```",
    "windows": CLEAN.replace("\n", "\r\n"),
    "thoughts": f"<think>\n1. Hmm\n2. Well\n3. So\n</think>\n{CLEAN}",
    "notes": f"{CLEAN}\n\nNotes:\n- Rates change\n- Fees apply",
    "quoted": "\n".join(f"> {line}" for line in CLEAN.splitlines()),
    "bold": "1. **Log in**\n- Use account 7\n- Use the password\n2. **Sell dollars:**\n  - Set the amount",
    "bullets": "- Log in\n  - Use account 7\n  - Use the password\n- Sell dollars\n  * Set the amount",
    "nested": "1. Log in\n   1. Use account 7\n   2. Use the password\n2. Sell dollars\n   1. Set the amount",
    "letters": "1) Log in\na) Use account 7\nb) Use the password\n2) Sell dollars\na) Set the amount",
    "steps": "# Step 1: Log in\n- Use account 7\n- Use the password\n"
    "# Step 2: Sell dollars\n- Set the amount",
    "headings": "# Plan\n## Log in\n- Use account 7\n- Use the password\n## Sell dollars\n- Set the amount",
    "wrapped": CLEAN.replace("Use the password", "Use the\n    password"),
    "dotted bullets": CLEAN.replace("\n1.", "\n  - 1.").replace("\n2.1", "\n  - 2.1"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_plan(spelling):
    assert parse_plan(SPELLINGS[spelling]).text == CLEAN


def test_a_fourth_level_joins_the_third():
    assert parse_plan("1. A\n1.1 B\n1.1.1 C\n1.1.1.1 D").text == "1. A\n1.1 B\n1.1.1 C\n1.1.2 D"


def test_a_leading_value_is_not_a_step_number():
    assert parse_plan("1. Set it\n- 7.30 am\n- 2 adults").text == "1. Set it\n1.1 7.30 am\n1.2 2 adults"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("I cannot help with passwords.", "no numbered or bulleted steps"),
        ("", "no numbered or bulleted steps"),
        ("1.1 An orphan", "no primary step above it"),
        ("\n".join(f"{n}. Step" for n in range(1, 202)), "201 steps, and the limit is 200"),
        ("1. " + "x" * 2001, "2,001 characters, and the limit is 2,000"),
        ("x" * 1_000_001, "longer than"),
    ],
    ids=["refusal", "empty", "orphan", "many steps", "long step", "long text"],
)
def test_a_text_without_a_usable_plan_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        parse_plan(text)


def test_a_plan_at_the_limits_is_read():
    assert len(parse_plan("\n".join(f"{n}. {'x' * 2000}" for n in range(1, 201))).steps) == 200


def test_real_model_plans_have_their_stated_counts(planlab):
    file = outside_data("plans/model-plans.jsonl")
    stated = [json.loads(line)["primary_steps"] for line in file.read_text(encoding="utf-8").splitlines()]
    found = [json.loads(line) for line in planlab("plans", "check", file).stdout.splitlines()]
    assert [result.get("primary_steps") for result in found] == stated
    assert [result["ok"] for result in found] == [count is not None for count in stated]


FLAT = "1. Log in\n2. Sell"


@pytest.mark.parametrize(
    "markers",
    [
        *(f"{word} 1: |{word} 2: " for word in ("Schritt", "Paso", "Шаг", "Ad\u0131m", "चरण", "الخطوة")),
        "Étape 1 : |Étape 2 : ",
        "E\u0301tape 1 : |E\u0301tape 2 : ",
        "### Passo 1 - |### Passo 2 - ",
        "步骤1\uff1a|步骤2\uff1a",
        "第一步\uff1a|第二步\uff1a",
        "ステップ1: |ステップ2: ",
        "1단계: |2단계: ",
        "Step one: |Step two: ",
        "Step 1\n|Step 2\n",
        "1\ufe0f\u20e3 |2\ufe0f\u20e3 ",
        "①|②",
    ],
)
def test_steps_may_be_counted_in_other_words(markers):
    first, second = markers.split("|")
    assert parse_plan(f"{first}Log in\n{second}Sell").text == FLAT
