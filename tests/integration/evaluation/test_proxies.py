"""Models in place of people: a judge of plans, and an agent that follows them."""

import pytest

from tests.support.model_server import answers
from tests.support.person import pick, rows
from tests.support.studies import one_question


@pytest.fixture
def run_proxy(planlab, model, tmp_path, monkeypatch):
    """Runs a proxy on one question, and gives its rows."""
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    (tmp_path / "study.yaml").write_text(one_question().model_dump_json())

    def run_proxy(name, *options):
        planlab("proxies", name, tmp_path, "--concurrency=1", "--models=m", *options)
        return rows(tmp_path / "proxies" / f"{name}.csv")

    return run_proxy


@pytest.mark.parametrize(("verdicts", "score"), [("AB", "1"), ("BA", "0"), ("AA", "0.5"), ("A?", "0.5")])
def test_a_judge_that_disagrees_with_itself_gives_a_tie(run_proxy, model, verdicts, score):
    model.queue(*(answers(reason="", better=side) for side in verdicts))
    assert [pick(row, "plan", "other", "score") for row in run_proxy("judge")] == [["a", "b", score]]


def test_the_agent_follows_each_plan_with_the_same_tools(run_proxy, model):
    def agent(request):
        prompt = request["messages"][0]["content"]
        if "final answer" in prompt:
            return answers(use="result", text="Tolsay." if "north shore of Tolsay" in prompt else "Unknown")
        if "Step 3" in prompt:
            return answers(use="search", text="Greywater")
        return answers(use="calculator", text="6*7")

    model.otherwise = agent
    scores = [pick(row, "plan", "score") for row in run_proxy("agent", "--runs=2")]
    assert scores == [["a", "1"], ["b", "0"]] * 2
    assert "Step 2" not in model.prompts[0]
    assert "calculator(6*7) -> 42" in model.prompts[1]
