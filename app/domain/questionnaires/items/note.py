"""Text to read between the questions."""

from collections.abc import Mapping
from random import Random
from typing import Literal

from pydantic import Field

from app.domain.columns import Column
from app.domain.faults import FaultAt
from app.domain.questionnaires.items.item import Item
from app.domain.values import Answer, Answers


class NoteItem(Item):
    """It has no answer, and so no column of answers."""

    is_question = False

    kind: Literal["note"] = Field("note", description="A text to read, with no answer")

    def check_own_rules(self) -> None:
        if self.check or self.correct:
            raise FaultAt(
                ("check" if self.check else "correct",), "a note is only read, so it cannot be a check"
            )

    def answer_in(self, typed: Mapping[str, str], language: str = "en") -> None:
        return None

    def as_typed(self, answer: Answer, language: str = "en") -> dict[str, str]:
        return {}

    def columns(self) -> list[Column[Answers]]:
        return []

    def sample_answer(self, rng: Random) -> str:
        return ""

    @property
    def parts(self) -> tuple[str, ...]:
        return ()
