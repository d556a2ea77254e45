"""What is known of each plan, and of each pair of plans for one question."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from app.analysis.helpfulness.model import Fit
from app.domain.question_tasks.passages import terms
from app.domain.question_tasks.question import Question

FEWEST_RUNS = 3
FEATURES = {"words": "length in words", "steps": "number of steps", "likeness": "likeness to the question"}
MAJORITY = "people's majority"
_INDEX = ["question", "plan"]
# The columns of plan_scores.csv, after those of the index.
_PLAN_COLUMNS = (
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
_PAIR_COLUMNS = (
    "question",
    "plan",
    "other",
    "topic",
    *FEATURES,
    "helpfulness",
    "sure",
    "preference",
    MAJORITY,
)


def plan_scores(
    questions: Mapping[str, Question], comparisons: pd.DataFrame, attempts: pd.DataFrame, fit: Fit | None
) -> pd.DataFrame:
    """A row for each plan, indexed by question and plan."""
    scores = pd.DataFrame(_features(questions), columns=[*_INDEX, "topic", *FEATURES]).set_index(_INDEX)
    counts = {
        "votes": _count_plans(comparisons, "preferred"),
        "comparisons": _count_plans(comparisons, "plan_a") + _count_plans(comparisons, "plan_b"),
        "runs": _count_plans(attempts, "plan"),
    }
    for name, by_plan in counts.items():
        scores[name] = [by_plan[plan] for plan in scores.index]
    scores["accuracy"] = attempts.groupby(_INDEX)["correct"].mean().reindex(scores.index)
    scores["status"] = "undetermined"
    if fit:
        # Helpfulness is relative, so a plan needs a rival with enough runs as well.
        has_enough_runs = scores["runs"] >= FEWEST_RUNS
        is_estimated = has_enough_runs & (has_enough_runs.groupby("question").transform("sum") > 1)
        scores.loc[is_estimated, "status"] = "estimated"
        low, high = fit.effects.quantile([0.025, 0.975]).to_numpy()
        effects = pd.DataFrame(
            {"helpfulness": fit.effects.mean(), "helpfulness_low": low, "helpfulness_high": high}
        )
        scores[list(effects)] = effects.reindex(scores.index).where(is_estimated, axis=0)
        scores["difficulty"] = scores.index.get_level_values("question").map(fit.difficulty)
    return scores.reindex(columns=_PLAN_COLUMNS)


def _features(questions: Mapping[str, Question]) -> Iterator[dict[str, object]]:
    for question_id, question in questions.items():
        for plan in question.plans:
            text = " ".join(plan.steps)
            yield {
                "question": question_id,
                "plan": plan.id,
                "topic": question.topic,
                "words": len(text.split()),
                "steps": len(plan.steps),
                "likeness": _likeness(question.question, text),
            }


def _likeness(question: str, plan: str) -> float:
    """The cosine of two texts' word counts."""
    in_question, in_plan = Counter(terms(question)), Counter(terms(plan))
    lengths = np.linalg.norm(list(in_question.values())) * np.linalg.norm(list(in_plan.values()))
    if not lengths:
        return 0.0
    return float(sum(count * in_plan[word] for word, count in in_question.items()) / lengths)


def _count_plans(frame: pd.DataFrame, column: str) -> Counter[tuple[str, str]]:
    """How often each plan of each question stands in a column."""
    return Counter(zip(frame["question"], frame[column], strict=True))


def pairs_of(scores: pd.DataFrame, comparisons: pd.DataFrame, fit: Fit | None) -> pd.DataFrame:
    """A row for each pair of plans for one question, in which values are `plan`'s less `other`'s.

    `sure` is the chance that the difference in helpfulness has the right sign.
    """
    votes = Counter(comparisons[["question", "plan_a", "plan_b", "choice"]].itertuples(index=False))
    by_plan = scores.to_dict("index")
    rows = []
    for question, plan, other in _pairs(scores):
        first, second = by_plan[question, plan], by_plan[question, other]
        row = {"question": question, "plan": plan, "other": other, "topic": first["topic"]}
        row |= {name: first[name] - second[name] for name in (*FEATURES, "helpfulness")}
        row |= _preference(votes, question, plan, other)
        if fit and not np.isnan(row["helpfulness"]):
            first_helps_more = (fit.effects[question, plan] > fit.effects[question, other]).mean()
            row["sure"] = 0.5 + abs(first_helps_more - 0.5)
        rows.append(row)
    return pd.DataFrame(rows, columns=_PAIR_COLUMNS)


def _pairs(scores: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
    for question, plans in scores.groupby("question", sort=False):
        for plan, other in itertools.combinations(plans.index.get_level_values("plan"), 2):
            yield question, plan, other


def _preference(votes: Counter[tuple[str, ...]], question: str, plan: str, other: str) -> dict[str, float]:
    """The margin of votes for `plan` over `other`, and the majority's verdict. Either may be shown first."""
    won = votes[question, plan, other, "a"] + votes[question, other, plan, "b"]
    lost = votes[question, plan, other, "b"] + votes[question, other, plan, "a"]
    tied = votes[question, plan, other, "tie"] + votes[question, other, plan, "tie"]
    total = won + lost + tied
    if not total:
        return {}
    majority = 0 if tied >= max(won, lost) else np.sign(won - lost)
    return {"preference": (won - lost) / total, MAJORITY: majority}


def verdicts(pairs: pd.DataFrame, proxy: pd.DataFrame) -> pd.Series:
    """For each pair, 1 where a proxy favours the first plan, -1 for the second, and 0 for a tie."""
    keys = list(zip(pairs["question"], pairs["plan"], pairs["other"], strict=True))
    if "other" in proxy:
        swapped = proxy.assign(plan=proxy["other"], other=proxy["plan"], score=1 - proxy["score"])
        means = pd.concat([proxy, swapped]).groupby([*_INDEX, "other"])["score"].mean().to_dict()
        margins = [means.get(key, np.nan) - 0.5 for key in keys]
    else:
        means = proxy.groupby(_INDEX)["score"].mean().to_dict()
        margins = [
            means.get((question, plan), np.nan) - means.get((question, other), np.nan)
            for question, plan, other in keys
        ]
    # Rounding keeps ties, which the order of a sum could break.
    return pd.Series(np.sign(np.round(margins, 12)), pairs.index)


def agreement(one: pd.Series, other: pd.Series) -> pd.Series:
    """How two verdicts agree: 1 for a match, 0.5 where just one is a tie, and 0 for opposites."""
    return 1 - (np.sign(one.astype(float)) - np.sign(other.astype(float))).abs() / 2
