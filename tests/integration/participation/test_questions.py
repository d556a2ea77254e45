"""Question tasks: comparing plans, following one, the bank in the builder, and the proxies."""

import json
from collections import Counter
from datetime import timedelta

import pytest

from app.storage.tables import now
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import load_study
from tests.support.model_server import answers, says
from tests.support.person import Person, rows, words
from tests.support.studies import changed, launch, short_study

PRESET = load_study("plan-helpfulness", None)
sqlite_only = pytest.mark.only_on("sqlite")


def one_question(name="bell", compare=False, **settings):
    return changed(
        PRESET,
        questions=[PRESET.question[name]],
        pages=[{"kind": "questions", "compare": compare}],
        settings=settings,
    )


@pytest.fixture
def come(installation, client):
    return lambda: Person.consenting(installation, client, "test")


def test_the_plan_with_fewer_completed_runs_is_given_whatever_was_picked(installation, come, exported):
    launch(installation, one_question(compare=True))
    for number in range(12):
        person = come()
        person.press("prefer:" + ("a" if person.here.state.pair.left == "a" else "b"))
        person.press("start")
        if number % 3:
            person.press("abandon")
    attempts = exported("attempts")
    completed = Counter()
    for row in attempts:
        assert completed[row["plan"]] == min(completed["a"], completed["b"])
        completed[row["plan"]] += bool(row["outcome"])
    assert {(row["plan"], row["preference"]) for row in attempts} == {
        ("a", "preferred"),
        ("b", "dispreferred"),
    }
    assert {(row["plan_a"], row["preferred"]) for row in exported("comparisons")} == {("a", "a"), ("b", "a")}


def test_steps_come_one_at_a_time_and_everything_is_an_event(installation, come, exported, planlab):
    launch(installation, one_question())
    person = come()
    person.press("check", expect=422, answer="Tolsay")
    person.press("start")
    steps = PRESET.question["bell"].plan(person.here.state.following.plans[0]).steps
    assert steps[0] in person.reads and steps[1] not in person.reads and "Tolsay" not in person.page
    person.press("reveal", result_1="<i>first</i>")
    person.press("search", result_1="=changed", result_2="second", query="greywater", answer="half typed")
    assert "north shore of Tolsay" in person.reads and 'value="=changed"' in person.page
    person.press("calculate", expression="9^9^9")
    assert "too large" in person.reads
    person.press("check", expect=422, result_2="kept", answer=" ")
    assert 'value="kept"' in person.page
    person.press("swap", expect=422)
    person.press("check", answer="Brennay")
    assert "“Brennay” is not right" in person.reads
    person.press("check", answer="the isle of TOLSAY")
    person.press("next")
    (row,) = exported("attempts")
    assert [
        row[name]
        for name in ("outcome", "steps_shown", "results_written", "searches", "calculations", "answers_given")
    ] == ["correct", "2", "3", "1", "1", "2"]
    assert exported("participants")[0]["bonus_earned"] == "0.05" and planlab("verify", "test").exit_code == 0


@sqlite_only
def test_the_server_keeps_the_time_limit_through_a_swap(installation, come, exported, monkeypatch):
    def after(seconds):
        monkeypatch.setattr(
            "app.usecases.participation.take_part.now", lambda: began + timedelta(seconds=seconds)
        )

    launch(installation, one_question("tank", swap_plans=True, question_seconds=60))
    person, began = come(), now()
    after(0)
    person.press("start")
    after(40)
    person.press("swap")
    person.press("swap", expect=422)
    after(60)
    person.press("check", answer="30", result_1="late")
    assert "The time is up" in person.reads
    found = exported("attempts")
    assert [(row["outcome"], row["seconds"], row["time_limit"], row["answers_given"]) for row in found] == [
        ("swapped", "40", "60", "0"),
        ("timed_out", "20", "20", "0"),
    ]
    assert {row["plan"] for row in found} == {"a", "b"}


@sqlite_only
def test_the_daily_tasks_plans_can_be_compared(installation, come, exported, planlab, tmp_path):
    launch(
        installation,
        changed(short_study("currency", "alarm"), pages=[{"kind": "comparisons"}, {"kind": "tasks"}]),
    )
    person = come()
    assert "Request 1 of 1" in person.reads and "Carry out the currency trades" in person.reads
    person.press("prefer:tie")
    person.finish()
    assert [(row["about"], row["question"], row["preferred"]) for row in exported("comparisons")] == [
        ("task", "currency", "")
    ]
    planlab("analyze", tmp_path / "export", "--out", tmp_path / "report")
    assert "currency tie 1 of 1" in words((tmp_path / "report" / "report.html").read_text())


