"""What an assistant is told, and what it answers. It is never told a task's reference or rating."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from app.domain.plans.tree import Line, Plan
from app.domain.trial.attempts import Attempt, Prediction
from simulated_apis.service import Action


@dataclass(frozen=True)
class Brief:
    request: str
    today: date
    actions: Mapping[str, Action]


@dataclass(frozen=True)
class Turn:
    """One step to predict. `done` holds earlier steps' attempts, and `rejected` this step's so far.

    With `required_action`, that one alone is on offer.
    """

    brief: Brief
    plan: Plan
    line: Line
    done: Sequence[Attempt]
    rejected: Sequence[Attempt]
    required_action: str | None = None

    @property
    def offered(self) -> Mapping[str, Action]:
        return (
            {self.required_action: self.brief.actions[self.required_action]}
            if self.required_action
            else self.brief.actions
        )


def meaning(prediction: Prediction, actions: Mapping[str, Action], today: date) -> object:
    """Equal for two predictions of one call, however its values are spelled."""
    call = prediction.call if prediction.kind == "action" else None
    return call and (call.action, actions[call.action].shown(call.arguments, today))


class Assistant(Protocol):
    def predict(self, turn: Turn) -> Prediction: ...

    def candidates(self, turn: Turn, count: int) -> list[Prediction]:
        """Up to `count` predictions for one step, the best first."""

    def act_freely(self, turn: Turn) -> Prediction | None:
        """The next action, with no step to go by. None says that the task is done."""
