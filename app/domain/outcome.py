"""What the assistant predicts for a step, and what a service answers to a call."""

from typing import Literal

from pydantic import Field

from app.domain.base import Value
from app.domain.task import Arguments, Call


class Prediction(Value):
    """`none`: no action fits. `unmatched`: no scripted rule fits. `invalid`: a model's mistake."""

    kind: Literal["action", "none", "unmatched", "invalid"]
    call: Call | None = None
    reason: str = ""


class Outcome(Value):
    status: Literal["ok", "rejected", "invalid"]
    arguments: Arguments
    message: str
    details: dict[str, str] = Field(default_factory=dict)
    rows: tuple[dict[str, str], ...] = ()

    @property
    def text(self) -> str:
        """The whole result on one line, as an assistant reads it."""
        records = (", ".join(f"{k}: {v}" for k, v in record.items()) for record in (self.details, *self.rows))
        return " ".join([self.message, *(f"{record}." for record in records if record)])
