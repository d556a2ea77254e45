"""The test of one hypothesis, against cases worked by hand and the classical tests."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from app.analysis.declared import clusters, design_matrix, glm
from app.analysis.declared.finding import VALUE, Uncomputable
from app.analysis.declared.fit import fit
from benchmarks import hypotheses as benchmark
from tests.support.hypothesis_plans import KINDS, between, plan_of, within

A, B = [1, 2, 4, 5, 5], [1, 1, 2, 3, 1]


def found(rows, *arguments, **changes):
    return fit(plan_of(*arguments, **changes), rows, 0.05)


def simulated(kind, **design):
    design = benchmark.Design("", **design)
    return benchmark.plan(design, kind), benchmark.study(design, kind, 0.5, np.random.default_rng(3))[0]


@pytest.mark.parametrize("kind", ["continuous", "ordinal", "count", "time"])
def test_two_groups_give_their_raw_means_and_welchs_t(kind):
    finding = found(between(a=A, b=[*B, 2], other=[99]), kind)
    assert [group.mean.estimate for group in finding.groups.values()] == approx([3.4, 10 / 6])
    assert finding.statistic == approx(stats.ttest_ind(A, [*B, 2], equal_var=False).statistic)
    assert (finding.people, finding.rows, finding.groups["b",].people) == (11, 11, 6)


def test_the_degrees_of_freedom_come_from_the_groups_sizes():
    finding = found(between(a=A, b=[1, 2, 6]))
    assert finding.df == approx((1 / 5 + 1 / 3) ** 2 / (1 / (25 * 4) + 1 / (9 * 2)))


@pytest.mark.parametrize(
    ("direction", "alternative"), [(None, "two-sided"), ("higher", "greater"), ("lower", "less")]
)
def test_two_levels_within_people_give_the_paired_t_test(direction, alternative):
    finding = found(within(a=A, b=B), declared={"direction": direction})
    assert finding.p == approx(stats.ttest_rel(A, B, alternative=alternative).pvalue)
    assert finding.difference[1:] == approx(stats.ttest_rel(A, B).confidence_interval())


@pytest.mark.parametrize(("bounds", "nearest", "side"), [((-1, 3), 3, "less"), ((-0.1, 9), -0.1, "greater")])
def test_equivalence_is_judged_by_the_nearer_bound(bounds, nearest, side):
    finding = found(within(a=A, b=B), declared={"equivalence": bounds})
    assert finding.p == approx(stats.ttest_1samp(np.subtract(A, B), nearest, alternative=side).pvalue)
    assert finding.equivalence_interval[1:] == approx(stats.ttest_rel(A, B).confidence_interval(0.9))


def test_three_levels_within_people_give_hotellings_test():
    third = [4, 2, 2, 7, 3]
    differences = np.array([np.subtract(A, B), np.subtract(A, third)])
    mean = differences.mean(axis=1)
    f = 5 * mean @ np.linalg.solve(np.cov(differences), mean) * 3 / (2 * 4)
    finding = found(within(a=A, b=B, c=third), levels="abc")
    assert (finding.statistic, finding.df_of_effect, finding.df) == approx((f, 2, 3))
    assert finding.p == approx(stats.f.sf(f, 2, 3))
    assert finding.difference is None


def test_a_mixed_interaction_compares_peoples_differences():
    other = [3, 3, 1, 2, 2]
    second = within(a=B, b=other).assign(second="y", participant=lambda rows: rows.participant + 5)
    finding = found(pd.concat([within(a=A, b=B).assign(second="x"), second]), "count", by="xy")
    assert finding.statistic == approx(stats.ttest_ind(np.subtract(A, B), np.subtract(B, other)).statistic)
    assert finding.ratio is None


def test_shares_have_an_odds_ratio():
    finding = found(between(a=[1] * 30 + [0] * 10, b=[1] * 20 + [0] * 20), "binary")
    assert (finding.difference.estimate, finding.standard_error) == approx((0.25, (0.4375 / 39) ** 0.5))
    first, second = 1 / 30 + 1 / 10, 1 / 20 + 1 / 20
    df = 39 * (first + second) ** 2 / (first**2 + second**2)
    half = stats.t.ppf(0.975, df) * math.sqrt((first + second) * 40 / 39)
    assert finding.ratio == approx((3, 3 / math.exp(half), 3 * math.exp(half)))


def test_times_may_be_zero_and_have_a_ratio_of_means():
    assert found(between(a=[0, 4, 8], b=[0, 1, 2]), "time").ratio.estimate == approx(4)


def test_very_long_times_do_not_keep_the_model_from_converging():
    plan, rows = simulated("time", people=6, tasks=4, varies_by="block")
    rows.loc[[1, 3], VALUE] *= 100
    difference = fit(plan, rows, 0.05).difference
    assert difference.low < 0 < difference.high


def in_strata(**strata):
    rows = pd.concat([between(**values).assign(other=name) for name, values in strata.items()])
    return rows.assign(participant=range(len(rows)))


def test_strata_weigh_equally_and_an_empty_one_is_left_out():
    rows = in_strata(x={"a": [1, 3], "b": [0, 2]}, z={"a": [9, 11] * 5, "b": [4, 6]})
    finding = found(rows, strata="xyz")
    assert finding.difference.estimate == approx((1 + 5) / 2)
    assert finding.standard_error == approx(math.sqrt(1 + 1 + 1 / 9 + 1) / 2)
    assert finding.notes == ("Nobody has a value with “y”, so that condition is left out.",)


def test_someone_alone_in_a_cell_is_not_taken_as_exact():
    finding = found(in_strata(x={"a": [1, 3], "b": [0, 2]}, y={"a": [9], "b": [4, 6]}), strata="xy")
    # Each other cell has the variance 2.
    assert finding.standard_error == approx(math.sqrt(2 / 2 + 2 / 2 + 2 / 1 + 2 / 2) / 2)


def test_pooled_levels_weigh_equally():
    weights = ({("a",): 0.5, ("b",): 0.5, ("c",): -1.0},)
    finding = found(between(a=[1, 3], b=[5, 7] * 4, c=[1, 3]), "count", "abc", weights=weights)
    assert (finding.difference.estimate, finding.ratio.estimate) == approx((2, 2))


def test_baselines_undo_an_uneven_share_of_easy_tasks():
    rows = between(a=[11, 13, 12, 2], b=[10, -1, 1, 0]).assign(task=list("eeehehhh"))
    finding = found(rows, has_unit_baselines=True)
    assert [group.mean.estimate for group in finding.groups.values()] == approx([7, 5])


def test_a_category_is_adjusted_for_as_baselines_are():
    plan, rows = simulated("ordinal", people=20, tasks=3)
    finding = found(rows.assign(kind=rows.task.astype(str)), "ordinal", covariates={"kind": "category"})
    assert finding.difference == approx(fit(plan, rows, 0.05).difference)


@pytest.mark.parametrize(
    ("columns", "changes", "note"),
    [
        ({"block": [1] * 5 + [2] * 5}, {"has_block_baselines": True}, "apart from the conditions"),
        ({"task": list("ppqqqrrsss")}, {"has_unit_baselines": True}, "apart from the conditions"),
        ({}, {"has_block_baselines": True}, "does not record it"),
        ({}, {"units_are_sample": True}, "only participants are clusters"),
        ({"age": 30}, {"covariates": {"age": "count"}}, "always the same"),
    ],
)
def test_terms_that_the_data_does_not_allow_are_left_out_with_a_note(columns, changes, note):
    finding = found(within(a=A, b=B).assign(**columns), **changes)
    assert finding.p == approx(stats.ttest_rel(A, B).pvalue)
    assert note in finding.notes[0]


def test_stimuli_as_a_sample_give_the_variance_of_the_quasi_f():
    random = np.random.default_rng(1)
    differences = random.normal(size=(8, 5)) + random.normal(size=(8, 1)) + 2 * random.normal(size=5)
    person, task = np.divmod(np.arange(80) % 40, 5)
    rows = between(a=differences.ravel(), b=-differences.ravel()).assign(participant=person, task=task)
    by_person, by_task = differences.mean(axis=1), differences.mean(axis=0)
    noise = ((differences - by_person[:, None] - by_task + differences.mean()) ** 2).sum() / (7 * 4)
    people, tasks = 4 * by_person.var(ddof=1) / 8, 4 * by_task.var(ddof=1) / 5
    variance = people + tasks - 4 * noise / 40
    finding = found(rows, has_unit_baselines=True, units_are_sample=True)
    assert finding.standard_error**2 == approx(variance)
    assert finding.df == approx(variance**2 / (people**2 / 7 + tasks**2 / 4))
    # A group's mean is uncertain by the stimuli's spread too, although each has a baseline.
    shifted = found(
        rows.assign(**{VALUE: rows[VALUE] + 100 * task}), has_unit_baselines=True, units_are_sample=True
    )
    assert shifted.groups["a",].mean.high - shifted.groups["a",].mean.low > 300


@pytest.mark.parametrize(("ones", "people"), [(3, 3), (5, 5), (4, 10), (2, 20)])
def test_a_group_of_zeros_gives_a_p_near_fishers(ones, people):
    finding = found(between(a=[1] * ones + [0] * (people - ones), b=[0] * people), "binary")
    exact = stats.fisher_exact([[ones, people - ones], [0, people]]).pvalue
    assert exact / 2 < finding.p < exact * 2
    assert finding.difference.estimate == approx(ones / people)
    assert finding.difference.low < finding.difference.high <= 1
    assert finding.groups["b",].mean == approx(
        (0, 0, stats.t.ppf(0.975, people - 1) * 2 / (people + 4)) if people > 3 else (0, 0, 1)
    )
    assert finding.ratio is None


@pytest.mark.parametrize("kind", ["binary", "count", "time"])
def test_a_task_of_zeros_halves_the_difference_on_the_other(kind):
    rows = between(a=[1] * 30 + [0] * 10, b=[1] * 20 + [0] * 20).assign(task="fair")
    finding = found(
        pd.concat([rows, rows.assign(task="hard", **{VALUE: 0.0})]), kind, has_unit_baselines=True
    )
    assert (finding.difference.estimate, finding.standard_error) == approx((0.125, (0.4375 / 39) ** 0.5 / 2))


@pytest.mark.parametrize(
    "changes",
    [
        {"covariates": {"block": "category"}},
        {"covariates": {"block": "binary"}},
        {"has_block_baselines": True},
    ],
)
def test_times_that_are_all_zero_in_a_block_or_at_a_covariates_level_halve_the_difference(changes):
    rows = between(a=A, b=B).assign(block=1)
    finding = found(pd.concat([rows, rows.assign(block=0, **{VALUE: 0.0})]), "time", **changes)
    assert finding.difference.estimate == approx((3.4 - 1.6) / 2)


@pytest.mark.parametrize(
    ("rows", "changes", "reason"),
    [
        (between(c=A), {}, "nobody in the compared conditions"),
        (between(a=A), {}, "nobody has a value with “b”$"),
        (in_strata(x={"a": A, "b": B}, y={"a": A}), {"strata": "xy"}, "with “b” and “y”"),
        (between(a=A, b=[2]), {}, "only one person has a value with “b”"),
        (
            in_strata(x={"a": A, "b": [1]}, y={"a": A, "b": [2]}),
            {"strata": "xy"},
            "each cell with “b” has a value from only one person",
        ),
        (between(a=[2, 2], b=[2, 2]), {}, "always 2"),
        (between(a=[2, 2], b=[3, 3]), {}, "predicts every value exactly"),
        (within(a=[1, 2, 3], b=[2, 3, 4]), {}, "the same for everyone"),
        (within(a=[1, 0, 1], b=[1, 0, 1]), {"kind": "binary"}, "the same for everyone"),
        (within(a=[1, 5], b=[2, 3], c=[7, 1]), {"levels": "abc"}, "vary too little"),
        (between(a=A, b=[1, math.inf]), {}, "no number"),
        (between(a=A, b=[1, -1]), {"kind": "time"}, "below 0"),
        (
            between(a=A, b=B).assign(z=[0.1] * 5 + [0.7] * 5),
            {"covariates": {"z": "continuous"}},
            "told apart",
        ),
        (between(a=A, b=B).assign(task=list("pppppqqrrr")), {"units_are_sample": True}, "only one task"),
    ],
)
def test_what_cannot_be_computed_has_a_reason(rows, changes, reason):
    with pytest.raises(Uncomputable, match=reason):
        found(rows, **changes)


def test_a_reason_can_use_the_levels_labels():
    with pytest.raises(Uncomputable, match="“first: B”"):
        fit(plan_of(), between(a=A), 0.05, lambda factor, level: f"{factor}: {level.upper()}")


@pytest.mark.parametrize(
    ("module", "limit", "reason"),
    [(glm, "_MAX_ITERATIONS", "does not converge"), (design_matrix, "MAX_ENTRIES", "too large")],
)
def test_a_fit_beyond_a_limit_gives_no_number(monkeypatch, module, limit, reason):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(Uncomputable, match=reason):
        fit(*simulated("binary", people=20, tasks=4), 0.05)


@pytest.mark.parametrize("kind", KINDS)
def test_the_order_of_rows_and_the_size_of_batches_change_nothing(kind, monkeypatch):
    plan, rows = simulated(kind, people=16, tasks=6, varies_by="block", is_sample=True)
    finding = fit(plan, rows, 0.05)
    monkeypatch.setattr(clusters, "_ENTRIES_AT_ONCE", 1)
    assert fit(plan, rows.sample(frac=1, random_state=1), 0.05).difference == approx(finding.difference)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_the_benchmarks_true_difference_is_what_a_large_study_finds(kind):
    design = benchmark.Design("", 20_000, 4, varies_by="block", has_interaction=True)
    rows, truth = benchmark.study(design, kind, 1, np.random.default_rng(1))
    finding = fit(benchmark.plan(design, kind), rows, 0.05)
    assert finding.difference.estimate == approx(truth, rel=0.1)


@pytest.mark.slow
def test_sampled_stimuli_hold_the_level_where_people_alone_would_not():
    design = benchmark.Design("", 40, 10, varies_by="task", is_sample=True)
    random = np.random.default_rng(1)
    studies = [benchmark.study(design, "continuous", 0, random)[0] for _ in range(100)]
    assert sum(found(rows, units_are_sample=True).p < 0.05 for rows in studies) <= 10
    assert sum(found(rows).p < 0.05 for rows in studies) > 30
