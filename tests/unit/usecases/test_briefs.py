"""What a task's brief does to the measures, and the checks of a task's questions."""

import pytest

from app.usecases.authoring.task_checks import check_task
from app.usecases.evaluation.choices import choose_tasks
from app.usecases.simulation.worlds import FaultyTask
from tests.support.model_server import predicts
from tests.support.solo import Model, Solo
from tests.support.studies import WORLDS, task

WAKE_UP = task("wake-up")
RIGHT = {"action": "create_alarm", "arguments": {"time": "06:15", "days": "Wednesday"}}


def answers(text):
    return lambda person: person.until("answering").press("answer_question", text=text)


def edits(text):
    return lambda person: person.press("edit", step=person.step("get up"), text=text)


def objects(text):
    return lambda person: person.until("deciding").press("feedback", text=text)


def specifies(person):
    person.until("deciding").press("specify", call=RIGHT)


def skips(person):
    person.until("deciding").press("skip")


def answers_and_skips(person):
    skips(answers("6:15")(person))


# What they do, and then acc_e, acc_e_unaided, failure_origin and false_alarm.
CASES = {
    "answers": (answers("6:15"), 1, 1, None, False),
    "declines": (lambda person: person, 0, 0, "brief", None),
    "answers wrongly": (answers("6:45"), 0, 0, "brief", None),
    "edits it in": (edits("At 6:15"), 1, 1, None, None),
    "declines, and corrects the guess": (objects("Make it 6:15"), 1, 0, None, None),
    "declines, and specifies the call": (specifies, 1, 0, None, None),
    "declines, and skips the guess": (skips, 0, 0, "execution", None),
    "answers, and skips the right action": (answers_and_skips, 0, 1, "execution", True),
}


@pytest.mark.parametrize("case", CASES)
def test_the_measures_follow_what_became_of_the_brief(case):
    act, *expected = CASES[case]
    person = Solo(WAKE_UP, may_ask=True)
    act(person)
    assert list(person.measures("acc_e", "acc_e_unaided", "failure_origin", "false_alarm")) == expected


def test_a_model_that_was_told_and_errs_fails_in_execution():
    model = Model().queue(
        predicts("ask_user", question="When?"), predicts("create_alarm", time="18:15", days=["Wednesday"])
    )
    person = Solo.with_model(WAKE_UP, model, may_ask=True, plan_source="fixed")
    assert answers("At quarter past six in the morning!")(person).measures("failure_origin") == ("execution",)


def test_a_wrong_value_that_they_write_into_the_plan_is_the_plans():
    person = Solo(task("sisters-visit"), may_ask=True)
    person.press("edit", step=person.step("favourite"), text="At Juniper Hall")
    assert person.measures("acc_e", "failure_origin") == (0, "plan")


def test_half_a_brief_is_not_enough():
    person = answers("willow terrace")(Solo(task("sisters-visit"), may_ask=True))
    assert person.measures("acc_e", "failure_origin") == (0, "brief")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"action": "pay_card"}, "pay_card is not among the task's actions"),
        ({"about": ("hour",)}, "create_alarm has no parameter hour"),
        ({"about": ("days",)}, r"no pattern has a group \(\?P<days>"),
    ],
)
def test_a_question_that_could_not_work_is_refused(change, reason):
    script = WAKE_UP.script
    script = script.but(questions=(script.questions[0].but(**change),), patterns=script.patterns[:1])
    with pytest.raises(FaultyTask, match=reason):
        check_task(WORLDS, WAKE_UP.but(script=script))


def test_a_task_without_a_brief_or_questions_is_stored_as_before():
    stored = task("alarm").model_dump()
    assert "brief" not in stored
    assert "questions" not in stored["script"]


@pytest.mark.slow
def test_an_evaluation_takes_a_task_with_a_brief_only_by_name():
    assert not any(chosen.brief for chosen in choose_tasks(WORLDS, None, ["all"]))
    assert choose_tasks(WORLDS, None, ["wake-up"]) == [WAKE_UP]
