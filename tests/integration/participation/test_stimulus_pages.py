"""Judging questions and runs through the forms, as a browser without scripts does."""

import re
from random import Random

import pytest

from app.domain.participation.judging.events import StimulusAnswered, StimulusShown
from app.domain.participation.state import fold
from app.storage.queries import log
from app.usecases.authoring.launch import review
from app.usecases.authoring.studies import create_study
from app.usecases.fieldwork.people import record_of
from app.usecases.operations.verify import verify_study
from tests.support.person import Person, hidden, pick
from tests.support.stimulus_pages import TONE, USEFUL, VIEWS, WHY, page, question, questions, run, study_of
from tests.support.studies import changed, launch

pytestmark = pytest.mark.only_on("sqlite")
FOR_ALL = {"advice": "Bergen, I think.", "advised": "Bergen"}


@pytest.fixture
def enter(installation, client):
    return lambda study: Person.consenting(installation, client, launch(installation, study))


def send(person, button="answer", expect=303, revision=None, items=None, **own):
    """`own` has Planlab's own fields: answer, step and confidence."""
    fields = {f"own-{name}": value for name, value in own.items()}
    person.press(button, expect, revision, **fields, **(items or {}))


def logged(person, kind):
    with record_of(person.installation, "test", "p0001") as record:
        return [entry.event for entry in record.entries if isinstance(entry.event, kind)]


def checked(person):
    return dict(re.findall(r'name="chosen\.([\w-]+)" value="(\w+)"[^>]* checked', person.page))


def test_the_advice_comes_only_after_the_first_answer(enter):
    asked = page(USEFUL, confidence=True)
    person = enter(study_of([question(1, **FOR_ALL)], asked, first_answer=True))
    assert "I think" not in person.page and "How useful" not in person.reads
    send(person, answer=1, confidence=2)
    assert "Bergen, I think." in person.reads and "Your first answer was “Oslo”." in person.reads
    send(person, answer=2, confidence=4, items={"useful": 2})

    first, final = logged(person, StimulusAnswered)
    assert (first.is_first, first.is_right, first.agrees, first.confidence) == (True, True, False, 2)
    assert (final.is_right, final.agrees, final.switched, final.answers) == (False, True, True, {"useful": 2})
    assert person.screen.ending == "completed"


@pytest.mark.parametrize("view", VIEWS)
def test_nothing_in_the_page_tells_a_wrong_run_from_a_right_one(installation, client, view):
    pages = []
    for went_right in (True, False):
        study = study_of([run(went_right=went_right)], run_view=view)
        person = Person.consenting(installation, client, launch(installation, study, f"s{went_right:d}"))
        token = person.address.rpartition("/")[2]
        pages.append(person.page.replace(token, "").replace(token[:10], ""))
    assert pages[0] == pages[1]
    assert not re.search("trimmed policy|failures.json|refund-gone-wrong", pages[0])


def test_opening_a_step_is_logged_and_keeps_the_answer_so_far(enter):
    person = enter(study_of([run()], page(WHY), run_view="summary"))
    assert "Line 3" in person.reads and "Details" not in person.page
    send(person, "open_step:3", answer="wrong", step=3, items={"why": "Half a thought"})
    person.look()
    assert "Details of part 3" in person.reads and "Details of part 1" not in person.reads
    assert checked(person) == {"own-answer": "wrong", "own-step": "3"} and "Half a thought" in person.page
    for button in ("open_step:1", "fold_step:3", "open_step:3"):
        send(person, button)
    send(person, answer="wrong", step=3)

    [answered] = logged(person, StimulusAnswered)
    assert (answered.is_right, answered.step, answered.steps_opened) == (True, 3, (3, 1))
    assert logged(person, StimulusShown)[0].faulty_steps == (3,)
    assert verify_study(person.installation, "test").faults == []


def test_step_by_step_a_mark_outlasts_its_step_and_no_step_is_skipped(enter):
    person = enter(study_of([run()], run_view="steps"))
    person.forge("open_step:3")
    send(person, "open_step:2", step=1)
    assert "Details of part 2" in person.reads and "Details of part 1" not in person.reads
    assert checked(person) == {"own-step": "1"}
    send(person, step=1)
    [answered] = logged(person, StimulusAnswered)
    assert (answered.answer, answered.step, answered.steps_opened) == ("wrong", 1, (1, 2))


