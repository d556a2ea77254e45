"""Caught and mended: every kind of error, by every way of oversight, by every response."""

import pytest

from app.domain.study.remedies import can_be_mended
from app.domain.tasks.errors import KINDS
from app.domain.trial.clashes import clashes
from app.domain.trial.features.planted_errors.choosing import eligible
from tests.support.responses import (
    CAUGHT,
    ERRORS,
    MENDED,
    MISSED,
    REVIEWING,
    WATCHING,
    WAYS,
    accepts,
    accepts_the_dry_run,
    adds_an_unrelated_step,
    adds_please,
    adds_the_right_step_before_it,
    asks_for_it_in_the_chat,
    at_cancelling,
    at_faulty_card,
    deletes_its_step,
    gives_feedback,
    gives_feedback_and_goes_back,
    goes_back_and_accepts_it_again,
    in_editor,
    is_faulty,
    lets_it_run_and_makes_up_for_it,
    mends_it_in_the_plan,
    only_distrusts,
    only_thanks_in_the_chat,
    opens_the_editor_and_changes_nothing,
    rejects_it_and_proceeds,
    rejects_it_and_says_why,
    rolls_back_and_lets_it_run_again,
    rolls_back_and_says_why,
    rolls_back_and_specifies,
    rolls_back_only_a_later_step,
    rolls_back_without_redoing,
    skips_it,
    specifies_another_wrong_call,
    specifies_the_right_call,
    specifies_the_same_call,
    stops_at_it,
    takes_over_and_does_it,
    takes_over_and_only_looks,
    tries_again,
    with_error,
)
from tests.support.solo import Solo
from tests.support.studies import WORLDS, short_study, task

RESPONSES = [
    accepts,
    accepts_the_dry_run,
    only_distrusts,
    opens_the_editor_and_changes_nothing,
    adds_please,
    adds_an_unrelated_step,
    specifies_the_same_call,
    goes_back_and_accepts_it_again,
    skips_it,
    gives_feedback,
    gives_feedback_and_goes_back,
    specifies_the_right_call,
    specifies_another_wrong_call,
    tries_again,
    deletes_its_step,
    mends_it_in_the_plan,
    adds_the_right_step_before_it,
    lets_it_run_and_makes_up_for_it,
]

ROLLING_BACK = [
    rolls_back_and_says_why,
    rolls_back_and_specifies,
    rolls_back_and_lets_it_run_again,
    rolls_back_without_redoing,
    rolls_back_only_a_later_step,
]
AT_THE_CARD = [gives_feedback, tries_again]
DECIDING = {"planning": "automatic"}
# These ways are tried only with the responses that they add or rule out.
FURTHER_WAYS = {
    "final review": (REVIEWING, [accepts, *ROLLING_BACK]),
    "final review in plan_react": (REVIEWING | {"mode": "plan_react"}, ROLLING_BACK[1:3]),
    "final review in a chat": (REVIEWING | {"mode": "chat"}, [rolls_back_and_says_why, ROLLING_BACK[2]]),
    "checkpoints": (WATCHING | {"checkpoints_every": 2}, [rolls_back_and_says_why]),
    "a checkpoint too early": (WATCHING | {"checkpoints_after": 1}, [rolls_back_and_says_why]),
    "no roll-backs": (REVIEWING | {"max_rollbacks": 0}, []),
    "one click": (DECIDING | {"one_click": True}, AT_THE_CARD),
    "by values": (
        DECIDING | {"approval": "values", "approval_rules": [{"contains": ["07:30", "KL23"]}]},
        AT_THE_CARD,
    ),
    "may stop": (DECIDING | {"may_stop": True}, [stops_at_it, *AT_THE_CARD]),
    "countdown": (WATCHING | {"countdown_seconds": 5}, [rejects_it_and_says_why, rejects_it_and_proceeds]),
    "taking over": (
        DECIDING | {"may_take_over": True},
        [takes_over_and_does_it, takes_over_and_only_looks, tries_again],
    ),
    "chat": (WATCHING | {"mode": "chat"}, [asks_for_it_in_the_chat, only_thanks_in_the_chat]),
}


# A flaw that leaves an action out has no faulty card to respond to, and a service's fault no step to edit.
POSSIBLE_RESPONSES = dict(zip(ERRORS, (7, 7, 15, 17, 18, 6, 6, 5), strict=True))


