"""A chat through its pages, and what the export, the report and an evaluation make of it."""

import re

import pytest

from app.domain.study.launch_checks import checks
from tests.support.model_server import predicts
from tests.support.person import Person, pick, rows, words
from tests.support.studies import changed, launch, preset, short_study, task

pytestmark = pytest.mark.only_on("sqlite")

CHAT = {"mode": "chat", "planning": "automatic"}


def chatting(installation, client, *tasks, **settings):
    return Person.consenting(
        installation, client, launch(installation, short_study(*tasks, **CHAT | settings))
    )


@pytest.mark.parametrize("execution", ["user", "automatic"])
def test_no_page_of_a_chat_or_its_practice_speaks_of_a_plan(installation, client, execution):
    study = short_study("alarm", **CHAT, execution=execution)
    study = changed(study, pages=[{"kind": "practice", "task": task("balance")}, {"kind": "tasks"}])
    person = Person.consenting(installation, client, launch(installation, study))
    stages = set()
    while not person.screen.ending:
        stages.add(person.screen.stage)
        assert not re.findall(r".{40}\b(?:plans?|blocks?)\b", person.reads, re.IGNORECASE)
        person.go_on()
    assert {"chat_opening", "predicting", "chatting", "execution_questions"} <= stages
    assert "plan_questions" not in stages


def test_a_message_that_is_too_long_comes_back_whole(installation, client):
    person = chatting(installation, client, "alarm").until("chatting")
    person.press("send", expect=422, text="word " * 500)
    assert "the limit is 2,000" in person.reads
    assert ("word " * 500).strip() in person.page


def test_at_the_limit_the_box_gives_way_to_a_calm_end(installation, client):
    person = chatting(installation, client, "alarm", chat_turns=1).until("chatting")
    assert "This chat has reached its limit of messages." in person.reads
    assert person.screen.buttons == ["end_chat"]
    person.forge("send", text="One more")
    assert person.run().acc_e


def test_the_words_of_both_sides_stay_text(installation, client, model):
    model.queue(predicts("tell_user", text="<img src=x> **$chat**"))
    person = chatting(
        installation, client, "alarm", assistant="llm", model="m", base_url=model.url, chat_opening="own"
    )
    person.press("send", text="<b>$actions</b>")
    person.until("chatting")
    assert 'User: "<b>$actions</b>"' in model.prompts[-1]
    assert "&lt;b&gt;$actions" in person.page and "&lt;img src=x&gt; **$chat**" in person.page


def test_the_scripts_replies_are_in_the_studys_language(installation, client):
    study = changed(short_study("alarm", **CHAT), language="en-XA")
    person = Person.consenting(installation, client, launch(installation, study)).until("chatting")
    assert "Î ĥåṽé ƒîñîšĥéð." in person.reads


def test_launch_says_that_the_script_only_stands_in():
    titles = [check.title for check in checks(preset("plan-or-chat"))]
    assert "In the chat, the scripted assistant only stands in for a model" in titles


@pytest.mark.slow
def test_an_evaluation_runs_a_chat_only_where_it_is_named(planlab, tmp_path):
    result = planlab("evaluate", "--out", tmp_path, "--tasks", "alarm", "--modes", "chat,predefined")
    assert result.exit_code == 0, result.output
    runs = rows(tmp_path / "runs.csv")
    assert [(run["mode"], run["acc_e"], run["plan_preserved"]) for run in runs] == [
        ("predefined", "1", "1"),
        ("chat", "1", ""),
    ]


@pytest.mark.slow
def test_bots_take_plan_or_chat_and_its_report_compares_the_two(installation, planlab, exported, tmp_path):
    launch(installation, preset("plan-or-chat"))
    assert planlab("simulate", "test", "--participants", 4).exit_code == 0
    assert planlab("verify", "test").exit_code == 0
    names = ("interface", "chat_turns", "edits", "plan_preserved", "planning_seconds")
    filled = {(row["interface"], *map(bool, pick(row, *names[1:]))) for row in exported("trials", bots=True)}
    assert filled == {("chat", True, False, False, False), ("plan", False, True, True, True)}
    assert planlab("analyze", tmp_path / "export", "--out", tmp_path / "report").exit_code == 0
    results = rows(tmp_path / "report" / "results.csv")
    terms = {row["term"] for row in results if row["measure"] == "steerability"}
    assert {"interface=plan", "interface=chat"} <= terms


@pytest.mark.slow
def test_the_report_copes_with_a_cell_that_has_no_plan(installation, planlab, exported, tmp_path):
    factor = {"name": "interface", "levels": {"plan": {"planning": "user"}, "chat": {"mode": "chat"}}}
    launch(installation, short_study("alarm", "currency", factors=[factor], planning="automatic"))
    assert planlab("simulate", "test", "--participants", 4).exit_code == 0
    exported("trials", bots=True)
    assert planlab("analyze", tmp_path / "export", "--out", tmp_path / "report").exit_code == 0
    results = rows(tmp_path / "report" / "results.csv")
    means = {(row["measure"], row["term"]) for row in results if row["statistic"] == "mean" and row["value"]}
    assert {("ct_p", "plan"), ("acc_e", "plan"), ("acc_e", "chat")} <= means
    assert not {("ct_p", "chat"), ("edits", "chat"), ("plan_quality", "chat")} & means
    assert not re.search(r"\bnan\b", words((tmp_path / "report" / "report.html").read_text()))
