"""One participant in `demo-llm`, against a real model. It proves the path, not accuracy."""

import os

import pytest

from tests.support.person import rows
from tests.support.server import Server

pytestmark = pytest.mark.real_model


def test_a_real_model_plans_and_acts_for_one_participant(tmp_path, visitor):
    url, model = (os.environ.get(f"PLANLAB_TEST_{name}") for name in ("BASE_URL", "MODEL"))
    if not url or not model:
        pytest.fail("Set PLANLAB_TEST_BASE_URL and PLANLAB_TEST_MODEL.")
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