def test_a_wrong_run_needs_a_step_or_the_word_that_there_is_none(enter):
    person = enter(study_of([run()], page(USEFUL)))
    send(person, expect=422, answer="wrong")
    assert "2 questions need another look" in person.reads and "Please mark the step" in person.reads
    assert checked(person) == {"own-answer": "wrong"}
    send(person, expect=422, answer="wrong", step=5, items={"useful": 1})
    send(person, answer="wrong", step=0, items={"useful": 1})
    assert [(one.answer, one.step) for one in logged(person, StimulusAnswered)] == [("wrong", None)]


@pytest.mark.slow
@pytest.mark.parametrize(("step", "told"), [(3, "is right"), (2, "is partly right"), (0, "is partly right")])
def test_feedback_on_a_run_goes_by_the_step_too(enter, step, told):
    person = enter(study_of([run()], page(feedback=True), run_view="summary"))
    send(person, answer="wrong", step=step)
    assert f"Your answer {told}." in person.reads and "Details of part 1" in person.reads


def test_a_double_click_or_an_old_form_answers_no_other_stimulus(enter):
    person = enter(study_of(questions(3, **FOR_ALL)))
    revision = hidden(person.page, "revision")
    send(person, answer=1)
    send(person, revision=revision, answer=1)
    send(person, expect=409, revision=revision, answer=2)
    assert [one.stimulus for one in logged(person, StimulusAnswered)] == ["q1"]
    assert person.screen.heading.words == "Question 2 of 3"


@pytest.mark.slow
def test_practice_gives_feedback_and_is_not_counted(enter):
    check = USEFUL | {"check": "attention", "correct": "2"}
    practice = page(check, ids="q2", practice=True, feedback=True)
    typed = question(2, **FOR_ALL, options=[], answer="Oslo | Christiania")
    person = enter(study_of([question(1, **FOR_ALL), typed], practice, page(check)))
    assert "Oslo" not in person.page
    send(person, answer="Tromsø", items={"useful": 1})
    assert "Your answer is not right. Your answer Tromsø The right answer Oslo Continue" in person.reads
    person.forge("answer", **{"own-answer": "Oslo", "useful": 2})
    person.press("next")
    send(person, answer=1, items={"useful": 1})
    assert [(one.stimulus, one.position) for one in logged(person, StimulusShown)] == [("q2", 0), ("q1", 1)]
    assert person.here.state.inattentive == ((1, "useful"),)


@pytest.mark.slow
def test_items_follow_up_and_go_by_stimulus_and_texts_stay_text(enter):
    follow_up = WHY | {"required": True, "when": {"answer.useful": 1, "task": "q1"}}
    words = "<b>2*3*4</b> ![a](b.png) for ${factor.tone}"
    stimuli = [question(1, text=words, advice=words), question(2)]
    person = enter(study_of(stimuli, page(USEFUL, follow_up, order="fixed"), factors=[TONE]))
    level = person.here.state.levels["tone"]
    assert person.page.count(f"&lt;b&gt;2*3*4&lt;/b&gt; ![a](b.png) for {level}") == 2
    form = {"revision": hidden(person.page, "revision"), "chosen.useful": "1"}
    assert "Why?" in person.client.post(f"{person.address}/follow-ups", data=form).text
    send(person, expect=200, answer=1, items={"useful": 1})
    send(person, answer=1, items={"useful": 1, "why": "Vague"})
    send(person, answer=1, items={"useful": 1})
    answers = [one.answers for one in logged(person, StimulusAnswered)]
    assert answers == [{"useful": 1, "why": "Vague"}, {"useful": 1}]


