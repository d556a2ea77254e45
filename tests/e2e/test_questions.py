"""The preset `plan-helpfulness` in Chromium."""

import pytest

from app.usecases.authoring.study_files import load_study
from tests.support.browser import CHECKS, inspect
from tests.support.studies import changed, launch

pytestmark = pytest.mark.slow
PRESET = load_study("plan-helpfulness", None)


def enter(visitor, label, text):
    box = visitor.page.get_by_role("textbox", name=label)
    box.fill(text)
    box.press("Enter")
    visitor.settle()


def test_a_person_completes_the_preset_and_a_researcher_replays_it(installation, server, visitor, exported):
    launch(installation, PRESET)
    page = visitor.consent(f"{server.url}/s/test").page
    visitor.click("Continue")
    for number in range(8):
        question = next(each for each in PRESET.questions if each.question == page.inner_text("#question"))
        if not number:
            inspect(page, "question-comparison")
        visitor.click("Plan B would help more" if number % 2 else "They would help equally")
        visitor.click("Start")
        if not number:
            page.get_by_label("Your final answer").fill("half typed")
            enter(visitor, "Your result for step 1", "first")
            assert page.evaluate("document.activeElement.id") == "typed.result_2"
            enter(visitor, "Calculator", "(12 + 3) * 4")
            enter(visitor, "Search the passages", "ferry Pellam")
            assert "= 60" in page.inner_text("main") and "Silver Tern" in page.inner_text(".hits")
            assert [
                page.get_by_label(name).input_value()
                for name in ("Your result for step 1", "Your final answer")
            ] == ["first", "half typed"]
            enter(visitor, "Your final answer", "no idea")
            inspect(page, "question-attempt")
        if number == 1:
            page.get_by_text("Stuck, or is something wrong?").click()
            visitor.write("What is wrong with the question?", "Unclear", "Report the question")
        else:
            enter(visitor, "Your final answer", question.answers[0].upper())
        visitor.click("Continue")
    visitor.answer_all(1, **CHECKS)
    visitor.click("Continue")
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
    installation, server, visitor, exported
):
    launch(
        installation,
        changed(PRESET, pages=[{"kind": "questions", "compare": False}], settings={"question_seconds": 4}),
    )
    visitor.consent(f"{server.url}/s/test").click("Start")
    visitor.page.get_by_label("Your result for step 1").fill("so far")
    visitor.page.get_by_text("The time is up.").wait_for()
    assert [(row["outcome"], row["seconds"], row["results_written"]) for row in exported("attempts")] == [
        ("timed_out", "4", "1")
    ]
