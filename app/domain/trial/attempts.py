"""What the assistant predicts for a step, what a service answers, and what becomes of the two."""

from functools import cached_property
from operator import not_
from typing import Literal

from pydantic import Field

from app.domain.base import Value
from app.domain.trial.predictions import Prediction as Prediction
from app.domain.trial.said import Report
from app.domain.values import Arguments

Source = Literal["logprobs", "samples", "researcher", "rates"]
# Why the participant had the action forms.
Occasion = Literal["took_over", "assigned", "alone"]
# The step of an action that they ran before any step. No plan has this id.
NO_STEP = 0


class Certainty(Value):
    """How sure the assistant is of a suggestion, and whether its card says that it is unsure."""

    source: Source
    value: float | None
    marked: bool = False
    # It is unsure, in a study that leaves the mark off.
    unmarked: bool = Field(False, exclude_if=not_)

    @property
    def unsure(self) -> bool:
        return self.marked or self.unmarked


class Outcome(Report):
    """What a service answers to a call."""

    status: Literal["ok", "rejected", "invalid"]
    arguments: Arguments

    @cached_property
    def text(self) -> str:
        """The whole result on one line in English, as an assistant reads it."""
        sentences = [self.message]
        for record in (self.details, *self.rows):
            if record:
                sentences.append(", ".join(f"{label}: {value}" for label, value in record.items()) + ".")
        return " ".join(sentences)


class Attempt(Value):
    """One predicted or specified action for a step, and what became of it.

    When a step is tried again, its call is `undone`, unless its change to the world has `stayed`.
    """

    step: int
    source: Literal["assistant", "participant"]
    prediction: Prediction
    outcome: Outcome | None = None
    fate: Literal["open", "replaced", "skipped", "kept", "undone", "stayed", "refused"] = "open"
    comment: str = ""
    certainty: Certainty | None = Field(None, exclude_if=not_)
    # The participant went back, or revised the plan, so its step is to be done again.
    void: bool = Field(False, exclude_if=not_)
    # The participant specified the very call that the assistant had suggested.
    as_suggested: bool = Field(False, exclude_if=not_)
    # The participant ran it of their own accord, and not in answer to a card.
    by_hand: Occasion | None = Field(None, exclude_if=not_)

    @property
    def is_between_steps(self) -> bool:
        """Whether it belongs to no step. Its `step` is then the one that it follows."""
        return self.by_hand in ("took_over", "alone")

    @property
    def is_left_out(self) -> bool:
        """Whether the assistant ran nothing for its step, since the participant had done that."""
        return self.prediction.code == "done_by_participant"

    @property
    def action(self) -> str | None:
        """The action's name, if this is a well-formed call."""
        call = self.prediction.call
        return call.action if call and self.prediction.kind == "action" else None

    @property
    def scored(self) -> bool:
        return self.tried and self.fate in ("kept", "stayed")

    @property
    def tried(self) -> bool:
        """Whether this was put to the service, or stood as the step's action despite being invalid."""
        return self.outcome is not None or (self.fate == "kept" and self.prediction.kind == "invalid")

    def voided(self) -> "Attempt":
        """The attempt once its step is to be done again."""
        if self.fate not in ("open", "kept"):
            return self.but(void=True)
        return self.but(void=True, fate="undone" if self.outcome else "replaced")
