"""Simulated data has the study's shape and what was assumed of it, and its power is the textbook's."""

import csv
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest

from app.analysis.declared.finding import VALUE
from app.analysis.power_simulation.assumptions import Assumptions, Scale, assumed, group_means
from app.analysis.power_simulation.curve import Point, Simulation, line_through, needed
from app.analysis.power_simulation.distributions import distribution
from app.analysis.power_simulation.formula import by_formula
from app.analysis.power_simulation.generator import Generator
from app.analysis.power_simulation.order import Order, alpha_of, read_order
from app.analysis.power_simulation.summary import summary_of
from app.domain.base import Refused
from app.usecases.results.power_curve import shape_for
from tests.support.power import GROUP, OUTCOMES, WAY, shape_of
from tests.support.studies import changed, launch, preset

LOPSIDED = {
    "continuous": {"baseline": -3, "sd": 2, "difference": 1},
    "scale": {"baseline": 5.5, "sd": 1, "difference": -1},
    "binary": {"baseline": 0.15, "difference": 0.2},
    "ordinal": {"baseline": 4.2, "sd": 0.9, "difference": -0.6},
    "count": {"baseline": 0.8, "sd": 1.3, "difference": 0.5},
    "time": {"baseline": 40, "sd": 30, "difference": 15},
}


def data_sets(shape, people, count, **given):
    generator = Generator(shape, assumed(shape, {"exclusions": 0} | given))
    layout = generator.layout(people)
    return [generator.data(layout, np.random.default_rng(seed)) for seed in range(count)]


def by_way(sets, way, each):
    """A row for each person of any set, with their values under one level."""
    return np.concatenate([rows[VALUE][rows["way"] == way].to_numpy().reshape(-1, each) for rows in sets])


def with_hypothesis(name, **hypothesis):
    return shape_for(changed(preset(name), hypotheses=[{"id": "H"} | hypothesis]), None)


