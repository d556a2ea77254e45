"""Each mode in Chromium, under user planning and execution, on a task that was built for it."""

import pytest

from app.domain.trial.modes import PLANNING_MODES
from tests.support.browser import inspect
from tests.support.person import pick
from tests.support.stand_ins import Able
from tests.support.studies import launch, short_study, task

pytestmark = pytest.mark.slow

TASKS = {
    "predefined": "flight",
    "sequential": "late-parcel",
    "hierarchical": "moving-week",
    "search": "team-dinner",
    "routed": "catch-up",
    "plan_react": "alarm",
}


@pytest.mark.parametrize("mode", PLANNING_MODES)
def test_a_person_completes_every_mode(installation, server, visitor, model, exported, mode):
    settings = {"mode": mode, "enforce_plan": True}
    if mode == "routed":
        model.otherwise = Able(task(TASKS[mode]), "sequential")
        settings |= {"assistant": "llm", "model": "m", "base_url": model.url, "plan_source": "live"}
    visitor.consent(f"{server.url}/s/{launch(installation, short_study(TASKS[mode], **settings))}")
    if visitor.screen.stage == "editing":
        visitor.press("accept_plan")
        visitor.answer_all(1)
        visitor.press("answer")
    if mode == "sequential":
        visitor.press(f"edit:{visitor.step('1')}", text="List all my parcels")
    for _ in range(9 if mode == "hierarchical" else 3):
        visitor.go_on()
    if mode in ("hierarchical", "search", "routed"):
        inspect(visitor.page, f"mode-{mode}")
    visitor.accept_steps()
    visitor.answer_all(1)
    visitor.press("answer")
    (row,) = exported("trials")
    assert pick(row, "mode", "acc_e", "plan_preserved", "finished") == [mode, "1", "1", "1"]


def test_a_researcher_evaluates_the_assistant(installation, server, visitor):
    launch(installation, short_study("team-dinner", "alarm"))
    page = visitor.log_in(server.url).page
    page.goto(f"{server.url}/admin/studies/test/evaluation")
    page.get_by_label("Repeats").fill("2")
    visitor.button("Run the evaluation").click()
    page.get_by_text("The best mode for each task").wait_for(timeout=120_000)
    inspect(page, "admin-evaluation")
    assert "loss against each task's best executor is 50 points" in page.inner_text("article")
