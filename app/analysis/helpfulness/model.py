"""An item-response model of the time to a right answer. It is Planlab's own.

    log seconds = usual - skill[person] + difficulty[question] - effect[plan] + noise

An attempt with no right answer says that this time lies beyond the limit. So accuracy and speed are one.
No library fits crossed random effects to censored data, so this is a Gibbs sampler.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from app.analysis.statistics.estimates import Values, need_enough

WARM_UP = 500
DRAWS = 1500
# Each variance has an inverse-gamma prior with this shape and scale, which weighs as much as two effects.
_PRIOR_SHAPE = 1
_PRIOR_SCALE = 0.05
_SHORTEST_SECONDS = 1


class Fit(NamedTuple):
    """What the sampler drew."""

    # A row per draw and a column per plan: the log seconds saved against the mean of its question's plans.
    effects: pd.DataFrame
    # Each question's mean over the draws.
    difficulty: pd.Series
    # A row per draw: the standard deviations of the noise, the people, the questions and the plans.
    spreads: pd.DataFrame


class _Variances(NamedTuple):
    noise: float
    people: float
    questions: float
    plans: float


def fit(attempts: pd.DataFrame, seed: int = 0) -> Fit:
    """Fit the model to attempts with participant, question, plan, correct, seconds and time_limit."""
    need_enough(int((attempts["correct"] == 1).sum()), "right answers")
    sampler = _Sampler(attempts, np.random.default_rng(seed))
    for _ in range(WARM_UP):
        sampler.sweep()
    effects, spreads = [], []
    mean_difficulty = np.zeros(len(sampler.questions))
    for _ in range(DRAWS):
        sampler.sweep()
        effects.append(sampler.plan_effects())
        spreads.append(np.sqrt(sampler.variances))
        mean_difficulty += sampler.difficulty() / DRAWS
    return Fit(
        effects=pd.DataFrame(np.array(effects), columns=sampler.plans),
        difficulty=pd.Series(mean_difficulty, sampler.questions),
        spreads=pd.DataFrame(spreads, columns=_Variances._fields),
    )


class _Sampler:
    """The current draw of every unknown. Each sweep draws them all again, each given the others.

    All times are log seconds. A question's or a plan's time is that of a person of average skill.
    """

    def __init__(self, attempts: pd.DataFrame, rng: np.random.Generator) -> None:
        self._rng = rng
        # Each attempt's person and plan, and each plan's question, as positions in the arrays below.
        self._person, people = pd.factorize(attempts["participant"])
        self._plan, self.plans = pd.factorize(pd.MultiIndex.from_frame(attempts[["question", "plan"]]))
        self._question, self.questions = pd.factorize(self.plans.get_level_values(0))
        self._attempts_by_person = np.bincount(self._person)
        self._attempts_by_plan = np.bincount(self._plan)
        self._plans_by_question = np.bincount(self._question)

        self._unsolved = attempts["correct"].to_numpy() != 1
        seconds = np.where(self._unsolved, attempts["time_limit"], attempts["seconds"])
        self._time = np.log(seconds.clip(_SHORTEST_SECONDS))
        self._limits = self._time[self._unsolved]

        self._skill: Values = np.zeros(len(people))
        self._usual_time: Values = np.zeros(1)
        self._question_time: Values = np.zeros(len(self.questions))
        self._plan_time: Values = np.full(len(self.plans), self._time.mean())
        self.variances = _Variances(0.25, 0.25, 0.25, 0.25)

    def sweep(self) -> None:
        self._draw_unsolved_times()
        self._draw_skills()
        self._draw_questions_and_plans()
        self._draw_variances()

    def difficulty(self) -> Values:
        return self._question_time - self._usual_time

    def plan_effects(self) -> Values:
        mean_of_plans = np.bincount(self._question, self._plan_time) / self._plans_by_question
        return np.asarray(mean_of_plans[self._question] - self._plan_time)

    def _draw_unsolved_times(self) -> None:
        """Draw from the normal distribution above each limit. Working in logs keeps the far tail exact."""
        mean = (self._plan_time[self._plan] - self._skill[self._person])[self._unsolved]
        spread = np.sqrt(self.variances.noise)
        log_tail = special.log_ndtr((mean - self._limits) / spread) - self._rng.exponential(size=len(mean))
        self._time[self._unsolved] = mean - spread * special.ndtri_exp(log_tail)

    def _draw_skills(self) -> None:
        noise = self.variances.noise
        time_saved = np.bincount(self._person, self._plan_time[self._plan] - self._time)
        precision = self._attempts_by_person / noise + 1 / self.variances.people
        self._skill = self._normal(time_saved / noise, precision)

    def _draw_questions_and_plans(self) -> None:
        """Draw the usual time, the questions' and the plans' as one block, from the top down.

        They could stand in for each other, so drawing each given the others would move very slowly.
        """
        variances, runs = self.variances, self._attempts_by_plan
        plan_means = np.bincount(self._plan, self._time + self._skill[self._person]) / runs
        plan_weights = 1 / (variances.plans + variances.noise / runs)
        precisions = np.bincount(self._question, plan_weights)
        weighted_sums = np.bincount(self._question, plan_weights * plan_means)
        question_weights = 1 / (variances.questions + 1 / precisions)

        self._usual_time = self._normal(
            np.array([question_weights @ (weighted_sums / precisions)]), np.array([question_weights.sum()])
        )
        self._question_time = self._normal(
            weighted_sums + self._usual_time / variances.questions, precisions + 1 / variances.questions
        )
        self._plan_time = self._normal(
            runs * plan_means / variances.noise + self._question_time[self._question] / variances.plans,
            runs / variances.noise + 1 / variances.plans,
        )

    def _draw_variances(self) -> None:
        self.variances = _Variances(
            noise=self._variance(self._time - self._plan_time[self._plan] + self._skill[self._person]),
            people=self._variance(self._skill),
            questions=self._variance(self.difficulty()),
            plans=self._variance(self._plan_time - self._question_time[self._question]),
        )

    def _normal(self, weighted_sum: NDArray[Any], precision: NDArray[Any]) -> Values:
        return np.asarray(self._rng.normal(weighted_sum / precision, 1 / np.sqrt(precision)))

    def _variance(self, deviations: Values) -> float:
        scale = _PRIOR_SCALE + deviations @ deviations / 2
        return float(scale / self._rng.gamma(_PRIOR_SHAPE + len(deviations) / 2))
