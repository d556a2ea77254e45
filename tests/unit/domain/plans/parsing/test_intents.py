"""The actions that a planner names in square brackets."""

import pytest

from app.domain.plans.parsing.intents import named_in, with_intents
from app.domain.plans.parsing.text import parse_plan


@pytest.mark.parametrize(
    ("step", "named", "text"),
    [
        ("Enter [log_in(account: 24680)]", ["log_in"], "Enter"),
        ("Enter [log_in(account='24680', password=\"a]b\")].", ["log_in"], "Enter."),
        ("[log_in()]: Enter it", ["log_in"], "Enter it"),
        ("Trade [sell(days=['log_in', ['Thu']], at=now())] today", ["sell"], "Trade today"),
        ("Both [log_in(account: 1), sell(amount: 2)]", ["log_in", "sell"], "Both"),
        ("Both [log_in(1)] [sell]", ["log_in", "sell"], "Both"),
        ("Both [log_in -> sell]", ["log_in", "sell"], "Both"),
        ("Enter [[log_in]]", ["log_in"], "Enter"),
        ("Enter [Action: log\\_in]", ["log_in"], "Enter"),
        ("Enter [bank.log_in account=sell]", ["log_in"], "Enter"),
        ("Enter [Log in]", ["log_in"], "Enter"),
        ("Enter [log_in(account: 1", ["log_in"], "Enter"),
        ("Enter [log_in", ["log_in"], "Enter"),
        (
            "Enter [log_in with account 7, and do not sell",
            ["log_in"],
            "Enter with account 7, and do not sell",
        ),
        ("Enter [log_in and trade [sell]", ["log_in", "sell"], "Enter and trade"),
        (f"Enter [log_in(note: {'x' * 300})]", ["log_in"], "Enter"),
        ("[log_in(account: 24680)]", ["log_in"], "Log in (account: 24680)"),
        ("Wait [for the bank to sell]", ["sell"], "Wait [for the bank to sell]"),
        ("Wait [nap(until: sell)] [sic]", [], "Wait [nap(until: sell)] [sic]"),
    ],
)
def test_a_label_is_read_and_leaves_the_text(step, named, text):
    plan, actions = parse_plan(f"1. {step}"), ["log_in", "sell"]
    assert named_in(plan.primaries[0], actions) == named
    (read,) = with_intents(plan, actions).steps
    assert (read.text, read.intends) == (text, next(iter(named), None))


def test_a_whole_call_in_brackets_names_its_action():
    (primary,) = parse_plan("1. Trade [sell(what='buy', days=['Thu'])]").primaries
    assert named_in(primary, ["buy", "sell"]) == ["sell"]


def test_labels_become_intents_and_leave_the_text():
    plan = parse_plan("1. Trade [Buy]\n1.1 Then sell [sell] it [sic]\n2. Rest [nap]\n3. [sell]")
    assert [named_in(primary, ["buy", "sell"]) for primary in plan.primaries] == [
        ["buy", "sell"],
        [],
        ["sell"],
    ]
    read = with_intents(plan, ["buy", "sell"])
    assert [step.intends for step in read.steps] == ["buy", None, "sell"]
    assert read.text == "1. Trade\n1.1 Then sell it [sic]\n2. Rest [nap]\n3. Sell"
