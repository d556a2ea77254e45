"""What a review lists, and can roll back to: each step, and each action of the participant's between two."""

from typing import NamedTuple

from app.domain.trial.attempts import Attempt
from app.domain.trial.features.by_hand import covering
from app.domain.trial.state import Trial


class Point(NamedTuple):
    # The indexes of its first and last attempts.
    start: int
    end: int
    # Its last attempt, after any others that stand.
    attempts: list[Attempt]
    # The step's number. An action between steps has none.
    number: int | None
    # Whether the assistant would take it again, or else the participant.
    is_assistants: bool
    # A step that they have done ahead of the assistant would only be left out again.
    is_offered: bool

    @property
    def step(self) -> int:
        return self.attempts[-1].step

    @property
    def name(self) -> str:
        """What a button calls it."""
        return str(self.step) if self.number else f"{self.step}:{self.start}"


def points(trial: Trial) -> list[Point]:
    """In the order in which they began."""
    numbers = {step: number for number, step in enumerate(trial.begun, 1)}
    of_steps: dict[int, list[int]] = {}
    found = []
    for index, attempt in enumerate(trial.attempts):
        if attempt.void:
            continue
        if not attempt.is_between_steps:
            of_steps.setdefault(attempt.step, []).append(index)
        elif attempt.scored:
            found.append(Point(index, index, [attempt], None, is_assistants=False, is_offered=True))
    for step, indexes in of_steps.items():
        *others, last = (trial.attempts[index] for index in indexes)
        shown = [*(attempt for attempt in others if attempt.scored), last]
        is_done = last.is_left_out and covering.is_done(trial, step)
        is_assistants = step not in trial.assigned
        found.append(Point(indexes[0], indexes[-1], shown, numbers[step], is_assistants, not is_done))
    return sorted(found, key=lambda point: point.start)
