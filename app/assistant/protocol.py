"""What an assistant is told, and what it answers. It is never told a task's reference or rating."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from app.domain.outcome import Prediction
from app.domain.plan import Line, Plan
from app.domain.trial import Attempt
from simulated_apis.service import Action


@dataclass(frozen=True)
class Brief:
    request: str
    today: date
    actions: Mapping[str, Action]


@dataclass(frozen=True)
class Turn:
    """One step to predict. `done` holds earlier steps' kept attempts, and `rejected` this step's so far."""

    brief: Brief
    plan: Plan
    line: Line
    done: Sequence[Attempt]
    rejected: Sequence[Attempt]


class Assistant(Protocol):
    def predict(self, turn: Turn) -> Prediction: ...
