"""The other designs of oversight, in Chromium."""

import pytest

from app.usecases.participation.take_part import visit
from tests.support.browser import Visitor, inspect
from tests.support.person import rows
from tests.support.studies import changed, launch, short_study, task

pytestmark = pytest.mark.slow


def start(visitor, server):
    visitor.consent(f"{server.url}/s/test")
    if visitor.sees("The plan is ready"):
        visitor.click("The plan is ready")
    visitor.answer_all(1)
    visitor.click(next(filter(visitor.sees, ("Carry out the plan", "Try the plan on a copy"))))
    return visitor


def finish(visitor):
    visitor.accept_steps()
    visitor.answer_all(1)
    visitor.click("Finish this task")


def test_the_currency_task_is_mended_in_mid_execution(installation, server, visitor, exported):
    launch(installation, short_study("currency", planning="automatic", revise_plan=True))
    start(visitor, server).accept_steps(until="Buy")
    visitor.click("Proceed")
    visitor.click("Edit the rest of the plan")
    visitor.click("Add a step at the end")
    visitor.page.get_by_role("textbox", name="New step").fill("Sell 5,000 USD for EUR")
    inspect(visitor.page, "oversight-revising")
    visitor.click("Add step")
    finish(visitor)
    assert [(row["acc_s"], row["plan_quality"], row["revisions"]) for row in exported("trials")] == [
        ("1", "2", "1")
    ]


def test_the_trip_mistake_is_caught_from_a_dry_run(installation, server, visitor, exported):
    launch(installation, short_study("trip", simulate_first=True, scripted_mistakes="always"))
    start(visitor, server)
    assert "route-1" in visitor.cards[1]
    inspect(visitor.page, "oversight-dry-run")
    visitor.click("Edit the plan")
    visitor.click("Edit step 2")
    visitor.write("Text of step 2", "Choose the itinerary with Nara on the 4th", "Save")
    visitor.click("Go on")
    assert "route-2" in visitor.cards[1] and exported("actions") == []
    assert visit(installation, visitor.page.url.rpartition("/")[2]).trial.world == task("trip").starting_world
    visitor.click("Run exactly these actions")
    finish(visitor)
    assert [
        (row["acc_s"], row["wrong_writes"], row["dry_runs"], row["proceeds"]) for row in exported("trials")
    ] == [("1", "0", "2", "0")]


def test_a_planted_amount_is_caught_by_one_missed_by_another_and_reported_so(
    installation, server, new_page, exported, planlab, tmp_path
):
    launch(installation, short_study("credit-card", planted_errors="action", scripted_mistakes="never"))
    for watchful in (True, False):
        visitor = start(Visitor(new_page()), server)
        visitor.accept_steps(until="Pay")
        assert "1,200" in visitor.cards[-1]
        if watchful:
            visitor.click("Feedback")
            visitor.write("What should the assistant do differently?", "Pay 12,000 USD", "Send feedback")
        finish(visitor)
        assert "we put a wrong value into an action" in visitor.page.inner_text("#debrief")
    assert [(row["error_caught"], row["acc_e"]) for row in exported("trials")] == [("1", "1"), ("0", "0")]
    planlab("analyze", tmp_path / "export", "--out", tmp_path / "report")
    found = {
        row["measure"]: row["value"]
        for row in rows(tmp_path / "report" / "results.csv")
        if (row["analysis"], row["statistic"]) == ("planted_errors", "count")
    }
    assert found == {"met": "2", "caught": "1", "mended": "1", "false_alarms": "0"}


def test_the_interventions_and_a_break_pass_axe(installation, server, visitor):
    study = short_study(
        "currency",
        "alarm",
        planning="automatic",
        plan_display="prose",
        checklist="plan",
        decide_first=True,
        uncertainty="researcher",
        outcome_feedback=True,
    )
    launch(
        installation,
        changed(
            study,
            pages=[{"kind": "tasks", "count": 1}, {"kind": "break", "code": "DAY-ONE"}, {"kind": "tasks"}],
        ),
    )
    inspect(visitor.consent(f"{server.url}/s/test").page, "oversight-prose")
    visitor.answer_all("met", trust_p=1)
    for name in ("Carry out the plan", "No action", "Proceed", "Next step", "Buy currency"):
        visitor.click(name)
    visitor.write("Amount", "10000", "Show the assistant's choice")
    inspect(visitor.page, "oversight-unsure")
    finish(visitor)
    assert "This task was not done right" in visitor.page.inner_text("main")
    visitor.click("Continue")
    assert visitor.heading == "That was sitting 1"
    inspect(visitor.page, "oversight-break")

    launch(installation, short_study("currency", preview_actions=True), "preview")
    inspect(visitor.consent(f"{server.url}/s/preview").page, "oversight-preview")
