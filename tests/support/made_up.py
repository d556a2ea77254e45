"""Seeded, made-up exports with known effects, and what the analysis makes of them."""

import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from app.analysis.data import read_data
from app.analysis.inference import Analysis
from app.analysis.results import Results
from app.analysis.variables import EDITS, INTERVENTIONS, TIMES
from app.usecases.authoring.documents import to_yaml
from app.usecases.results.analysis import analyse_export
from tests.support.person import rows

FAILURES = ["wrong_parameter", "invalid_action", "wrong_action", "missing_action"]


def made_up(study, count, seed=0, **effects):
    """An effect such as `acc_e=("planning", "UP", 1)` is in log odds, or in standard deviations for an item.

    Each person has a tendency of their own, so their trials are alike.
    """
    rng, cells = np.random.default_rng(seed), list(study.cells)
    people = pd.DataFrame(
        {"participant": f"bot{at:04}", "bot": 1, "condition": cell, **study.cells[cell]}
        for at, cell in enumerate(np.resize(cells, count))
    ).assign(status="completed", included=1, exclusion_reason="", study_version=1)
    size = len(study.tasks)
    trials = people[["participant", "condition", *next(iter(study.cells.values()))]].loc[
        people.index.repeat(size)
    ]
    trials["task"] = np.tile([task.id for task in study.tasks], count)
    trials["position"] = rng.random((count, size)).argsort().ravel() + 1
    block = (trials["position"] - 1 + trials.index) % len(study.within)
    trials = trials.assign(**{name: [study.within[at][name] for at in block] for name in study.within[0]})

    def latent(frame, name):
        factor, level, shift = effects.get(name, ("condition", None, 0))
        return rng.normal(size=count)[frame.index] + shift * (frame[factor] == level).to_numpy()

    def yes_no(name):
        return (rng.random(len(trials)) < expit(latent(trials, name))).astype(int)

    def rating(tendency, points):
        values = np.mean(points) + (tendency + rng.normal(0, 0.5, len(tendency))) * len(points) / 6
        return np.clip(values.round(), points[0], points[-1]).astype(int)

    for each in study.questionnaires:
        scales = {item: scale for scale in each.scales for item in scale.items}
        shared = {scale.id: latent(people, scale.id) for scale in each.scales}
        for item in (item for item in each.items if item.id in each.points):
            scale = scales.get(item.id)
            sign = -1 if scale and item.id in scale.reversed else 1
            people[item.id] = rating(
                sign * shared[scale.id] if scale else latent(people, item.id), item.points
            )
    for name in ("confidence_p", "confidence_e", "risk", "plan_quality"):
        trials[name] = rating(latent(trials, name) + (name == "plan_quality"), range(1, 6))
    trials["initial_plan_quality"] = np.tile(np.resize([2, 3, 5], size), count)
    for name in ("trust_p", "trust_e", "acc_s", "acc_e", "acc_e_ordered", "acc_e_unaided"):
        trials[name] = yes_no(name)
    trials["failure_cause"] = np.where(trials["acc_e"], "", rng.choice(FAILURES, len(trials)))
    trials["recall"] = rng.integers(0, 5, len(trials)) / 4
    counts = {name: rng.poisson(1, len(trials)) for name in ("wrong_writes", "edits", *EDITS, *INTERVENTIONS)}
    times = {name: rng.lognormal(4, 0.5, len(trials)).round(3) for name in TIMES}
    return people, trials.assign(assistant="scripted", finished=1, **counts, **times).reset_index(drop=True)


def save(folder, people, trials, study=None):
    folder.mkdir(parents=True, exist_ok=True)
    people.to_csv(folder / "participants.csv", index=False)
    trials.to_csv(folder / "trials.csv", index=False)
    if study:
        (folder / "study.yaml").write_text(to_yaml(study), encoding="utf-8")
    return folder


def null_p_values(study, count, seeds, folder):
    """For each method, its p values over data sets in which no factor has any effect."""
    data, found = read_data(save(folder, *made_up(study, count)), {1: study}), {}
    for seed in seeds:
        people, trials = (frame.set_index("participant") for frame in made_up(study, count, seed))
        again = replace(
            data, people=people.filter(data.people.columns), trials=trials.filter(data.trials.columns)
        )
        analysis = Analysis(again, Results(), study.alpha)
        keys = [
            analysis.one_way(kind, "acc_e", each) for each in study.factors for kind in ("anova", "kruskal")
        ]
        for key in dict.fromkeys([*keys, *analysis.factorial("tlx_mental"), *analysis.gee("acc_e")]):
            if ": " not in key.term:
                found.setdefault(key.analysis, []).append(analysis.results[key]["p"])
    return {name: np.array(values) for name, values in found.items()}


class Analysed:
    """A report, read back from its files."""

    def __init__(self, out):
        self.out, self.page = out, (out / "report.html").read_text(encoding="utf-8")
        self.reads = " ".join(
            html.unescape(re.sub(r"<style.*?</style>|<[^>]*>", " ", self.page, flags=re.S)).split()
        )
        listed = rows(out / "results.csv")
        self.numbers = {tuple(row.values())[:5]: float(row["value"]) for row in listed}
        assert len(self.numbers) == len(listed)

    def __call__(self, analysis, measure, term="all", statistic="p", task="all"):
        return self.numbers.get((analysis, measure, task, term, statistic))

    def significant(self, analysis, prefix=""):
        return {
            (measure, task, term)
            for (name, measure, task, term, statistic), value in self.numbers.items()
            if (name, statistic) == (analysis, "p") and measure.startswith(prefix) and value < 0.0125
        }

    def table(self, name):
        return rows(self.out / "tables" / f"{name}.csv")


def analysed(folder, out=None, **options):
    out = out or folder / "report"
    analyse_export(folder, out, **options)
    return Analysed(out)
