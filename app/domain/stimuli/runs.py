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
    file: str = Field(
        description="Its name among the study's media. A name that is not there is shown as a missing picture"
    )
    alt: str = Field("", exclude_if=not_, description="What it shows, for people who cannot see it")


class RunResult(Value):
    text: str = Field("", exclude_if=not_, description="The text that came back")
    pictures: tuple[Picture, ...] = Field((), exclude_if=not_, description="The pictures that came back")
    is_error: bool = Field(False, exclude_if=not_, description="The recording says that the call failed")
    is_joint: bool = Field(
        False,
        exclude_if=not_,
        description="Among a step's stray results: it answers the step's calls together, as a terminal's"
        " screen does",
    )


class RunCall(Value):
    action: str = Field(description="The action's name")
    # As text, which is usually JSON. A study file's scalars would otherwise lose their types.
    arguments: str = Field(
        "", exclude_if=not_, description="Its arguments as one text, which is usually JSON"
    )
    result: RunResult | None = Field(
        None,
        exclude_if=lambda result: result is None,
        description="What came back. Empty if the recording has nothing",
    )


class RunStep(Value):
    """One turn of one speaker. Several calls in one step were made in parallel."""

    speaker: Speaker = Field("agent", description="Whose turn it is")
    subagent: str = Field(
        "", exclude_if=not_, description="The name of the subagent in whose part of the run this step is"
    )
    summary: str = Field(
        "",
        exclude_if=not_,
        description="One line that stands for the step while it is folded. Without it, one is made from"
        " the step",
    )
    text: str = Field("", exclude_if=not_, description="What the speaker said")
    reasoning: str = Field(
        "", exclude_if=not_, description="The reasoning that the recording has for this step"
    )
    pictures: tuple[Picture, ...] = Field(
        (), exclude_if=not_, description="Its pictures, such as screenshots"
    )
    calls: tuple[RunCall, ...] = Field(
        (), exclude_if=not_, description="The actions that it called. Several were called in parallel"
    )
    stray_results: tuple[RunResult, ...] = Field(
        (), exclude_if=not_, description="Results that answer no call of the recording"
    )
    missing_subagents: int = Field(
        0,
        ge=0,
        exclude_if=not_,
        description="How many subagents worked from here on, whose steps the recording does not hold",
    )
    is_faulty: bool = Field(
        False,
        exclude_if=not_,
        description="Marks a step at which the run went wrong. Participants are not shown this mark",
    )
    is_trimmed: bool = Field(False, exclude_if=not_, description="Participants are not shown the step")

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
    steps: tuple[RunStep, ...] = Field(min_length=1, description="The turns of the run, in order")
    went_right: bool | None = Field(
        None, description="Whether the run went right. Empty until the recording or you say so"
    )
    source: str = Field(
        "", exclude_if=not_, description="The name of the file that it came from. Participants never see it"
    )
    format: str = Field("", exclude_if=not_, description="The format of that file. Participants never see it")
    model: str = Field(
        "", exclude_if=not_, description="The model that made the run. Participants never see it"
    )
    notes: str = Field(
        "",
        exclude_if=not_,
        description="What the recording says of the task or of how it was made. Participants never see it",
    )

    @property
    def shown_steps(self) -> tuple[RunStep, ...]:
        """Pages, answers and exports number these from 1."""
        return tuple(step for step in self.steps if not step.is_trimmed)

    @property
    def faulty_steps(self) -> tuple[int, ...]:
        return tuple(number for number, step in enumerate(self.shown_steps, 1) if step.is_faulty)
