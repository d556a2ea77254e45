"""A model's plan is read whole, without the notes around it, or it is refused."""

import pytest

from app.domain.base import Refused
from app.domain.plans.parsing.text import parse_plan

FLAT = "1. Log in\n2. Sell"
MUSING = "1. They want euros\n2. I have tools\n3. Be brief"
SECTIONED = "1. Get in\n1.1 Open it\n1.2 Log in\n2. Trade\n2.1 Sell"
FIRST, SECOND = "1. Open it\n2. Log in", "1. Sell"


@pytest.mark.parametrize(
    "text",
    [
        f"## Get in\n{FIRST}\n\n## Trade\n{SECOND}",
        f"  ## Get in\n{FIRST}\n## Trade\n{SECOND} ",
        f"**Get in:**\n{FIRST}\n**Trade:**\n{SECOND}",
        f"Here is the plan:\n\nGet in:\n{FIRST}\n\nTrade:\n{SECOND}\n\nGood luck!",
        f"Get in\n------\n{FIRST}\n\nTrade\n-----\n{SECOND}",
        f"# Trading plan\n## Get in\n{FIRST}\n## Trade\n{SECOND}\n## Notes\n1. Fees apply\n2. Rates move",
        f"## Get in\n{FIRST}\n## Notes\n- Fees apply\n## Trade\n{SECOND}",
        f"## Get in\n{FIRST}\n## Trade\n- Sell",
        f"Schritt 1: Get in\n{FIRST}\nSchritt 2: Trade\n{SECOND}",
        "Get in:\n- Open it\n- Log in\n\nTrade:\n- Sell",
    ],
)
def test_each_section_is_a_primary_step(text):
    assert parse_plan(text).text == SECTIONED


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        (f"## Get in\n{FIRST}\n## Trade\n3. Sell", "1. Open it\n2. Log in\n3. Sell"),
        (f"## Get in\n{FIRST}\n## Trade\n{SECOND}\n## Check", f"{SECTIONED}\n3. Check"),
        (
            "## Plan the trip\n- Pick\n## Take notes\n- Write",
            "1. Plan the trip\n1.1 Pick\n2. Take notes\n2.1 Write",
        ),
        ("## A\n1. B\n1.1 C\n## D\n1. E\n   - F", "1. A\n1.1 B\n1.1.1 C\n2. D\n2.1 E\n2.1.1 F"),
        ("## A\nSteps:\n1. B\n## C\nSteps:\n1. D", "1. A\n1.1 B\n2. C\n2.1 D"),
        (f"{FLAT}\nDetails:\n- 5 USD", "1. Log in\n2. Sell\n2.1 5 USD"),
        (f"Proposed plan:\nGet in:\n{FIRST}\n\nTrade:\n{SECOND}", SECTIONED),
        ("1. Get in\n\nSteps:\n- Open it\n- Log in\n\n2. Trade\n\nSteps:\n- Sell", SECTIONED),
    ],
)
def test_no_part_of_a_plan_is_dropped(text, plan):
    assert parse_plan(text).text == plan


@pytest.mark.parametrize("title", ["Analysis", "Prerequisites", "Requirements"])
@pytest.mark.parametrize("marker", ["1.", "-"])
def test_a_section_with_steps_is_kept_although_its_title_could_head_notes(title, marker):
    section, trade = f"## {title}\n{marker} Gather prices", f"## Trade\n{SECOND}"
    assert parse_plan(f"{section}\n{trade}").text == f"1. {title}\n1.1 Gather prices\n2. Trade\n2.1 Sell"
    assert parse_plan(f"{trade}\n{section}").text == f"1. Trade\n1.1 Sell\n2. {title}\n2.1 Gather prices"
    between = parse_plan(f"## Get in\n{FIRST}\n{section}\n{trade}")
    assert [step.text for step in between.steps] == ["Get in", title, "Trade"]


@pytest.mark.parametrize("lead", ["", "Proposed plan:", "Currency exchange:"])
@pytest.mark.parametrize("title", ["Reminders:", "**Caveats:**", "Security advice:"])
@pytest.mark.parametrize("notes", ["1. Keep your password safe\n2. Check the rate", "- Check the rate"])
def test_advice_after_a_plan_is_no_section_of_it(lead, title, notes):
    assert parse_plan(f"{lead}\n{FLAT}\n\n{title}\n{notes}").text == FLAT


@pytest.mark.parametrize(
    "text",
    [
        f"Reasoning:\n{MUSING}\n\nSo:\n{FLAT}",
        f"What I know so far:\n{MUSING}\n\nHere is the plan:\n{FLAT}",
        f"Draft plan:\n{MUSING}\n\nFinal plan:\n{FLAT}",
        f"## Plan\n{FLAT}\n## Why it works\n{MUSING}",
        f"Goal: trade\n{FLAT}\n\nTell me if you want:\n- More\n- Less",
        f"Overview:\n{FLAT}\n\nTell me if you want:\n- More",
        f"{FLAT}\n\nNotes:\n{MUSING}",
        f"Inputs:\n1. Account 7\n2. Five dollars\n\nSteps:\n{FLAT}",
        f"Let me think:\n{MUSING}\n\nFinal answer:\n{FLAT}",
        f"## Analysis\n1. Check the rate\n## Final answer\n{FLAT}",
        f"{FLAT}\n\nFinal answer:\n1. You have euros",
        f"Requirements:\n- An account\n- A password\n\nPlan:\n{FLAT}",
        f"## Requirements\n- Account number\n## Exchange\n{FLAT}",
        f"{FLAT}\n\nOnce more, that is:\n{FLAT}",
    ],
)
def test_notes_and_drafts_are_no_part_of_the_plan(text):
    assert parse_plan(text).text == FLAT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Prerequisites:\n{FIRST}\n\nSteps:\n{SECOND}", "2 separate lists"),
        (f"## Requirements\n1. Interview users\n## Trade\n{SECOND}", "2 separate lists"),
        (f"{SECTIONED}\n\nFinal answer:\n1. Euros bought", "2 separate lists"),
        (f"## Option A\n{FLAT}\n## Option B\n{FIRST}", "2 separate lists"),
        (f"{FIRST}\n\nThat opens the account.\n\n{SECOND}", "2 separate lists"),
        (f"Here is the plan:\n{FIRST}\n\nThen trade:\n- Sell", "2 separate lists"),
    ],
)
def test_a_text_whose_plan_is_in_doubt_is_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        parse_plan(text)
