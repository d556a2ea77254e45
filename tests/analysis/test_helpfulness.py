"""The helpfulness analysis on seeded data of the size of Balepur et al.'s: 126 people and 300 questions."""

import numpy as np
import pandas as pd
import pytest

from app.analysis.helpfulness.model import fit
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.results.analysis import analyse_export
from tests.support.person import rows

PEOPLE, QUESTIONS, ATTEMPTS, COMPARISONS, LIMIT = 126, 300, 35, 44, 180


class Planted:
    """Accuracy and time come from two processes of their own, and not from the model under test."""

    def __init__(self, seed, people=PEOPLE, questions=QUESTIONS):
        rng = np.random.default_rng(seed)
        self.effect, self.words = rng.normal(0, 0.6, (questions, 2)), rng.integers(10, 60, (questions, 2))
        self.steps = rng.integers(2, 7, (questions, 2))
        skill, difficulty, attempts, comparisons = (
            rng.normal(0, 1.5, people),
            rng.normal(0, 1, questions),
            [],
            [],
        )
        for who in range(people):
            for turn, asked in enumerate(rng.choice(questions, min(COMPARISONS, questions), replace=False)):
                about, left = {"participant": f"p{who}", "question": f"q{asked}"}, rng.integers(2)
                brevity = (self.words[asked, 1 - left] - self.words[asked, left]) / 30 + rng.logistic()
                choice = "tie" if abs(brevity) < 0.3 else "a" if brevity > 0 else "b"
                comparisons.append(about | {"plan_a": "ab"[left], "plan_b": "ba"[left], "choice": choice})
                if turn < ATTEMPTS:
                    plan = rng.integers(2)
                    ease = skill[who] - difficulty[asked] + self.effect[asked, plan]
                    seconds = min(np.exp(rng.normal(4.2 - 0.2 * ease, 0.5)), LIMIT)
                    outcome = (
                        "timed_out"
                        if seconds == LIMIT
                        else "correct"
                        if rng.logistic() < 1 + ease
                        else "gave_up"
                    )
                    attempts.append(
                        about
                        | {
                            "plan": "ab"[plan],
                            "outcome": outcome,
                            "seconds": round(seconds, 1),
                            "time_limit": LIMIT,
                        }
                    )
        self.attempts, self.comparisons, self.people = (
            pd.DataFrame(attempts),
            pd.DataFrame(comparisons),
            people,
        )

    def write(self, folder):
        def plan(question, side):
            parts = np.array_split([f"word{side}"] * self.words[question, side], self.steps[question, side])
            return {"id": "ab"[side], "steps": [" ".join(part) for part in parts]}

        questions = [
            {
                "id": f"q{at}",
                "topic": ["maths", "trivia"][at % 2],
                "question": "Why?",
                "answers": ["1"],
                "plans": [plan(at, 0), plan(at, 1)],
            }
            for at in range(len(self.effect))
        ]
        (folder / "proxies").mkdir(parents=True)
        (folder / "study.yaml").write_text(
            Study(
                title="T", consent="C", pages=[{"kind": "questions"}], questions=questions
            ).model_dump_json()
        )
        (folder / "participants.csv").write_text(
            "\n".join(["participant", *(f"p{who}" for who in range(self.people))])
        )
        (folder / "trials.csv").write_text("participant,task")
        self.attempts.to_csv(folder / "attempts.csv", index=False)
        self.comparisons.to_csv(folder / "comparisons.csv", index=False)
        for name, values in (("oracle", self.effect), ("flat", 0 * self.effect)):
            lines = [
                f"Q{at};{'AB'[side]};{value:.4f}".replace(".", ",")
                for (at, side), value in np.ndenumerate(values)
            ]
            (folder / "proxies" / f"{name}.csv").write_text(
                "\r\n".join(["Scores", "Question;Plan;Score", *lines])
            )
        return folder

    def recovery(self):
        """How the planted differences correlate with the model's, and with those of raw accuracy."""
        attempts = self.attempts.assign(correct=self.attempts["outcome"] == "correct")
        order = [f"q{at}" for at in range(len(self.effect))]
        found = fit(attempts).effects.mean(), attempts.groupby(["question", "plan"])["correct"].mean()
        truth = pd.Series(self.effect[:, 0] - self.effect[:, 1], order)
        return [truth.corr(each.unstack()["a"] - each.unstack()["b"]) for each in found]


@pytest.mark.parametrize("seed", range(3))
def test_the_model_recovers_planted_effects_better_than_raw_accuracy(seed):
    model, raw = Planted(seed).recovery()
    print(f"model {model:.2f}, raw accuracy {raw:.2f}")
    assert model > raw + 0.05


def test_its_intervals_cover_the_truth_where_its_assumptions_hold():
    rng, attempts = np.random.default_rng(0), Planted(0).attempts
    effect, skill, difficulty = (
        rng.normal(0, 0.3, (QUESTIONS, 2)),
        rng.normal(0, 0.6, PEOPLE),
        rng.normal(0, 0.5, QUESTIONS),
    )
    who, asked = (attempts[name].str[1:].astype(int) for name in ("participant", "question"))
    seconds = np.exp(
        rng.normal(
            4.8 - skill[who] + difficulty[asked] - effect[asked, (attempts["plan"] == "b").astype(int)], 0.6
        )
    )
    found = fit(attempts.assign(seconds=seconds, correct=seconds < LIMIT))
    low, high = (found.effects.quantile(end).xs("a", level=1) for end in (0.025, 0.975))
    truth = pd.Series((effect[:, 0] - effect[:, 1]) / 2, [f"q{at}" for at in range(QUESTIONS)])[low.index]
    assert 0.92 < truth.between(low, high).mean() < 0.98
    assert list(found.spreads.mean()) == pytest.approx([0.6, 0.6, 0.5, 0.3], abs=0.08)


def test_the_report_finds_a_taste_for_brevity_that_does_not_help(tmp_path):
    analyse_export(Planted(0).write(tmp_path / "data"), tmp_path / "out")
    found = {tuple(row.values())[:5]: float(row["value"]) for row in rows(tmp_path / "out" / "results.csv")}
    assert found["plan_features", "preference", "all", "words", "b_high"] < 0
    assert found["plan_features", "helpfulness", "all", "words", "p"] > 0.05
    low, high = (
        found["agreement", "helpfulness", "all", "people's majority", f"mean_{end}"]
        for end in ("low", "high")
    )
    assert low < 0.5 < high < found["agreement", "helpfulness", "all", "proxy: oracle", "mean_low"]
    assert found["agreement", "helpfulness", "maths", "proxy: flat", "mean"] == 0.5
    assert found["success_by_preference", "correct", "all", "preferred vs dispreferred", "p"] > 0.05
    assert "Preference falls with length in words. " in (tmp_path / "out" / "report.html").read_text()
    scores = pd.read_csv(tmp_path / "out" / "plan_scores.csv")
    thin = scores.groupby("question")["runs"].transform("min") < 3
    assert (
        thin.any()
        and (scores["helpfulness"].isna() == thin).all()
        and ((scores["status"] == "undetermined") == thin).all()
    )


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


@pytest.mark.parametrize("people", [0, 1])
def test_with_next_to_no_data_every_plan_is_undetermined(tmp_path, people):
    folder = Planted(0, people=1, questions=2).write(tmp_path / "data")
    for name in ("attempts.csv", "comparisons.csv") * (1 - people):
        (folder / name).unlink()
    analyse_export(folder, tmp_path / "out")
    assert {row["status"] for row in rows(tmp_path / "out" / "plan_scores.csv")} == {"undetermined"}
