"""Question tasks, on participants' pages and in the export. Unit tests have their rules."""

from collections import Counter
from datetime import timedelta

import pytest

from app.storage.tables import now
from tests.support.person import Person, pick, words
from tests.support.studies import changed, launch, one_question, short_study

sqlite_only = pytest.mark.only_on("sqlite")


@pytest.fixture
def enter(installation, client):
    """Opens a study, and gives its first participant."""
    return lambda study: Person.consenting(installation, client, launch(installation, study))


@pytest.fixture
def person(enter):
    """They have just been given a plan for the question about the bell."""
    person = enter(one_question())
    person.press("start")
    return person


def test_the_plan_with_fewer_completed_runs_is_given_whatever_was_picked(installation, client, exported):
    launch(installation, one_question(compare=True))
    for number in range(12):
        person = Person.consenting(installation, client, "test")
        person.press("prefer:a" if person.here.state.page_state.left == "a" else "prefer:b")
        person.press("start")
        if number % 3:
            person.press("abandon")
    attempts = exported("attempts")
    completed = Counter()
    for row in attempts:
        assert completed[row["plan"]] == min(completed["a"], completed["b"])
        if row["outcome"]:
            completed[row["plan"]] += 1
    assert {(row["plan"], row["preference"]) for row in attempts} == {
        ("a", "preferred"),
        ("b", "dispreferred"),
    }
    assert {(row["plan_a"], row["preferred"]) for row in exported("comparisons")} == {("a", "a"), ("b", "a")}


def test_the_page_has_the_first_step_and_neither_the_next_nor_the_answer(person, exported):
    steps = one_question().question["bell"].plan(exported("attempts")[0]["plan"]).steps
    assert steps[0] in person.reads
    assert steps[1] not in person.reads
    assert "Tolsay" not in person.page


def test_a_search_shows_its_passages_and_keeps_the_results(person):
    person.press("search", result_1="=changed", query="greywater", answer="half typed")
    assert "north shore of Tolsay" in person.reads
    assert 'value="=changed"' in person.page


def test_the_calculator_says_what_it_cannot_do(person):
    person.press("calculate", expression="9^9^9")
    assert "too large" in person.reads


def test_a_refused_answer_hands_back_the_results(person):
    person.press("check", 422, result_1="kept", answer=" ")
    assert 'value="kept"' in person.page


def test_a_wrong_answer_is_quoted(person):
    person.press("check", answer="Brennay")
    assert "“Brennay” is not right" in person.reads


def test_all_that_was_done_is_exported_paid_and_verified(person, exported, planlab):
    person.press("reveal", result_1="<i>first</i>")
    person.press("search", result_1="=changed", result_2="second", query="greywater", answer="half typed")
    person.press("calculate", expression="9^9^9")
    person.press("check", 422, result_2="kept", answer=" ")
    person.press("check", answer="Brennay")
    person.press("check", answer="the isle of TOLSAY")
    person.press("next")
    (row,) = exported("attempts")
    assert pick(row, "outcome", "steps_shown", "results_written") == ["correct", "2", "3"]
    assert pick(row, "searches", "calculations", "answers_given") == ["1", "1", "2"]
    assert exported("participants")[0]["bonus_earned"] == "0.05"
    assert planlab("verify", "test").exit_code == 0


@sqlite_only
def test_the_servers_clock_sets_the_time_limit_through_a_swap(enter, exported, monkeypatch):
    def after(seconds):
        moment = began + timedelta(seconds=seconds)
        monkeypatch.setattr("app.usecases.participation.take_part.now", lambda: moment)

    person = enter(one_question("tank", swap_plans=True, question_seconds=60))
    began = now()
    after(0)
    person.press("start")
    after(40)
    person.press("swap")
    after(60)
    person.press("check", answer="30", result_1="late")
    assert "The time is up" in person.reads
    found = [pick(row, "outcome", "seconds", "time_limit", "answers_given") for row in exported("attempts")]
    assert found == [["swapped", "40", "60", "0"], ["timed_out", "20", "20", "0"]]


@sqlite_only
def test_the_page_says_what_form_of_answer_is_wanted(enter):
    study = one_question()
    person = enter(changed(study, questions=[study.questions[0].but(answers=("-4.2 metres",))]))
    person.press("start")
    assert "Give one number. It needs no unit." in person.reads


@sqlite_only
@pytest.mark.slow
def test_the_daily_tasks_plans_can_be_compared(enter, exported, planlab, tmp_path):
    person = enter(
        changed(short_study("currency", "alarm"), pages=[{"kind": "comparisons"}, {"kind": "tasks"}])
    )
    assert "Request 1 of 1" in person.reads
    assert "Carry out the currency trades" in person.reads
    person.press("prefer:tie")
    person.finish()
    (row,) = exported("comparisons")
    assert pick(row, "about", "question", "preferred") == ["task", "currency", ""]
    planlab("analyze", tmp_path / "export", "--out", tmp_path / "report")
    assert "Trade currencies tie 1 of 1" in words((tmp_path / "report" / "report.html").read_text())
