"""What a participant can ask for in any trial."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

from app.domain.commands import Command
from app.domain.plans.edits import Placement
from app.domain.tasks.task import Call


class Press(Command):
    """A button that needs nothing more."""

    do: Literal[
        "undo", "redo", "reset", "accept_plan", "reopen_plan", "proceed", "skip", "next_step", "end_task"
    ]


class Request(Command):
    """The participant's own request, in an open task."""

    do: Literal["request"] = "request"
    text: str


class Reword(Command):
    button_fields = ("step",)
    do: Literal["edit"] = "edit"
    step: int
    text: str


class Add(Command):
    button_fields = ("step", "place")
    do: Literal["add"] = "add"
    step: int
    place: Placement
    text: str


class Delete(Command):
    button_fields = ("step",)
    do: Literal["delete"] = "delete"
    step: int


class Split(Command):
    button_fields = ("step",)
    do: Literal["split"] = "split"
    step: int
    text: str


class Move(Command):
    button_fields = ("step", "place", "target")
    do: Literal["move"] = "move"
    step: int
    place: Placement
    target: int


class Comment(Command):
    """Feedback on a prediction, or on a result that is then undone."""

    do: Literal["feedback", "retry"]
    text: str


class CallCommand(Command):
    """A command whose button names an action, and whose form holds the arguments."""

    button_fields = ("call",)

    call: Call

    @classmethod
    def from_form(cls, verb: str, parts: Sequence[str], typed: Mapping[str, str]) -> Self:
        return cls.model_validate({"do": verb, "call": {"action": "".join(parts), "arguments": typed}})


class Specify(CallCommand):
    """An action to run in place of the assistant's."""

    do: Literal["specify"] = "specify"


COMMANDS: tuple[type[Command], ...] = (Press, Request, Reword, Add, Delete, Split, Move, Comment, Specify)
