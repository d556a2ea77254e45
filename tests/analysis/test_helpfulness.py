"""The helpfulness analysis on seeded data of the size of Balepur et al.'s: 126 people and 300 questions."""

import numpy as np
import pandas as pd
import pytest

from app.analysis.helpfulness.model import fit
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.results.analysis import analyse_export
from tests.support.made_up import Analysed
from tests.support.person import rows

PEOPLE, QUESTIONS, ATTEMPTS, COMPARISONS, LIMIT = 126, 300, 35, 44, 180


class Planted:
    """Accuracy and time come from two processes of their own, and not from the model under test."""

    def __init__(self, seed, people=PEOPLE, questions=QUESTIONS):
        self.rng = rng = np.random.default_rng(seed)
        self.people = people
        # Each question has two plans, on sides 0 and 1.
        self.effect = rng.normal(0, 0.6, (questions, 2))
        self.words = rng.integers(10, 60, (questions, 2))
        self.steps = rng.integers(2, 7, (questions, 2))
        self.skill = rng.normal(0, 1.5, people)
        self.difficulty = rng.normal(0, 1, questions)
        attempts, comparisons = [], []
        for person in range(people):
            for turn, question in enumerate(
                rng.choice(questions, min(COMPARISONS, questions), replace=False)
            ):
                ids = {"participant": f"p{person}", "question": f"q{question}"}
                comparisons.append(ids | self.comparison(question))
                if turn < ATTEMPTS:
                    attempts.append(ids | self.attempt(person, question))
        self.attempts = pd.DataFrame(attempts)
        self.comparisons = pd.DataFrame(comparisons)

    def comparison(self, question):
        """People prefer the shorter plan."""
        left = self.rng.integers(2)
        brevity = (self.words[question, 1 - left] - self.words[question, left]) / 30 + self.rng.logistic()
        if abs(brevity) < 0.3:
            choice = "tie"
        elif brevity > 0:
            choice = "a"
        else:
            choice = "b"
        return {"plan_a": "ab"[left], "plan_b": "ba"[left], "choice": choice}

    def attempt(self, person, question):
        side = self.rng.integers(2)
        ease = self.skill[person] - self.difficulty[question] + self.effect[question, side]
        seconds = min(np.exp(self.rng.normal(4.2 - 0.2 * ease, 0.5)), LIMIT)
        if seconds == LIMIT:
            outcome = "timed_out"
        elif self.rng.logistic() < 1 + ease:
            outcome = "correct"
        else:
            outcome = "gave_up"
        return {"plan": "ab"[side], "outcome": outcome, "seconds": round(seconds, 1), "time_limit": LIMIT}

    def write(self, folder):
        def plan(question, side):
            parts = np.array_split([f"word{side}"] * self.words[question, side], self.steps[question, side])
            return {"id": "ab"[side], "steps": [" ".join(part) for part in parts]}

        questions = [
            {
                "id": f"q{number}",
                "topic": ["maths", "trivia"][number % 2],
                "question": "Why?",
                "answers": ["1"],
                "plans": [plan(number, 0), plan(number, 1)],
            }
            for number in range(len(self.effect))
        ]
        (folder / "proxies").mkdir(parents=True)
        (folder / "study.yaml").write_text(
            Study(
                title="T", consent="C", pages=[{"kind": "questions"}], questions=questions
            ).model_dump_json()
        )
        (folder / "participants.csv").write_text(
            "\n".join(["participant", *(f"p{person}" for person in range(self.people))])
        )
        (folder / "trials.csv").write_text("participant,task")
        self.attempts.to_csv(folder / "attempts.csv", index=False)
        self.comparisons.to_csv(folder / "comparisons.csv", index=False)
        for name, values in (("oracle", self.effect), ("flat", 0 * self.effect)):
            lines = [
                f"Q{number};{'AB'[side]};{value:.4f}".replace(".", ",")
                for (number, side), value in np.ndenumerate(values)
            ]
            (folder / "proxies" / f"{name}.csv").write_text(
                "\r\n".join(["Scores", "Question;Plan;Score", *lines])
            )
        return folder

    def recovery(self):
        """How the planted differences correlate with the model's, and with those of raw accuracy."""
        attempts = self.attempts.assign(correct=self.attempts["outcome"] == "correct")
        order = [f"q{number}" for number in range(len(self.effect))]
        found = fit(attempts).effects.mean(), attempts.groupby(["question", "plan"])["correct"].mean()
        truth = pd.Series(self.effect[:, 0] - self.effect[:, 1], order)
        return [truth.corr(scores.unstack()["a"] - scores.unstack()["b"]) for scores in found]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_the_model_recovers_planted_effects_better_than_raw_accuracy(seed):
    model, raw = Planted(seed).recovery()
    print(f"model {model:.2f}, raw accuracy {raw:.2f}")
    assert model > raw + 0.05


