"""What a study has stored can be analysed, and what cannot be used is left out with a notice."""

import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from app.analysis.loading import read_data
from app.analysis.sections.notices import cautions
from app.domain.base import Refused
from app.domain.questionnaires.items.number import NumberItem
from app.table_files import write_csv
from tests.support.made_up import analysed, made_up, save
from tests.support.studies import changed, preset, short_study
from tests.support.trust_items import LIKERT, NOT_YES_NO, asking, choice

NUMBER, TEXT = {"kind": "number"}, {"kind": "text"}


def data_of(folder, versions, people, trials=(("participant", "task"),)):
    for name, rows in (("participants", people), ("trials", trials)):
        write_csv(folder / f"{name}.csv", rows[0], rows[1:])
    return read_data(folder, dict(enumerate(versions, 1)))


def page(**items):
    listed = [{"id": name, "text": "?", **item} for name, item in items.items()]
    return {"kind": "questionnaire", "questionnaire": {"id": "own", "title": "Own", "items": listed}}


def survey(**items):
    return changed(short_study("balance"), tasks=[], pages=[page(**items)])


def notices(data, folder):
    return " ".join(cautions(data, folder, assumed=False))


_TYPED = st.one_of(
    st.text("0123456789.,' -+e_", min_size=1, max_size=20),
    st.floats().map(repr),
    st.integers(-(10**55), 10**55).map(str),
    st.decimals(places=3, allow_nan=False, allow_infinity=False).map("{:,}".format),
)


@settings(max_examples=40)
@example("9999999999999999", "")
@example("1.234", '1,5;"\r')
@given(_TYPED, st.text(st.characters(codec="utf-8"), max_size=20))
def test_whatever_a_page_accepts_is_read_back_from_the_export(tmp_path_factory, typed, words):
    study = survey(amount=NUMBER | {"max": 9999999999999999}, words=TEXT)
    try:
        answer = NumberItem(id="amount", text="?", **NUMBER, max=9999999999999999).read(typed)
    except Refused:
        return
    people = [("participant", "words", "amount"), ("p1", words, answer)]
    data = data_of(tmp_path_factory.mktemp("export"), [study], people)
    assert data.people.loc["p1", "amount"] == pytest.approx(float(answer), abs=1e-6)


@pytest.mark.slow
def test_enormous_answers_give_a_report_and_one_past_the_limit_is_named(tmp_path):
    asking_amount = page(amount=NUMBER)
    in_trials = asking_amount["questionnaire"] | {"id": "after"}
    study = changed(
        preset(),
        tasks=preset().tasks[:2],
        pages=[{"kind": "tasks"}, asking_amount],
        execution_questions=in_trials,
    )
    people, trials = made_up(study, 24)
    amounts = [str(amount) for amount in (int(1e308), 10**50, -(10**49), 9999999999999999, *range(44))]
    trials = trials[["participant", "task", "plan_quality"]].assign(amount=amounts)
    found = analysed(save(tmp_path, people.assign(amount=amounts[:24]), trials, study))
    assert found("descriptives", "participants.amount", statistic="n") == 23
    assert found("descriptives", "participants.amount", statistic="mean") == pytest.approx(9e49 / 23)
    assert found("two_way_anova", "participants.amount", "planning")
    assert found("anova", "amount", "planning")
    assert "Left out of amount: 1 answer of more than 50 digits, from bot0000." in found.reads
    assert all(map(math.isfinite, found.numbers.values()))


@pytest.mark.parametrize(
    ("earlier", "answer", "later", "read"),
    [
        (TEXT, "about ten", NUMBER, "about ten"),
        (TEXT, "green", choice({"red": "Red", "blue": "Blue"}), "green"),
        (NUMBER | {"check": "attention", "correct": 7}, 700, LIKERT, 700),
    ],
)
def test_an_answer_from_a_version_with_another_kind_of_item_is_read(tmp_path, earlier, answer, later, read):
    people = [("participant", "study_version", "own"), ("p1", 1, answer)]
    data = data_of(tmp_path, [survey(own=earlier), survey(own=later)], people)
    assert data.people.loc["p1", "own"] == read
    assert data.changed_kind == (["own"] if later == NUMBER else [])


