"""`planlab evaluate`, and the mode as a factor from the builder to the report."""

import json
import time

import pytest

from app.domain.study.factors import Factor
from app.domain.trial.modes import PLANNING_MODES
from tests.support.model_server import Reply, says
from tests.support.person import rows, words
from tests.support.stand_ins import Able, Wayward, asked_for
from tests.support.studies import changed, launch, outside_data, preset, short_study, task

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def evaluate(planlab, model, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setattr("app.usecases.evaluation.headless.PAUSES", (0,))
    return lambda *arguments: planlab("evaluate", "--out", tmp_path / "out", *arguments)


def results(tmp_path):
    return {
        (r["measure"], r["task"], r["term"], r["statistic"]): float(r["value"])
        for r in rows(tmp_path / "out" / "results.csv")
    }


def test_scripted_runs_cover_every_mode_and_are_marked(evaluate, tmp_path):
    assert "no evidence" in evaluate("--tasks", "team-dinner, ALARM", "--runs", 2).stdout
    runs = rows(tmp_path / "out" / "runs.csv")
    assert len(runs) == 24 and {run["assistant"] for run in runs} == {"scripted"}
    assert {run["mode"] for run in runs if run["task"] == "team-dinner" and run["acc_e"] == "1"} == {"search"}
    assert {run["mode"] for run in runs if run["plan_enforced"] == "0"} == {"plan_react"}
    assert results(tmp_path)["router_loss", "all", "scripted: routed", "mean"] == 0.5
    assert [row["column"] for row in rows(tmp_path / "out" / "codebook.csv")] == list(runs[0])
    assert "no evidence about any model" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("modes", ["chat", "chat,predefined"])
def test_the_report_has_no_measure_of_a_plan_for_a_chat(evaluate, tmp_path, modes):
    evaluate("--tasks", "alarm", "--modes", modes)
    measures = {measure for measure, _, term, _ in results(tmp_path) if term == "scripted: chat"}
    assert "acc_e" in measures
    assert not measures & {
        "no_plan",
        "steps_skipped",
        "steps_added",
        "steps_reordered",
        "off_plan_predictions",
    }
    report = (tmp_path / "out" / "report.html").read_text()
    assert ("Fidelity to the plan" in report) == ("The plans are" in report) == (modes != "chat")


@pytest.mark.slow
def test_a_wayward_model_is_measured_as_unfaithful_in_plan_react_alone(evaluate, model, tmp_path):
    model.otherwise = Wayward(
        task("team-dinner"), "search", {"action": "get_menu", "arguments": {"restaurant": "Copper Pot"}}
    )
    assert evaluate("--tasks", "team-dinner", "--models", "a,b").exit_code == 0
    runs = rows(tmp_path / "out" / "runs.csv")
    assert {(run["mode"], run["plan_preserved"]) for run in runs} == {
        (mode, str(int(mode != "plan_react"))) for mode in PLANNING_MODES
    }
    assert (
        sum(int(run["calls"]) for run in runs)
        == len(model.requests)
        == sum(int(run["tokens"]) for run in runs) / 150
    )


@pytest.mark.slow
def test_an_outage_is_never_scored_and_the_same_command_goes_on(evaluate, model, tmp_path):
    able = Able(task("alarm"))
    arguments = ("--tasks=alarm", "--modes=predefined", "--runs=4", "--models=m", "--concurrency=1")
    model.otherwise = lambda request: able(request) if len(model.requests) < 10 else Reply({}, 503)
    assert "HTTP 503. 2 of 4 runs are kept" in evaluate(*arguments).stderr
    with (tmp_path / "out" / "runs.jsonl").open("a") as checkpoint:
        checkpoint.write('{"key": "torn')
    model.requests.clear()
    model.otherwise = able
    model.queue(*[says("No plan.")] * 3)
    assert evaluate(*arguments).exit_code == 0 and evaluate(*arguments).exit_code == 0
    assert len(model.requests) == 3 + 4
    assert [run["acc_e"] for run in rows(tmp_path / "out" / "runs.csv")] == list("1101")
    found = results(tmp_path)
    assert [found["acc_e", "all", "m: predefined", name] for name in ("mean", "pass^2", "pass^4")] == [
        0.75,
        0.5,
        0,
    ]
    evaluate(*arguments, "--temperature=0.5")
    assert len(model.requests) == 7 + 16


def test_execution_alone_uses_only_plans_that_are_known_to_be_good(evaluate, model, tmp_path):
    model.otherwise = lambda _: says("Hmm.")
    evaluate(
        "--tasks=alarm,currency",
        "--modes=sequential,plan-react",
        "--models=m",
        "--known-good-plans",
        "--max-steps=2",
    )
    assert {(run["task"], run["plans"]) for run in rows(tmp_path / "out" / "runs.csv")} == {
        ("alarm", "fixed")
    }
    assert set(map(asked_for, model.requests)) == {"action"}


def test_a_studys_oversight_and_planted_errors_stay_out_of_its_evaluation(evaluate, tmp_path):
    evaluate("--study=simulate-first", "--tasks=alarm", "--modes=predefined", "--runs=6")
    assert [run["acc_e"] for run in rows(tmp_path / "out" / "runs.csv")] == ["1"] * 6


def test_planning_alone_counts_unreadable_plans_and_crowded_steps(evaluate, model, tmp_path):
    tools = [{"name": "buy"}, {"name": "sell", "description": "Sells"}]
    lines = [json.dumps({key: "Trade", "tools": tools}) for key in ("question", "Request")]
    (file := tmp_path / "requests.jsonl").write_text("\ufeff" + "\r\n\r\n".join(lines))
    model.queue(says("1. Trade\n1.1 Buy [buy]\n1.2 Sell [sell]\n2. Again [buy]\n3. Rest"), says("I cannot."))
    evaluate("--requests", file, "--models=m", "--concurrency=1")
    found = {measure: value for (measure, _, _, name), value in results(tmp_path).items() if name == "share"}
    assert found == pytest.approx(
        {"unreadable_plans": 1 / 2, "labelled_steps": 2 / 3, "multi_action_steps": 1 / 2}
    )
    assert [row["line"] for row in rows(tmp_path / "out" / "plans.csv")] == ["1", "3"]
    file.write_text(f"{lines[0]}\n" + '{"tools": []}')
    assert "Line 2: request: this is needed" in evaluate("--requests", file, "--models=m").stderr


def test_the_outside_requests_are_read(evaluate, model, tmp_path):
    model.otherwise = lambda _: says("1. Do it")
    evaluate("--requests", outside_data("plans/requests.jsonl"), "--models=m")
    assert len(rows(tmp_path / "out" / "plans.csv")) == 50
    assert any("clock_alarm_set" in prompt for prompt in model.prompts)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--modes=greedy", "no mode greedy"),
        ("--tasks=nope", "no built-in task"),
        ("--tasks=currency --known-good-plans", "rated 5"),
        ("--runs=1000", "the limit is"),
        ("--requests=README.md", "writes no plans"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(evaluate, tmp_path, arguments, cause):
    assert cause in evaluate(*arguments.split()).stderr and not (tmp_path / "out").exists()


@pytest.mark.slow
def test_the_admin_page_runs_an_evaluation(installation, admin):
    launch(installation, short_study("team-dinner"))
    assert "at least one" in admin.visit("evaluation").press("run", modes=[], expect=422).error_at("modes")
    admin.press("run", modes=["search", "predefined"])
    deadline = time.monotonic() + 120
    while 'id="waiting"' in admin.visit("evaluation").page and time.monotonic() < deadline:
        time.sleep(0.2)
    assert "team-dinner search 0% 100%" in admin.reads


@pytest.mark.slow
def test_bots_take_a_study_whose_factor_is_the_mode(installation, admin, planlab, exported, tmp_path):
    factor = Factor(name="mode", levels={mode: {"mode": mode} for mode in PLANNING_MODES})
    study = short_study("team-dinner", factors=[factor], enforce_plan=True)
    launch(installation, changed(study, pages=[preset().pages[2].model_dump(), {"kind": "tasks"}]))
    assert (
        planlab("simulate", "test", "--participants", 12).exit_code
        == planlab("verify", "test").exit_code
        == 0
    )
    trials = exported("trials", bots=True)
    assert {row["mode"] for row in trials} == set(PLANNING_MODES)
    for row in trials:
        assert (
            f"{row['executor']}</span></strong>"
            in admin.visit(f"participants/{row['participant']}/trials/1/2").page
        )
    planlab("analyze", tmp_path / "export", "--out", tmp_path / "report")
    assert "Trials by executor" in words((tmp_path / "report" / "report.html").read_text())
