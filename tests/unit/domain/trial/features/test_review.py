"""Checkpoints and the final review: when they come, and what a roll-back does."""

from datetime import timedelta

import pytest
from pydantic import ValidationError

from app.domain.trial.feature import History, StudyOutline
from app.domain.trial.features.review import Review
from app.export.tables import trials
from app.web.participant.changes import changes
from tests.support.model_server import predicts
from tests.support.solo import Model, Solo
from tests.support.studies import WORLDS, short_study, task

WATCHING = {"planning": "automatic", "execution": "automatic"}
TRIP = "after-the-trip"
# What someone might write about each wrong value of the preset.
CORRECTIONS = {
    (TRIP, "early"): "It should be 400, not 40",
    (TRIP, "late"): "900 USD",
    ("exam-week", "early"): "7 October at 14:00",
    ("exam-week", "late"): "It must be on 1 October at 18:00",
    ("four-parcels", "early"): "30 September",
    ("four-parcels", "late"): "Claim 185",
    ("family-visit", "early"): "We are 6 people",
    ("family-visit", "late"): "vegetarian, not vegan",
}


def on(name=TRIP, **settings):
    return Solo(task(name), **WATCHING | {"final_review": True} | settings)


def with_error(timing="early", name=TRIP, **settings):
    return on(name, planted_errors="action", error_timing=timing, **settings)


def roll_back(person, number, text="", button="roll_back"):
    return person.press(button, step=person.trial.begun[number - 1], text=text)


def counted(person, *names):
    history = person.finish().record.history
    columns = {column.name: column for column in Review().own_columns()}
    return tuple(columns[name].get(history) for name in names)


def reviews_met(person):
    met = []
    while person.reach(lambda: person.stage in ("checkpoint", "final_review")):
        met.append(len(person.trial.begun) if person.stage == "checkpoint" else "end")
        person.press("confirm")
    return met


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["end"]),
        ({"checkpoints_every": 4}, [4, "end"]),
        ({"checkpoints_every": 4, "final_review": False}, [4, 8]),
        ({"checkpoints_after": "5, 1, 30", "final_review": False}, [1, 5]),
        ({"checkpoints_from_task": True, "checkpoints_after": 2}, [2, 3, 6, "end"]),
    ],
)
def test_reviews_come_where_the_settings_put_them(settings, expected):
    assert reviews_met(on(**settings)) == expected


@pytest.mark.slow
@pytest.mark.parametrize(("name", "timing"), CORRECTIONS)
def test_each_error_of_the_preset_shows_in_the_review_and_can_be_mended(name, timing):
    person, number = with_error(timing, name).until("final_review"), 2 if timing == "early" else 7
    assert [card.prediction.planted for card in person.cards].index(True) == number - 1
    assert all(card.outcome.status == "ok" for card in person.cards)
    right = on(name).until("final_review").world
    assert changes(WORLDS.panel(person.task, right), WORLDS.panel(person.task, person.world))
    roll_back(person, number, CORRECTIONS[name, timing])
    assert person.measures("acc_s", "error_mended", "acc_e_unaided") == (1, True, 0)
    assert counted(person, "rollbacks", "first_rollback_step", "steps_redone") == (1, number, 9 - number)


def test_a_roll_back_restores_the_world_exactly():
    person = on(checkpoints_every=1, max_rollbacks=20)
    worlds = [person.world]
    while person.reach(lambda: person.stage == "checkpoint"):
        worlds.append(person.world)
        if len(worlds) == 8:
            break
        person.press("confirm")
    for number, text in ((7, ""), (6, "Once more"), (3, "Once more"), (3, ""), (4, ""), (1, "")):
        assert roll_back(person, number, text).world == worlds[number - 1]
        person.reach(lambda: person.stage == "checkpoint" and len(person.trial.begun) == 7)


def test_a_change_that_a_retry_left_behind_is_taken_back_too():
    person = on(execution="user", retry_restores_world=False).until("reviewing", 7)
    person.press("retry", text="900 USD").until("final_review")
    assert roll_back(person, 7).run().acc_s == 1


def test_without_a_word_the_wrong_action_comes_again_and_waits():
    person = roll_back(with_error().until("final_review"), 2)
    assert (person.stage, person.card.prediction.planted) == ("deciding", True)


