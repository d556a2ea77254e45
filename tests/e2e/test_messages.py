"""The assistant's messages, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import inspect
from tests.support.model_server import answers, predicts
from tests.support.stand_ins import asked_for
from tests.support.studies import changed, short_study

pytestmark = pytest.mark.slow


def past_the_plan(visitor):
    visitor.answer_all(1)
    visitor.press("answer")


def test_a_hedge_is_in_view_with_the_wrong_action_and_an_apology_follows_the_correction(visitor, enter):
    rates = {"uncertainty": "rates", "unsure_when_wrong": 1, "unsure_when_right": 0}
    words = {
        "step_message": "This is next.",
        "unsure_message": "I am not sure.",
        "correction_message": "Sorry.",
    }
    page = enter(short_study("trip", planning="automatic", scripted_mistakes="always", **rates, **words))
    past_the_plan(visitor)
    visitor.accept_steps(until="choose_itinerary")
    expect(page.locator("[data-words]").last).to_be_in_viewport()
    inspect(page, "messages-hedge")
    visitor.press("feedback", text="Choose route-2")
    assert page.locator("[data-words]").all_text_contents()[-3:] == [
        "I am not sure.",
        "Sorry.",
        "This is next.",
    ]
    inspect(page, "messages-apology")


def test_a_dry_run_has_a_hedge_above_its_wrong_action(visitor, enter):
    rates = {"uncertainty": "rates", "unsure_when_wrong": 1, "unsure_when_right": 0}
    settings = {"planning": "automatic", "simulate_first": True, "scripted_mistakes": "always"}
    page = enter(short_study("repair", unsure_message="I am not sure.", **settings, **rates))
    past_the_plan(visitor)
    expect(page.locator(".speech + .card [data-unsure]")).to_have_count(1)
    inspect(page, "messages-dry-run")


def test_a_models_words_stay_text_under_automatic_execution(visitor, enter, model):
    words = "<b>Hello</b>\n**there**"
    look_up = predicts("log_in", account="24680", password="maple77")
    model.otherwise = lambda request: answers(message=words) if asked_for(request) == "message" else look_up
    assistant = {"assistant": "llm", "model": "m", "base_url": model.url, "persona_prompt": "Be kind."}
    page = enter(short_study("balance", planning="automatic", execution="automatic", **assistant))
    expect(page.locator("[data-words]")).to_have_text([words])
    inspect(page, "messages-plan")
    past_the_plan(visitor)
    expect(page.locator("[data-words]")).to_have_text([words] * 4)
    inspect(page, "messages-end")


def test_a_stand_in_is_in_the_studys_language(visitor, enter):
    page = enter(changed(short_study("balance", persona_prompt="Sei nett."), language="de"))
    expect(page.locator("[data-words]")).to_contain_text("Platzhalter")
