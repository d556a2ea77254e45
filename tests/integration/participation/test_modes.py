"""The six modes, as participants meet them."""

import json

import pytest

from app.domain.participation.events import StepStarted
from app.domain.trial import executors
from app.domain.trial.modes import EXECUTORS, MODES
from app.usecases.operations.verify import verify_study
from tests.support.model_server import answers, predicts, says
from tests.support.person import pick
from tests.support.stand_ins import Able, Wayward, asked_for, on_offer
from tests.support.studies import WORLDS, task

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]
INVENTED = {"action": "get_menu", "arguments": {"restaurant": "Copper Pot"}}
BUILT_FOR = {"sequential": "late-parcel", "hierarchical": "moving-week", "search": "team-dinner"}


@pytest.fixture
def live(begin, model):
    def live(name, stand_in=None, **settings):
        model.otherwise = stand_in or Able(task(name))
        return begin(
            name,
            **{"assistant": "llm", "model": "m", "base_url": model.url, "plan_source": "live"} | settings,
        )

    return live


@pytest.mark.parametrize("mode", MODES)
def test_only_plan_react_lets_a_wayward_model_leave_its_plan(live, exported, installation, mode):
    wayward = Wayward(task("team-dinner"), "sequential", INVENTED)
    live(
        "team-dinner", wayward, mode=mode, enforce_plan=True, planning="automatic", execution="automatic"
    ).finish()
    (row,) = exported("trials")
    found = pick(
        row,
        "plan_preserved",
        "actions_skipped",
        "actions_added",
        "actions_reordered",
        "acc_e",
        "failure_origin",
    )
    if mode == "plan_react":
        assert found == ["0", "order_meals", "get_menu", "list_reservations", "0", "execution"]
    else:
        assert found == ["1", "", "", "", "1", ""]
    refused = [each["action"] for each in exported("actions") if each["status"] == "off_plan"]
    assert (
        refused
        == ["get_menu"] * int(row["off_plan_predictions"])
        == ["get_menu"] * 4 * (mode not in ("search", "plan_react"))
    )
    assert pick(row, "mode", "executor") == [mode, mode.replace("routed", "sequential")]
    assert verify_study(installation, "test").faults == []


def test_without_enforcement_the_same_model_leaves_a_predefined_plan(live, exported):
    live("team-dinner", Wayward(task("team-dinner"), "", INVENTED), mode="hierarchical").finish()
    assert pick(exported("trials")[0], "plan_preserved", "steps_added") == ["0", "4"]


@pytest.mark.parametrize(
    ("mode", "choose", "fault"),
    [
        ("predefined", -1, "steps_reordered"),
        ("search", -1, "steps_reordered"),
        ("hierarchical", 0, "steps_skipped"),
    ],
)
def test_the_verifier_catches_a_broken_executor(begin, exported, monkeypatch, mode, choose, fault):
    def broken(stop, trial):
        return StepStarted(step=trial.remaining[choose].id) if trial.remaining else sound(stop, trial)

    sound = executors._NEXT["predefined"]
    monkeypatch.setitem(executors._NEXT, mode, broken)
    begin("team-dinner", mode=mode, enforce_plan=True).finish()
    (row,) = exported("trials")
    assert row["plan_preserved"] == "0" and int(row[fault]) > 0


def test_a_model_that_never_complies_runs_nothing_else(live, model, exported):
    person = live("alarm", enforce_plan=True).until("predicting")
    model.otherwise = lambda _: predicts("no_action_fits")
    assert (
        person.until("deciding").reads.count("That was refused") == 3 and 'value="proceed"' not in person.page
    )
    assert on_offer(model.requests[-1]) == [task("alarm").reference[0].action]
    assert person.run().acc_e == 0 and person.actions == []
    assert exported("trials")[0]["plan_preserved"] == "0"


def test_a_persons_words_outrank_the_declared_action(live, model):
    person = live("currency", enforce_plan=True).until("editing")
    assert "Log in" in person.reads
    person.press(f"edit:{person.step('3')}", text="Look at the balance, not call 2")
    assert person.trial.intended == ["log_in", "buy_currency", None]
    person.until("deciding").press("feedback", text="Something else")
    person.press("continue")
    assert [len(on_offer(each)) for each in model.requests[1:]] == [1, 5]


@pytest.mark.parametrize("mode", MODES)
def test_the_scripted_assistant_follows_the_fixed_plan_in_every_mode(begin, exported, mode):
    person = begin(BUILT_FOR.get(mode, "flight"), mode=mode, enforce_plan=True)
    assert person.run().acc_e == 1 and person.actions == list(task(person.trial.task).intends)
    (row,) = exported("trials")
    assert pick(row, "plan_preserved", "mode_source") == ["1", "default" * (mode == "routed")]
    assert row["plan_quality"] == ("" if mode in ("sequential", "hierarchical") else "5")


def test_a_search_backs_out_of_a_dead_end_and_leaves_no_trace(begin, exported):
    dinner, person = task("team-dinner"), begin("team-dinner", mode="search").until("deciding")
    assert person.trial.world == dinner.starting_world and person.reads.count("Dead end") == 2
    assert person.run().wrong_writes == 0
    assert WORLDS.facts(dinner, person.trial.world) == tuple(
        sorted(WORLDS.answer_key(dinner).accepted[0].facts)
    )
    assert [each["status"] for each in exported("actions")] == ["ok"] * 4
    ran = [each["data"] for each in exported("events") if each["type"] == "action_ran"]
    assert not any("Your table at Copper Pot" in each for each in ran)