@sqlite_only
@pytest.mark.slow
def test_bots_take_the_preset_and_replay_and_the_report_show_it(
    installation, admin, planlab, exported, tmp_path
):
    launch(installation, changed(PRESET, settings={"swap_plans": True}))
    assert (
        planlab("simulate", "test", "--participants", 4).exit_code == planlab("verify", "test").exit_code == 0
    )
    assert {"correct", "swapped"} < {row["outcome"] for row in exported("attempts", bots=True)}
    assert "Replay the attempt at" in admin.visit("participants/bot0001").page
    assert "Preferred plan" in admin.visit("participants/bot0001/pages/1/1").reads or "a tie" in admin.reads
    assert "Step 1 of" in admin.visit("participants/bot0001/pages/2/3").reads
    admin.visit("participants/bot0001/pages/0/1", expect=404)
    assert "Bot data" in planlab("analyze", tmp_path / "export", "--out", tmp_path / "report").stdout
    scores = rows(tmp_path / "report" / "plan_scores.csv")
    assert len(scores) == 40 and {(row["status"], row["helpfulness"]) for row in scores} == {
        ("undetermined", "")
    }


@sqlite_only
def test_a_bank_is_imported_whole_or_not_at_all(installation, admin):
    create_study(installation, PRESET, "test")
    good = b"question;answer\r\nWhy?;Because\r\n"
    assert "Line 3" in admin.visit("design/bank").send(file=good + b"And this?;", expect=422).error_at("file")
    assert len(draft_of(installation, "test").questions) == 20
    admin.send(file=good)
    assert (
        "The draft has 1 question " in admin.reads
        and "q1 has fewer than two plans" in admin.visit("launch").reads
    )


@sqlite_only
def test_the_builder_names_what_a_bank_leaves_unread(installation, admin):
    create_study(installation, PRESET, "test")
    admin.visit("design/bank").send(file=b"question,answer,hint\nWhy?,Because,Think")
    assert "Saved to the draft" in admin.reads and "Left unread: hint." in admin.reads


@sqlite_only
def test_the_page_says_what_form_is_wanted_and_a_sign_counts(installation, come, exported):
    question = PRESET.question["bell"].but(answers=("-4.2 metres",))
    launch(installation, changed(one_question(), questions=[question]))
    person = come()
    person.press("start")
    assert "Give one number. It needs no unit." in person.reads
    for wrong in ("4.2 metres", "-42 metres"):
        person.press("check", answer=wrong)
        assert f"“{wrong}” is not right" in person.reads
    person.press("check", answer="minus 4,2")
    assert [row["outcome"] for row in exported("attempts")] == ["correct"]


def test_a_model_writes_plans_and_never_sees_the_answer(planlab, model, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    (file := tmp_path / "gsm.jsonl").write_text(
        "\n".join(json.dumps({"question": text, "answer": "So.\n#### 4711"}) for text in "AB")
    )
    model.queue(says("No."), answers(first=["Add"], second=["Count", "Check"]))
    model.otherwise = lambda _: answers(first=["Same"], second=["Same"])
    done = planlab("bank", "plans", file, "--out", tmp_path / "new.jsonl", "--models=m", "--concurrency=1")
    assert "different plans for: q2" in done.stderr and "4711" not in "".join(model.prompts)
    first, _ = map(json.loads, planlab("bank", "check", tmp_path / "new.jsonl").stdout.splitlines())
    assert first["answers"] == ["4711"] and {plan["author"] for plan in first["plans"]} == {
        "model-written: m"
    }


@pytest.fixture
def proxies(planlab, model, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    (tmp_path / "study.yaml").write_text(one_question().model_dump_json())
    return lambda name, *more: planlab("proxies", name, tmp_path, "--concurrency=1", "--models=m", *more)


@pytest.mark.parametrize(("said", "score"), [("AB", "1"), ("BA", "0"), ("AA", "0.5"), ("A?", "0.5")])
def test_a_judge_that_disagrees_with_itself_gives_a_tie(proxies, model, tmp_path, said, score):
    model.queue(*(answers(reason="", better=side) for side in said))
    proxies("judge")
    assert [
        (row["plan"], row["other"], row["score"]) for row in rows(tmp_path / "proxies" / "judge.csv")
    ] == [("a", "b", score)]


def test_the_agent_follows_each_plan_with_the_same_tools(proxies, model, tmp_path):
    def agent(request):
        prompt = request["messages"][0]["content"]
        if "final answer" in prompt:
            return answers(use="result", text="Tolsay." if "north shore of Tolsay" in prompt else "Unknown")
        return (
            answers(use="search", text="Greywater")
            if "Step 3" in prompt
            else answers(use="calculator", text="6*7")
        )

    model.otherwise = agent
    proxies("agent", "--runs=2")
    assert [(row["plan"], row["score"]) for row in rows(tmp_path / "proxies" / "agent.csv")] == [
        ("a", "1"),
        ("b", "0"),
    ] * 2
    assert "Step 2" not in model.prompts[0] and "calculator(6*7) -> 42" in model.prompts[1]
