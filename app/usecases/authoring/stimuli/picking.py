"""What a study file can say of a file of stimuli: which to take, and how to trim and mark its runs."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, get_args

from pydantic import Field

from app.domain.base import Value
from app.domain.faults import FaultAt, Location
from app.domain.stimuli.runs import RecordedRun, Speaker
from app.domain.stimuli.stimulus import Stimulus
from app.domain.tables.records import listing
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, Shorthand, Slug

_SPEAKERS = get_args(get_args(Speaker)[0])
_RANGE = re.compile(r"(\d{1,6})(?: ?[-\u2013] ?(\d{1,6}|end))?")


def _as_list(given: object) -> object:
    return given if isinstance(given, list) else [given]


# Each is a step's number in the recording, a range like 3-5 or 20-end, or a speaker.
_Steps = Annotated[tuple[str, ...], Shorthand(_as_list, json_schema_input_type=str)]


class Pick(Value):
    """`run` is its id in the file, or its place there from 1. `id` and `text` replace its own."""

    run: str = Field(description="Its id in the file, or its place there from 1")
    id: Slug | None = Field(None, description="Its name in the study, in place of its own")
    text: str | None = Field(None, description="The text above it, in place of its own")
    outcome: (
        Annotated[Literal["right", "wrong"], AnyCase, Labels(right="It went right", wrong="It went wrong")]
        | None
    ) = Field(None, description="Whether the run went right, in place of what the recording says")
    faulty: _Steps | None = Field(
        None,
        description="The steps at which it went wrong: numbers, ranges like 3-5 and 20-end, or a speaker",
    )
    trim: _Steps = Field(
        (), description="The steps that participants are not shown. Steps count from 1 before any are trimmed"
    )
    tags: dict[str, str] = Field(default_factory=dict, description="Labels to add to its own")


_JustItsName = Shorthand(
    lambda pick: {"run": pick} if isinstance(pick, str) else pick, json_schema_input_type=str
)
_Pick = Annotated[Pick, _JustItsName]


class FileEntry(Value):
    """`trim` and `tags` hold for all that it gives."""

    file: str = Field(
        description="A table or a file of recorded runs beside the study file, or the name of a built-in"
        " table"
    )
    pick: Annotated[tuple[_Pick, ...], Shorthand(_as_list, json_schema_input_type=_Pick)] = Field(
        (), description="What to take, in this order. All, if empty"
    )
    keep_others: bool = Field(False, description="Take the rest too, after those that are picked")
    trim: _Steps = Field(
        (), description="The steps that participants are not shown, in every run of the file"
    )
    tags: dict[str, str] = Field(default_factory=dict, description="Labels for all that the file gives")

    def chosen_from(self, stimuli: Sequence[Stimulus]) -> Iterator[Stimulus]:
        """Those that are picked, in that order. With no picks, all. Raises `FaultAt`."""
        picked = set()
        for index, pick in enumerate(self.pick):
            stimulus = _find(pick.run, stimuli, ("pick", index))
            picked.add(stimulus.id)
            yield _checked(_as_picked(self._for_all(stimulus), pick, ("pick", index)), ("pick", index))
        if self.keep_others or not self.pick:
            yield from (_checked(self._for_all(one), ()) for one in stimuli if one.id not in picked)

    def _for_all(self, stimulus: Stimulus) -> Stimulus:
        run = stimulus.run and _trimmed(stimulus.run, self.trim, ("trim",))
        return stimulus.but(run=run, tags=stimulus.tags | self.tags)


def _find(name: str, stimuli: Sequence[Stimulus], location: Location) -> Stimulus:
    for stimulus in stimuli:
        if stimulus.id == name.lower():
            return stimulus
    if re.fullmatch(r"\d{1,6}", name) and 1 <= int(name) <= len(stimuli):
        return stimuli[int(name) - 1]
    ids = listing(stimulus.id for stimulus in stimuli)
    raise FaultAt(
        location, f"the file has no “{name}”. Give a number from 1 to {len(stimuli)}, or one of: {ids}"
    )


def _as_picked(stimulus: Stimulus, pick: Pick, location: Location) -> Stimulus:
    text = stimulus.text if pick.text is None else pick.text
    stimulus = stimulus.but(id=pick.id or stimulus.id, text=text, tags=stimulus.tags | pick.tags)
    if stimulus.run:
        run = _trimmed(stimulus.run, pick.trim, (*location, "trim"))
        return stimulus.but(run=_marked(run, pick, location))
    if pick.outcome or pick.faulty or pick.trim:
        raise FaultAt(location, f"{stimulus.id} is a question, so it has no outcome and no steps")
    return stimulus


def _trimmed(run: RecordedRun, trim: Sequence[str], location: Location) -> RecordedRun:
    numbers = _numbers(trim, run, location)
    steps = [step.but(is_trimmed=True) if at in numbers else step for at, step in enumerate(run.steps, 1)]
    return run.but(steps=tuple(steps))


def _marked(run: RecordedRun, pick: Pick, location: Location) -> RecordedRun:
    if pick.outcome:
        run = run.but(went_right=pick.outcome == "right")
    if pick.faulty is None:
        return run
    location = (*location, "faulty")
    numbers = _numbers(pick.faulty, run, location)
    if hidden := [number for number in numbers if run.steps[number - 1].is_trimmed]:
        raise FaultAt(location, f"step {min(hidden)} is trimmed. Steps count from 1, trimmed ones included")
    if numbers and run.went_right:
        raise FaultAt(location, "the outcome is that this run went right. Add `outcome: wrong`")
    steps = tuple(step.but(is_faulty=number in numbers) for number, step in enumerate(run.steps, 1))
    return run.but(steps=steps, went_right=False if numbers else run.went_right)


def _numbers(written: Sequence[str], run: RecordedRun, location: Location) -> set[int]:
    numbers: set[int] = set()
    for part in (part.strip().lower() for entry in written for part in entry.split(",")):
        if part in _SPEAKERS:
            numbers.update(number for number, step in enumerate(run.steps, 1) if step.speaker == part)
            continue
        found = _RANGE.fullmatch(part)
        if not found:
            raise FaultAt(location, f"“{part[:40]}” is no step's number, range like 3-5, or speaker")
        first = int(found[1])
        last = len(run.steps) if found[2] == "end" else int(found[2] or first)
        if not 1 <= first <= last <= len(run.steps):
            raise FaultAt(location, f"the run has the steps 1 to {len(run.steps)}, and so no {part}")
        numbers.update(range(first, last + 1))
    return numbers


def _checked(stimulus: Stimulus, location: Location) -> Stimulus:
    try:
        stimulus.check_rules()
    except FaultAt as fault:
        raise FaultAt(location, f"{stimulus.id}: {fault}") from None
    return stimulus
