"""Everything that a participant can ask for. `do` is the word that their form sends."""

from typing import Annotated, Literal, get_args

from pydantic import Field, TypeAdapter

from app.domain.base import Value
from app.domain.plans.edits import Place
from app.domain.tasks.task import Call


class Press(Value):
    """A button that needs nothing more."""

    do: Literal[
        "next",
        "undo",
        "redo",
        "reset",
        "accept_plan",
        "reopen_plan",
        "proceed",
        "skip",
        "next_step",
        "start",
        "accept_run",
        "step_through",
        "revise",
        "preview",
        "end_task",
    ]


class Answer(Value):
    do: Literal["answer"] = "answer"
    typed: dict[str, str]


class Reword(Value):
    do: Literal["edit"] = "edit"
    step: int
    text: str


class Add(Value):
    do: Literal["add"] = "add"
    step: int
    place: Place
    text: str


class Delete(Value):
    do: Literal["delete"] = "delete"
    step: int


class Split(Value):
    do: Literal["split"] = "split"
    step: int
    text: str


class Move(Value):
    do: Literal["move"] = "move"
    step: int
    place: Place
    target: int


class Request(Value):
    do: Literal["request"] = "request"
    text: str


class Comment(Value):
    """Feedback on a prediction, or on a result that is then undone."""

    do: Literal["feedback", "retry"]
    text: str


class Specify(Value):
    """An action to run, or a guess at the assistant's. A guess with no action's name is for none."""

    do: Literal["specify", "guess"] = "specify"
    call: Call


class Back(Value):
    do: Literal["back"] = "back"
    step: int


class Prefer(Value):
    do: Literal["prefer"] = "prefer"
    choice: Literal["a", "b", "tie"]


class Work(Value):
    """A button on the page where a plan is followed. Each sends all that is typed there."""

    do: Literal["save", "reveal", "calculate", "search", "check", "abandon", "report", "swap"]
    typed: dict[str, str]


WORK = get_args(Work.model_fields["do"].annotation)
Command = (
    Back | Prefer | Work | Press | Answer | Reword | Add | Delete | Split | Move | Request | Comment | Specify
)
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])
