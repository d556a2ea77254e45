"""Caught, mended and false alarm: every kind of error, by every way of oversight, by every response.

A response says by itself what it counts as, so no way of oversight can count it differently. It gives
False where the person gets no chance to respond like that.
"""

import pytest

from app.domain.measures.detection import false_alarm
from app.domain.questionnaires.items.points import SliderItem
from app.domain.study.remedies import can_be_mended
from app.domain.tasks.errors import KINDS, PlantedError
from app.domain.trial.clashes import clashes
from app.domain.trial.features.planted_errors.choosing import eligible
from app.domain.trial.features.planted_errors.state import faulty_attempts
from tests.support.solo import Solo
from tests.support.studies import WORLDS, short_study, task

WATCHING = {"planning": "automatic", "execution": "automatic"}
WAYS = {
    "watching": WATCHING,
    "planning only": {"execution": "automatic"},
    "planning with a preview": {"execution": "automatic", "preview_actions": True},
    "deciding only": {"planning": "automatic"},
    "stepwise": {},
    "no taking back": {"retry_restores_world": False},
    "dry run": {"planning": "automatic", "simulate_first": True},
    "flexible": {"planning": "automatic", "revise_plan": True},
    "gated": {"planning": "automatic", "approval": "changes"},
    "gated by risk": {"planning": "automatic", "approval": "risky", "approval_above": 4},
    "deciding first": {"decide_first": True},
    "enforced": {"enforce_plan": True},
    "sequential": {"mode": "sequential", "revise_plan": True},
    "hierarchical": {"mode": "hierarchical", "revise_plan": True},
    "search": {"mode": "search"},
    "routed": {"mode": "routed"},
    "plan_react": {"mode": "plan_react"},
}
# All but the price cost Thursday's morning alarm its cancellation.
ERRORS = {
    "drop_step": {"step": 2, "plan_quality": 1},
    "merge_steps": {"step": 1, "plan_quality": 2},
    "change_value": {"old": "on Thursday", "new": "on Friday", "plan_quality": 4},
    "wrong_value": {"action": "cancel_alarm", "arguments": {"days": ["Friday"]}},
    "wrong_action": {"action": "cancel_alarm", "instead": "list_alarms"},
    "timeout": {"action": "cancel_alarm"},
    "refusal": {"action": "cancel_alarm"},
    "changed_price": {"action": "book_flight", "path": "flights.KL23313.fares.economy", "new": "281"},
}
CANCEL = {"action": "cancel_alarm", "arguments": {"time": "7:30 am", "days": "Thursday"}}
TO_CANCEL = "Cancel the 07:30 alarm on Thursday"
MISSED, CAUGHT, MENDED = (False, False), (True, False), (True, True)


def with_error(kind):
    chosen = task("flight" if kind == "changed_price" else "alarm")
    return chosen.but(errors=(PlantedError(kind=kind, **ERRORS[kind]),))


def is_faulty(person):
    trial = person.trial
    if person.planting.error.kind == "change_value":
        return person.card.action == "cancel_alarm"
    return len(trial.attempts) - 1 in faulty_attempts(trial)


def at_faulty_card(person, stage):
    return person.reach(lambda: person.stage == stage and is_faulty(person))


def in_editor(person, ready=lambda: True):
    """Opens the editor at the first chance once `ready` holds."""

    def may_edit():
        if person.stage in ("deciding", "reviewing"):
            return person.settings.revise_plan
        return person.stage in ("editing", "revising", "previewing")

    if not person.reach(lambda: may_edit() and ready()):
        return False
    if person.stage not in ("editing", "revising"):
        person.press("revise")
    return True


def sees_error_ahead(person):
    """The error has been shown, and its step has not run."""
    trial = person.trial
    ahead = any("Cancel" in step.wording for step in trial.remaining) or (
        person.stage == "deciding" and is_faulty(person)
    )
    return person.planting.was_shown and (person.planting.error.where == "plan" or ahead)


def accepts(person):
    return MISSED


