"""An item that is answered in the participant's own words."""

from random import Random
from typing import Literal

from pydantic import Field

from app.domain.columns import Column
from app.domain.questionnaires.items.item import Item
from app.domain.values import Answer, Answers, SingleAnswer

# Whatever a bot writes says so.
TYPED_BY_A_BOT = "Typed by a bot"


class TextItem(Item):
    kind: Literal["text"] = Field("text", description="A text to type")

    def parse(self, text: str) -> str:
        return text

    def passes(self, answer: Answer) -> bool:
        return as_words(answer) in [right.casefold() for right in self.passing]

    def compared(self, answer: Answer, part: str) -> list[SingleAnswer]:
        return [as_words(answer)]

    def columns(self) -> list[Column[Answers]]:
        return [self.column("text", private=True)]

    def sample_answer(self, rng: Random) -> str:
        return TYPED_BY_A_BOT


def as_words(typed: object) -> str:
    """Typed text as it is compared: letter case and spacing do not count."""
    return " ".join(str(typed).casefold().split())