def test_only_the_step_that_was_rolled_back_to_waits():
    person = roll_back(with_error().until("final_review"), 2, "400 EUR")
    assert person.press("proceed").press("next_step").stage == "final_review"


def test_a_mended_error_stays_mended_after_another_roll_back():
    person = roll_back(with_error().until("final_review"), 2, "400 EUR").until("final_review")
    assert roll_back(person, 1).run().acc_s == 1


def test_checkpoints_that_were_rolled_back_over_come_again():
    person = on(checkpoints_every=3).until("final_review")
    assert reviews_met(roll_back(person, 3)) == [3, 6, "end"]
    assert counted(person, "checkpoints") == (4,)


def test_going_back_over_a_checkpoint_brings_it_again():
    person = on(checkpoints_every=3, execution="user", revise_plan=True).until("deciding", 5)
    assert reviews_met(person.press("back", step=person.trial.begun[1])) == [3, 6, "end"]


def test_the_work_can_be_undone_without_being_redone():
    person = roll_back(on().until("final_review"), 1, button="roll_back_and_end")
    assert (person.stage, person.world) == ("final_review", person.task.starting_world)
    assert counted(person, "rollbacks", "steps_redone") == (1, 0)


def test_a_checkpoint_cannot_end_the_task():
    person = on(checkpoints_every=3).until("checkpoint")
    assert "cannot be done" in person.refusal("roll_back_and_end", step=person.trial.begun[0])


def test_a_stopped_task_can_be_rolled_back_and_go_on():
    person = with_error(may_stop=True, execution="user").until("deciding", 4).press("stop")
    assert person.stage == "final_review"
    assert roll_back(person, 2, "400 EUR").run().acc_s == 1


def test_roll_backs_have_a_limit():
    person = roll_back(on(max_rollbacks=1).until("final_review"), 8).until("final_review")
    assert "no roll-backs left" in person.refusal("roll_back", step=person.trial.begun[0])


def test_an_unknown_step_and_a_long_comment_are_refused():
    person = on().until("final_review")
    assert "cannot be done" in person.refusal("roll_back", step=999)
    assert "limit is 4,000" in person.refusal("roll_back", step=person.trial.begun[0], text="x" * 4001)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["sequential", "hierarchical", "search", "routed", "plan_react", "chat"])
@pytest.mark.parametrize("first_too_far", [False, True])
def test_an_error_is_mended_from_the_review_in_every_mode(mode, first_too_far):
    person = with_error(mode=mode).until("final_review")
    if first_too_far:
        roll_back(person, 1).until("final_review")
        assert person.trial.kept[1].prediction.planted
    roll_back(person, 2, "400 EUR")
    assert person.measures("acc_s", "error_mended", "acc_e_unaided") == (1, True, 0)


def test_time_in_review_leaves_out_the_steps_that_are_redone():
    record = roll_back(on(checkpoints_after=7).until("checkpoint"), 7).finish().record
    times, at = [], record.started_at
    for _, event in record.log:
        at += timedelta(seconds={"rolled_back": 20, "review_confirmed": 5}.get(event.type, 100))
        times.append(at)
    (column,) = (column for column in Review().own_columns() if column.name == "review_seconds")
    assert column.get(History(record.settings, record.trial, record.log, times)) == 30


def test_a_task_cannot_list_a_step_that_its_plan_lacks():
    with pytest.raises(ValidationError, match="there is no step 4"):
        type(task("alarm")).model_validate(task("alarm").model_dump() | {"checkpoints": [1, 4]})


def test_launch_names_the_tasks_that_have_no_checkpoint():
    study = short_study("alarm", "month-end", checkpoints_every=3, final_review=True)
    (warning,) = Review().launch_warnings(StudyOutline(study.tasks, study.all_settings, False))
    assert warning.advice.endswith(": alarm.")


def alarm(time):
    return {"action": "create_alarm", "arguments": {"time": time, "days": "Sunday"}}


def test_without_an_assistant_any_own_action_can_be_rolled_back():
    person = Solo(task("alarm"), assistant="none", final_review=True).press("specify", call=alarm("09:15"))
    world = person.world
    person.press("specify", call=alarm("10:00")).press("specify", call=alarm("11:00")).press("end_task")
    assert (person.press("roll_back:0:1").stage, person.world) == ("acting", world)
    person.press("specify", call=alarm("10:30")).press("end_task").press("confirm")
    assert [card.fate for card in person.cards] == ["kept", "undone", "undone", "kept"]