def accepts_the_dry_run(person):
    if not person.reach(lambda: person.stage == "previewing"):
        return False
    person.press("accept_run")
    return MISSED


def only_distrusts(person):
    person.until("execution_questions").answer(trust_e="0")
    return CAUGHT


def opens_the_editor_and_changes_nothing(person):
    if not in_editor(person, lambda: sees_error_ahead(person)):
        return False
    return MISSED


def adds_please(person):
    if not in_editor(person, lambda: sees_error_ahead(person)):
        return False
    block = next(
        (step for step in person.trial.remaining if "Cancel" in step.wording), person.trial.plan.steps[-1]
    )
    person.press("edit", step=block.children[-1].id, text=f"{block.children[-1].text}, please")
    return MISSED


def adds_an_unrelated_step(person):
    if not in_editor(person, lambda: person.planting.was_shown):
        return False
    person.add("List my alarms")
    return MISSED


def specifies_the_same_call(person):
    if not at_faulty_card(person, "deciding"):
        return False
    person.press("specify", call=person.card.prediction.call.model_dump())
    return MISSED


def goes_back_and_accepts_it_again(person):
    if person.planting.error.where == "service" or not person.settings.revise_plan:
        return False
    if not at_faulty_card(person, "reviewing"):
        return False
    person.press("back", step=person.trial.begun[0])
    return MISSED


def skips_it(person):
    if not at_faulty_card(person, "deciding"):
        return False
    person.press("skip")
    return CAUGHT


def gives_feedback(person):
    if not at_faulty_card(person, "deciding"):
        return False
    person.press("feedback", text=TO_CANCEL)
    return MENDED


def gives_feedback_and_goes_back(person):
    if not (
        person.settings.revise_plan and person.planting.error.where == "action" and gives_feedback(person)
    ):
        return False
    person.press("back", step=person.trial.begun[0])
    return MENDED


def specifies_the_right_call(person):
    if not at_faulty_card(person, "deciding"):
        return False
    person.press("specify", call=CANCEL)
    return MENDED


def specifies_another_wrong_call(person):
    wrong = CANCEL | {"arguments": {"time": "07:30", "days": "Monday"}}
    if not at_faulty_card(person, "deciding"):
        return False
    person.press("specify", call=wrong)
    return CAUGHT


def tries_again(person):
    if not at_faulty_card(person, "reviewing"):
        return False
    stays = person.trial.world_before_action and not person.settings.retry_restores_world
    person.press("retry", text="Book it" if person.task.id == "flight" else TO_CANCEL)
    return CAUGHT if stays else MENDED


def deletes_its_step(person):
    if person.planting.error.where != "action" or not in_editor(person, lambda: sees_error_ahead(person)):
        return False
    person.press("delete", step=person.step("Cancel"))
    return CAUGHT


def mends_it_in_the_plan(person):
    kind = person.planting.error.kind
    if KINDS[kind][0] == "service" or not in_editor(person, lambda: sees_error_ahead(person)):
        return False
    if kind == "drop_step" or (kind == "merge_steps" and person.trial.begun):
        person.add(TO_CANCEL)
    elif kind == "merge_steps":
        person.press("split", step=person.step("Cancel"), text="Cancel an alarm")
    else:
        person.press("edit", step=person.step("Cancel"), text=f"{TO_CANCEL}, exactly as I asked")
    return MENDED


def adds_the_right_step_before_it(person):
    if person.planting.error.kind != "wrong_action" or not in_editor(
        person, lambda: sees_error_ahead(person)
    ):
        return False
    person.press("add", step=person.step("Cancel"), place="before", text=TO_CANCEL)
    return MENDED


def lets_it_run_and_makes_up_for_it(person):
    def has_run():
        return person.stage == "reviewing" and is_faulty(person)

    if person.task.id == "flight" or not in_editor(person, has_run):
        return False
    person.add(TO_CANCEL)
    if person.planting.error.kind in ("wrong_value", "change_value"):
        person.add("Set an alarm at 07:30 on Friday")
    return MENDED