@pytest.mark.slow
def test_its_intervals_cover_the_truth_where_its_assumptions_hold():
    rng = np.random.default_rng(0)
    attempts = Planted(0).attempts
    effect = rng.normal(0, 0.3, (QUESTIONS, 2))
    skill = rng.normal(0, 0.6, PEOPLE)
    difficulty = rng.normal(0, 0.5, QUESTIONS)
    person, question = (attempts[name].str[1:].astype(int) for name in ("participant", "question"))
    seconds = np.exp(
        rng.normal(
            4.8
            - skill[person]
            + difficulty[question]
            - effect[question, (attempts["plan"] == "b").astype(int)],
            0.6,
        )
    )
    found = fit(attempts.assign(seconds=seconds, correct=seconds < LIMIT))
    low, high = (found.effects.quantile(end).xs("a", level=1) for end in (0.025, 0.975))
    truth = pd.Series((effect[:, 0] - effect[:, 1]) / 2, [f"q{number}" for number in range(QUESTIONS)])[
        low.index
    ]
    assert 0.92 < truth.between(low, high).mean() < 0.98
    assert list(found.spreads.mean()) == pytest.approx([0.6, 0.6, 0.5, 0.3], abs=0.08)


@pytest.mark.slow
def test_the_report_finds_a_taste_for_brevity_that_does_not_help(tmp_path):
    analyse_export(Planted(0).write(tmp_path / "data"), tmp_path / "out")
    found = Analysed(tmp_path / "out").numbers
    assert found["plan_features", "preference", "all", "words", "b_high"] < 0
    assert found["plan_features", "helpfulness", "all", "words", "p"] > 0.05
    low, high = (
        found["agreement", "helpfulness", "all", "people's majority", f"mean_{end}"]
        for end in ("low", "high")
    )
    assert low < 0.5 < high < found["agreement", "helpfulness", "all", "proxy: oracle", "mean_low"]
    assert found["agreement", "helpfulness", "maths", "proxy: flat", "mean"] == 0.5
    assert found["success_by_preference", "correct", "all", "preferred vs dispreferred", "p"] > 0.05
    assert found["plan_features", "preference", "all", "words", "p_holm"] < 0.0125
    scores = pd.read_csv(tmp_path / "out" / "plan_scores.csv")
    thin = scores.groupby("question")["runs"].transform("min") < 3
    assert thin.any()
    assert (scores["helpfulness"].isna() == thin).all()
    assert ((scores["status"] == "undetermined") == thin).all()


@pytest.mark.parametrize(
    ("file", "line", "cause"),
    [
        ("proxies/flat.csv", "q0;z;1", "no question q0 with a plan z"),
        ("proxies/flat.csv", "q0;a;", "score is empty"),
        ("attempts.csv", "p0,q0,a,correct,5,180", "same participant"),
        ("comparisons.csv", "p9,q0,a,b,tie", "p9 is not in"),
    ],
)
def test_a_faulty_row_is_named(tmp_path, file, line, cause):
    folder = Planted(0, people=2, questions=2).write(tmp_path / "data")
    with (folder / file).open("a") as opened:
        opened.write(f"\n{line}")
    with pytest.raises(Refused, match=rf"Line \d+: .*{cause}"):
        analyse_export(folder, tmp_path / "out")


@pytest.mark.parametrize("absent", [["attempts.csv", "comparisons.csv"], []], ids=["nobody", "one person"])
def test_with_next_to_no_data_every_plan_is_undetermined(tmp_path, absent):
    folder = Planted(0, people=1, questions=2).write(tmp_path / "data")
    for name in absent:
        (folder / name).unlink()
    analyse_export(folder, tmp_path / "out")
    assert {row["status"] for row in rows(tmp_path / "out" / "plan_scores.csv")} == {"undetermined"}
