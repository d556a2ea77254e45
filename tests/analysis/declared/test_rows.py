"""The rows on which a hypothesis is tested."""

import pandas as pd
import pytest

from app.analysis.declared.finding import VALUE, Uncomputable
from app.analysis.declared.rows import rows_for
from app.analysis.loading import read_data
from app.export.measures import plans_of
from tests.support.designs import choice, form
from tests.support.made_up import save
from tests.support.studies import changed, preset, short_study
from tests.support.three_tones import WARM_OR_PLAIN, saved, three_tones

PEOPLE = pd.DataFrame(
    {
        "participant": ["a", "b", "c", "d"],
        "condition": ["UP-AE", "AP-AE", "UP-UE", "AP-UE"],
        "included": [1, 1, 1, 0],
        "llm_expertise": [2, None, 4, 5],
    }
)
TRIALS = pd.DataFrame(
    [
        ("a", "alarm", 1, 1, 5, 3, 2, "wrong_action"),
        ("a", "trip", 1, 2, 3, None, 1, None),
        ("b", "alarm", 1, 3, 5, 5, 0, "missing_action"),
        ("b", "trip", 0, 4, 3, 3, 0, None),
        ("c", "alarm", 1, None, 5, 5, 3, "wrong_action"),
        ("c", "trip", 1, 6, None, None, 0, "invalid_action"),
        ("d", "alarm", 1, 7, 5, 5, 0, "wrong_action"),
    ],
    columns=[
        "participant",
        "task",
        "finished",
        "steps_back",
        "initial_plan_quality",
        "plan_quality",
        "edits",
        "failure_cause",
    ],
)


def rows(folder, **hypothesis):
    study = changed(
        preset(), hypotheses=[{"id": "H", "outcome": "steps_back", "factor": "planning"} | hypothesis]
    )
    [plan] = plans_of(study)
    return rows_for(plan, read_data(save(folder, PEOPLE, TRIALS), {1: study}, [plan]).included)


@pytest.mark.parametrize(
    ("hypothesis", "values"),
    [
        ({}, [1, 2, 3, 6]),
        ({"covariates": ["llm_expertise"]}, [1, 2, 6]),
        ({"only": {"plan_worsened": False}}, [3, 6]),
        ({"only": {"task": {"not": "trip"}, "llm_expertise": {"below": 3}}}, [1]),
        ({"only": {"failure_cause": {"not": "wrong_action"}}}, [3, 6]),
        ({"outcome": "failure_cause", "counts": ["wrong_action"]}, [1, 0, 1, 0]),
    ],
)
def test_they_are_the_finished_rows_of_the_included_with_every_value(tmp_path, hypothesis, values):
    assert list(rows(tmp_path, **hypothesis)[VALUE]) == values


def test_a_subset_can_name_a_cell_that_is_called_all(tmp_path):
    hypothesis = {
        "id": "H",
        "outcome": "steps_back",
        "factor": "checks",
        "only": {"condition": {"not": "all"}},
    }
    study = short_study("alarm", factors=[{"name": "checks", "levels": ["all", "some", "none"]}])
    study = changed(study, hypotheses=[hypothesis | {"contrast": ["some", "none"]}])
    [plan] = plans_of(study)
    save(
        tmp_path, PEOPLE.assign(condition=["all", "some", "some", "none"]), TRIALS[TRIALS["task"] == "alarm"]
    )
    assert list(rows_for(plan, read_data(tmp_path, {1: study}, [plan]).included)[VALUE]) == [3]


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        ({"outcome": "acc_e"}, "trials.csv has no values of acc_e"),
        ({"only": {"task": "flight"}}, "no trial is in the subset"),
    ],
)
def test_without_any_the_reason_is_given(tmp_path, hypothesis, reason):
    with pytest.raises(Uncomputable, match=reason):
        rows(tmp_path, **hypothesis)


def test_an_answer_under_its_old_name_does_not_pass_for_another_answer(tmp_path):
    first = three_tones()
    page = form("after", choice("again") | {"options": ["gladly", "no"]})
    declared = WARM_OR_PLAIN | {"id": "H", "outcome": "again", "counts": "gladly"}
    second = changed(first, pages=[page], hypotheses=[declared])
    [plan] = plans_of(second)
    data = read_data(saved(tmp_path, second), {1: first, 2: second}, [plan])
    with pytest.raises(Uncomputable, match="again has the answer “yes”"):
        rows_for(plan, data.included)
