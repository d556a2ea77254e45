"""Seeded, made-up exports with known effects, and what the analysis makes of them."""

import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from app.analysis.inference import Analysis
from app.analysis.loading import read_data
from app.analysis.results import Results
from app.analysis.variables import EDITS, INTERVENTIONS, TIMES
from app.usecases.authoring.yaml_writing import to_yaml
from app.usecases.results.analysis import analyse_export
from tests.support.person import rows

FAILURES = ["wrong_parameter", "invalid_action", "wrong_action", "missing_action"]


def made_up(study, count, seed=0, **effects):
    """The participants and the trials of `count` people.

    An effect such as `acc_e=("planning", "UP", 1)` is in log odds, or in standard deviations for an item.
    """
    draws = _Draws(count, seed, effects)
    people = _people(study, count)
    trials = _trials(study, people, draws.rng)
    for questionnaire in study.questionnaires:
        _add_answers(people, questionnaire, draws)
    return people, _with_outcomes(trials, len(study.tasks), draws).reset_index(drop=True)


class _Draws:
    """Random values in which each person has a tendency of their own, so that their trials are alike."""

    def __init__(self, count, seed, effects):
        self.rng = np.random.default_rng(seed)
        self.count = count
        self.effects = effects

    def tendency(self, frame, measure):
        factor, level, shift = self.effects.get(measure, ("condition", None, 0))
        by_person = self.rng.normal(size=self.count)
        return by_person[frame.index] + np.where(frame[factor] == level, shift, 0)

    def yes_no(self, frame, measure):
        return (self.rng.random(len(frame)) < expit(self.tendency(frame, measure))).astype(int)

    def rating(self, tendency, points):
        values = np.mean(points) + (tendency + self.rng.normal(0, 0.5, len(tendency))) * len(points) / 6
        return np.clip(values.round(), points[0], points[-1]).astype(int)


def _people(study, count):
    people = pd.DataFrame(
        {"participant": f"bot{number:04}", "bot": 1, "condition": cell, **study.cells[cell]}
        for number, cell in enumerate(np.resize(list(study.cells), count))
    )
    return people.assign(status="completed", included=1, exclusion_reason="", study_version=1)


def _trials(study, people, rng):
    """A row for each person and task, with the design's columns. The index is the person's number."""
    between = [factor.name for factor in study.factors if not factor.within]
    trials = people[["participant", "condition", *between]].loc[people.index.repeat(len(study.tasks))]
    trials["task"] = np.tile([task.id for task in study.tasks], len(people))
    trials["position"] = rng.random((len(people), len(study.tasks))).argsort().ravel() + 1
    blocks = (trials["position"] - 1 + trials.index) % len(study.within)
    for factor in study.within[0]:
        trials[factor] = [study.within[block][factor] for block in blocks]
    return trials


def _add_answers(people, questionnaire, draws):
    scale_of = {item: scale for scale in questionnaire.scales for item in scale.items}
    tendencies = {scale.id: draws.tendency(people, scale.id) for scale in questionnaire.scales}
    for item in questionnaire.items:
        if item.id not in questionnaire.points:
            continue
        scale = scale_of.get(item.id)
        if scale is None:
            tendency = draws.tendency(people, item.id)
        elif item.id in scale.reversed:
            tendency = -tendencies[scale.id]
        else:
            tendency = tendencies[scale.id]
        people[item.id] = draws.rating(tendency, item.points)


def _with_outcomes(trials, task_count, draws):
    rng = draws.rng
    for name in ("confidence_p", "confidence_e", "risk"):
        trials[name] = draws.rating(draws.tendency(trials, name), range(1, 6))
    trials["plan_quality"] = draws.rating(draws.tendency(trials, "plan_quality") + 1, range(1, 6))
    trials["initial_plan_quality"] = np.tile(np.resize([2, 3, 5], task_count), draws.count)
    for name in ("trust_p", "trust_e", "acc_s", "acc_e", "acc_e_ordered", "acc_e_unaided"):
        trials[name] = draws.yes_no(trials, name)
    trials["failure_cause"] = np.where(trials["acc_e"], "", rng.choice(FAILURES, len(trials)))
    trials["recall"] = rng.integers(0, 5, len(trials)) / 4
    counts = {name: rng.poisson(1, len(trials)) for name in ("wrong_writes", "edits", *EDITS, *INTERVENTIONS)}
    times = {name: rng.lognormal(4, 0.5, len(trials)).round(3) for name in TIMES}
    return trials.assign(assistant="scripted", finished=1, **counts, **times)


def save(folder, people, trials, study=None):
    folder.mkdir(parents=True, exist_ok=True)
    people.to_csv(folder / "participants.csv", index=False)
    trials.to_csv(folder / "trials.csv", index=False)
    if study:
        (folder / "study.yaml").write_text(to_yaml(study), encoding="utf-8")
    return folder


def null_p_values(study, count, seeds, folder):
    """For each method, its p values over data sets in which no factor has any effect."""
    data = read_data(save(folder, *made_up(study, count)), {1: study})
    found = {}
    for seed in seeds:
        people, trials = (frame.set_index("participant") for frame in made_up(study, count, seed))
        again = replace(
            data, people=people.filter(data.people.columns), trials=trials.filter(data.trials.columns)
        )
        analysis = Analysis(again, Results(), study.alpha)
        keys = [
            analysis.one_way(compares, "acc_e", factor)
            for factor in study.factors
            for compares in ("means", "ranks")
        ]
        for key in dict.fromkeys([*keys, *analysis.factorial("tlx_mental"), *analysis.gee("acc_e")]):
            if not key.is_pair:
                found.setdefault(key.analysis, []).append(analysis.results[key]["p"])
    return {name: np.array(values) for name, values in found.items()}


class Analysed:
    """A report, read back from its files."""

    def __init__(self, out):
        self.out = out
        self.page = (out / "report.html").read_text(encoding="utf-8")
        self.reads = " ".join(
            html.unescape(re.sub(r"<style.*?</style>|<[^>]*>", " ", self.page, flags=re.S)).split()
        )
        listed = rows(out / "results.csv")
        self.numbers = {tuple(row.values())[:5]: float(row["value"]) for row in listed}
        assert len(self.numbers) == len(listed)

    def __call__(self, analysis, measure, term="all", statistic="p", task="all"):
        """One number of results.csv, or None."""
        return self.numbers.get((analysis, measure, task, term, statistic))

    def significant(self, analysis, prefix=""):
        """The measure, task and term of each significant test of one analysis."""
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
