"""What is known of each plan, and of each pair of plans for one question."""

import itertools
from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from app.analysis.helpfulness.model import Fit
from app.domain.question_tasks.passages import terms
from app.domain.question_tasks.question import Question

FEWEST_RUNS = 3
FEATURES = {"words": "length in words", "steps": "number of steps", "likeness": "likeness to the question"}
PEOPLE = "people's majority"
_INDEX = ["question", "plan"]

COLUMNS = (
    "question",
    "plan",
    "topic",
    *FEATURES,
    "votes",
    "comparisons",
    "runs",
    "accuracy",
    "status",
    "helpfulness",
    "helpfulness_low",
    "helpfulness_high",
    "difficulty",
)


def plan_scores(
    questions: Mapping[str, Question], comparisons: pd.DataFrame, attempts: pd.DataFrame, model: Fit | None
) -> pd.DataFrame:
    rows = [
        (
            name,
            plan.id,
            each.topic,
            len(" ".join(plan.steps).split()),
            len(plan.steps),
            _likeness(each.question, " ".join(plan.steps)),
        )
        for name, each in questions.items()
        for plan in each.plans
    ]
    scores = pd.DataFrame(rows, columns=COLUMNS[:6]).set_index(_INDEX)
    counts = {
        "votes": Counter(zip(comparisons["question"], comparisons["preferred"], strict=True)),
        "comparisons": Counter(
            pair
            for side in ("plan_a", "plan_b")
            for pair in zip(comparisons["question"], comparisons[side], strict=True)
        ),
        "runs": Counter(zip(attempts["question"], attempts["plan"], strict=True)),
    }
    scores = scores.assign(**{name: [each[key] for key in scores.index] for name, each in counts.items()})
    scores["accuracy"] = attempts.groupby(_INDEX)["correct"].mean().reindex(scores.index)
    enough = (scores["runs"] >= FEWEST_RUNS) & (model is not None)
    known = enough & (enough.groupby("question").transform("sum") > 1)
    scores["status"] = np.where(known, "estimated", "undetermined")
    if model:
        low, high = model.effects.quantile([0.025, 0.975]).to_numpy()
        found = pd.DataFrame(
            {"helpfulness": model.effects.mean(), "helpfulness_low": low, "helpfulness_high": high}
        )
        scores[list(found)] = found.reindex(scores.index).where(known, axis=0)
        scores["difficulty"] = scores.index.get_level_values("question").map(model.difficulty)
    return scores.reindex(columns=COLUMNS[2:])


def pairs_of(scores: pd.DataFrame, comparisons: pd.DataFrame, model: Fit | None) -> pd.DataFrame:
    """Values are the first plan's less the second's. `sure` is the chance that the sign is right."""
    votes = Counter(
        zip(
            comparisons["question"],
            comparisons["plan_a"],
            comparisons["plan_b"],
            comparisons["choice"],
            strict=True,
        )
    )
    rows, known = [], scores.to_dict("index")
    for question, keys in itertools.groupby(known, lambda key: key[0]):
        for one, other in itertools.combinations(keys, 2):
            a, b = one[1], other[1]
            won, lost, tied = (
                votes[question, a, b, x] + votes[question, b, a, y] for x, y in ("ab", "ba", ("tie", "tie"))
            )
            row = {name: known[one][name] - known[other][name] for name in (*FEATURES, "helpfulness")}
            row |= {"question": question, "plan": a, "other": b, "topic": known[one]["topic"]}
            if won + lost + tied:
                row |= {
                    "preference": (won - lost) / (won + lost + tied),
                    PEOPLE: 0 if tied >= max(won, lost) else np.sign(won - lost),
                }
            if model and not np.isnan(row["helpfulness"]):
                row["sure"] = 0.5 + abs((model.effects[one] > model.effects[other]).mean() - 0.5)
            rows.append(row)
    return pd.DataFrame(
        rows,
        columns=[
            "question",
            "plan",
            "other",
            "topic",
            *FEATURES,
            "helpfulness",
            "sure",
            "preference",
            PEOPLE,
        ],
    )


def verdicts(pairs: pd.DataFrame, proxy: pd.DataFrame) -> pd.Series:
    """1 where the proxy favours the first plan, -1 for the second, and 0 for a tie."""
    keys = list(zip(pairs["question"], pairs["plan"], pairs["other"], strict=True))
    if "other" in proxy:
        turned = proxy.assign(plan=proxy["other"], other=proxy["plan"], score=1 - proxy["score"])
        means = pd.concat([proxy, turned]).groupby([*_INDEX, "other"])["score"].mean().to_dict()
        margins = [means.get(key, np.nan) - 0.5 for key in keys]
    else:
        means = proxy.groupby(_INDEX)["score"].mean().to_dict()
        margins = [
            means.get((question, a), np.nan) - means.get((question, b), np.nan) for question, a, b in keys
        ]
    return pd.Series(np.sign(np.round(margins, 12)), pairs.index)


def agreement(one: pd.Series, other: pd.Series) -> pd.Series:
    """1 for a match, 0.5 where just one side is a tie, and 0 for opposites."""
    return 1 - (np.sign(one.astype(float)) - np.sign(other.astype(float))).abs() / 2


def _likeness(question: str, plan: str) -> float:
    asked, planned = Counter(terms(question)), Counter(terms(plan))
    sizes = np.linalg.norm(list(asked.values())) * np.linalg.norm(list(planned.values()))
    return float(sum(count * planned[word] for word, count in asked.items()) / sizes) if sizes else 0.0