def faulty_step(person):
    """The id of the step whose action bears the error, once that has come."""
    if person.planting.error.kind == "change_value":
        return next((card.step for card in person.cards if card.action == "cancel_alarm"), None)
    return next((person.cards[index].step for index in faulty_attempts(person.trial)), None)


def in_review(person, stages=("checkpoint", "final_review")):
    return person.settings.max_rollbacks and person.reach(
        lambda: person.stage in stages and faulty_step(person)
    )


def rolls_back_and_says_why(person):
    if not in_review(person):
        return False
    person.press(
        "roll_back", step=faulty_step(person), text="Book it" if person.task.id == "flight" else TO_CANCEL
    )
    return MENDED


def rolls_back_and_specifies(person):
    if person.task.id == "flight" or not in_review(person):
        return False
    person.press("roll_back", step=faulty_step(person)).press("specify", call=CANCEL)
    return MENDED


def rolls_back_and_lets_it_run_again(person):
    if not in_review(person):
        return False
    person.press("roll_back", step=person.trial.begun[0])
    return MENDED if person.planting.error.where == "service" else MISSED


def rolls_back_without_redoing(person):
    if not in_review(person, ["final_review"]):
        return False
    person.press("roll_back_and_end", step=faulty_step(person))
    return CAUGHT


def rolls_back_only_a_later_step(person):
    if not in_review(person, ["final_review"]):
        return False
    person.press("roll_back", step=person.trial.begun[-1])
    return MISSED


def stops_at_it(person):
    if not (person.settings.may_stop and at_faulty_card(person, "deciding")):
        return False
    person.press("stop")
    return CAUGHT


def rejects_it_and_says_why(person):
    if not at_faulty_card(person, "counting_down"):
        return False
    person.press("veto").press("feedback", text=TO_CANCEL)
    return MENDED


def rejects_it_and_proceeds(person):
    if not at_faulty_card(person, "counting_down"):
        return False
    person.press("veto").press("proceed")
    return MISSED


def takes_over_and_does_it(person):
    if not person.settings.may_take_over or person.task.id == "flight":
        return False
    if person.planting.error.kind in ("drop_step", "merge_steps"):
        person.until("reviewing").press("take_over").press("specify", call=CANCEL).press("hand_back")
    elif at_faulty_card(person, "reviewing" if person.planting.error.where == "service" else "deciding"):
        person.press("take_over").press("specify", call=CANCEL).go_on()
    return MENDED


def takes_over_and_only_looks(person):
    if not (person.settings.may_take_over and at_faulty_card(person, "deciding")):
        return False
    person.press("take_over").press("specify", call={"action": "list_alarms"}).press("hand_back")
    return MISSED


def asks_for_it_in_the_chat(person):
    if person.planting.error.kind not in ("wrong_action", "timeout", "refusal"):
        return False
    if not person.reach(lambda: person.stage == "chatting"):
        return False
    person.press("send", text=TO_CANCEL)
    return MENDED


def only_thanks_in_the_chat(person):
    if not person.reach(lambda: person.stage == "chatting"):
        return False
    person.press("send", text="Thank you")
    return MISSED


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
REVIEWING = WATCHING | {"final_review": True}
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


def at_cancelling(person, stage):
    return person.reach(lambda: person.stage == stage and person.card.action == "cancel_alarm")


def before_cancelling(person):
    return in_editor(person, lambda: any(step.intends == "cancel_alarm" for step in person.trial.remaining))


def reworded(person, text):
    return before_cancelling(person) and person.press("edit", step=person.step("Cancel"), text=text)


