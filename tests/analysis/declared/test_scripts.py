"""An export's R and Python scripts give the report's numbers."""

import numpy as np
import pandas as pd
import pytest

from app.analysis.declared.verdicts import family_of
from app.analysis.loading import read_data
from app.export.measures import plans_of
from tests.support.designs import block, choice, design, form, number
from tests.support.export_scripts import RESULTS, made_up_export, results_of
from tests.support.made_up_blocks import blocks_of, people_of
from tests.support.stimuli_designs import made_up_judgements, questions, stimuli_page

pytestmark = pytest.mark.slow

EASE = {"id": "ease", "kind": "likert", "text": "Easy?", "labels": ["No", "Hardly", "Partly", "Yes"]}
# By a script's column, the names that results.csv may have for it.
IN_REPORT = {
    **{name: [name] for name in ("difference", "difference_low", "difference_high", "p", "p_holm")},
    **{"standard_error": ["se"], "statistic": ["t", "F"], "df": ["df", "df2"]},
    **{"people": ["n"], "rows": ["rows"], "supported": ["supported"]},
}


def declared(factor, **hypotheses):
    return [{"id": name, "factor": factor, **fields} for name, fields in hypotheses.items()]


def check_agreement(folder, study, **reasons):
    """`reasons` has words of the reason for each hypothesis that cannot be computed."""
    # These are the numbers that go into results.csv. Drawing the report around them would take far longer.
    plans = plans_of(study)
    verdicts = family_of(study, plans, read_data(folder, {1: study}, plans).included).verdicts
    reported = {name: verdict.numbers for name, verdict in verdicts.items()}
    for language in RESULTS:
        printed, results = results_of(folder, language)
        assert {name for name, row in results.items() if row["reason"]} == set(reasons), printed
        for name, row in results.items():
            if name in reasons:
                assert reasons[name] in row["reason"] and row["reason"] in printed
                assert not row["p"] and name not in reported
                continue
            found = {column: float(row[column]) for column in IN_REPORT if row[column]}
            expected = {
                column: float(reported[name][statistic])
                for column, statistics in IN_REPORT.items()
                for statistic in statistics
                if statistic in reported[name]
            }
            assert found == pytest.approx(expected, rel=1e-5, abs=1e-7), (language, name)


def test_between_people(tmp_path):
    pair, levels = ["NA", "007"], ["NA", "007", "née d'Arc"]
    study = design(
        form("end", EASE, number("score"), number("age"), number("same"), choice("pick", "a", "b", "c")),
        factors=[{"name": "arm", "levels": levels}, {"name": "tone", "levels": ["none", "warm", "cold"]}],
        left_out=["007-cold"],
        hypotheses=declared(
            "arm",
            plain={"outcome": "score", "contrast": pair, "claim": 'It "works"\\ \u202e# \'); stop() #'},
            adjusted={"outcome": "score", "contrast": pair, "covariates": ["age", "pick"]},
            omnibus={"outcome": "ease"},
            pooled={"outcome": "ease", "contrast": [levels[2], pair], "direction": "higher"},
            share={"outcome": "pick", "counts": ["a", "c"], "contrast": pair, "covariates": "age"},
            as_line={"outcome": "pick", "counts": "a", "contrast": pair, "model": "linear"},
            equal={"outcome": "score", "contrast": pair, "equivalence": [-0.9, 1.4]},
            subset={"outcome": "score", "only": {"age": {"at_least": 30}, "pick": {"not": "b"}}},
            crossed={"outcome": "score", "interaction": "tone", "contrast": [levels[0], levels[2]]},
            constant={"outcome": "same"},
            nobody={"outcome": "score", "only": {"age": {"above": 200}}},
        ),
    )
    rng, count = np.random.default_rng(1), 120
    people = people_of(study, count, bot=0, same=3, study_version=1)
    people = people.join(pd.DataFrame([study.cells[cell] for cell in people["condition"]]))
    people["age"] = np.where(rng.random(count) < 0.1, np.nan, rng.integers(18, 70, count))
    people["score"] = rng.normal(size=count) + (people["arm"] == "NA") * 0.8 - 2
    people["ease"] = rng.integers(1, 4, count) + (people["arm"] == levels[2])
    people["pick"] = rng.choice(["a", "b", "c"], count)
    people.loc[:6, ["included", "score"]] = 0, 50
    folder = made_up_export(tmp_path / "an export", study, participants=people)
    check_agreement(folder, study, constant="always 3", nobody="no row")


