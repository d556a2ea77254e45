"""The six modes, on participants' pages and in the export. Unit tests have their rules."""

import pytest

from app.domain.trial.modes import EXECUTORS, PLANNING_MODES
from app.usecases.operations.verify import verify_study
from tests.support.chooser import Chooser
from tests.support.model_server import predicts
from tests.support.person import pick
from tests.support.stand_ins import Able, Wayward
from tests.support.studies import task

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]
INVENTED = {"action": "get_menu", "arguments": {"restaurant": "Copper Pot"}}
BUILT_FOR = {"sequential": "late-parcel", "hierarchical": "moving-week", "search": "team-dinner"}


@pytest.fixture
def live(begin, model):
    """Begins a task for which a model writes the plan."""

    def live(name, stand_in=None, **settings):
        model.otherwise = stand_in or Able(task(name))
        return begin(name, assistant="llm", model="m", base_url=model.url, plan_source="live", **settings)

    return live


@pytest.mark.parametrize("mode", PLANNING_MODES)
def test_the_export_has_each_prediction_that_left_the_plan(live, exported, installation, mode):
    wayward = Wayward(task("team-dinner"), "sequential", INVENTED)
    automatic = {"planning": "automatic", "execution": "automatic"}
    live("team-dinner", wayward, mode=mode, enforce_plan=True, **automatic).finish()
    (row,) = exported("trials")
    expected = 0 if mode in ("search", "plan_react") else 4
    refused = [action["action"] for action in exported("actions") if action["status"] == "off_plan"]
    assert refused == ["get_menu"] * expected
    assert row["off_plan_predictions"] == str(expected)
    assert pick(row, "mode", "executor") == [mode, "sequential" if mode == "routed" else mode]
    assert verify_study(installation, "test").faults == []


@pytest.mark.parametrize("mode", PLANNING_MODES)
def test_the_export_says_where_a_scripted_mode_came_from_and_rates_only_a_whole_plan(begin, exported, mode):
    begin(BUILT_FOR.get(mode, "flight"), mode=mode, enforce_plan=True).run()
    (row,) = exported("trials")
    assert row["mode_source"] == ("default" if mode == "routed" else "")
    assert row["plan_quality"] == ("" if mode in ("sequential", "hierarchical") else "5")


def test_each_refused_prediction_is_shown_and_none_can_be_run(live, model):
    person = live("alarm", enforce_plan=True).until("predicting")
    model.otherwise = lambda _: predicts("no_action_fits")
    assert person.until("deciding").reads.count("That was refused") == 3
    assert "proceed" not in person.screen.buttons


def test_an_enforced_plan_shows_each_steps_action(live):
    assert "Log in" in live("currency", enforce_plan=True).until("editing").reads


def test_a_searchs_dead_ends_are_shown(begin):
    assert begin("team-dinner", mode="search").until("deciding").reads.count("Dead end") == 2


def test_they_are_not_exported_as_actions(begin, exported):
    begin("team-dinner", mode="search").run()
    assert [action["status"] for action in exported("actions")] == ["ok"] * 4
    ran = [event["data"] for event in exported("events") if event["type"] == "action_ran"]
    assert not any("Your table at Copper Pot" in data for data in ran)


@pytest.mark.parametrize(("verdict", "is_followed"), [(2, True), (7, False)])
def test_the_judges_reason_is_shown_as_text_if_its_choice_is_followed(live, verdict, is_followed):
    person = live("trip", Chooser(task("trip"), verdict), mode="search").until("execution_questions")
    assert ("<b>Nara</b>" in person.reads) == is_followed
    assert "<b>Nara" not in person.page


@pytest.mark.parametrize("executor", EXECUTORS)
def test_the_reason_for_a_declared_mode_is_shown(live, executor):
    person = live("alarm", Able(task("alarm"), executor), mode="routed").until("execution_questions")
    assert "It suits the task." in person.reads


@pytest.mark.parametrize("mode", PLANNING_MODES)
@pytest.mark.parametrize("budget", [{"max_steps": 2}, {"max_calls": 3}])
def test_the_page_says_when_a_budget_ended_the_task(live, mode, budget):
    person = live("moving-week", mode=mode, execution="automatic", **budget).until("execution_questions")
    assert "reached its limit" in person.reads
