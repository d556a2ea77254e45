"""The report on error detection, reviews and the other designs, from made-up data with known effects."""

import numpy as np
import pytest
from scipy import stats

from app.analysis.inference import Analysis
from app.analysis.loading import read_data
from app.analysis.results import ALL, ResultKey, Results
from app.analysis.sections.designs import designs
from app.analysis.sections.planted_errors import planted_errors
from tests.support.made_up import made_up, save
from tests.support.studies import preset

pytestmark = pytest.mark.slow


def analysis_of(folder, study, people, trials):
    return Analysis(read_data(save(folder, people, trials), {1: study}), Results(), 0.05)


def test_catching_is_tested_by_the_warning_and_not_by_whether_there_was_an_error(tmp_path):
    study = preset("inbox")
    people, trials = made_up(study, 40)
    injected, warned = trials["inbox"] == "injected", trials["warning"] == "warned"
    caught = (warned | (trials.index % 5 == 0)).astype(int).where(injected)
    trials = trials.assign(error_met=injected.astype(int), error_caught=caught, error_mended=0, false_alarm=0)
    analysis = analysis_of(tmp_path, study, people, trials)
    planted_errors(analysis)
    expected = stats.kruskal(caught[injected & warned], caught[injected & ~warned]).pvalue
    tested = {key.term: key for key in analysis.results.numbers if key.measure == "error_caught"}
    assert list(tested) == ["warning"]
    assert analysis.results[tested["warning"]]["p"] == pytest.approx(expected)


def test_the_time_that_an_early_error_costs_without_checkpoints_is_an_interaction(tmp_path):
    study = preset("checkpoints")
    people, trials = made_up(study, 24)
    costly = (trials["review"] == "end") & (trials["error"] == "early")
    seconds = 60 + 30 * costly + np.random.default_rng(0).normal(0, 5, len(trials)).round(1)
    trials = trials.assign(execution_seconds=seconds, review_seconds=trials["planning_seconds"], rollbacks=1)
    analysis = analysis_of(tmp_path, study, people, trials)
    assert [table.name for table in designs(analysis).parts] == [
        "reviews",
        "times_by_combination",
        "models_of_time",
    ]
    assert analysis.results[ResultKey("gee", "execution_seconds", ALL, "review:error")]["p"] < 0.001
    described = analysis.results[
        ResultKey("descriptives", "execution_seconds", ALL, "review=end, error=early")
    ]
    assert (described["n"], described["mean"]) == (24, pytest.approx(seconds[costly].mean()))


def test_a_study_with_none_of_these_designs_has_no_section_on_them(tmp_path):
    study = preset("plan-then-execute")
    assert designs(analysis_of(tmp_path, study, *made_up(study, 4))) is None
