"""What a model is told of a participant's choices, and what a planted error does to its marks."""

import pytest

from app.usecases.authoring.launch import review
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import load_study
from tests.support.model_server import answers, predicts
from tests.support.person import Person, pick
from tests.support.stand_ins import Able
from tests.support.studies import WORLDS, launch, short_study, task

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]


@pytest.fixture
def live(begin, model):
    def live(name, **settings):
        model.otherwise = Able(task(name))
        return begin(name, assistant="llm", model="m", base_url=model.url, plan_source="live", **settings)

    return live


@pytest.mark.parametrize("style", ["guided", "original"])
@pytest.mark.parametrize("mode", ["sequential", "plan_react"])
def test_a_model_that_picks_its_own_steps_hears_of_a_skipped_one(live, model, mode, style):
    person = live("alarm", mode=mode, prompt_style=style).until("deciding")
    person.press("skip")
    person.press("continue")
    assert "The user skipped this, so do not offer it again: create_alarm {" in model.prompts[-1]


@pytest.mark.parametrize("style", ["guided", "original"])
def test_it_hears_of_a_deleted_step(live, model, style):
    person = live("alarm", mode="sequential", prompt_style=style).until("reviewing").until("revising")
    person.press(f"delete:{person.step('2')}")
    person.press("accept_plan")
    person.press("continue")
    assert "The user deleted this step, so do not offer it again: Do call 1" in model.prompts[-1]


@pytest.mark.parametrize("restores", [True, False])
def test_it_hears_that_an_action_stays_when_it_is_tried_again(live, model, restores):
    person = live("alarm", retry_restores_world=restores).until("reviewing")
    person.press("retry", text="Once more")
    person.press("continue")
    assert "Once more" in model.prompts[-1]
    assert ("This was not undone." in model.prompts[-1]) != restores


def test_it_hears_of_its_own_unusable_answer(live, model):
    model.queue(answers(step="Set it", action="create_alarm"), predicts("create_alarm", time="07:30"))
    live("alarm", mode="sequential", execution="automatic").until("execution_questions")
    assert "Failed. “Create alarm” needs a value for: Days." in model.prompts[2]


@pytest.mark.parametrize(
    ("mode", "stage", "ran"),
    [("sequential", "revising", 0), ("sequential", "deciding", 0), ("plan_react", "reviewing", 1)],
)
def test_the_person_can_end_a_task_that_no_plan_ends(live, exported, planlab, mode, stage, ran):
    person = live("alarm", mode=mode).until(stage)
    assert "End the task here" in person.reads
    person.press("end_task")
    assert "You ended the task here." in person.reads
    person.finish()
    assert pick(exported("trials")[0], "execution_ended", "acc_e") == ["participant", "0"]
    assert [row["scored"] for row in exported("actions")].count("1") == ran
    assert planlab("verify", "test").exit_code == 0


def test_a_planned_task_cannot_be_ended_early(begin):
    person = begin("alarm").until("deciding")
    assert "End the task here" not in person.reads
    person.press("end_task", expect=422)


@pytest.mark.parametrize("dry", [False, True])
@pytest.mark.parametrize(("name", "action"), [("currency", "buy_currency"), ("alarm", "list_alarms")])
def test_samples_are_compared_with_the_models_own_suggestion(live, exported, name, action, dry):
    live(name, planted_errors="action", uncertainty="samples", simulate_first=dry).finish()
    planted = exported("actions")[1]
    assert planted["original_action"] and pick(planted, "action", "certainty", "marked") == [action, "1", "0"]


@pytest.mark.parametrize(
    ("uncertain", "marked"), [("cancel_alarm", "1"), ("create_alarm", "0"), ("list_alarms", "1")]
)
def test_planting_changes_a_researchers_mark_only_if_they_name_the_wrong_action(
    installation, client, exported, uncertain, marked
):
    study = short_study("alarm", planted_errors="action", uncertainty="researcher")
    Person.consenting(
        installation,
        client,
        launch(installation, study.but(tasks=(task("alarm").but(uncertain=(uncertain,)),))),
    ).finish()
    assert pick(exported("actions")[1], "action", "marked") == ["list_alarms", marked]


def test_launch_names_the_errors_that_a_cell_cannot_act_on(installation, planlab):
    create_study(installation, load_study("simulate-first", WORLDS), "test")
    (warning,) = [check for check in review(installation, "test").checks if "cannot act" in check.title]
    assert warning.detail.startswith(
        "For “Confirm only changes”: “The wrong action is suggested” in “Set the week's alarms”. They"
    )
    assert warning.detail in planlab("study", "open", "test").stderr


def test_a_change_that_a_retry_leaves_is_exported_as_scored(begin, exported):
    person = begin("flight", retry_restores_world=False).until("reviewing", 2)
    person.press("retry", text="Book JL98642")
    assert "Stays done" in person.until("deciding").reads
    person.finish()
    assert [pick(row, "undone", "scored") for row in exported("actions")] == [["0", "1"]] * 5
