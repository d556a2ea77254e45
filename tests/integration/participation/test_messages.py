"""The assistant's messages on the page, in the export, at Launch and after an erasure."""

import pytest
from sqlalchemy import select

from app.domain.study.launch_checks import checks
from app.export.selection import Selection
from app.storage import tables
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.operations.verify import verify_study
from app.usecases.results.export import export_study
from tests.support import designs
from tests.support.disk import on_disk
from tests.support.model_server import Reply, answers, predicts
from tests.support.person import Person, pick, rows
from tests.support.stand_ins import asked_for
from tests.support.studies import launch, preset, short_study, task

LOG_IN = predicts("log_in", account="24680", password="maple77")


def after_a_name(*messages, name="balance", **fields):
    """A study that asks for a name, and then gives one task with these messages."""
    own_task = task(name).model_dump(mode="json") | {"messages": list(messages)}
    pages = designs.form("you", designs.written("name")), designs.tasks()
    return designs.design(*pages, tasks=[own_task], **fields)


def named(installation, client, name, slug="test"):
    person = Person.consenting(installation, client, slug)
    person.answer(name=name)
    return person


def with_model(model, **settings):
    model.otherwise = lambda request: answers(message="Hello.") if asked_for(request) == "message" else LOG_IN
    return {"assistant": "llm", "model": "m", "base_url": model.url, "execution": "user"} | settings


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_level_and_a_task_speak_with_the_persons_answer_as_plain_text(installation, client, exported):
    for_the_warm = {"occasion": "end", "text": "Bye, ${answer.name}!", "when": {"factor.tone": "warm"}}
    levels = {"warm": {"plan_message": "${answer.name}, hello!"}, "cold": {"end_message": "Done."}}
    factors = [{"name": "tone", "levels": levels}]
    launch(installation, after_a_name(for_the_warm, factors=factors, settings={"task_messages": True}))
    pages = [named(installation, client, "=<b>Al</b>").until("execution_questions").page for _ in levels]
    assert sorted("Bye, =&lt;b&gt;Al&lt;/b&gt;!" in page for page in pages) == [False, True]
    assert not any(word in page for page in pages for word in ("<b>Al", "warm", "cold"))
    assert sorted(pick(row, "condition", "occasion", "text") for row in exported("messages")) == [
        ["cold", "end", "Done."],
        ["warm", "end", "Bye, =<b>Al</b>!"],
        ["warm", "plan", "'=<b>Al</b>, hello!"],
    ]


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_the_export_says_of_each_action_whether_it_was_wrong_and_hedged(
    installation, begin, exported, tmp_path
):
    rates = {"uncertainty": "rates", "unsure_when_wrong": 1, "unsure_when_right": 0}
    words = {"unsure_message": "Maybe.", "uncertainty_mark": False}
    person = begin("trip", scripted_mistakes="always", **rates, **words).until("execution_questions")
    assert "Maybe." in person.reads
    assert "data-unsure" not in person.page
    names = ("action", "wrong", "wrong_because", "unsure", "hedged", "marked")
    actions = exported("actions")
    assert pick(actions[0], *names)[1:] == ["0", "", "0", "0", "0"]
    (wrong, *_) = (row for row in actions if row["wrong"] == "1")
    assert pick(wrong, *names) == ["choose_itinerary", "1", "off_reference", "1", "1", "0"]
    names = ("participant", "bot", "task", "position", "assistant", "step", "sender", "author", "text")
    assert pick(exported("messages")[0], *names) == [
        *("p0001", "0", "trip", "1", "scripted", wrong["step"]),
        *("assistant", "researcher", "Maybe."),
    ]
    assert {row["column"] for row in exported("codebook") if row["file"] == "messages.csv"} > set(names)
    export_study(installation, "test", tmp_path / "shared", Selection(share=True))
    assert not {"text", "at"} & rows(tmp_path / "shared" / "messages.csv")[0].keys()
    assert verify_study(installation, "test").faults == []


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_hedge_stands_above_its_card_in_a_dry_run_and_then_once_in_the_conversation(
    installation, begin, exported
):
    rates = {"uncertainty": "rates", "unsure_when_wrong": 1, "unsure_when_right": 0}
    person = begin("wake-up", simulate_first=True, may_ask=True, unsure_message="Maybe.", **rates)
    person.until("answering").press("answer_question", text="6:45")
    page = person.until("previewing").page
    assert page.count("Maybe.") == 1
    assert page.index("A dry run</h2>") < page.index("Maybe.") < page.index("data-unsure")
    person.press("accept_run")
    assert person.until("execution_questions").page.count("Maybe.") == 1
    assert [pick(row, "occasion", "step", "dry_run_hedge") for row in exported("messages")] == [
        ["question", "1", "0"],
        ["answer", "1", "0"],
        ["unsure", "1", "1"],
        ["unsure", "1", "0"],
    ]
    (origin,) = (row for row in exported("codebook") if row["column"] == "failure_origin")
    assert origin["allowed_values"] == "plan; execution; brief"
    assert verify_study(installation, "test").faults == []


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_chats_turns_belong_to_no_step(begin, exported):
    begin("balance", mode="chat", planning="automatic", result_message="There.").until("chatting")
    steps = [pick(row, "occasion", "step") for row in exported("messages")]
    assert steps == [["request", ""], ["result", "1"], ["result", "2"], ["chat", ""]]


