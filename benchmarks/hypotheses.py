"""Whether the tests of hypotheses hold their level, and their intervals cover, on seeded data.

    python -m benchmarks.hypotheses [--runs 150] [--seed 1] [--only WORD]

Outcomes are functions of a normal score with effects of people and tasks. No fitted model has that form.
"""

import argparse
import time
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from app.analysis.declared.finding import VALUE, Uncomputable
from app.analysis.declared.fit import fit
from tests.support.hypothesis_plans import KINDS, plan_of

ALPHA = 0.05
# Standard deviations on the score's scale. A slope is drawn for each level.
PERSON, PERSON_SLOPE, TASK, TASK_SLOPE, NOISE = 0.6, 0.3, 0.5, 0.25, 0.8
EFFECT, PRACTICE, COVARIATE = 0.5, 0.3, 0.5
CUTS = {"binary": np.array([-0.4]), "ordinal": np.array([-1.5, -0.8, 0.0, 1.1])}
# Counts and times grow by e to this power for each point of the score.
GROWTH = 0.5
RATES = {
    "false": "False positives, two-sided or F (5% is right)",
    "covered": "Coverage of the true difference (95% is right)",
    "one-sided": "False positives, one-sided (5% is right)",
    "equivalent": "Equivalence claimed when the truth is on a bound (5% is right)",
}


@dataclass(frozen=True)
class Design:
    name: str
    people: int
    tasks: int = 1
    levels: str = "ab"
    # What decides a row's level: the person, the block, the person and task in turn, or the task.
    varies_by: str = "person"
    has_interaction: bool = False
    has_covariate: bool = False
    is_sample: bool = False
    task_slope: float = TASK_SLOPE


DESIGNS = (
    Design("Between, one value, covariate", 80, has_covariate=True),
    Design("Between, 6 trials", 60, 6),
    Design("Within, 2 blocks of 3 trials", 40, 6, varies_by="block"),
    Design("Mixed interaction, 6 trials", 60, 6, varies_by="block", has_interaction=True),
    Design("Three levels (F), 4 trials", 60, 4, "abc"),
    Design("Small: between, one value", 16),
    Design("Small: within, 4 trials", 10, 4, varies_by="block"),
    Design("10 sampled stimuli, between", 60, 10, is_sample=True),
    Design("10 sampled stimuli, within", 40, 10, varies_by="turn", is_sample=True),
    Design("10 sampled stimuli, nested in levels", 40, 10, varies_by="task", is_sample=True),
    Design("20 sampled stimuli, within, no slopes", 30, 20, varies_by="turn", is_sample=True, task_slope=0),
    Design("12 sampled stimuli, three levels (F)", 36, 12, "abc", varies_by="turn", is_sample=True),
)


def outcome(kind, score, random):
    if kind in CUTS:
        return np.digitize(score, CUTS[kind]) + (1.0 if kind == "ordinal" else 0.0)
    if kind == "count":
        return random.poisson(1.5 * np.exp(GROWTH * score)).astype(float)
    return 20 * np.exp(GROWTH * score) if kind == "time" else score


def true_mean(kind, centres, variance):
    """Of the outcome, over normal scores around each of these centres."""
    if kind in CUTS:
        above = ndtr(np.subtract.outer(centres, CUTS[kind]) / variance**0.5).sum(axis=-1)
        return above.mean() + (kind == "ordinal")
    if kind == "continuous":
        return centres.mean()
    return {"count": 1.5, "time": 20}[kind] * np.exp(GROWTH * centres + GROWTH**2 * variance / 2).mean()


