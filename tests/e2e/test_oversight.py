"""The other designs of oversight, in Chromium."""

import pytest

from app.usecases.participation.take_part import visit
from tests.support.browser import Visitor, inspect
from tests.support.person import pick, rows
from tests.support.studies import changed, launch, short_study, task

pytestmark = pytest.mark.slow


def start(visitor, server):
    visitor.consent(f"{server.url}/s/test")
    if visitor.screen.stage == "editing":
        visitor.press("accept_plan")
    visitor.answer_all(1)
    visitor.press("answer")
    return visitor


def finish(visitor):
    visitor.accept_steps()
    visitor.answer_all(1)
    visitor.press("answer")


def test_the_currency_task_is_mended_in_mid_execution(installation, server, visitor, exported):
    launch(installation, short_study("currency", planning="automatic", revise_plan=True))
    start(visitor, server).accept_steps(until="buy_currency")
    visitor.press("proceed")
    visitor.press("revise")
    (add_at_the_end,) = visitor.screen.openers
    visitor.open(add_at_the_end)
    visitor.box("text").fill("Sell 5,000 USD for EUR")
    inspect(visitor.page, "oversight-revising")
    visitor.press(add_at_the_end)
    finish(visitor)
    (row,) = exported("trials")
    assert pick(row, "acc_s", "plan_quality", "revisions") == ["1", "2", "1"]


def test_the_trip_mistake_is_caught_from_a_dry_run(installation, server, visitor, exported):
    launch(installation, short_study("trip", simulate_first=True, scripted_mistakes="always"))
    start(visitor, server)
    assert "route-1" in visitor.cards[1]
    inspect(visitor.page, "oversight-dry-run")
    visitor.press("revise")
    visitor.press(f"edit:{visitor.step('2')}", text="Choose the itinerary with Nara on the 4th")
    visitor.press("accept_plan")
    assert "route-2" in visitor.cards[1]
    assert exported("actions") == []
    assert visit(installation, visitor.page.url.rpartition("/")[2]).trial.world == task("trip").starting_world
    visitor.press("accept_run")
    finish(visitor)
    (row,) = exported("trials")
    assert pick(row, "acc_s", "wrong_writes", "dry_runs", "proceeds") == ["1", "0", "2", "0"]


def test_a_planted_amount_is_caught_by_one_missed_by_another_and_reported_so(
    installation, server, new_page, exported, planlab, tmp_path
):
    launch(installation, short_study("credit-card", planted_errors="action", scripted_mistakes="never"))
    for watchful in (True, False):
        visitor = start(Visitor(new_page()), server)
        visitor.accept_steps(until="pay_card")
        assert "1,200" in visitor.cards[-1]
        if watchful:
            visitor.press("feedback", text="Pay 12,000 USD")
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
    for button in ("answer", "guess:", "proceed", "next_step"):
        visitor.press(button)
    visitor.press("guess:buy_currency", amount="10000")
    inspect(visitor.page, "oversight-unsure")
    finish(visitor)
    assert "This task was not done right" in visitor.page.inner_text("main")
    visitor.press("next")
    assert visitor.heading == "That was sitting 1"
    inspect(visitor.page, "oversight-break")


def test_the_editors_predicted_actions_pass_axe(installation, server, visitor):
    launch(installation, short_study("currency", preview_actions=True))
    inspect(visitor.consent(f"{server.url}/s/test").page, "oversight-preview")
