"""Questions and briefs through the pages, the database and a model on loopback."""

import httpx2
import pytest

from app.bots.bot import Bot
from app.domain.study import launch_checks
from app.usecases.authoring.drafts import draft_of
from app.usecases.operations.verify import verify_study
from app.usecases.participation.admission import bot_pass
from tests.support.designs import FRAMING
from tests.support.model_server import predicts
from tests.support.person import Person, pick
from tests.support.stand_ins import Able
from tests.support.studies import OPEN, changed, launch, short_study, task

pytestmark = pytest.mark.only_on("sqlite")
WAKE_UP = task("wake-up")
SECRET = "Zanzibar"


@pytest.fixture
def enter(installation, client):
    return lambda study: Person.consenting(installation, client, launch(installation, study))


def with_brief(study, brief=f"You fly to {SECRET}."):
    return changed(study, tasks=[one.but(brief=brief) for one in study.tasks])


def titles(study):
    return [check.title for check in launch_checks.checks(study)]


def test_a_refused_answer_comes_back_and_a_second_click_changes_nothing(begin):
    person = begin("wake-up", may_ask=True).until("answering")
    person.press("answer_question", expect=422, text="late " * 500)
    assert "late late" in person.page and "the limit is 2,000" in person.reads
    revision = person.screen.revision
    person.press("answer_question", text="<i>6:15</i>")
    person.forge("decline_question", expect=409, revision=revision)
    assert "&lt;i&gt;6:15&lt;/i&gt;" in person.page
    assert person.run().acc_e == 1


@pytest.mark.slow
def test_a_brief_is_piped_and_shown_at_every_stage(enter):
    study = short_study("wake-up", factors=[FRAMING], may_ask=True)
    person = enter(with_brief(study, "Your <${factor.framing}> knows."))
    while person.trial:
        assert "Your &lt;tool&gt; knows." in person.page or "Your &lt;partner&gt; knows." in person.page
        if person.screen.stage == "answering":
            person.press("decline_question")
        else:
            person.go_on()


@pytest.mark.slow
def test_a_brief_is_shown_before_they_write_their_own_request(enter, model):
    study = short_study("alarm", assistant="llm", model="m", base_url=model.url)
    person = enter(with_brief(study.but(tasks=(OPEN,))))
    assert (person.screen.stage, SECRET in person.reads) == ("asking", True)


@pytest.mark.slow
def test_practice_explains_the_question(enter):
    study = short_study("alarm", may_ask=True)
    person = enter(changed(study, pages=[{"kind": "practice", "task": WAKE_UP}, {"kind": "tasks"}]))
    assert "It asks at most 5 questions in a task." in person.reads
    assert "The assistant has a question." in person.until("answering").reads


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["sequential", "hierarchical", "search", "plan_react"])
def test_a_brief_reaches_no_model_and_no_stored_call(enter, model, exported, mode):
    model.otherwise = Able(WAKE_UP, mode)
    settings = {"assistant": "llm", "model": "m", "base_url": model.url, "plan_source": "live"}
    enter(with_brief(short_study("wake-up", mode=mode, may_ask=True, **settings))).finish()
    assert len(exported("llm_calls")) == len(model.requests) > 1
    assert SECRET not in str([model.requests, exported("llm_calls"), exported("events")])


@pytest.mark.slow
def test_a_models_question_is_exported_replayed_and_verified(installation, begin, model, admin, exported):
    model.queue(
        predicts("ask_user", question="When?"), predicts("create_alarm", time="06:15", days=["Wednesday"])
    )
    person = begin("wake-up", may_ask=True, assistant="llm", model="m", base_url=model.url)
    person.until("answering").press("answer_question", text="At 6:15")
    person.finish()
    said = [pick(row, "sender", "text") for row in exported("messages")]
    assert said == [["assistant", "When?"], ["participant", "At 6:15"]]
    assert verify_study(installation, "test").faults == []
    replay = admin.visit("participants/p0001/trials/1").reads
    assert "The assistant asked" in replay and "Answered the assistant" in replay


@pytest.mark.slow
def test_the_careful_bot_answers_from_the_brief(installation, app, exported):
    study = short_study("wake-up", "sisters-visit", may_ask=True, execution="automatic")
    slug = launch(installation, study)
    with httpx2.Client(base_url="http://localhost", transport=httpx2.WSGITransport(app)) as client:
        assert Bot(client, slug, bot_pass(installation, slug), study, seed=1, number=0).run() == "completed"
    trials = exported("trials", bots=True)
    assert [pick(row, "acc_e", "questions_answered") for row in trials] == [["1", "1"], ["1", "1"]]


@pytest.mark.slow
def test_the_builder_edits_a_brief_and_a_question(installation, admin):
    launch(installation, short_study("alarm"))
    admin.visit("design/tasks").press("new-task", source="wake-up")
    assert admin.fields["f.brief"] == WAKE_UP.brief
    admin.save({"id": "early", "brief": "Be up at 6:15.", "script.questions.0.text": "When?"})
    saved = draft_of(installation, "test").task["early"]
    assert saved.brief == "Be up at 6:15."
    assert saved.script.questions == (WAKE_UP.script.questions[0].but(text="When?"),)


@pytest.mark.slow
def test_take_over_does_not_stand_between_a_question_and_its_box(begin):
    page = begin("wake-up", may_ask=True, may_take_over=True).until("answering").page
    assert page.index('value="decline_question"') < page.index('id="take-over"')


def test_launch_says_what_the_script_can_ask():
    assert "The scripted assistant would never ask" in titles(short_study("alarm", may_ask=True))
    assert any("only stands in" in title for title in titles(short_study("wake-up", may_ask=True)))


@pytest.mark.parametrize(
    ("settings", "is_stuck"),
    [
        ({}, True),
        ({"may_ask": True}, False),
        ({"planning": "user"}, False),
        ({"execution": "user"}, False),
        ({"mode": "chat"}, False),
        ({"may_take_over": True}, False),
        ({"assistant": "none"}, False),
    ],
)
def test_launch_warns_of_a_brief_that_nobody_can_pass_on(settings, is_stuck):
    study = short_study("wake-up", **{"planning": "automatic", "execution": "automatic"} | settings)
    assert ("Some people cannot pass a brief on" in titles(study)) == is_stuck