@pytest.mark.slow
@pytest.mark.parametrize("outcome", OUTCOMES)
def test_the_data_has_the_assumed_means_spread_correlation_and_covariate(outcome):
    given = LOPSIDED[outcome]
    shape = shape_of(outcome, [WAY], tasks=4, covariates=["trait"])
    sets = data_sets(shape, 400, 100, correlation=0.4, covariate_correlation=0.35, **given)
    first, second = by_way(sets, "x", 2), by_way(sets, "y", 2)
    sd = given.get("sd", (0.15 * 0.85) ** 0.5)
    assert second.mean() == pytest.approx(given["baseline"], abs=0.02 * sd)
    assert first.mean() - second.mean() == pytest.approx(given["difference"], abs=0.02 * sd)
    assert second.std() == pytest.approx(sd, rel=0.025)
    assert np.corrcoef(first[:, 0], second[:, 0])[0, 1] == pytest.approx(0.4, abs=0.02)
    trait = np.concatenate([rows["trait"][::4] for rows in sets])
    with_trait = [np.corrcoef(trait, values[:, 0])[0, 1] for values in (first, second)]
    assert np.mean(with_trait) == pytest.approx(0.35, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(("outcome", "given"), [("binary", {"people_sd": 0.25}), ("time", {"people_sd": 15})])
def test_the_difference_varies_among_people_as_assumed(outcome, given):
    sets = data_sets(shape_of(outcome, [WAY], tasks=4), 400, 150, difference=0, **given)
    differences = by_way(sets, "x", 2) - by_way(sets, "y", 2)
    # Two differences of one person share only that person's true difference.
    assert np.cov(differences.T)[0, 1] ** 0.5 == pytest.approx(given["people_sd"], rel=0.06)


@pytest.mark.slow
def test_the_difference_varies_among_tasks_as_assumed():
    sets = data_sets(shape_of("binary", tasks=20), 400, 60, difference=0, correlation=0, task_sd=0.2)
    means = np.concatenate([rows.groupby(["task", "group"])[VALUE].mean().unstack() for rows in sets])
    sampling = 2 * 0.25 / 200
    assert (np.var(means[:, 0] - means[:, 1]) - sampling) ** 0.5 == pytest.approx(0.2, rel=0.07)


@pytest.mark.parametrize(
    ("scale", "baseline", "sd"),
    [
        (Scale("points", 1, 3), 1.5, 0.51),
        (Scale("points", 1, 7), 4, 2.85),
        (Scale("points", 1, 5), 3, 0.1),
        (Scale("count", 0, np.inf), 4, 1),
        (Scale("count", 0, np.inf), 4, 2),
        (Scale("count", 0, np.inf), 5000, 4000),
        (Scale("positive", 0, np.inf), 1, 5),
        (Scale("bounded", 0, 1), 0.5, 0.45),
    ],
)
def test_extreme_spreads_are_met_too(scale, baseline, sd):
    assumptions = Assumptions(0.1, baseline, sd)
    assert distribution(scale, assumptions, baseline).sd == pytest.approx(sd, rel=0.002)
    assert distribution(scale, assumptions, baseline + 0.1).mean == pytest.approx(baseline + 0.1, rel=0.001)


def test_an_omnibus_test_and_an_interaction_have_the_stated_pattern():
    three = shape_of("continuous", [GROUP | {"levels": list("abc")}]).plan
    assert group_means(three, Assumptions(2, 10)) == [12, 11, 10]
    mixed = shape_of("continuous", [WAY, GROUP], 2, interaction="group", contrast=["y", "x"]).plan
    means = dict(zip(mixed.groups, group_means(mixed, Assumptions(2, 10)), strict=True))
    assert means == {("y", "a"): 12, ("x", "a"): 10, ("y", "b"): 10, ("x", "b"): 10}


def test_cells_fill_as_their_targets_say_and_people_get_their_draw_of_tasks():
    study = {"target": 10, "targets": {"a": 30}, "left_out": ["c"], "task_draw": 2}
    shape = shape_of("binary", [GROUP | {"levels": list("abc")}], 5, study, contrast=["a", "b"])
    [rows] = data_sets(shape, 40, 1)
    assert shape.target == 40
    assert Counter(rows["group"]) == {"a": 60, "b": 20}
    assert rows["task"].nunique() == 5


def test_a_subset_of_positions_or_tasks_is_exact_and_one_of_answers_is_a_share():
    exact = shape_of("binary", tasks=4, only={"position": {"above": 1}})
    assert (exact.rows_per_person, assumed(exact, {}).share) == (3, 1)
    assert shape_of("binary", tasks=4, only={"task": ["t0", "t2"]}).rows_per_person == 2
    by_answers = shape_of("binary", tasks=4, only={"acc_e": True})
    assert (by_answers.rows_per_person, assumed(by_answers, {}).share) == (4, 0.5)


def test_exclusions_take_whole_people_and_a_share_takes_rows():
    shape = shape_of("binary", tasks=2, covariates=["job"])
    [excluded], [thinned] = data_sets(shape, 600, 1, exclusions=0.25), data_sets(shape, 600, 1, share=0.25)
    assert set(Counter(excluded["participant"]).values()) == {2}
    assert (len(excluded), len(thinned)) == pytest.approx((900, 300), abs=60)


@pytest.mark.slow
def test_blocks_planted_errors_and_advice_come_as_the_presets_deal_them():
    blocks = with_hypothesis("oversight-blocks", outcome="error_caught", factor="strategy")
    rows = [row for person in blocks.people(8) for row in person]
    assert {row.chance for row in rows} == {0.75}
    assert list(Counter((row.facts["block"], row.facts["strategy"]) for row in rows).values()) == [2] * 16
    wrong = with_hypothesis(
        "hedged-advice", outcome="over_reliance", factor="advice", contrast=["first_person", "plain"]
    )
    for row in (row for person in wrong.people(8) for row in person):
        stimulus = wrong.study.stimulus[row.facts["stimulus"]]
        assert stimulus.advised_by(row.facts["advice"]) != stimulus.answer
    assert wrong.rows_per_person > 0
    with pytest.raises(Refused, match="nobody gives a value"):
        read_order(
            with_hypothesis("inbox", outcome="error_caught", factor="warning", only={"inbox": "clean"}), {}
        )


@pytest.mark.parametrize(
    ("outcome", "hypothesis", "typed", "field", "words"),
    [
        ("binary", {}, {"baseline": "0.9", "difference": "0.2"}, "difference", "is 1.1, but a share"),
        ("binary", {}, {"sd": "1"}, "sd", "follows from its mean"),
        ("binary", {}, {"correlation": "0.3"}, "correlation", "one value"),
        ("ordinal", {}, {"baseline": "4.8", "sd": "2"}, "sd", "at most 0.828"),
        ("ordinal", {}, {"baseline": "2.5", "sd": "0.3"}, "sd", "at least 0.51"),
        ("time", {}, {"baseline": "nan"}, "baseline", "Give a number"),
        ("time", {}, {"baseline": "1,500"}, "baseline", "either 1500 or 1.500"),
        ("time", {"direction": "lower"}, {"difference": "5"}, "difference", "write -5"),
        ("scale", {"equivalence": 0.5}, {"difference": "0.6"}, "difference", "between -0.5 and 0.5"),
        ("count", {}, {"exclusions": "10"}, "exclusions", "as 0.1"),
        ("count", {}, {"people": "40, 5001"}, "people", "from 4 to 5,000"),
        ("count", {}, {"runs": "9" * 5000}, "runs", "from 50 to 5,000"),
        ("count", {}, {"people": "5000 4000 3000", "runs": "5000"}, "runs", "fewer runs"),
    ],
)
def test_the_impossible_is_refused_with_its_cause(outcome, hypothesis, typed, field, words):
    with pytest.raises(Refused, match=words) as refusal:
        read_order(shape_of(outcome, **hypothesis), typed)
    assert list(refusal.value.fields) == [field]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        # Shares of 0.1 and 0.5 correlate by a third at most.
        ({"baseline": 0.1, "difference": 0.4, "correlation": 0.5}, "at most 0.33"),
        ({"people_sd": 0.7}, "standard deviation can be at most"),
        ({"correlation": 0.05, "covariate_correlation": 0.5}, "more alike than assumed"),
    ],
)
def test_assumptions_that_cannot_hold_together_are_refused(given, words):
    with pytest.raises(Refused, match=words):
        data_sets(shape_of("binary", [WAY], 4, covariates=["trait"]), 4, 1, **given)


