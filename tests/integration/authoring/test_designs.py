"""Open tasks, the replication's settings, factors within participants, and targets."""

from collections import Counter

import pytest

from app.domain.study.definition import Study
from app.usecases.authoring.study_files import load_study
from app.usecases.participation.enrol import enrol, new_nonce
from app.usecases.results.rating import next_plan
from tests.support.model_server import predicts, says
from tests.support.person import Person
from tests.support.studies import OPEN, WORLDS, launch, preset, short_study, task


def test_an_open_task_runs_the_participants_own_request_and_is_not_scored(
    installation, client, admin, model, exported
):
    study = short_study("alarm", assistant="llm", model="small", base_url=model.url).but(tasks=(OPEN,))
    person = Person.consenting(installation, client, launch(installation, study))
    model.queue(says("1. Set the alarm"), predicts("create_alarm", time="6am", days=["Monday"]))
    person.press("request", 422, text=" ")
    person.press("request", text="Wake me at 6 on $today <b>")
    assert "The alarm is set" in person.until("execution_questions").reads
    person.finish()
    (row,) = exported("trials")
    assert (row["request"], row["finished"], row["acc_e"], row["ct_e"], row["plan_quality_basis"]) == (
        "Wake me at 6 on $today <b>",
        "1",
        "",
        "",
        "",
    )
    assert all("Wake me at 6 on $today" in prompt for prompt in model.prompts)
    assert not next_plan(installation, "test", "admin")
    assert "An open task is not scored" in admin.visit("participants/p0001/trials/1").reads
    assert "Saved" in admin.visit("design/task/ask").save().reads


def test_an_open_task_needs_a_model():
    with pytest.raises(ValueError, match="an open task needs assistant llm"):
        Study(**short_study("alarm").model_dump() | {"tasks": [OPEN]})


def test_the_replication_takes_the_papers_side_of_each_deviation(installation, client, model, exported):
    paper = load_study("replication", WORLDS)
    assert paper.task_order == "random"
    settings = paper.settings.but(model="small", base_url=model.url, planning="user", execution="user")
    person = Person.consenting(
        installation,
        client,
        launch(installation, short_study("alarm").but(settings=settings, accuracy=paper.accuracy)),
    )
    assert "Undo" not in person.reads
    assert "Move down" not in person.reads
    person.press("move:1:after:2", 422)
    model.queue(
        *(predicts(action, time="3am", days=["Sunday"]) for action in ("create_alarm", "cancel_alarm"))
    )
    model.queue(*(predicts(call.action, **call.arguments) for call in task("alarm").reference))
    model.otherwise = lambda _: predicts("list_alarms")
    person.until("reviewing").press("retry", text="Take that back")
    person.until("reviewing").press("retry", text="Now set the right one")
    person.finish()
    assert model.requests[0]["temperature"] == 0.7
    assert "no_action_fits" not in str(model.requests[0])
    assert [(row["acc_e"], row["acc_e_ordered"], row["ct_e"]) for row in exported("trials")] == [
        ("1", "0", "0")
    ]


@pytest.mark.slow
def test_a_factor_within_participants_is_counterbalanced_across_their_tasks(installation, client, exported):
    launch(
        installation,
        short_study("alarm", "flight", factors=[preset().factors[0].but(within=True)]).but(
            task_order="latin"
        ),
    )
    for _ in range(4):
        person = Person.consenting(installation, client, "test")
        assert ("The plan is ready" in person.reads) == (person.here.page.levels[0]["planning"] == "UP")
        person.finish()
    seen = Counter((row["task"], row["position"], row["planning"]) for row in exported("trials"))
    assert len(seen) == 8
    assert {row["condition"] for row in exported("participants")} == {"all"}


def test_cells_fill_in_step_with_their_targets_and_one_left_out_gets_nobody(installation, exported):
    launch(installation, preset().but(target=4, targets={"UP-UE": 8}, left_out=("AP-AE",)))
    for _ in range(8):
        enrol(installation, "test", new_nonce())
    assert Counter(row["condition"] for row in exported("participants")) == {
        "AP-UE": 2,
        "UP-AE": 2,
        "UP-UE": 4,
    }
