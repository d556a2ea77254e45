"""A recorded run of an agent, in one form whatever file it came from. Its text is kept as it was written."""

from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from app.domain.base import Value
from app.domain.value_labels import Labels
from app.domain.values import AnyCase

# “environment” is whatever answers the agent's calls, where a result stands alone.
Speaker = Annotated[
    Literal["user", "agent", "system", "environment"],
    AnyCase,
    Labels(user="The user", agent="The agent", system="The system", environment="The environment"),
]


class Picture(Value):
    # Its name among the study's media. A name that is not there is shown as a missing picture.
    file: str
    alt: str = Field("", exclude_if=not_)


class RunResult(Value):
    text: str = Field("", exclude_if=not_)
    pictures: tuple[Picture, ...] = Field((), exclude_if=not_)
    # The recording says that the call failed.
    is_error: bool = Field(False, exclude_if=not_)
    # Among a step's stray results: it answers the step's calls together, as a terminal's screen does.
    is_joint: bool = Field(False, exclude_if=not_)


class RunCall(Value):
    action: str
    # As text, which is usually JSON. A study file's scalars would otherwise lose their types.
    arguments: str = Field("", exclude_if=not_)
    # None if the recording has no result for it.
    result: RunResult | None = Field(None, exclude_if=lambda result: result is None)


class RunStep(Value):
    """One turn of one speaker. Several calls in one step were made in parallel."""

    speaker: Speaker = "agent"
    # The name of the subagent in whose part of the run this step is.
    subagent: str = Field("", exclude_if=not_)
    # One line that stands for the step while it is folded. Without it, one is made from the step.
    summary: str = Field("", exclude_if=not_)
    text: str = Field("", exclude_if=not_)
    reasoning: str = Field("", exclude_if=not_)
    pictures: tuple[Picture, ...] = Field((), exclude_if=not_)
    calls: tuple[RunCall, ...] = Field((), exclude_if=not_)
    # Results that answer no call of the recording.
    stray_results: tuple[RunResult, ...] = Field((), exclude_if=not_)
    # How many subagents worked from here on, whose steps the recording does not hold.
    missing_subagents: int = Field(0, ge=0, exclude_if=not_)
    # The researcher's marks. Participants are shown neither a trimmed step nor which steps are faulty.
    is_faulty: bool = Field(False, exclude_if=not_)
    is_trimmed: bool = Field(False, exclude_if=not_)

    @property
    def is_empty(self) -> bool:
        """Whether the recording has nothing for it."""
        words = self.text or self.reasoning
        return not (words or self.pictures or self.calls or self.stray_results or self.missing_subagents)

    @property
    def calls_without_result(self) -> tuple[RunCall, ...]:
        if any(result.is_joint for result in self.stray_results):
            return ()
        return tuple(call for call in self.calls if call.result is None)

    @property
    def all_results(self) -> tuple[RunResult, ...]:
        return (*(call.result for call in self.calls if call.result), *self.stray_results)

    @property
    def all_pictures(self) -> tuple[Picture, ...]:
        """The step's own, and those of its results."""
        return (*self.pictures, *(picture for result in self.all_results for picture in result.pictures))


class RecordedRun(Value):
    steps: tuple[RunStep, ...] = Field(min_length=1)
    # None until the recording or the researcher says.
    went_right: bool | None = None
    # For the researcher alone: the file's name, its format, and who ran it.
    source: str = Field("", exclude_if=not_)
    format: str = Field("", exclude_if=not_)
    model: str = Field("", exclude_if=not_)
    # Likewise: what the recording says of the task or of how it was made, which helps to mark the run.
    notes: str = Field("", exclude_if=not_)

    @property
    def shown_steps(self) -> tuple[RunStep, ...]:
        """Pages, answers and exports number these from 1."""
        return tuple(step for step in self.steps if not step.is_trimmed)

    @property
    def faulty_steps(self) -> tuple[int, ...]:
        return tuple(number for number, step in enumerate(self.shown_steps, 1) if step.is_faulty)