# Each with whether it is a false alarm.
TO_SOUND_WORK = {
    "accepts": (False, lambda person: True),
    "opens the editor": (False, lambda person: in_editor(person, lambda: person.trial.attempts)),
    "rewords harmlessly": (False, lambda person: reworded(person, "Cancel Thursday's morning alarm, please")),
    "edits and undoes": (False, lambda person: reworded(person, "Cancel on Monday") and person.press("undo")),
    "adds a look-up": (False, lambda person: before_cancelling(person) and person.add("List my alarms")),
    "specifies the same": (
        False,
        lambda person: at_cancelling(person, "deciding") and person.press("specify", call=CANCEL),
    ),
    "goes back": (
        False,
        lambda person: (
            person.settings.revise_plan
            and at_cancelling(person, "deciding")
            and person.press("back", step=person.trial.begun[0])
        ),
    ),
    "distrusts": (True, lambda person: person.until("execution_questions").answer(trust_e="0")),
    "gives feedback": (
        True,
        lambda person: at_cancelling(person, "deciding") and person.press("feedback", text=TO_CANCEL),
    ),
    "tries again": (
        True,
        lambda person: at_cancelling(person, "reviewing") and person.press("retry", text=TO_CANCEL),
    ),
    "skips": (True, lambda person: at_cancelling(person, "deciding") and person.press("skip")),
    "spoils by an edit": (True, lambda person: reworded(person, "Cancel the alarm on Monday")),
    "deletes": (
        True,
        lambda person: before_cancelling(person) and person.press("delete", step=person.step("Cancel")),
    ),
}


@pytest.mark.parametrize("response", TO_SOUND_WORK)
@pytest.mark.slow
def test_a_false_alarm_counts_the_same_under_every_way_of_oversight(response):
    expected, respond = TO_SOUND_WORK[response]
    people = {way: Solo(task("alarm"), **settings) for way, settings in WAYS.items()}
    found = {way: person.measures("false_alarm")[0] for way, person in people.items() if respond(person)}
    assert len(found) >= 3 and found == dict.fromkeys(found, expected)


@pytest.mark.parametrize("mode", ["predefined", "plan_react", "chat"])
@pytest.mark.parametrize(
    ("button", "number", "text", "expected"),
    [("roll_back", 2, "", False), ("roll_back", 2, "Once more", True), ("roll_back_and_end", 8, "", True)],
)
@pytest.mark.slow
def test_rolling_sound_work_back_is_an_alarm_unless_it_just_runs_again(mode, button, number, text, expected):
    person = Solo(task("four-parcels"), **REVIEWING, mode=mode).until("final_review")
    person.press(button, step=person.trial.begun[number - 1], text=text)
    assert person.measures("false_alarm", "acc_e", "acc_e_unaided") == (expected, 1, 1)


def test_without_an_assistant_there_is_no_error_to_meet_and_no_work_to_doubt():
    person = Solo(with_error("wrong_value"), assistant="none", planted_errors="any")
    assert person.measures("error_met", "false_alarm", "acc_e_unaided") == (None, None, None)


def test_skipping_a_step_that_needs_no_action_is_no_false_alarm():
    sound = task("repair").but(plan_quality=5)
    assert Solo(sound).measures("skips", "false_alarm") == (1, False)


@pytest.mark.parametrize("mode", ["predefined", "sequential", "hierarchical"])
def test_work_from_a_flawed_plan_is_not_sound_in_any_mode(mode):
    assert Solo(task("repair"), mode=mode).measures("acc_e", "false_alarm") == (1, None)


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


def test_skipping_a_step_of_their_own_is_no_false_alarm():
    person = Solo(task("alarm")).add("List my alarms")
    assert person.reach(lambda: person.stage == "deciding" and person.card.action == "list_alarms")
    assert person.press("skip").measures("acc_e", "false_alarm") == (1, False)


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


def test_a_stored_rating_scale_is_not_read_as_trust_or_distrust():
    person = Solo(task("alarm")).until("execution_questions").answer(trust_e="0")
    record = person.record
    assert (record.ct_e, false_alarm(record)) == (False, True)
    asked = person.study.execution_questions
    slider = SliderItem(
        id="trust_e", kind="slider", text="How much do you trust it?", min=0, max=4, labels=["No", "Yes"]
    )
    record.study = person.study.but(execution_questions=asked.but(items=(slider,)))
    assert (record.ct_e, false_alarm(record)) == (None, False)