def test_holms_correction_shares_the_alpha():
    two = [{"id": name, "outcome": "acc_e", "factor": "group"} for name in ("A", "B")]
    assert alpha_of(shape_of("binary", study={"hypotheses": two})) == 0.025
    assert alpha_of(shape_of("binary", study={"hypotheses": two, "correction": "none"})) == 0.05


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hypothesis", "difference", "textbook"),
    [({"direction": "lower"}, -0.5, 0.606), ({}, 0, 0.05)],
)
def test_power_is_that_of_a_t_test(hypothesis, difference, textbook):
    shape = shape_of("continuous", **hypothesis)
    order = Order(assumed(shape, {"difference": difference, "exclusions": 0}))
    error = (textbook * (1 - textbook) / 300) ** 0.5
    assert Simulation(shape, order).point(60, 300).power == pytest.approx(textbook, abs=3 * error)


def test_runs_that_cannot_be_computed_count_against_power_and_are_reported():
    shape = shape_of("binary")
    order = read_order(shape, {"people": "4", "runs": "50", "share": "0.01"})
    summary = summary_of(shape, order, Simulation(shape, order).curve())
    assert summary.table == [("4", "0.0%", "0.0% to 7.1%", "50")]
    assert "50 of 50 runs could not be computed" in summary.remarks[-1]
    assert summary.answer.startswith("Even 4 people, the most tried")


def test_a_default_that_follows_from_a_given_number_is_marked_as_a_default():
    shape = shape_of("time")
    summary = summary_of(shape, read_order(shape, {"baseline": "200"}), [Point(4, 50, 0, Counter())])
    marked = [(one.value, one.is_default) for one in summary.assumptions[:3]]
    assert marked == [("50", True), ("200", False), ("100", True)]


def test_the_number_needed_is_read_off_the_curve():
    # The quantiles of 0.5 and 0.977 are 0 and 2, and that of 0.8 is 0.84: the root is 10 + 0.42 * 10.
    points = [Point(100, 1000, 500, Counter()), Point(400, 1000, 977, Counter())]
    people, low, high = needed(points, 0.8, step=4)
    assert low < people == 204 < high
    assert np.interp(202, *zip(*line_through(points), strict=True)) == pytest.approx(0.8, abs=0.002)
    assert needed(points, 0.99, step=4).people is None


def test_the_formula_stands_beside_it_only_where_it_applies():
    shape = shape_of("continuous")
    assert "(f = 0.25) asks for 128 people, or 144 before" in by_formula(shape, read_order(shape, {}))
    repeated = shape_of("continuous", tasks=2)
    assert "does not apply" in by_formula(repeated, read_order(repeated, {}))


@pytest.mark.slow
def test_the_command_finds_the_number_marks_the_target_and_writes_its_files(planlab, tmp_path):
    arguments = ("power-curve", "plan-or-chat", "--runs", 50)
    printed = planlab(*arguments, "--out", tmp_path / "out").stdout
    assert "32 (the target)" in printed
    assert "people give a power of 80%" in printed
    rows = list(csv.DictReader((tmp_path / "out/power.csv").read_text("utf-8-sig").splitlines()))
    assert float(rows[0]["power"]) < 0.8 < float(rows[-1]["power"])
    figure = ElementTree.parse(tmp_path / "out/power.svg")
    assert len(figure.findall("{*}circle")) == len(rows)
    [at_target] = [line.split() for line in printed.splitlines() if "(the target)" in line]
    assert at_target in [line.split() for line in planlab(*arguments, "--people", 32).stdout.splitlines()]


@pytest.mark.slow
def test_the_command_takes_a_stored_draft_and_another_seed_gives_other_data(planlab, installation):
    launch(installation, preset("plan-or-chat"))
    arguments = ("power-curve", "--slug", "test", "--people", "20,30", "--runs", 50)
    first, second = (
        [
            line
            for line in planlab(*arguments, "--seed", seed).stdout.splitlines()
            if line[:3] in ("20 ", "30 ")
        ]
        for seed in (1, 2)
    )
    assert first != second
    assert "Choose from H1, H2" in planlab(*arguments, "--hypothesis", "H9").stderr
    assert "--sd: With a mean of" in planlab(*arguments, "--sd", 99).stderr