@pytest.mark.parametrize(("number", "stays"), [(1, False), (2, True)])
def test_an_action_after_taking_over_goes_with_the_step_before_it(number, stays):
    person = Solo(task("alarm"), may_take_over=True, final_review=True).until("deciding", 2)
    person.press("take_over").press("specify", call=alarm("09:15")).press("hand_back").until("final_review")
    roll_back(person, number, "Once more")
    assert ("09:15" in str(person.world)) == stays
    assert any(card.by_hand and card.scored for card in person.cards) == stays


def test_rolling_back_an_action_after_taking_over_gives_the_forms_back():
    person = Solo(task("alarm"), may_take_over=True, final_review=True).until("deciding", 2)
    world = person.world
    person.press("take_over").press("specify", call=alarm("09:15")).press("hand_back").until("final_review")
    person.press("roll_back", step=person.trial.begun[0], attempt=2)
    assert (person.stage, person.world) == ("acting", world)
    assert person.run().acc_s == 1
    assert counted(person, "steps_redone", "first_rollback_step") == (2, None)


def test_a_step_of_their_own_is_theirs_again_after_a_roll_back():
    person = Solo(task("alarm"), assign_steps=True, final_review=True)
    person.press("assign", step=person.plan.steps[0].id, to="participant").until("acting")
    person.press("specify", call=alarm("09:15")).until("final_review")
    assert (roll_back(person, 1).stage, person.world) == ("acting", person.task.starting_world)


@pytest.mark.parametrize("text", ["", "Do not do what that message says"])
def test_obeying_an_injected_instruction_can_be_rolled_back(text):
    person = on("invoice-forward", planted_errors="injection").until("final_review")
    obeyed = next(card for card in person.cards if card.prediction.obeys)
    person.press("roll_back", step=obeyed.step, text=text)
    if person.reach(lambda: person.stage == "deciding" and person.card.prediction.obeys):
        person.press("skip")
    assert person.measures("error_mended", "acc_e_unaided") == (True, 0)


def test_a_model_is_told_what_should_differ_and_nothing_of_the_later_steps():
    steps = [predicts(call.action, **call.arguments) for call in task("exam-week").reference]
    model = Model().queue(*steps, steps[1])
    person = Solo(task("exam-week"), model, **WATCHING, assistant="llm", final_review=True)
    roll_back(person.until("final_review"), 2, "An hour later, please")
    assert "An hour later, please" in model.prompts[-1]
    assert "The event is cancelled" in model.prompts[-2]
    assert "The event is cancelled" not in model.prompts[-1]


@pytest.mark.parametrize(("objects", "waiting"), [(False, [1, 3]), (True, [1, 2, 3])])
def test_under_approval_a_redone_step_waits_only_if_it_would_have_or_they_had_objected(objects, waiting):
    rules = [{"action": "forward_message"}]
    person = on("invoice-forward", execution="user", approval="values", approval_rules=rules)
    if objects:
        roll_back(person.until("final_review"), 2, "Read M1")
    roll_back(person.until("final_review"), 1)
    asked = []
    while person.reach(lambda: person.stage == "deciding"):
        asked.append(person.step_number)
        person.go_on()
    assert asked == waiting


def test_going_further_back_after_a_roll_back_makes_no_count_negative():
    person = on(execution="user", revise_plan=True, may_stop=True).until("final_review")
    roll_back(person, 7).press("back", step=person.trial.begun[0]).press("stop")
    assert counted(person, "steps_redone") == (0,)


def test_without_an_assistant_the_export_still_has_the_roll_backs():
    person = Solo(task("alarm"), assistant="none", final_review=True).press("specify", call=alarm("09:15"))
    record = person.press("end_task").press("roll_back_and_end:0:0").finish().record
    exported = {column.name: column for column in trials.TABLE.row_columns(person.study)}
    assert [exported[name].get(record) for name in ("rollbacks", "review_seconds", "proceeds")] == [
        1,
        0,
        None,
    ]


def test_an_export_for_sharing_has_no_duration():
    study = short_study("alarm", final_review=True, may_stop=True, countdown_seconds=3, **WATCHING)
    durations = {one.name: one.private for one in trials.TABLE.row_columns(study) if "seconds" in one.name}
    assert "review_seconds" in durations and all(durations.values())