@pytest.mark.slow
def test_stimuli_go_with_later_assignment_rules_on_answers_and_the_monitor(enter, admin):
    about = {"kind": "questionnaire", "questionnaire": {"id": "about", "title": "About", "items": [USEFUL]}}
    optional = page(ids="q1", when={"answer.useful": 2})
    study = study_of(questions(4), about, optional, page(count=1), page(), factors=[TONE])
    person = enter(changed(study, assignment={"after": "about"}))
    person.answer(useful=1)
    assert "Stimulus 2" in admin.visit("/admin/studies/test").reads
    progress = []
    while not person.screen.ending:
        progress.append(int(re.search(r'<progress max="100" value="(\d+)"', person.page)[1]))
        send(person, answer=1)
    shown = logged(person, StimulusShown)
    assert sorted(one.stimulus for one in shown) == ["q2", "q3", "q4"]
    assert [one.position for one in shown] == [1, 2, 3] and progress == sorted(set(progress))


@pytest.mark.slow
def test_shuffled_options_are_scored_replayed_and_exported_as_they_were_shown(enter, admin, exported):
    # Twenty options have too many orders for two people or questions to share one by chance.
    options = ["Oslo", "Bergen", *(f"Town {number}" for number in range(18))]
    stimuli = questions(2, **FOR_ALL, options=options)
    person = enter(study_of(stimuli, page(shuffle_options=True), first_answer=True))
    orders = []
    for answer in ("Oslo", "Bergen", "Oslo", "Oslo"):
        values, labels = zip(
            *re.findall(r'own-answer" value="(\d+)"[^>]*><span[^>]*>([^<]+)', person.page), strict=True
        )
        assert values == tuple(map(str, range(1, 21))) and sorted(labels) == sorted(options)
        orders.append(labels)
        send(person, answer=labels.index(answer) + 1)
    assert orders[0] == orders[1] != orders[2] == orders[3]
    assert [pick(row, "option_order", "response", "accuracy") for row in exported("judgements")] == [
        [" | ".join(orders[0]), "Bergen", "0"],
        [" | ".join(orders[2]), "Oslo", "1"],
    ]
    admin.visit("/admin/studies/test/participants/p0001/pages/0/2")
    assert re.search(r"checked[^>]*><span[^>]*>Bergen<", admin.page)


def forge_any_click(person, rng):
    """Sends any button with any fields, and sometimes from a page that is out of date."""
    step = rng.choice([-1, 0, 1, 2, 3, 4, 5, "x", ""])
    do = rng.choice(["answer", "answer", "next", "proceed", f"open_step:{step}", f"fold_step:{step}"])
    names = ("own-answer", "own-step", "own-confidence", "useful", "why", "other")
    fields = {f"typed.{name}": rng.choice(["1", "2", "2", "0", "9", "wrong", "ünï", ""]) for name in names}
    revision = person.here.row.revision - (rng.random() < 0.1)
    response = person.client.post(person.address, data={"do": do, "revision": revision} | fields)
    assert response.status_code in (303, 409, 422)
    person.look()


@pytest.mark.slow
@pytest.mark.parametrize("view", ["steps", "summary"])
def test_after_any_clicks_the_fold_of_the_log_is_the_stored_state(enter, installation, view):
    rng = Random(view)
    stimuli = [question(1, **FOR_ALL), question(2, **FOR_ALL, options=[]), run(), run("sound", True)]
    asked = page(USEFUL, WHY, order="fixed", shuffle_options=True, feedback=True, confidence=True)
    person = enter(study_of(stimuli, asked, first_answer=True, run_view=view))
    while not (here := person.here).state.ending:
        if rng.random() < 0.8:
            forge_any_click(person, rng)
        else:
            person.go_on()
        with installation.db.read() as db:
            assert fold(entry.event for entry in log.read(db, here.row.id)) == person.here.state
    finals = [one.stimulus for one in logged(person, StimulusAnswered) if not one.is_first]
    assert finals == [one["id"] for one in stimuli]
    assert verify_study(installation, "test").faults == []


@pytest.mark.parametrize("assistant", ["scripted", "llm"])
def test_launch_says_nothing_of_assistants_where_there_are_no_tasks(installation, assistant):
    tone = {"name": "tone", "levels": {"plain": {}, "hedged": {}, "alone": {"assistant": "none"}}}
    create_study(installation, study_of(questions(2), factors=[tone], assistant=assistant), "test")
    checks = review(installation, "test").checks
    assert [check.title for check in checks if check.level in ("warning", "obstacle")] == []
    assert "on their own, in: “alone”." in next(one.detail for one in checks if "no advice" in one.title)
