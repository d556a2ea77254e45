"""What people judge in one trial: a question with the assistant's advice, or a recorded run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import not_
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, model_validator

from app.domain.base import STORED, Authored
from app.domain.faults import FaultAt, Location
from app.domain.languages.codes import ENGLISH
from app.domain.phrases import _
from app.domain.piping import Words, filled
from app.domain.question_tasks.answers import can_be_judged, is_right
from app.domain.stimuli.runs import Picture, RecordedRun
from app.domain.tables.rows import header_name
from app.domain.values import Shorthand, Slug

# The key of advice that is the same at every level.
FOR_ALL = "all"
# The choices of a question that has one of them as its answer, and no options.
YES, NO = "yes", "no"
MAX_STIMULI = 2_000
# Of all of a study's stimuli, as they are stored. They do not count towards the size of the study.
MAX_STIMULI_BYTES = 10_000_000
# Of all its runs together.
MAX_STIMULI_STEPS = 50_000
MAX_OPTIONS = 26
MAX_TAGS = 50
# Of a question, and of one level's advice.
MAX_TEXT_CHARACTERS = 20_000
# Of an option, and of an answer.
MAX_ANSWER_CHARACTERS = 1_000

_LABELS = {YES: _("Yes"), NO: _("No")}
_OneForAll = Shorthand(
    lambda advice: {FOR_ALL: advice} if isinstance(advice, str) else advice, json_schema_input_type=str
)
_JustItsName = Shorthand(
    lambda picture: {"file": picture} if isinstance(picture, str) else picture, json_schema_input_type=str
)


class Stimulus(Authored):
    """With a `run`, people say whether that went right. Otherwise they answer `text`."""

    id: Slug = Field(description="Its name in the export")
    text: str = Field(
        "",
        exclude_if=not_,
        description="The question or situation. Above a run, it says what the agent was asked to do",
    )
    picture: Annotated[Picture | None, _JustItsName] = Field(
        None, exclude_if=not_, description="A picture that is shown with it"
    )
    options: tuple[str, ...] = Field(
        (),
        exclude_if=not_,
        description="What people choose from. Without any, they say yes or no if that is the answer, and"
        " else type theirs",
    )
    answer: str = Field(
        "",
        exclude_if=not_,
        description="The true answer. One that is typed may be several, with | between them",
    )
    advice: Annotated[dict[str, str], _OneForAll] = Field(
        default_factory=dict,
        exclude_if=not_,
        description="The assistant's words: one text for everyone, or one for each level. A level without"
        " any gets none",
    )
    advised: str = Field(
        "",
        exclude_if=not_,
        description="The answer that the advice stands for. The advice is right if this is the true answer",
    )
    advised_by_level: dict[str, str] = Field(
        default_factory=dict,
        exclude_if=not_,
        description="The same for those levels whose advice stands for another answer",
    )
    run: RecordedRun | None = Field(
        None,
        exclude_if=not_,
        description="A recorded run. People then say whether it went right, in place of answering a question",
    )
    tags: dict[str, str] = Field(
        default_factory=dict,
        exclude_if=not_,
        description="Your own labels, such as a topic or a difficulty. They are exported and never shown",
    )

    @model_validator(mode="before")
    @classmethod
    def _yes_and_no_in_lower_case(cls, data: Any, info: ValidationInfo) -> Any:
        if info.context == STORED or not isinstance(data, dict) or data.get("options"):
            return data
        words = {name: str(data.get(name)).lower() for name in ("answer", "advised")}
        return data | {name: word for name, word in words.items() if word in (YES, NO)}

    @property
    def is_yes_no(self) -> bool:
        return not self.options and self.answer in (YES, NO)

    @property
    def choices(self) -> tuple[str, ...]:
        """The answers that people can pick, as they are stored. There are none where they type one."""
        return (YES, NO) if self.is_yes_no else self.options

    def label_of(self, answer: str) -> str:
        """An answer as participants read it."""
        return _LABELS.get(answer, answer) if self.is_yes_no else answer

    def advice_key(self, levels: Iterable[str]) -> str | None:
        """The key of the advice that someone with these levels gets, if they get any.

        A column's heading need not spell a level exactly: `first_person` will do for `First person`.
        """
        for level in levels:
            if level in self.advice:
                return level
            for key in self.advice:
                if header_name(key) == header_name(level):
                    return key
        return FOR_ALL if FOR_ALL in self.advice else None

    def advised_by(self, key: str | None) -> str:
        """The answer that the advice under this key stands for."""
        return self.advised_by_level.get(key or FOR_ALL, self.advised)

    def matches(self, given: str, wanted: str, language: str = ENGLISH) -> bool:
        """Whether someone's answer is the `wanted` one, such as the true or the advised answer.

        Of a typed answer only the meaning counts, so “1,000 km” and “one thousand” both match 1000.
        """
        if not given or not wanted:
            return False
        if self.choices or given == wanted:
            return given == wanted
        return is_right(given, ways_to_type(wanted), language)

    def with_pipes_filled(self, words: Words) -> Self:
        if self.run:
            return self
        advice = {key: filled(text, words) for key, text in self.advice.items()}
        return self.but(text=filled(self.text, words), advice=advice)

    @property
    def piped_texts(self) -> dict[str, object]:
        """The fields in which pipes are filled in. The text above a run may come from its recording."""
        return {} if self.run else {"text": self.text, "advice": self.advice}

    def pictures(self, with_trimmed: bool = True) -> Iterator[tuple[Location, Picture]]:
        """Its own picture and those of its run."""
        if self.picture:
            yield ("picture",), self.picture
        for index, step in enumerate(self.run.steps if self.run else ()):
            if with_trimmed or not step.is_trimmed:
                for picture in step.all_pictures:
                    yield ("run", "steps", index), picture

    def check_rules(self) -> None:
        if len(self.tags) > MAX_TAGS:
            raise FaultAt(("tags",), f"a stimulus has at most {MAX_TAGS} tags")
        _check_length(("text",), self.text, MAX_TEXT_CHARACTERS)
        if self.run:
            self._check_run(self.run)
            return
        if not self.text.strip() and not self.picture:
            raise FaultAt(("text",), "give a question, a picture or a run")
        self._check_options()
        if not self.answer:
            raise FaultAt(("answer",), "give the true answer")
        self._check_answer(("answer",), self.answer)
        self._check_advice()

    def _check_run(self, run: RecordedRun) -> None:
        for name in ("options", "answer", "advice", "advised", "advised_by_level"):
            if getattr(self, name):
                raise FaultAt((name,), "people say whether a run went right, so it cannot have this too")
        if not run.shown_steps:
            raise FaultAt(("run",), "every step is trimmed; keep at least one")

    def _check_options(self) -> None:
        if len(self.options) == 1 or len(self.options) > MAX_OPTIONS:
            raise FaultAt(("options",), f"give 2 to {MAX_OPTIONS} options, or none")
        for index, option in enumerate(self.options):
            _check_length(("options", index), option, MAX_ANSWER_CHARACTERS)
            if not option.strip():
                raise FaultAt(("options", index), "an option is empty")
            if option in self.options[:index]:
                raise FaultAt(("options", index), f"“{option[:60]}” is given twice")

    def _check_answer(self, location: Location, answer: str) -> None:
        _check_length(location, answer, MAX_ANSWER_CHARACTERS)
        if self.choices and answer not in self.choices:
            listed = ", ".join(f"“{choice[:40]}”" for choice in self.choices)
            raise FaultAt(location, f"“{answer[:60]}” is none of {listed}")
        if not self.choices and not all(map(can_be_judged, ways_to_type(answer))):
            raise FaultAt(location, "an answer needs a letter, a digit or a symbol")

    def _check_advice(self) -> None:
        if self.advised:
            self._check_answer(("advised",), self.advised)
            if not self.advice:
                raise FaultAt(("advice",), "there is an advised answer, so give the assistant's words too")
        for key, advised in self.advised_by_level.items():
            self._check_answer(("advised_by_level", key), advised)
            if key not in self.advice:
                raise FaultAt(("advised_by_level", key), "there is no advice for this level")
        for key, text in self.advice.items():
            _check_length(("advice", key), text, MAX_TEXT_CHARACTERS)
            if not text.strip():
                raise FaultAt(("advice", key), "this is empty; leave out a level that gets no advice")
            if not self.advised_by(key):
                raise FaultAt(("advised",), "give the answer that the advice stands for")


def _check_length(location: Location, text: str, most: int) -> None:
    if len(text) > most:
        raise FaultAt(location, f"this has {len(text):,} characters, and the limit is {most:,}")


def ways_to_type(answer: str) -> list[str]:
    """The spellings of “USA | United States”. In “|x|” the bars are part of the answer."""
    ways = [way.strip() for way in answer.split("|")]
    return ways if all(ways) else [answer]


def stored_size(stimuli: Iterable[Stimulus]) -> int:
    return sum(len(stimulus.model_dump_json().encode()) for stimulus in stimuli)


def stimuli_fault(stimuli: Sequence[Stimulus]) -> str | None:
    """Why a study cannot have these stimuli together, if it cannot."""
    if len(stimuli) > MAX_STIMULI:
        return f"a study has at most {MAX_STIMULI:,} stimuli, and this has {len(stimuli):,}"
    for name, count in Counter(stimulus.id for stimulus in stimuli).items():
        if count > 1:
            return f"two stimuli have the id {name}"
    steps = sum(len(stimulus.run.steps) for stimulus in stimuli if stimulus.run)
    if steps > MAX_STIMULI_STEPS:
        return f"the runs have {steps:,} steps in all, and the limit is {MAX_STIMULI_STEPS:,}"
    if (size := stored_size(stimuli)) > MAX_STIMULI_BYTES:
        return f"the stimuli take {size:,} bytes, and the limit is {MAX_STIMULI_BYTES:,}"
    return None
