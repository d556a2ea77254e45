"""What every kind of item has, and what each must provide."""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import ConfigDict, Field

from app.domain.base import MAX_COMMENT_CHARACTERS, Authored, Refused, within
from app.domain.columns import Column, ColumnType
from app.domain.conditions import When, as_number
from app.domain.faults import FaultAt
from app.domain.languages.translator import translator_for
from app.domain.phrases import _
from app.domain.questionnaires.items.entries import AnyOption, anchor_field
from app.domain.value_labels import Labels
from app.domain.values import Answer, Answers, AnyCase, ColumnName, OneLine, Prose, SingleAnswer

NOT_ON_OFFER = _("Please pick one of the answers shown.")


class Check(NamedTuple):
    """An item or a row that checks attention, comprehension or who may take part. Its id names its column."""

    id: str
    kind: str


class Item(Authored):
    """One question of a questionnaire.

    A kind of item is a subclass, drawn by `templates/participant/items/<kind>.html`. One whose form has
    several fields names them `<id>.<part>`, and overrides `answer_in`, `as_typed` and `columns`.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    # The fields that this kind reads beyond those of every item. The builder asks for these.
    own_fields: ClassVar[tuple[str, ...]] = ()
    # Without this it is only read.
    is_question: ClassVar[bool] = True

    id: ColumnName = Field(description="The name of its column in the export")
    kind: Annotated[str, AnyCase] = Field(description="How it is answered")
    text: Prose = Field(description="The question or statement. Markdown")
    # Stored and exported studies have these four on every item. A further field belongs to its kind alone.
    labels: tuple[OneLine, ...] = Field((), description="The words for the points of a scale")
    options: tuple[AnyOption, ...] = Field((), description="What people choose from")
    min: int | None = Field(None, description="The lowest number that is accepted")
    max: int | None = Field(None, description="The highest number that is accepted")
    required: bool = Field(True, description="People cannot go on without answering")
    check: (
        Annotated[
            Literal["attention", "comprehension", "screening"],
            AnyCase,
            Labels(
                attention="Attention check",
                comprehension="Comprehension check",
                screening="Screening question",
            ),
        ]
        | None
    ) = Field(None, title="Use as a check", description="A wrong answer can end the study for that person")
    correct: OneLine | None = Field(
        None, description="The answer that passes the check, or several with | between them"
    )
    when: When = Field(default_factory=dict, description="Ask it only if this holds")
    position: int | None = Field(None, ge=1, description="In a trial, ask only in the task at this position")
    anchored: bool = anchor_field()

    def parse(self, text: str) -> Answer:
        """The answer that some text stands for. Raises `Refused` if it stands for none."""
        raise NotImplementedError

    def columns(self) -> list[Column[Answers]]:
        """Its columns in the export. Each gets its value from the answers to the whole page."""
        raise NotImplementedError

    def sample_answer(self, rng: Random) -> Answer:
        """Any possible answer, for a bot."""
        raise NotImplementedError

    def agreeable_answer(self, rng: Random) -> Answer:
        """The answer of a bot that tends to agree."""
        return self.sample_answer(rng)

    def check_own_rules(self) -> None:
        """Raises ValueError if the item breaks a rule of its kind."""

    @property
    def is_numeric(self) -> bool:
        """Whether its answers can be averaged."""
        return False

    @property
    def is_binary(self) -> bool:
        """Whether its answers are 1 for yes and 0 for no."""
        return False

    @property
    def is_conditional(self) -> bool:
        """Whether some who come to its page are not shown it."""
        return bool(self.when) or self.position is not None

    def check_rules(self) -> None:
        for name in ("labels", "options", "min", "max"):
            if name not in self.own_fields and getattr(self, name) not in (None, ()):
                raise FaultAt((name,), f"a {self.kind} item has no {name}")
        self.check_bounds()
        self.check_own_rules()
        if (self.check is None) != (self.correct is None):
            raise FaultAt(("correct",), "check and correct go together", [("check",)])
        self.check_correct()

    def check_bounds(self) -> None:
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise FaultAt(("min",), "min must be below max", [("max",)])

    def check_correct(self) -> None:
        for right in self.passing:
            try:
                self.read(right)
            except Refused:
                raise FaultAt(("correct",), f"correct is “{right}”, which is not a possible answer") from None

    def read(self, text: str) -> Answer:
        return self.parse(within(text, MAX_COMMENT_CHARACTERS, self.id))

    def answer_in(self, typed: Mapping[str, str], language: str = "en") -> Answer | None:
        """Its answer in a page's form, as far as it was given, or None if it was left empty."""
        text = typed.get(self.id, "")
        return self.read(text) if text.strip() else None

    def check_complete(self, answer: Answer) -> None:
        """Raises `Refused` for an answer that will not do yet, such as half of a ranking."""

    def as_typed(self, answer: Answer, language: str = "en") -> dict[str, str]:
        """The form's fields that give this answer. It reverses `answer_in`."""
        return {self.id: str(answer)}

    @property
    def scale_points(self) -> dict[str, range]:
        """The points of each of its columns that can be part of a scale."""
        return {}

    def shuffled(self, rng: Random) -> Self:
        """The item with its options or rows in the order that one person gets."""
        return self

    @property
    def order(self) -> list[SingleAnswer]:
        """Its options or rows as they stand, if it is one that shuffles them."""
        return []

    @property
    def checks(self) -> list[Check]:
        return [Check(self.id, self.check)] if self.check else []

    @property
    def attention_check(self) -> Self | None:
        """As much of it as checks attention, if anything does."""
        return self if self.check == "attention" else None

    @property
    def passing(self) -> list[str]:
        """The answers that pass its check, as the researcher wrote them."""
        if not self.correct:
            return []
        if any(option.value == self.correct for option in self.options):
            return [self.correct]
        return [right.strip() for right in self.correct.split("|")]

    @property
    def passing_answer(self) -> Answer:
        """An answer that passes its check."""
        return self.read(self.passing[0])

    def passes(self, answer: Answer) -> bool:
        return answer in [self.read(right) for right in self.passing]

    def fails(self, answer: Answer | None) -> bool:
        """Whether this is a check that the answer does not pass. A missing answer never passes."""
        if not self.check:
            return False
        return answer is None or not self.passes(answer)

    def failures(self, answer: Answer | None) -> list[Check]:
        """Those of its checks that the answer does not pass."""
        return self.checks if self.fails(answer) else []

    def made_to_pass(self, answer: Answer) -> Answer:
        """A bot's answer, changed so that it passes the item's checks."""
        return self.passing_answer if self.check else answer

    # For rules and pipes, which name the answer as `answer.ID`, or one part of it as `answer.ID.PART`.

    @property
    def parts(self) -> tuple[str, ...]:
        """The parts that can be named. The empty one is the whole answer."""
        return ("",)

    @property
    def distinct_parts(self) -> tuple[str, ...]:
        """The same, with one name for each part that has two."""
        return self.parts

    def values_to_compare(self, part: str) -> list[tuple[str, str]]:
        """The values that a rule can name, each with its label, where there are only so many."""
        return [(option.value, option.label) for option in self.options]

    def compared(self, answer: Answer, part: str) -> list[SingleAnswer]:
        """The values that a rule tests."""
        assert not isinstance(answer, list | dict)
        return [answer]

    def as_compared(self, written: str, part: str) -> SingleAnswer:
        """A rule's value, as it would be among those. Raises `Refused` if it never could be."""
        return self.compared(self.read(written), part)[0]

    def gives_numbers(self, part: str) -> bool:
        """Whether a rule can compare it with a number."""
        if self.options:
            return all(as_number(option.value) is not None for option in self.options)
        return self.is_numeric

    def in_words(self, answer: Answer, part: str, language: str) -> str:
        """What a pipe shows of the answer."""
        return answer if isinstance(answer, str) else translator_for(language).text(answer)

    def column(self, type: ColumnType, **details: Any) -> Column[Answers]:
        """The column of an item that has only one."""
        name = self.id
        return Column(name, type, self.text, lambda answers: answers.get(name), **details)
