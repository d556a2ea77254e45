"""Which text a rubric finds in a block, a trial and a judgement, and in which row its result lands."""

import pytest

from app.usecases.operations.verify import verify_study
from tests.support import stimulus_pages
from tests.support.model_server import predicts, says
from tests.support.rubrics import DEPTH, LEVELS, WHY, checked, page_asking, rate_all
from tests.support.studies import launch, short_study, task

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


@pytest.fixture
def take(installation, someone):
    """Opens a study with one rubric, and gives its first participant."""

    def take(study, rubric, **fields):
        launch(installation, checked(study, rubrics=[{"id": "depth", "levels": LEVELS} | rubric], **fields))
        return someone()

    return take


def results(exported, table):
    return [(row["depth"], row["depth.basis"]) for row in exported(table)]


def test_each_block_has_its_own_answer(take, admin, exported):
    factors = [{"name": "tone", "within": True, "levels": {"plain": {}, "warned": {}}}]
    block = {"kind": "block", "factor": "tone", "pages": [page_asking(WHY)]}
    person = take(short_study("balance"), DEPTH, tasks=[], factors=factors, pages=[block])
    person.answer(why="First")
    rate_all(admin, "depth", {"First": 2})
    person.answer(why="Second")
    assert results(exported, "blocks") == [("2", "agreed"), ("", "pending")]
    rate_all(admin, "depth", {"Second": 0})
    assert results(exported, "blocks") == [("2", "agreed"), ("0", "agreed")]
    assert [(row["block"], row["position"]) for row in exported("text_ratings")] == [("1", ""), ("2", "")]


def test_the_same_answer_to_two_stimuli_is_rated_twice_beside_them(take, admin, exported):
    study = stimulus_pages.study_of(
        stimulus_pages.questions(2, advice={"all": "It is Oslo."}, advised="Oslo"),
        stimulus_pages.page(WHY, order="fixed"),
    )
    person = take(study, DEPTH | {"show_context": True})
    for _ in range(2):
        person.press(person.screen.forward, **person._usual_fields() | {"why": "A guess"})
    admin.visit("rubrics/depth/rate")
    for _ in range(2):
        assert "It is Oslo" not in admin.reads
        admin.press("1" if "riddle 1" in admin.reads else "2")
    assert results(exported, "judgements") == [("1", "agreed"), ("2", "agreed")]


def test_an_answer_in_a_trial(take, admin, exported):
    asked = page_asking(WHY, name="execution")["questionnaire"]
    person = take(short_study("balance", "alarm"), DEPTH, execution_questions=asked)
    person.until("execution_questions").answer(why="")
    person.until("execution_questions").answer(why="It rang")
    rate_all(admin, "depth", {"It rang": 2})
    assert results(exported, "trials") == [("", ""), ("2", "agreed")]


def test_all_feedback_of_a_finished_trial_is_one_text(installation, take, admin, exported):
    person = take(short_study("balance"), {"source": "feedback"})
    person.until("deciding").press("feedback", text="Look again")
    person.until("reviewing").press("retry", text="Once more")
    rate_all(admin, "depth", {})
    assert results(exported, "trials") == [("", "")]
    person.finish()
    rate_all(admin, "depth", {"Look again|Once more": 1})
    assert results(exported, "trials") == [("1", "agreed")]
    assert exported("text_ratings")[0]["text"] == "Look again\n\nOnce more"
    assert verify_study(installation, "test").faults == []


def test_messages_are_only_the_participants_own_words(take, admin, exported):
    person = take(short_study("balance", mode="chat", planning="automatic"), {"source": "messages"})
    person.until("chatting").press("send", text="Thank you")
    person.finish()
    rate_all(admin, "depth", {"Thank you": 1})
    assert results(exported, "trials") == [("1", "agreed")]


def test_the_request_of_an_open_task(take, admin, exported, model):
    model.queue(says("1. Look\n1.1 Get the balance"))
    model.otherwise = lambda _: predicts("get_balance", account="1")
    study = short_study("balance", assistant="llm", plan_source="live", model="small", base_url=model.url)
    fields = task("balance").model_dump(
        mode="json", include={"id", "title", "risk", "request", "service", "actions", "today"}
    )
    person = take(study, {"source": "request"}, tasks=[fields | {"open": True}])
    person.press(person.screen.forward, text="What do I own?")
    person.finish()
    rate_all(admin, "depth", {"What do I own?": 2})
    assert results(exported, "trials") == [("2", "agreed")]


def test_the_body_that_was_sent_is_rated_and_not_the_one_suggested(take, admin, exported):
    rubric = {"source": "action", "actions": ["reply_to_message", "send_message"], "parameter": "body"}
    person = take(short_study("lunch-reply"), rubric).until("deciding")
    while person.trial.newest.action != "reply_to_message":
        person.go_on()
    person.press("specify:reply_to_message", message="M1", body="Dear Ada,\n\nFriday suits me.")
    person.finish()
    assert "scripted assistant may have written" in admin.visit("rubrics/depth/rate").reads
    rate_all(admin, "depth", {"Dear Ada,\n\nFriday suits me.": 2})
    assert results(exported, "trials") == [("2", "agreed")]
    assert exported("text_ratings")[0]["assistant"] == "scripted"
