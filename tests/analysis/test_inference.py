"""Each design gets the tests that fit it, and they find the effects that were planted."""

import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from tests.support.made_up import analysed, made_up, null_p_values, save
from tests.support.studies import changed, preset

PACE = {"name": "pace", "levels": {"slow": {"step_seconds": 9}, "mid": {"step_seconds": 3}, "fast": {}}}
WORLD = {"name": "world", "within": True, "levels": {"hidden": {}, "shown": {"show_world": True}}}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """The trials and the report of a study in which execution raises accuracy, and planning the workload."""
    people, trials = made_up(
        preset(), 248, 1, acc_e=("execution", "UE", 1), tlx_mental=("planning", "UP", 0.8)
    )
    return trials, analysed(save(tmp_path_factory.mktemp("planted"), people, trials, preset()))


@pytest.mark.slow
def test_planted_effects_are_recovered_where_they_were_planted(planted):
    _, found = planted
    assert found.significant("two_way_anova", "tlx_mental") == {("tlx_mental", "all", "planning")}
    assert found("kruskal", "acc_e", "execution") < 1e-4 < 0.0125 < found("kruskal", "acc_e", "planning")


@pytest.mark.slow
def test_the_odds_ratios_interval_covers_the_planted_one(planted):
    _, found = planted
    # One in log odds for a person is less over all people, who differ by one standard deviation.
    overall = stats.norm.expect(lambda tendency: stats.logistic.cdf(tendency + 1))
    low, high = (found("gee", "acc_e", "execution", f"odds_ratio_{end}") for end in ("low", "high"))
    assert 1 < low < overall / (1 - overall) < high


@pytest.mark.slow
def test_a_filtered_test_leaves_out_the_plans_that_got_worse(planted):
    trials, found = planted
    kept = trials[trials["plan_quality"] >= trials["initial_plan_quality"]]
    kept = pd.concat([kept, trials[trials["edits"] == 0]]).drop_duplicates(["participant", "task"])
    means = kept.groupby(["execution", "participant"])["acc_e"].mean()
    expected = stats.kruskal(means["AE"], means["UE"])
    assert found("kruskal_not_worsened", "acc_e", "execution", "H") == pytest.approx(expected.statistic)


@pytest.mark.slow
def test_holms_correction_spans_the_tests_of_one_table(planted):
    _, found = planted
    smallest = min(found.table("nasa-tlx_anova"), key=lambda row: row["p"].replace("<", " "))
    assert (smallest["Measure"], smallest["Factor"]) == ("mental demand", "planning")
    p, holm = (found("two_way_anova", "tlx_mental", "planning", name) for name in ("p", "p_holm"))
    assert holm == pytest.approx(18 * p)


@pytest.mark.slow
def test_mended_executions_and_failure_causes_are_shares_of_their_own_trials(planted):
    trials, found = planted
    helped = trials.loc[trials["acc_e_unaided"] == 0, "acc_e"]
    assert found("executions_mended", "mended", statistic="share") == pytest.approx(helped.mean())
    causes = trials.loc[trials["acc_e"] == 0, "failure_cause"]
    assert found("failure_causes", "wrong_action", statistic="share") == pytest.approx(
        (causes == "wrong_action").mean()
    )


@pytest.mark.slow
def test_complete_data_gives_every_figure_and_leaves_no_gap(planted):
    _, found = planted
    assert {file.stem for file in (found.out / "figures").iterdir()} >= {
        "nasa-tlx_by_cell", "confidence_by_position", "accuracy_by_task", "trust_by_correctness",
    }  # fmt: skip
    assert "What could not be computed" not in found.reads


@pytest.mark.slow
def test_with_no_effect_each_method_rejects_about_as_often_as_alpha(tmp_path):
    """At .05 rather than .0125, since a few hundred tests can show that rate."""
    study = changed(preset(), factors=[*(factor.model_dump() for factor in preset().factors), WORLD])
    found = null_p_values(study, 40, range(120), tmp_path)
    assert set(found) == {"anova", "kruskal", "two_way_anova", "repeated_measures", "wilcoxon", "gee"}
    for method, p in found.items():
        low, high = stats.binom.interval(0.995, len(p), 0.05)
        assert max(low, 1) <= (p < 0.05).sum() <= high, method


@pytest.mark.slow
def test_another_design_gets_tests_that_fit_its_own_factors(tmp_path):
    study = changed(
        preset(),
        factors=[PACE, WORLD],
        hypotheses=[],
        compare_with=None,
        tasks=preset().tasks[:4],
        pages=preset().pages[4:6],
    )
    people, trials = made_up(study, 60, 2, trust_e=("world", "shown", 1.5), tlx_effort=("pace", "slow", 2))
    found = analysed(save(tmp_path, people, trials, study))
    by_level = AnovaRM(trials, "trust_e", "participant", ["world"], aggregate_func="mean").fit().anova_table
    assert found("repeated_measures", "trust_e", "world", "F") == pytest.approx(by_level["F Value"].iloc[0])
    assert found("wilcoxon", "trust_e", "world") < 0.001
    assert found("gee", "trust_e", "world") < 0.001
    assert found("anova", "trust_e", "world") is None
    assert found("descriptives", "trust_e", "world=shown", "n") == 60
    assert found.significant("tukey", "tlx_effort") == {
        ("tlx_effort", "all", f"{factor}{level} vs slow")
        for level in ("mid", "fast")
        for factor in ("", "pace: ")
    }
    pairs = [row["Levels"] for row in found.table("nasa-tlx_anova_pairs") if row["Measure"] == "effort"]
    assert pairs == ["mid vs slow", "fast vs slow", "fast vs mid"]
    assert "H1" not in found.reads
    assert "Within participants, across tasks, we varied world (hidden, shown)" in found.reads


@pytest.mark.slow
def test_a_within_factor_of_three_levels_gets_friedmans_test_and_paired_comparisons(tmp_path):
    study = changed(
        preset(),
        factors=[PACE | {"within": True}],
        hypotheses=[],
        tasks=preset().tasks[:3],
        pages=[{"kind": "tasks"}],
    )
    people, trials = made_up(study, 18, 3, plan_quality=("pace", "slow", -2))
    found = analysed(save(tmp_path, people, trials, study))
    wide = trials.pivot(index="participant", columns="pace", values="plan_quality")
    assert found("friedman", "plan_quality", "pace") == pytest.approx(
        stats.friedmanchisquare(*wide.T.values).pvalue
    )
    paired = stats.ttest_rel(wide["fast"], wide["slow"])
    assert found("paired_t", "plan_quality", "pace: fast vs slow") == pytest.approx(paired.pvalue)