def test_within_people(tmp_path):
    pair, amounts = ["short", "long"], [number(name, min=0) for name in ("errors", "wait", "mending")]
    study = design(
        form("start", number("age")),
        block(form("after", EASE, *amounts, choice("ok", "0", "1"))),
        factors=[{"name": "style", "within": True, "levels": [*pair, "none"]}],
        correction="none",
        hypotheses=declared(
            "style",
            ordinal={"outcome": "ease", "contrast": pair, "covariates": "age"},
            omnibus={"outcome": "ease", "model": "linear"},
            count={"outcome": "errors", "contrast": pair, "model": "count", "direction": "lower"},
            time={"outcome": "wait", "contrast": pair, "model": "time"},
            zeros={"outcome": "wait", "contrast": ["none", "long"], "model": "time"},
            zeros_if_ok={"outcome": "mending", "contrast": pair, "model": "time", "covariates": "ok"},
            always={"outcome": "ok", "contrast": ["none", "short"]},
        ),
    )
    rng, shape = np.random.default_rng(2), (24, 3)
    people = people_of(study, 24, bot=0, study_version=1, age=rng.integers(18, 70, 24))
    blocks = blocks_of(
        study,
        people,
        ease=rng.integers(1, 3, shape) + rng.integers(0, 3, (24, 1)),
        errors=rng.poisson([1, 3, 2], shape),
        wait=rng.lognormal(2, 1, shape) * [1, 1.5, 0],
        ok=np.maximum(rng.integers(0, 2, shape), [0, 0, 1]),
    )
    blocks = blocks.drop([4, 17]).assign(condition="all")
    blocks["mending"] = blocks["wait"] * (1 - blocks["ok"])
    check_agreement(made_up_export(tmp_path / "export", study, participants=people, blocks=blocks), study)


def test_a_mixed_design_with_stimuli_as_a_sample(tmp_path):
    views, tones = ["one", "two", "three"], ["plain", "hedged"]
    study = design(
        stimuli_page(EASE),
        factors=[{"name": "tone", "levels": tones}, {"name": "view", "within": True, "levels": views}],
        stimuli=[one | {"tags": {"topic": f"0{n % 3}"}} for n, one in enumerate(questions(12))],
        hypotheses=declared(
            "tone",
            between={"outcome": "agreement", "contrast": tones},
            within={"outcome": "agreement", "factor": "view", "contrast": views[:2], "equivalence": 0.2},
            crossed={"outcome": "accuracy", "interaction": "view"},
            fixed={"outcome": "agreement", "tasks_as_sample": False, "only": {"advice_right": False}},
            tagged={"outcome": "agreement", "only": {"tag.topic": ["00", "02"]}},
            time={"outcome": "response_seconds", "covariates": "position"},
            ordinal={"outcome": "ease", "factor": "view"},
        ),
    )
    people, judgements = made_up_judgements(study, 30, shift=lambda levels: levels["tone"] == "plain")
    rng, index = np.random.default_rng(3), judgements["position"] - 1
    judgements["ease"] = rng.integers(1, 4, len(judgements)) + (index % 3 == 0) * (
        judgements["view"] == "one"
    )
    judgements["tag.topic"] = "0" + (index % 3).astype(str)
    judgements["position"] = rng.random((30, 12)).argsort().ravel() + 1
    judgements.loc[::17, "finished"] = 0
    folder = made_up_export(tmp_path / "export", study, participants=people, judgements=judgements)
    check_agreement(folder, study)
