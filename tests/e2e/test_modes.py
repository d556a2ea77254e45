"""Each mode in Chromium, under user planning and execution, on a task that was built for it."""

import pytest

from app.domain.trial.modes import MODES
from tests.support.browser import inspect
from tests.support.stand_ins import Able
from tests.support.studies import launch, short_study, task

pytestmark = pytest.mark.slow

TASKS = dict(
    zip(MODES, ("flight", "late-parcel", "moving-week", "team-dinner", "catch-up", "alarm"), strict=True)
)


def test_a_person_completes_every_mode(installation, server, visitor, model, exported):
    model.otherwise = Able(task("catch-up"), "sequential")
    for mode, name in TASKS.items():
        live = (
            {"assistant": "llm", "model": "m", "base_url": model.url, "plan_source": "live"}
            if mode == "routed"
            else {}
        )
        launch(installation, short_study(name, mode=mode, enforce_plan=True, **live), mode)
        visitor.consent(f"{server.url}/s/{mode}")
        if visitor.sees("The plan is ready"):
            visitor.click("The plan is ready")
            visitor.answer_all(1)
            visitor.click("Carry out the plan")
        if mode == "sequential":
            visitor.click("Edit step 1")
            visitor.write("Text of step 1", "List all my parcels", "Save")
        for _ in range(3 + 6 * (mode == "hierarchical")):
            visitor.click(next(filter(visitor.sees, ("Go on", "Proceed", "Next step"))))
        if mode in ("hierarchical", "search", "routed"):
            inspect(visitor.page, f"mode-{mode}")
        visitor.accept_steps()
        visitor.answer_all(1)
        visitor.click("Finish this task")
        (row,) = exported("trials", mode)
        assert (row["mode"], row["acc_e"], row["plan_preserved"], row["finished"]) == (mode, "1", "1", "1")


def test_a_researcher_evaluates_the_assistant(installation, server, visitor):
    launch(installation, short_study("team-dinner", "alarm"))
    page = visitor.log_in(server.url).page
    page.goto(f"{server.url}/admin/studies/test/evaluation")
    page.get_by_label("Repeats").fill("2")
    visitor.button("Run the evaluation").click()
    page.get_by_text("The best mode for each task").wait_for(timeout=120_000)
    inspect(page, "admin-evaluation")
    assert "loss against each task's best executor is 50 points" in page.inner_text("article")
