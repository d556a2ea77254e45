"""An item that is answered by ticking any number of its options."""

from collections.abc import Mapping
from functools import cached_property
from operator import not_
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from app.domain.base import MAX_COMMENT_CHARACTERS, Refused, within
from app.domain.columns import Column
from app.domain.faults import FaultAt
from app.domain.languages.translator import translator_for
from app.domain.phrases import _, listed, ngettext
from app.domain.questionnaires.items.entries import check_entries, keys_of
from app.domain.questionnaires.items.item import NOT_ON_OFFER
from app.domain.questionnaires.items.listing import PartedItem, by_part
from app.domain.questionnaires.items.text import TYPED_BY_A_BOT, as_words
from app.domain.values import Answer, Answers, OneLine, SingleAnswer

OTHER = "other"
NONE = "none"
OTHER_TEXT = "other_text"
# True for a box with the usual words, or else its own words.
_OwnBox = Annotated[bool | OneLine, Field(union_mode="left_to_right")]


class CheckboxesItem(PartedItem):
    """Its answer has a 1 for each ticked value, and what was typed for `other`."""

    own_fields = ("options", "min", "max")

    kind: Literal["checkboxes"] = Field("checkboxes", description="Any number of several options")
    min: int | None = Field(None, description="The fewest boxes to tick")
    max: int | None = Field(None, description="The most boxes to tick")
    other: _OwnBox = Field(False, description="A last box, with a line to type in", exclude_if=not_)
    none: _OwnBox = Field(False, description="A last box that excludes all the others", exclude_if=not_)

    def check_bounds(self) -> None:
        count = len(self.options) + bool(self.other)
        for name, bound in (("min", self.min), ("max", self.max)):
            if bound is not None and not 0 <= bound <= count:
                raise FaultAt((name,), f"this must be from 0 to {count}, the number of boxes")
        if self.max is not None and self.max < (self.min or 1):
            raise FaultAt(("max",), "this must be 1 or more, and not below min")

    def check_own_rules(self) -> None:
        check_entries(self.options, "options", fewest=1)
        for index, value in enumerate(self.values):
            if value in (OTHER, NONE) and getattr(self, value):
                raise FaultAt(("options", index), f"`{value}` already adds a box with this value")

    def check_correct(self) -> None:
        for right in self.passing:
            if right not in self.boxes:
                raise FaultAt(("correct",), f"correct is “{right}”, which is not a possible answer")
        if self.check:
            try:
                self.check_complete(self.passing_answer)
            except Refused as refusal:
                raise FaultAt(("correct",), f"nobody could give this answer: {refusal}") from None

    @cached_property
    def boxes(self) -> dict[str, str]:
        """The label of each box, by its value."""
        boxes = {option.value: option.label for option in self.options}
        if self.other:
            boxes[OTHER] = self.other if isinstance(self.other, str) else _("Other")
        if self.none:
            boxes[NONE] = self.none if isinstance(self.none, str) else _("None of these")
        return boxes

    @cached_property
    def keys(self) -> dict[str, str]:
        return keys_of(list(self.boxes))

    @property
    def other_name(self) -> str:
        """The name of the field and the column for what is typed beside “other”."""
        return f"{self.id}.{OTHER_TEXT}"

    @property
    def instruction(self) -> str:
        if self.min and self.min == self.max:
            return ngettext("Tick one box.", "Tick {count} boxes.", self.min)
        if self.min and self.min > 1 and self.max:
            return _("Tick from {fewest} to {most} boxes.", fewest=self.min, most=self.max)
        if self.max:
            return ngettext("Tick at most one box.", "Tick at most {count} boxes.", self.max)
        if self.min and self.min > 1:
            return ngettext("Tick at least one box.", "Tick at least {count} boxes.", self.min)
        return _("Tick all that apply.")

    def answer_in(self, typed: Mapping[str, str], language: str = "en") -> Answer | None:
        """Whoever types beside “other” has ticked it too."""
        answer: dict[str, SingleAnswer] = dict.fromkeys(self.typed_parts(typed), 1)
        if self.other:
            text = within(typed.get(self.other_name, ""), MAX_COMMENT_CHARACTERS, self.id)
            if text or OTHER in answer:
                answer[OTHER] = text
        return answer or None

    def check_complete(self, answer: Answer) -> None:
        ticked = by_part(answer)
        if self.none and NONE in ticked:
            if len(ticked) > 1:
                raise Refused(_("“{label}” cannot go with another answer.", label=self.boxes[NONE]))
            return
        if not (self.min or 0) <= len(ticked) <= (self.max or len(ticked)):
            raise Refused(self.instruction)
        if ticked.get(OTHER) == "":
            raise Refused(_("Please write what you mean by “{label}”.", label=self.boxes[OTHER]))

    def as_typed(self, answer: Answer, language: str = "en") -> dict[str, str]:
        typed = {self.name_of(value): "1" for value in by_part(answer)}
        if self.other and OTHER in by_part(answer):
            typed[self.other_name] = str(by_part(answer)[OTHER])
        return typed

    def columns(self) -> list[Column[Answers]]:
        item = self.id

        def box_column(value: str) -> Column[Answers]:
            def get(answers: Answers) -> bool | None:
                return value in by_part(answers[item]) if item in answers else None

            description = f"{self.text} [{self.boxes[value]}]"
            return Column(self.name_of(value), "yes/no", description, get, "1 = ticked; 0 = not ticked")

        def other_text(answers: Answers) -> SingleAnswer | None:
            return by_part(answers.get(item)).get(OTHER) or None

        columns = [box_column(value) for value in self.boxes]
        if self.other:
            description = f"{self.text} [what was typed beside {self.boxes[OTHER]}]"
            columns.append(Column(self.other_name, "text", description, other_text, private=True))
        return columns

    def sample_answer(self, rng: Random) -> Answer:
        if self.none and rng.randrange(len(self.boxes)) == 0:
            return {NONE: 1}
        values = [value for value in self.boxes if not (self.none and value == NONE)]
        return self._with_ticks(rng.sample(values, rng.randint(self.min or 1, self.max or len(values))))

    def _with_ticks(self, values: list[str]) -> Answer:
        return {value: TYPED_BY_A_BOT if self.other and value == OTHER else 1 for value in values}

    @property
    def passing_answer(self) -> Answer:
        if self.check != "screening":
            return self._with_ticks(self.passing)
        if self.none and self.passing[0] == NONE:
            return {NONE: 1}
        values = list(dict.fromkeys([self.passing[0], *self.boxes]))
        return self._with_ticks(values[: self.min or 1])

    def passes(self, answer: Answer) -> bool:
        """Screening asks for any one of the right boxes, and the other checks for just these."""
        if self.check == "screening":
            return not by_part(answer).keys().isdisjoint(self.passing)
        return by_part(answer).keys() == set(self.passing)

    @property
    def parts(self) -> tuple[str, ...]:
        return ("", *self.part_names, *([OTHER_TEXT] if self.other else []))

    def values_to_compare(self, part: str) -> list[tuple[str, str]]:
        if not part:
            return list(self.boxes.items())
        return [("1", "Ticked"), ("0", "Not ticked")] if self.value_named(part) else []

    def compared(self, answer: Answer, part: str) -> list[SingleAnswer]:
        """The ticked values. One box is 1 or 0, as in its column."""
        ticked = by_part(answer)
        if not part:
            return [*ticked]
        if part == OTHER_TEXT and self.other:
            return [as_words(ticked[OTHER])] if ticked.get(OTHER) else []
        return [int(self.value_named(part) in ticked)]

    def as_compared(self, written: str, part: str) -> SingleAnswer:
        if part == OTHER_TEXT and self.other:
            return as_words(written)
        if part and written.lower() in ("0", "1", "false", "true"):
            return int(written.lower() in ("1", "true"))
        if not part and (value := self.value_named(written)):
            return value
        raise Refused(NOT_ON_OFFER)

    def gives_numbers(self, part: str) -> bool:
        return super().gives_numbers(part) if not part else part != OTHER_TEXT

    def in_words(self, answer: Answer, part: str, language: str) -> str:
        """The labels of the ticked boxes, and for “other” what was typed."""
        ticked = by_part(answer)
        words = {value: label for value, label in self.boxes.items() if value in ticked}
        if self.other and ticked.get(OTHER):
            words[OTHER] = str(ticked[OTHER])
        if not part:
            return translator_for(language).text(listed(words.values(), "and"))
        return translator_for(language).text(words.get(self.value_named(part) or OTHER, ""))
