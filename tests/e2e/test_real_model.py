"""`demo-llm`, chats and the proxies, against a real model. This proves the path, not accuracy."""

import os

import pytest

from app.usecases.authoring.study_files import load_study
from tests.support.browser import inspect
from tests.support.person import pick, rows
from tests.support.server import Server
from tests.support.studies import launch, short_study

pytestmark = pytest.mark.real_model


@pytest.fixture
def real():
    url, model = (os.environ.get(f"PLANLAB_TEST_{name}") for name in ("BASE_URL", "MODEL"))
    if not url or not model:
        pytest.fail("Set PLANLAB_TEST_BASE_URL and PLANLAB_TEST_MODEL.")
    return url, model


def test_a_real_model_plans_and_acts_for_one_participant(tmp_path, visitor, real):
    url, model = real
    visitor.page.set_default_timeout(1_800_000)
    with Server(tmp_path, OPENAI_BASE_URL=url, PLANLAB_MODEL=model) as server:
        visitor.consent(f"{server.url}/s/demo-llm").finish()
        server.run("export", "demo-llm", "--out", "out")
        server.run("verify", "demo-llm")
    trials, calls, actions = (
        rows(tmp_path / "out" / f"{name}.csv") for name in ("trials", "llm_calls", "actions")
    )
    for trial in trials:
        print(*(trial[name] for name in ("condition", "task", "plan_source", "acc_e", "invalid_predictions")))
    print(
        len(calls), "calls,", sum(bool(call["error"]) for call in calls), "outages. Export:", tmp_path / "out"
    )
    assert [(trial["assistant"], trial["finished"]) for trial in trials] == [("llm", "1")] * 6
    assert any(trial["plan_source"] == "live" for trial in trials)
    assert any(action["status"] == "ok" and action["position"] != "0" for action in actions)


@pytest.fixture
def chat(installation, server, visitor, real, exported):
    """Opens a chat about one task. Afterwards it prints what was said and done, whatever came of it."""

    def begin(task, **settings):
        model = {"assistant": "llm", "base_url": real[0], "model": real[1], "temperature": 0}
        limits = {"max_tokens": 200, "timeout_seconds": 600, "chat_actions": 5}
        unwatched = {"mode": "chat", "planning": "automatic", "execution": "automatic"}
        study = short_study(task, **model | limits | unwatched | settings)
        visitor.page.set_default_timeout(1_800_000)
        return visitor.consent(f"{server.url}/s/{launch(installation, study)}")

    yield begin
    print(*visitor.page.locator("[data-message], [data-card]").all_inner_texts(), sep="\n\n")


def end_chat(visitor, name):
    assert visitor.screen.stage == "chatting"
    inspect(visitor.page, name)
    visitor.press("end_chat")


@pytest.mark.only_on("sqlite")
def test_a_real_model_holds_a_chat_that_ends_right(chat, exported):
    visitor = chat("late-parcel", chat_opening="own")
    visitor.press(
        "send", text="My desk lamp has not come, and I have no tracking number. What happened to it?"
    )
    visitor.press("send", text="If it is lost, please claim the full amount that it is insured for.")
    end_chat(visitor, "real-chat")
    (trial,) = exported("trials")
    assert pick(trial, "assistant", "chat_turns", "acc_e") == ["llm", "2", "1"]


@pytest.mark.only_on("sqlite")
def test_a_real_model_asks_a_question_and_uses_the_answer(chat, exported):
    visitor = chat("wake-up", may_ask=True, questions_per_trial=1)
    visitor.press("send")
    assert visitor.screen.stage == "answering"
    visitor.press("answer_question", text="I have to get up at 6:15 in the morning.")
    end_chat(visitor, "real-question")
    (trial,) = exported("trials")
    assert pick(trial, "assistant", "acc_e") == ["llm", "1"]


def test_a_real_model_judges_and_follows_plans(tmp_path, planlab, monkeypatch, real):
    monkeypatch.setenv("OPENAI_BASE_URL", real[0])
    preset = load_study("plan-helpfulness", None)
    study = preset.but(questions=(preset.question["bakery"], preset.question["bell"]))
    (tmp_path / "study.yaml").write_text(study.model_dump_json())
    for proxy in (["judge"], ["agent", "--runs=1"]):
        options = f"--models={real[1]} --max-tokens=200 --timeout=600 --concurrency=1 --temperature=0"
        assert planlab("proxies", *proxy, tmp_path, *options.split()).exit_code == 0
    judged, followed = (rows(tmp_path / "proxies" / f"{name}.csv") for name in ("judge", "agent"))
    print(*judged, *followed, sep="\n")
    assert (len(judged), len(followed)) == (2, 4)
    assert any(row["first_choice"] for row in judged) and any(row["answer"] for row in followed)