def test_without_a_search_the_dead_end_leaves_a_wrong_booking(begin):
    assert begin("team-dinner").run().wrong_writes == 1


@pytest.mark.parametrize(("verdict", "route", "by"), [(2, "route-2", "judge"), (7, "route-1", "default")])
def test_the_judge_picks_among_whole_branches_and_never_sees_the_reference(
    live, model, exported, verdict, route, by
):
    class Chooser(Able):
        def candidates(self, prompt, request):
            due = self.due(prompt)
            chosen = [
                f"route-{n}"
                for n in (1, 2, 3)
                if due["action"] == "choose_itinerary" or f"route-{n} is chosen" in prompt
            ]
            return answers(
                calls=[due | {"arguments": due["arguments"] | {"itinerary": each}} for each in chosen]
                or [due]
            )

        def judgement(self, prompt, request):
            assert prompt.count("\nWay ") == 3
            return answers(reason="It has <b>Nara</b> on the 4th.", best=verdict)

    secret = task("trip")
    person = live("trip", Chooser(secret), mode="search")
    assert (
        person.run().acc_e == (route == "route-2")
        and person.trial.attempts[1].outcome.arguments["itinerary"] == route
    )
    assert ("<b>Nara</b>" in person.reads) == (by == "judge") and "<b>" not in person.page
    assert [asked_for(each) for each in model.requests] == ["plan", *["candidates"] * 5, "judgement"]
    assert [
        json.loads(each["data"])["by"] for each in exported("events") if each["type"] == "branch_chosen"
    ] == [by]
    assert "reference" not in model.prompts[-1] and secret.plan not in model.prompts[-1]


def test_after_a_participant_leaves_the_chosen_branch_the_model_is_asked_again(live, model):
    person = live("trip", mode="search").until("deciding")
    person.press("skip")
    person.run()
    assert [asked_for(each) for each in model.requests][-3:] == ["candidates", "action", "action"]


def test_a_stage_sees_only_its_own_steps_and_the_last_result_of_earlier_ones(live, model):
    assert live("moving-week", mode="hierarchical").run().acc_e == 1
    last = model.prompts[-1]
    assert "call 9" in last and "call 8" not in last and "Part 0" not in last and Able.done(last) == 3 + 2


def test_a_sequential_step_is_declared_after_the_result_and_can_be_changed(live, model):
    person = live("late-parcel", mode="sequential").until("reviewing")
    assert len(person.trial.plan.steps) == 1
    person.until("revising")
    assert "PX4418" in model.prompts[-1]
    for forbidden in ("edit:1", "delete:1", "add:1:before", "move:2:before:1"):
        person.press(forbidden, expect=422, **({"text": "Too late"} if forbidden[0] in "ea" else {}))
        assert "have been carried out" in person.reads
    person.press("undo", expect=422)
    person.press("edit:2", text="Please do call 1")
    person.press("reset")
    person.press("add:2:after", text="Then call 2")
    assert person.run().acc_e == 1 and person.trial.intended == ["list_parcels", "track_parcel", None]


@pytest.mark.parametrize("reply", [says("Search, I think."), answers(mode="plan_react"), says("", "length")])
def test_an_unreadable_declaration_takes_the_default_and_says_so(live, model, exported, reply):
    model.queue(reply)
    live("alarm", mode="routed", default_mode="sequential", router_examples=True).finish()
    assert pick(exported("trials")[0], "executor", "mode_source", "plan_enforced") == [
        "sequential",
        "default",
        "1",
    ]
    assert "Examples:" in model.prompts[0]


@pytest.mark.parametrize("mode", EXECUTORS)
def test_the_declared_mode_picks_the_executor(live, model, mode):
    person = live("alarm", Able(task("alarm"), mode.upper()), mode="routed")
    assert person.run().acc_e == 1 and person.trial.mode == mode and "It suits the task." in person.reads
    assert "Examples:" not in model.prompts[0]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("budget", "ended"), [({"max_steps": 2}, "step_budget"), ({"max_calls": 3}, "call_budget")]
)
def test_every_mode_keeps_to_its_budgets(live, model, exported, mode, budget, ended):
    person = live("moving-week", mode=mode, execution="automatic", **budget).until("execution_questions")
    assert len(person.actions) == 2 if "max_steps" in budget else len(model.requests) == 3
    assert "reached its limit" in person.reads and exported("trials")[0]["execution_ended"] == ended


@pytest.mark.parametrize(
    ("mode", "ended"),
    [
        ("sequential", "unreadable"),
        ("hierarchical", "done"),
        ("search", "done"),
        ("plan_react", "step_budget"),
    ],
)
def test_a_model_that_talks_nonsense_strands_nobody(live, exported, mode, ended):
    live("alarm", lambda _: says("Hmm."), mode=mode).finish()
    assert pick(exported("trials")[0], "execution_ended", "acc_e") == [ended, "0"]


def test_a_block_with_two_actions_is_a_failure_of_the_plan(begin, exported):
    begin("currency").finish()
    assert pick(exported("trials")[0], "plan_preserved", "failure_origin") == ["1", "plan"]