@pytest.mark.parametrize("kind", ["likert", "slider", "one and two", "three options", "reversed"])
@pytest.mark.parametrize("columns", [4, 5], ids=["derived", "given"])
def test_calibrated_trust_is_empty_where_trust_was_no_yes_or_no_item(tmp_path, kind, columns):
    trials = [("participant", "task", "acc_e", "trust_e", "ct_e"), ("p1", "balance", 1, 1, 1)]
    study = asking("trust_e", NOT_YES_NO[kind])
    data = data_of(tmp_path, [study], [("participant",), ("p1",)], [row[:columns] for row in trials])
    assert not data.has("ct_e")
    assert data.has("trust_e") == (kind != "reversed")
    assert "Calibrated trust needs trust_e to be a yes-or-no item" in notices(data, tmp_path)


@pytest.mark.parametrize(("kind", "answer"), [("likert", 1), ("words", "yes"), ("reversed", 1)])
def test_once_the_item_is_mended_only_the_new_versions_trust_counts(tmp_path, kind, answer):
    versions = [asking("trust_e", NOT_YES_NO[kind]), short_study("balance")]
    people = [("participant", "study_version"), ("p1", 1), ("p2", 2)]
    trials = [
        ("participant", "task", "acc_e", "trust_e", "ct_e"),
        ("p1", "balance", 1, answer, 1),
        ("p2", "balance", 0, 1, None),
    ]
    data = data_of(tmp_path, versions, people, trials)
    assert data.trials["ct_e"].dropna().to_dict() == {"p2": 0}
    assert data.trials["trust_e"].dropna().to_dict() == {"p2": 1}
    assert data.is_binary("trust_e")
    assert "leaves out ct_e and trust_e in 1 trial." in notices(data, tmp_path)


def test_only_people_with_data_for_the_tests_are_put_back(tmp_path):
    after = page(mood=LIKERT)
    after["questionnaire"]["id"] = "after"
    study = changed(short_study("balance"), pages=[page(age=NUMBER), {"kind": "tasks"}, after])
    people = [
        ("participant", "status", "included", "age", "mood"),
        ("included", "completed", 1, 30, 3),
        ("inattentive", "completed", 0, 30, 3),
        ("after_a_task", "in_progress", 0, 30, None),
        ("in_a_task", "in_progress", 0, 30, None),
        ("screened", "screened_out", 0, 12, None),
        ("withdrawn", "withdrawn", 0, 30, 3),
        ("erased", "erased", 0, None, None),
    ]
    trials = [
        ("participant", "task", "finished"),
        ("after_a_task", "balance", 1),
        ("in_a_task", "balance", 0),
    ]
    data = data_of(tmp_path, [study], people, trials)
    assert set(data.without_exclusions.people.index) == {"included", "inattentive", "after_a_task"}


@pytest.mark.parametrize(
    ("second", "notice"),
    [
        (("p1", "other", "llm"), "trials.csv has no row for 1 included participant: p2."),
        (("p2", "balance.", "llm"), "tasks that the study does not have: “balance.”"),
        (("p2", "balance", "scripted."), "“scripted.”, which is neither scripted nor llm"),
    ],
)
def test_a_slip_that_could_be_meant_gets_a_notice(tmp_path, second, notice):
    trials = [("participant", "task", "assistant"), ("p1", "balance", "llm"), second]
    data = data_of(tmp_path, [short_study("balance")], [("participant",), ("p1",), ("p2",)], trials)
    assert notice in notices(data, tmp_path)


def test_trials_with_only_a_header_are_refused_if_someone_completed_tasks(tmp_path):
    study = short_study("balance")
    with pytest.raises(Refused, match=r"trials\.csv has no rows below its header"):
        data_of(tmp_path, [study], [("participant", "status"), ("p1", "completed")])
    assert len(data_of(tmp_path, [study], [("participant", "status"), ("p1", "In progress")]).people) == 1
    assert "participants.csv has no rows" in notices(data_of(tmp_path, [study], [("participant",)]), tmp_path)
