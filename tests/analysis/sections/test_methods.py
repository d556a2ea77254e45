"""The draft of the methods."""

import pytest

from tests.support.made_up import analysed, made_up, save
from tests.support.studies import changed, preset

pytestmark = pytest.mark.slow


def report_on(folder, **fields):
    settings = {"assistant": "llm", "model": "small-1", "temperature": 0.2, "move_and_undo": False}
    study = changed(
        preset(), tasks=preset().tasks[:2], pages=[{"kind": "tasks"}], settings=settings, **fields
    )
    return analysed(save(folder, *made_up(study, 4), study)).reads


def test_the_methods_describe_the_study_and_no_other(tmp_path):
    hypothesis = {"id": "H1", "outcome": "ct_p", "factor": "planning"}
    reads = report_on(tmp_path, compare_with=None, hypotheses=[hypothesis], task_order="random", alpha=0.05)
    for words in (
        "planning (Automatic planning, User planning) and execution",
        "In “User planning”, participants edited the plan.",
        "2 tasks (“Trade currencies” and “Pay off a credit card”) in random order",
        "small-1 (temperature 0.2)",
        "The outcome of H1 was calibrated trust in plans (trusting a plan just when it was sound).",
        "H1: Logistic regression on one value per trial",
        "its p is below .05",
    ):
        assert words in reads
    assert "Demartini" not in reads


def test_a_papers_preset_lists_how_it_departs_from_the_paper(tmp_path):
    deviations = report_on(tmp_path, task_order="random").partition("Unlike in the study of He")[2][:400]
    assert "a retry restored" in deviations
    assert "undo" not in deviations and "shuffled" not in deviations