@pytest.mark.only_on("sqlite")
def test_a_study_in_which_nobody_writes_has_no_such_file_or_columns(begin, exported, tmp_path):
    begin("balance").until("deciding")
    assert "hedged" not in exported("actions")[0]
    assert not (tmp_path / "export" / "messages.csv").exists()
    (origin,) = (row for row in exported("codebook") if row["column"] == "failure_origin")
    assert "brief" not in str(origin)


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_card_waits_for_its_words_through_an_outage(installation, begin, model):
    person = begin("balance", **with_model(model, persona_prompt="Be kind.", persona_speaks="step"))
    model.queue(LOG_IN, Reply({"error": {"message": "Busy"}}, 500))
    person.until("speaking").press("continue")
    assert "cannot be reached" in person.reads
    assert "data-card" not in person.page
    person.press("continue")
    assert person.reads.index("Hello.") < person.reads.index("Log in to account")
    assert "proceed" in person.screen.buttons


@pytest.mark.slow
def test_erasure_removes_what_they_wrote_and_the_answers_in_a_persona(installation, client, model, planlab):
    persona = {"persona_prompt": "You talk to ${answer.name}.", "plan_message": "Hi, ${answer.name}."}
    launch(installation, after_a_name(settings=with_model(model, mode="chat", **persona)))
    people = []
    for word in ("SECRET", "KEPT"):
        model.queue(LOG_IN, answers(message=f"For {word}name"), predicts("tell_user", text="Done."))
        person = named(installation, client, f"{word}name").until("chatting")
        person.press("send", text=f"{word}message")
        people.append(person.until("deciding"))
    for word in ("SECRETname", "SECRETmessage"):
        assert on_disk(installation, word)
        assert any(word in prompt for prompt in model.prompts)

    client.post(f"{people[0].address}/withdraw", data={"do": "erase"})
    assert planlab("scrub").exit_code == 0
    assert not on_disk(installation, "SECRET")
    assert on_disk(installation, "KEPTmessage")
    with installation.db.read() as db:
        # Prompts are stored packed, where no search of the bytes would find them.
        assert set(db.scalars(select(tables.llm_calls.c.participant_id))) == {people[1].here.row.id}
        assert not any("KEPT" in text for text in db.scalars(select(tables.call_parts.c.text)))


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ({"persona_prompt": "Be kind."}, "The scripted assistant only stands in for the persona"),
        (
            {"persona_prompt": "$request", "planted_errors": "any"},
            "The persona may give a planted error away",
        ),
        ({"unsure_message": "Maybe."}, "The hedge would never be said"),
        ({"task_messages": True}, "No task has messages"),
        ({"mistake_message": "Oops."}, "A message for mistake tells people that something is wrong"),
        (
            {"unsure_message": "Maybe.", "uncertainty": "researcher", "simulate_first": True},
            "A dry run would show no hedge",
        ),
        (
            {"persona_prompt": "Be shy.", "uncertainty": "rates", "uncertainty_mark": False},
            "Nobody would see that it is unsure",
        ),
        ({"uncertainty": "rates"}, "You set when the assistant seems unsure"),
    ],
)
def test_launch_warns(settings, warning):
    assert warning in [check.title for check in checks(short_study("currency", **settings))]


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ({}, "The tasks' messages are never said"),
        ({"task_messages": True}, "A message of task balance is for a step that it lacks"),
    ],
)
def test_launch_names_a_tasks_message_that_nobody_would_meet(settings, warning):
    study = after_a_name({"occasion": "step", "step": 9, "text": "Hello."}, settings=settings)
    assert warning in [check.title for check in checks(study)]


@pytest.mark.parametrize("graded", [False, True])
def test_launch_says_that_a_silent_cell_is_not_graded(graded):
    tone = {"name": "tone", "levels": {"silent": {}, "warm": {"end_message": "Bye."}}}
    titles = [check.title for check in checks(short_study("balance", factors=[tone], grade_actions=graded))]
    assert ("Only some cells record which actions were wrong" in titles) != graded


def test_launch_counts_the_personas_calls():
    study = short_study("balance", assistant="llm", persona_prompt="Be kind.")
    assert "About 6 model calls per participant" in [check.title for check in checks(study)]


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ({"text": "Hi ${answer.nmae}"}, "did you mean name"),
        ({"when": {"factor.tone": "warm"}}, "there is no factor “tone”"),
        ({"when": {"planing": "user"}}, "planning"),
    ],
)
def test_a_message_that_names_what_the_study_lacks_is_refused(message, reason):
    with pytest.raises(Faulty, match=reason):
        after_a_name({"occasion": "end", "text": "Bye"} | message)


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_the_builder_adds_a_message_and_keeps_those_of_levels_and_tasks(installation, admin):
    study = preset("knows-you")
    create_study(installation, study, "test")
    for form in ("factors", "interventions", "task/picnic-c"):
        admin.visit(f"design/{form}").save()
        assert draft_of(installation, "test") == study, form
    admin.visit("design/task/picnic-c")
    admin.press("add:f.messages").edit("refresh", {"messages.1.occasion": "result"})
    admin.press("add:f.messages.1.when").edit("refresh", {"messages.1.when.0.key": "max_steps"})
    admin.save({"messages.1.step": "2", "messages.1.text": "Sent.", "messages.1.when.0.max_steps": "5"})
    added = draft_of(installation, "test").task["picnic-c"].messages[1]
    assert (added.occasion, added.step, added.text, list(added.when)) == ("result", 2, "Sent.", ["max_steps"])
