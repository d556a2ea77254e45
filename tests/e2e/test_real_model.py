"""A participant in `demo-llm`, and the proxies, against a real model. This proves the path, not accuracy."""

import os

import pytest

from app.usecases.authoring.study_files import load_study
from tests.support.person import rows
from tests.support.server import Server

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
