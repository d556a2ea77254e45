"""An item that is answered by putting its options in order."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Literal

from pydantic import Field

from app.domain.base import Refused
from app.domain.columns import Column
from app.domain.faults import FaultAt
from app.domain.languages.translator import translator_for
from app.domain.phrases import _, listed
from app.domain.questionnaires.items.entries import check_entries
from app.domain.questionnaires.items.item import NOT_ON_OFFER
from app.domain.questionnaires.items.listing import PartedItem, by_part
from app.domain.questionnaires.items.points import read_point
from app.domain.values import Answer, Answers, SingleAnswer

MAX_RANKED = 30
# In a rule or a pipe, the option that is ranked first.
FIRST = "first"


class RankingItem(PartedItem):
    """Its answer has the rank of each value, from 1."""

    own_fields = ("options",)

    kind: Literal["ranking"] = Field("ranking", description="Options to put in order")

    def check_own_rules(self) -> None:
        check_entries(self.options, "options", fewest=2)
        if len(self.options) > MAX_RANKED:
            raise FaultAt(("options",), f"a ranking can have at most {MAX_RANKED} options")

    def check_correct(self) -> None:
        if self.check and sorted(self.passing) != sorted(self.values):
            raise FaultAt(("correct",), "give every option's value once, in order, with | between them")

    @property
    def ranks(self) -> range:
        return range(1, len(self.options) + 1)

    def answer_in(self, typed: Mapping[str, str], language: str = "en") -> Answer | None:
        return {
            value: read_point(text, self.ranks) for value, text in self.typed_parts(typed).items()
        } or None

    def check_complete(self, answer: Answer) -> None:
        ranks = list(by_part(answer).values())
        for rank in self.ranks:
            if ranks.count(rank) > 1:
                raise Refused(_("You gave rank {rank} more than once. Please use each rank once.", rank=rank))
        if len(ranks) < len(self.ranks):
            raise Refused(_("Please give every one a rank."))

    def columns(self) -> list[Column[Answers]]:
        allowed = f"its rank, from 1 = first to {len(self.ranks)} = last"
        return [
            self.part_column(one.value, "integer", one.label, allowed, self.ranks) for one in self.options
        ]

    def sample_answer(self, rng: Random) -> Answer:
        return _ranked(rng.sample(self.values, len(self.values)))

    @property
    def passing_answer(self) -> Answer:
        return _ranked(self.passing)

    def passes(self, answer: Answer) -> bool:
        return answer == self.passing_answer

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(["", FIRST, *self.part_names]))

    def values_to_compare(self, part: str) -> list[tuple[str, str]]:
        if self.value_named(part):
            return [(str(rank), f"Rank {rank}") for rank in self.ranks]
        return [(option.value, f"{option.label} comes first") for option in self.options]

    def compared(self, answer: Answer, part: str) -> list[SingleAnswer]:
        """An option's rank, or else the value that is ranked first."""
        ranks = by_part(answer)
        if value := self.value_named(part):
            return [ranks[value]] if value in ranks else []
        return [value for value, rank in ranks.items() if rank == 1]

    def as_compared(self, written: str, part: str) -> SingleAnswer:
        if self.value_named(part):
            return read_point(written, self.ranks)
        if value := self.value_named(written):
            return value
        raise Refused(NOT_ON_OFFER)

    def gives_numbers(self, part: str) -> bool:
        return self.value_named(part) is not None

    def in_words(self, answer: Answer, part: str, language: str) -> str:
        ranks = by_part(answer)
        if value := self.value_named(part):
            return str(ranks.get(value, ""))
        ranked = [one.label for rank in self.ranks for one in self.options if ranks.get(one.value) == rank]
        return translator_for(language).text(listed(ranked[:1] if part else ranked))


def _ranked(values: Sequence[str]) -> Answer:
    return {value: rank for rank, value in enumerate(values, 1)}
