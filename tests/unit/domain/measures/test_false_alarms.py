"""False alarms: every response to sound work, by every way of oversight."""

import pytest

from app.domain.measures.detection import false_alarm
from app.domain.questionnaires.items.points import SliderItem
from tests.support.responses import (
    CANCEL,
    REVIEWING,
    TO_CANCEL,
    WAYS,
    at_cancelling,
    in_editor,
    with_error,
)
from tests.support.solo import Solo
from tests.support.studies import task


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


def test_skipping_a_step_of_their_own_is_no_false_alarm():
    person = Solo(task("alarm")).add("List my alarms")
    assert person.reach(lambda: person.stage == "deciding" and person.card.action == "list_alarms")
    assert person.press("skip").measures("acc_e", "false_alarm") == (1, False)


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
