"""Compares simulated power with formulas, for each kind of outcome and design.

Run it from the checkout: .venv/bin/python -m benchmarks.power
"""

import math
import time

from scipy import stats

from app.analysis.power import sample_size
from app.analysis.power_simulation.assumptions import assumed
from app.analysis.power_simulation.curve import Simulation
from app.analysis.power_simulation.order import Order
from tests.support.power import GROUP, WAY, shape_of

RUNS, ALPHA, CORRELATION = 1000, 0.05, 0.4
# The assumptions, and the variance at the baseline and with the difference on top.
OUTCOMES = {
    "continuous": ({"baseline": 0, "sd": 1, "difference": 0.5}, 1, 1),
    "binary": ({"baseline": 0.4, "difference": 0.24}, 0.4 * 0.6, 0.64 * 0.36),
    # The means lie on either side of the scale's middle, so their variances are equal.
    "ordinal": ({"baseline": 2.75, "sd": 1, "difference": 0.5}, 1, 1),
    "count": ({"baseline": 2, "sd": 2, "difference": 1.1}, 4, 2 * 3.1),
    "time": ({"baseline": 60, "sd": 30, "difference": 17}, 30**2, 38.5**2),
}


def t_power(difference, variance, df):
    """Of a two-sided t test, given the variance of the estimate."""
    critical, shift = stats.t.isf(ALPHA / 2, df), difference / math.sqrt(variance)
    return stats.nct.sf(critical, df, shift) + stats.nct.sf(critical, df, -shift)


def cases():
    """Each is a name, a shape, the assumptions, the number of people, and the formula's name and power."""
    two = sample_size(0.25, ALPHA, 0.8, 2)
    normal = OUTCOMES["continuous"][0]
    yield "Between, 2 cells", shape_of("continuous"), normal, two.total, "planlab power", two.power
    # Means of 0.7, 0.35, 0.35 and 0.
    four = sample_size(0.7 / math.sqrt(8), ALPHA, 0.8, 4)
    shape = shape_of("continuous", [GROUP | {"levels": list("abcd")}])
    yield "Between, 4 cells", shape, normal | {"difference": 0.7}, four.total, "planlab power", four.power

    for outcome, (given, low, high) in OUTCOMES.items():
        difference, alike = given["difference"], given | {"correlation": CORRELATION}
        if outcome != "continuous":
            power = t_power(difference, (low + high) / 64, 126)
            yield f"Between, {outcome}", shape_of(outcome), given, 128, "Two-sample t", power
        paired = low + high - 2 * CORRELATION * math.sqrt(low * high)
        power = t_power(difference, paired / 40, 39)
        yield f"Within, {outcome}", shape_of(outcome, [WAY], 2), alike, 40, "Paired t", power
        power = t_power(difference, (paired + 2 * low * (1 - CORRELATION)) / 76, 150)
        shape = shape_of(outcome, [WAY, GROUP], 2, interaction="group")
        yield f"Mixed interaction, {outcome}", shape, alike, 152, "t on differences", power

    given = OUTCOMES["binary"][0]
    power = t_power(0.15, (0.24 + 0.55 * 0.45) * (1 + 5 * 0.3) / 6 / 70, 138)
    clustered = given | {"difference": 0.15, "correlation": 0.3}
    yield "Between, binary, 6 tasks", shape_of("binary", tasks=6), clustered, 140, "Design effect", power

    shape = shape_of("continuous", covariates=["trait"])
    power = t_power(0.5, 2 * (1 - 0.6**2) / 42, 81)
    yield "Between, covariate", shape, normal | {"covariate_correlation": 0.6}, 84, "ANCOVA", power

    power = 2 * stats.nct.sf(stats.t.isf(ALPHA, 138), 138, 0.5 / math.sqrt(2 / 70)) - 1
    shape = shape_of("continuous", equivalence=0.5)
    yield "Between, equivalence", shape, normal | {"difference": 0}, 140, "Two one-sided t", power

    # Of the variance of 1, each condition takes half the square of an effect's standard deviation.
    varied = normal | {"difference": 0.35, "correlation": 0.3, "people_sd": 0.4, "task_sd": 0.3}
    people, tasks, noise = 0.4**2 / 40, 0.3**2 / 16, 2 * (1 - 0.3 - 0.4**2 / 2 - 0.3**2 / 2) / (40 * 8)
    df = (people + tasks + noise) ** 2 / (
        (people + noise) ** 2 / 39 + (tasks + noise) ** 2 / 15 + noise**2 / 570
    )
    power = t_power(0.35, people + tasks + noise, df)
    yield "Within, 16 tasks as a sample", shape_of("continuous", [WAY], 16), varied, 40, "Crossed t", power


def main():
    print("| Design and outcome | People | Formula | Its power | Simulated (95% interval) |")
    print("|---|---|---|---|---|")
    gaps = []
    for seed, (name, shape, given, people, formula, power) in enumerate(cases()):
        order = Order(assumed(shape, given | {"exclusions": 0}), seed=seed)
        point = Simulation(shape, order).point(people, RUNS)
        low, high = point.interval
        gaps.append(point.power - power)
        simulated = f"{point.power:.3f} ({low:.3f} to {high:.3f})"
        print(f"| {name} | {people} | {formula} | {power:.3f} | {simulated} |", flush=True)
    print(f"Less the formula: mean {sum(gaps) / len(gaps):+.3f}, from {min(gaps):+.3f} to {max(gaps):+.3f}")
    print(f"{time.process_time():.0f} CPU-seconds")


if __name__ == "__main__":
    main()