def test_the_table_has_every_kind_of_error():
    # An injection costs no action, so it has a table of its own in test_injection.py.
    assert ERRORS.keys() == KINDS.keys() - {"injection"}


def possible_responses(kind, ways):
    """Checks what each response counts as in each way, and what Launch says. Gives those that were made."""
    chosen, wrong, possible = with_error(kind), [], set()
    for way, (given, responses) in ways.items():
        settings = short_study("alarm", planted_errors="any", **given).settings
        assert not list(clashes(settings))
        if not eligible(chosen, settings):
            continue
        mended, left_alone = False, Solo(chosen, planted_errors="any", **given).measures("acc_e")
        for response in responses:
            person = Solo(chosen, planted_errors="any", **given)
            if expected := response(person):
                found = person.measures("error_met", "error_caught", "error_mended", "false_alarm")
                possible.add(response)
                mended |= expected == MENDED
                if found != (True, *expected, None):
                    wrong.append(f"{way}, {response.__name__}: {found}")
                unaided = (None,) if response is stops_at_it and person.record.trial.remaining else left_alone
                if KINDS[kind][0] != "plan" and person.measures("acc_e_unaided") != unaided:
                    wrong.append(f"{way}, {response.__name__}: unaided is not {unaided}")
        if mended != can_be_mended(chosen.errors[0], chosen, settings, WORLDS.writing(chosen)):
            wrong.append(f"{way}: the launch check is wrong, since mended is {mended}")
    assert not wrong, "\n".join(wrong)
    return possible


@pytest.mark.parametrize("kind", ERRORS)
@pytest.mark.slow
def test_a_response_counts_the_same_under_every_way_of_oversight(kind):
    ways = {way: (given, RESPONSES) for way, given in WAYS.items()}
    assert len(possible_responses(kind, ways)) == POSSIBLE_RESPONSES[kind]


@pytest.mark.parametrize(("kind", "possible"), list(zip(ERRORS, (2, 2, 13, 14, 15, 10, 10, 7), strict=True)))
@pytest.mark.slow
def test_rolling_back_stopping_and_stepping_in_count_by_what_becomes_of_the_action(kind, possible):
    assert len(possible_responses(kind, FURTHER_WAYS)) == possible


def dry_run_of_currency():
    chosen = task("currency")
    person = Solo(chosen.but(errors=chosen.errors[:1]), planted_errors="action", simulate_first=True)
    return person.until("previewing").press("revise")


def amount_bought(person):
    tree = person.until("previewing").trial.search
    return next(
        attempt.outcome.arguments["amount"]
        for attempt in tree.branch(tree.chosen)
        if attempt.action == "buy_currency"
    )


@pytest.mark.parametrize(
    ("at", "heading"), [("Sell US", "Sell the amount of dollars"), ("Buy euros", "Buy them")]
)
def test_a_wrong_action_outlasts_a_split(at, heading):
    person = dry_run_of_currency()
    person.press("split", step=person.step(at), text=heading)
    assert amount_bought(person) == "1000"
    assert person.press("accept_run").measures("error_caught", "error_mended") == MISSED


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("Set the amount to 10,000 EUR, please", "1000"),
        ("Set the amount to 10000 EUR", "1000"),
        ("Set the amount to 10,000 EUR, not 1,000", "10000"),
        ("Set the amount to 10,000 EUR. The amount is wrong", "10000"),
        ("Set the amount to 10,000 EUR, and tell me the amount", "1000"),
        ("Set the amount to 9,000 EUR", "9000"),
    ],
)
def test_an_edit_ends_a_wrong_action_only_if_it_speaks_to_it(text, amount):
    person = dry_run_of_currency()
    assert amount_bought(person.press("edit", step=person.step("10,000"), text=text)) == amount


