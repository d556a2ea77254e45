"""The assistant asks in Chromium, and the answer changes the outcome."""

import pytest

from tests.support.browser import inspect
from tests.support.model_server import predicts
from tests.support.person import pick
from tests.support.studies import launch, short_study

pytestmark = pytest.mark.slow

UNATTENDED = {"may_ask": True, "planning": "automatic", "execution": "automatic"}


def begin(visitor, link):
    visitor.consent(link)
    while visitor.screen.stage != "answering":
        visitor.answer_all(1)
        visitor.go_on()


def end(visitor):
    visitor.accept_steps()
    visitor.answer_all(1)
    visitor.press("answer")


def said(visitor):
    return visitor.page.locator("[data-message] [data-words]").all_inner_texts()


def test_two_people_give_two_answers_and_get_two_outcomes(installation, url, visitor, exported):
    link = f"{url}/s/{launch(installation, short_study('wake-up', **UNATTENDED))}"
    page = visitor.page
    begin(visitor, link)
    assert said(visitor) == ["At what time do you have to get up on Wednesdays?"]
    assert "6:15" in page.locator("[data-brief]:visible").inner_text()
    inspect(page, "asking")
    visitor.press("answer_question", text=" ")
    assert page.get_by_text("Please write something first.").is_visible()
    page.keyboard.type("At 6:15, please")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.locator("[data-card]").wait_for()
    visitor.settle()
    end(visitor)

    page.context.clear_cookies()
    begin(visitor, link)
    visitor.box("text").fill("7:45")
    page.keyboard.press("Control+Enter")
    page.locator("[data-card]").wait_for()
    visitor.settle()
    end(visitor)

    columns = ("acc_e", "failure_origin", "questions_asked", "questions_answered", "questions_declined")
    outcomes = sorted(pick(row, *columns) for row in exported("trials"))
    assert outcomes == [["0", "brief", "1", "1", "0"], ["1", "", "1", "1", "0"]]


def test_a_models_question_in_a_preview_stays_text_and_can_be_declined(installation, url, visitor, model):
    question = "<b>When</b> do you **get up**?"
    model.queue(
        predicts("ask_user", question=question), predicts("create_alarm", time="07:00", days=["Wednesday"])
    )
    settings = {"assistant": "llm", "model": "m", "base_url": model.url, "preview_actions": True}
    begin(visitor, f"{url}/s/{launch(installation, short_study('wake-up', may_ask=True, **settings))}")
    inspect(visitor.page, "asking-in-a-preview")
    visitor.press("decline_question")
    assert said(visitor) == [question, "I would rather not say"]
    assert visitor.screen.stage == "editing"
