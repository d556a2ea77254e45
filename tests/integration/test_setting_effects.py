"""A setting that is said to have no effect changes nothing that a trial does, asks of a model or shows."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

import pytest

from app.domain.base import Refused
from app.domain.settings import PROMPTS, Settings
from app.domain.study.effects import settings_with_effect
from app.domain.trial.clashes import clashes
from app.domain.trial.modes import EXECUTORS
from app.domain.value_labels import value_labels
from app.usecases.participation.assistant_turn import Wait
from app.web.participant.drawing import draw_page
from app.web.participant.forms import Form
from tests.support.fickle import InOrder
from tests.support.solo import Model, Participant
from tests.support.studies import preset, short_study, task

pytestmark = pytest.mark.only_on("sqlite")

# For each setting that is no choice, a value other than its usual one.
UNUSUAL = {
    **{name: f"Unusual {name}" for name in Settings.model_fields if name.endswith(("_prompt", "_message"))},
    **dict.fromkeys(("chat_turns", "chat_actions", "questions_per_step", "questions_per_trial"), 1),
    **dict.fromkeys(("uncertainty_samples", "checkpoints_every", "max_rollbacks", "search_width"), 1),
    **dict.fromkeys(("step_seconds", "countdown_seconds", "least_reply_seconds", "question_seconds"), 7),
    **dict.fromkeys(("max_steps", "max_calls", "max_tokens", "max_completion_tokens", "seed"), 30),
    **dict.fromkeys(("uncertainty_below", "error_rate", "temperature", "top_p"), 0.5),
    "unsure_when_wrong": 0,
    "unsure_when_right": 1,
    "approval_above": 0,
    "approval_rules": [{"contains": ["0"]}],
    "checkpoints_after": [1],
    "error_trials": "1",
    "persona_speaks": "result",
    "model": "other",
    "base_url": "http://127.0.0.1:9/v1",
    "key_variable": "PLANLAB_KEY_OTHER",
    "extra_body": '{"top_k": 2}',
    "timeout_seconds": 5,
    "reasoning_effort": "low",
}
MOMENT = datetime(2026, 1, 1, tzinfo=UTC)
MOST_CLICKS = 25


@pytest.fixture(autouse=True)
def still_clock(monkeypatch):
    monkeypatch.setattr("app.usecases.participation.driver.now", lambda: MOMENT)


def changed(settings, name, rng):
    """The settings with another value for one, unless that would clash."""
    texts = list(value_labels(Settings, name)) or [UNUSUAL[name]]
    values = [getattr(Settings.model_validate({name: text}), name) for text in texts]
    others = [value for value in values if value != getattr(settings, name)] or [getattr(Settings(), name)]
    candidate = settings.but(**{name: rng.choice(others)})
    return settings if any(clashes(candidate.in_effect)) else candidate


def random_settings(rng):
    """The stand-in for a model can follow only Planlab's own prompts, asked for with a schema."""
    settings = Settings(assistant=rng.choice(["scripted", "scripted", "llm", "llm", "llm", "none"]))
    free = sorted(Settings.names() - {*PROMPTS, "assistant", "answer_format", "prompt_style"})
    for name in [*rng.sample(["mode", "planning", "execution", "plan_source"], 3), *rng.sample(free, 20)]:
        settings = changed(settings, name, rng)
    return settings


def experience(study, seed):
    """The events, requests to the model and pages of someone who often presses a button at random."""
    rng = Random(seed)
    model = Model(InOrder(study.tasks[0], rng.choice(EXECUTORS)))
    person = Participant(study, model, seed)
    person.now, pages = MOMENT, []
    while person.trial and len(pages) < MOST_CLICKS:
        pages.append(draw_page(person.here, Form(), MOMENT, 0, Wait()))
        buttons = [*re.findall(r'name="do" value="([^"]+)"', pages[-1]), "retry", "feedback"]
        if rng.random() < 0.6:
            person.go_on()
        else:
            with suppress(Refused):
                person.press(rng.choice(buttons), text="Once more")
    return [event.model_dump() for event in person.log], model.requests, pages


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 60))]
)
def test_changing_all_settings_without_effect_changes_nothing(app, seed):
    rng = Random(seed)
    study = short_study(rng.choice(["currency", "credit-card"])).but(settings=random_settings(rng))
    other = study.settings
    for name in sorted(Settings.names() - settings_with_effect(study)):
        other = changed(other, name, rng)
    assert other != study.settings
    with app.test_request_context():
        assert experience(study.but(settings=other), seed) == experience(study, seed)


def test_a_setting_with_an_effect_does_change_something(app):
    study = short_study("currency", execution="automatic")
    other = study.but(settings=study.settings.but(show_world=True))
    with app.test_request_context():
        assert experience(other, 1) != experience(study, 1)


@pytest.mark.parametrize(
    ("name", "without", "with_it"),
    [
        ("temperature", {}, {"assistant": "llm"}),
        ("plan_source", {}, {"assistant": "llm"}),
        ("approval_above", {"approval": "changes"}, {"approval": "risky"}),
        ("chat_turns", {}, {"mode": "chat", "planning": "automatic"}),
        ("stages_prompt", {"assistant": "llm"}, {"assistant": "llm", "mode": "routed"}),
        ("move_and_undo", {"planning": "automatic"}, {"planning": "automatic", "revise_plan": True}),
        ("step_seconds", {}, {"simulate_first": True}),
        ("decide_first", {"execution": "automatic"}, {}),
        ("may_stop", {"assistant": "none"}, {}),
    ],
)
def test_a_setting_has_an_effect_if_it_has_one_in_any_cell(name, without, with_it):
    assert name not in settings_with_effect(short_study("alarm", **without))
    factor = {"name": "kind", "levels": {"one": without, "other": with_it}}
    assert name in settings_with_effect(short_study("alarm", factors=[factor]))


def test_a_setting_that_a_condition_tests_has_an_effect():
    tested = task("alarm").but(when={"chat_turns": 10})
    assert "chat_turns" in settings_with_effect(short_study("alarm").but(tasks=(tested,)))


def test_a_setting_that_clashes_has_an_effect():
    study = short_study("alarm", one_click=True)
    assert "one_click" in settings_with_effect(study.but(settings=study.settings.but(execution="automatic")))


def test_a_study_of_stimuli_has_none_of_the_settings_of_tasks():
    assert settings_with_effect(preset("spot-the-error")) == {"run_view"}
