"""Ways of oversight, planted errors, and what a person may do about one.

A response says by itself what it counts as, so no way of oversight can count it differently. It gives
False where the person gets no chance to respond like that.
"""

from app.domain.tasks.errors import KINDS, PlantedError
from app.domain.trial.features.planted_errors.state import faulty_attempts
from tests.support.studies import task

WATCHING = {"planning": "automatic", "execution": "automatic"}
REVIEWING = WATCHING | {"final_review": True}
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


def at_cancelling(person, stage):
    return person.reach(lambda: person.stage == stage and person.card.action == "cancel_alarm")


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