def study(design, kind, effect, random):
    """Rows in which the first level has this effect on the score, and the true difference."""
    people, tasks, levels = design.people, design.tasks, len(design.levels)
    person, task = np.divmod(np.arange(people * tasks), tasks)
    block = (task + person // 4) % tasks * 2 // tasks
    level = {"person": person, "block": person + block, "turn": person + task, "task": task}[design.varies_by]
    level = level % levels
    second = person // 2 % 2
    practice = np.array([0, PRACTICE if design.varies_by == "block" else 0])
    trait, weight = random.normal(size=people), COVARIATE if design.has_covariate else 0

    # Under the null hypothesis, tasks that are no sample must have no effects of the level at all.
    slope = design.task_slope if design.is_sample or (effect and tasks > 1) else 0
    of_tasks = random.normal(0, TASK, (tasks, 1)) + random.normal(0, slope, (tasks, levels))
    of_people = random.normal(0, PERSON, (people, 1)) + random.normal(0, PERSON_SLOPE, (people, levels))
    # By level and second level. An interaction's null hypothesis keeps a main effect.
    of_cells = np.zeros((levels, 2))
    of_cells[0] = (EFFECT + effect, EFFECT) if design.has_interaction else effect
    score = of_cells[level, second] + of_tasks[task, level] + of_people[person, level] + practice[block]
    score += weight * trait[person] + random.normal(0, NOISE, len(person))
    rows = {
        "participant": person,
        "task": task,
        "block": block,
        "first": np.array(list(design.levels))[level],
        "second": np.array(["x", "y"])[second],
        "trait": trait[person],
        VALUE: outcome(kind, score, random),
    }

    variance = PERSON**2 + PERSON_SLOPE**2 + NOISE**2 + weight**2
    if design.is_sample:
        of_tasks, variance = np.zeros((1, levels)), variance + TASK**2 + slope**2

    def difference(other):
        one, two = (of_cells[own, other] + of_tasks[:, own, None] + practice for own in (0, 1))
        return true_mean(kind, one, variance) - true_mean(kind, two, variance)

    # A twentieth of the rows go missing, so that no design is exactly balanced.
    kept = random.random(len(person)) > 0.05
    truth = difference(0) - (difference(1) if design.has_interaction else 0)
    return pd.DataFrame({name: column[kept] for name, column in rows.items()}), truth


def plan(design, kind, **declared):
    return plan_of(
        kind,
        design.levels,
        by="xy" if design.has_interaction else "",
        covariates={"trait": "continuous"} if design.has_covariate else None,
        declared=declared,
        has_unit_baselines=design.tasks > 1,
        has_block_baselines=design.varies_by == "block",
        units_are_sample=design.is_sample,
    )


def without_effect(design, kind, random):
    rows, _ = study(design, kind, 0, random)
    if len(design.levels) > 2:
        return {"false": fit(plan(design, kind), rows, ALPHA).p < ALPHA}
    p = fit(plan(design, kind, direction="higher"), rows, ALPHA).p
    return {"false": 2 * min(p, 1 - p) < ALPHA, "one-sided": p < ALPHA}


def with_effect(design, kind, random):
    """One bound of equivalence is the truth. The other is out of reach, which is the hardest case."""
    rows, truth = study(design, kind, EFFECT, random)
    finding = fit(plan(design, kind, equivalence=sorted([truth, -np.sign(truth) * 1e6])), rows, ALPHA)
    covered = finding.difference.low <= truth <= finding.difference.high
    return {"covered": covered, "equivalent": finding.p < ALPHA}


def measure(design, kind, runs, seed):
    """How often each thing happened, and out of how many tests."""
    random = np.random.default_rng([seed, DESIGNS.index(design), KINDS.index(kind)])
    hits, tests = Counter(), Counter()
    for trial in (without_effect, with_effect) if len(design.levels) == 2 else (without_effect,):
        for _ in range(runs):
            tests["refused"] += 1
            try:
                happened = trial(design, kind, random)
            except Uncomputable:
                hits["refused"] += 1
                continue
            hits.update(name for name in happened if happened[name])
            tests.update(list(happened))
    return hits, tests


def share(results, rate, with_error=False):
    hits, tests = (sum(result[part][rate] for result in results) for part in (0, 1))
    if not tests:
        return "n/a"
    error = f" ± {100 * (hits * (tests - hits) / tests**3) ** 0.5:.1f}" if with_error else ""
    return f"{100 * hits / tests:.1f}{error}"


def show(results):
    for rate, title in RATES.items():
        print(f"\n{title}\n\n| Design | People | {' | '.join(KINDS)} | All |\n|---|{'---:|' * 7}")
        for design, row in results.items():
            if row[0][1][rate]:
                shares = [*(share([one], rate) for one in row), share(row, rate, True)]
                print(f"| {design.name} | {design.people} | {' | '.join(shares)} |")
        columns = [share(column, rate, True) for column in zip(*results.values(), strict=True)]
        print(f"| All | | {' | '.join(columns)} | |")
    refused, tests = (sum(one[part]["refused"] for row in results.values() for one in row) for part in (0, 1))
    print(f"\n{refused} of {tests} tests could not be computed. {time.process_time():.0f} CPU seconds.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=150, help="studies for each figure")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="the designs with this in their names")
    given = parser.parse_args()
    designs = [design for design in DESIGNS if given.only.lower() in design.name.lower()]
    if not designs:
        parser.error(f"no design has “{given.only}” in its name")
    show({design: [measure(design, kind, given.runs, given.seed) for kind in KINDS] for design in designs})


if __name__ == "__main__":
    main()
