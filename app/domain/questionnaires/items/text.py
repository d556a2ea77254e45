"""An item that is answered in the participant's own words."""

from random import Random
from typing import Literal

from app.domain.columns import Column
from app.domain.questionnaires.items.item import Item
from app.domain.values import Answer, Answers

# Whatever a bot writes says so.
TYPED_BY_A_BOT = "Typed by a bot"


class TextItem(Item):
    kind: Literal["text"] = "text"

    def parse(self, text: str) -> str:
        return text

    def passes(self, answer: Answer) -> bool:
        """Letter case and spacing do not count."""
        words = " ".join(str(answer).casefold().split())
        return words in [right.casefold() for right in self.passing]

    def columns(self) -> list[Column[Answers]]:
        return [self.column("text", private=True)]

    def sample_answer(self, rng: Random) -> str:
        return TYPED_BY_A_BOT
