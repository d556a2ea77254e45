"""The preset `plan-helpfulness` in Chromium."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from app.storage.tables import now
from tests.support.browser import CHECKS, inspect
from tests.support.studies import changed, launch, preset

pytestmark = pytest.mark.slow
PRESET = preset("plan-helpfulness")


def enter(visitor, name, text):
    """Types into a box, and presses Enter there."""
    visitor.box(name).fill(text)
    visitor.box(name).press("Enter")
    visitor.settle()


def use_every_box(visitor):
    page = visitor.page
    visitor.box("answer").fill("half typed")
    enter(visitor, "result_1", "first")
    expect(visitor.box("result_2")).to_be_focused()
    enter(visitor, "expression", "(12 + 3) * 4")
    enter(visitor, "query", "ferry Pellam")
    assert "= 60" in page.inner_text("main")
    assert "Silver Tern" in page.inner_text(".hits")
    assert [visitor.box(name).input_value() for name in ("result_1", "answer")] == ["first", "half typed"]
    enter(visitor, "answer", "no idea")


def test_a_person_completes_the_preset_and_a_researcher_replays_it(installation, server, visitor, exported):
    launch(installation, PRESET)
    page = visitor.consent(f"{server.url}/s/test").page
    visitor.press("next")
    for number in range(8):
        question = PRESET.question[visitor.screen.question]
        assert page.inner_text("#question") == question.question
        if number == 0:
            inspect(page, "question-comparison")
        visitor.press("prefer:b" if number % 2 else "prefer:tie")
        visitor.press("start")
        if number == 0:
            use_every_box(visitor)
            inspect(page, "question-attempt")
        if number == 1:
            visitor.press("report", problem="Unclear")
        else:
            enter(visitor, "answer", question.answers[0].upper())
        visitor.press("next")
    visitor.answer_all(1, **CHECKS)
    visitor.press("answer")
    assert visitor.heading == "Thank you for taking part"
    assert [row["outcome"] for row in exported("attempts")] == ["correct", "reported", *["correct"] * 6]

    visitor.log_in(server.url).page.goto(f"{server.url}/admin/studies/test/participants/p0001")
    inspect(page, "admin-person-questions")
    page.get_by_role("link", name="Replay the attempt").first.click()
    page.get_by_role("link", name="Gave a wrong answer").click()
    assert "= 60" in page.inner_text(".screen")
    inspect(page, "admin-replay-question")
    page.goto(f"{server.url}/admin/studies/test/design/bank")
    inspect(page, "admin-bank")


def test_the_page_ends_an_attempt_when_the_time_is_up_and_keeps_what_was_typed(
    installation, url, visitor, exported, monkeypatch
):
    launch(
        installation,
        changed(PRESET, pages=[{"kind": "questions", "compare": False}], settings={"question_seconds": 600}),
    )
    visitor.page.clock.install()
    visitor.consent(f"{url}/s/test").press("start")
    visitor.box("result_1").fill("so far")
    # The page's clock starts at its first tick.
    visitor.page.clock.run_for(1000)
    monkeypatch.setattr("app.usecases.participation.take_part.now", lambda: now() + timedelta(seconds=600))
    visitor.page.clock.fast_forward(600_000)
    visitor.page.get_by_text("The time is up.").wait_for()
    assert [(row["outcome"], row["seconds"], row["results_written"]) for row in exported("attempts")] == [
        ("timed_out", "600", "1")
    ]