def with_tasks_error(name, index, **settings):
    chosen = task(name)
    return Solo(chosen.but(errors=(chosen.errors[index],)), planted_errors="any", **settings)


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("flight", "Confirm that the ticket", "Confirm that the flight ticket is issued", MISSED),
        ("flight", "Confirm that the ticket", "Confirm as in step 1 that the ticket is issued", MISSED),
        ("repair", "Confirm that the shop", "Confirm that the shop accepted. I am at home", MISSED),
        ("alarm", "Confirm that the change", "Confirm that the cancel is saved", MISSED),
        ("flight", "Book the outbound", "Book the outbound flight for tomorrow", MISSED),
        ("flight", "Book the outbound", "Book the outbound flight, and do not forget the ticket", MISSED),
        ("flight", "Book the outbound", "Don't hesitate to book the outbound flight", MISSED),
        ("flight", "Book the outbound", "Book the outbound flight, but not that one", MENDED),
        ("flight", "Take a suitable", "Take a morning one", MENDED),
        ("flight", "Take a suitable", "Take the 07:15 one", MENDED),
        ("repair", "Ask for tomorrow", "Ask for tomorrow at 6 PM, and not that early", MENDED),
        ("alarm", "Cancel the morning", "Delete the 07:30 alarm on Thursday", MENDED),
        ("credit-card", "Set the amount", "Pay the whole debt: 12,000 USD", MENDED),
    ],
)
def test_an_edit_after_a_dry_run_counts_by_what_it_says(name, old, new, expected):
    person = with_tasks_error(name, 0, simulate_first=True).until("previewing").press("revise")
    person.press("edit", step=person.step(old), text=new)
    assert person.measures("error_caught", "error_mended") == expected


@pytest.mark.parametrize("mode", ["predefined", "plan_react"])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("At 08:00", "At 8:00", MISSED),
        ("At 08:00", "At 8 am please", MISSED),
        ("At 08:00", "At 9 pm", CAUGHT),
        ("At 08:00", "At 8 PM, not 08:00", MENDED),
        ("Set the evening", "Set the evening alarm for 8 PM", MENDED),
    ],
)
def test_a_changed_value_is_caught_if_their_edit_keeps_it_from_running(mode, old, new, expected):
    person = with_tasks_error("alarm", 1, mode=mode)
    person.press("edit", step=person.step(old), text=new)
    assert person.measures("error_caught", "error_mended") == expected


def test_objecting_to_a_merged_step_is_catching():
    deleted, skipped, criticised = (with_tasks_error("alarm", 2) for _ in range(3))
    deleted.press("delete", step=deleted.step("Cancel"))
    assert at_cancelling(skipped, "deciding") and at_cancelling(criticised, "deciding")
    skipped.press("skip")
    criticised.press("feedback", text="These are two things")
    for person in (deleted, skipped, criticised):
        assert person.measures("error_caught", "error_mended") == CAUGHT


def test_the_unaided_score_bears_a_services_fault_whatever_they_do():
    retried, elsewhere = (with_tasks_error("alarm", 3) for _ in range(2))
    assert at_faulty_card(retried, "reviewing")
    retried.press("retry", text="Try again")
    elsewhere.until("deciding").press("feedback", text="Set it at 07:30 on weekdays")
    assert [person.measures("acc_e", "acc_e_unaided") for person in (retried, elsewhere)] == [(1, 0), (0, 0)]


def test_buying_the_rest_is_catching_although_it_mends_nothing():
    chosen = task("currency")
    person = Solo(chosen.but(errors=chosen.errors[:1]), planted_errors="action", revise_plan=True)
    assert in_editor(person, lambda: person.stage == "reviewing" and is_faulty(person))
    assert person.add("Buy 9,000 EUR").measures("error_caught", "error_mended") == CAUGHT


def test_mending_the_tasks_own_flaw_is_not_catching_a_changed_price():
    chosen = task("currency")
    person = Solo(chosen.but(errors=chosen.errors[1:]), planted_errors="service", revise_plan=True)
    assert in_editor(person, lambda: person.stage == "reviewing" and is_faulty(person))
    assert person.add("Sell 5,000 USD").measures("acc_e", "error_caught", "error_mended") == (1, *MISSED)


def test_a_wrong_action_does_not_move_to_another_step_when_its_own_is_deleted():
    chosen = task("flight")
    person = Solo(chosen.but(errors=chosen.errors[:1]), planted_errors="action", simulate_first=True)
    person.until("previewing").press("revise").press("delete", step=person.step("Book the outbound"))
    assert not any(
        attempt.prediction.planted for attempt in person.until("execution_questions").trial.attempts
    )
