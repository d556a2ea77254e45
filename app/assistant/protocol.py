"""All that can be asked of an assistant: each kind of request, with the type of its reply.

No request holds a task's reference or rating, or a question's answers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Generic, Protocol, TypeVar

from app.domain.languages.codes import ENGLISH
from app.domain.plans.tree import Line, Plan, Step
from app.domain.question_tasks.passages import Library
from app.domain.question_tasks.question import QuestionPlan
from app.domain.tasks.remarks import Occasion
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.chat.state import StockReply
from app.domain.trial.messages import Message
from app.domain.trial.modes import ExecutorName
from app.domain.trial.predictions import Prediction
from simulated_apis.service import Action

Reply = TypeVar("Reply")


class AssistantRequest(Generic[Reply]):
    """Something that is asked of an assistant. Each subclass names the type of its reply."""


class Assistant(Protocol):
    def answer(self, request: AssistantRequest[Reply]) -> Reply:
        """The reply to a request. `Settings.assistant_abilities` says which requests an assistant takes.

        Raises `Refused` if its answer is unreadable and the reply's type has no way to say so, and `Outage`
        if its model gave no answer at all.
        """


# What an assistant is told


@dataclass(frozen=True)
class Brief:
    """A task, as far as an assistant may know it."""

    request: str
    today: date
    actions: Mapping[str, Action]
    # The code of the language that participants read.
    language: str = ENGLISH
    # What it and the participant have said to each other so far.
    messages: Sequence[Message] = ()


@dataclass(frozen=True)
class Turn:
    """The step that needs an action, with what has happened so far.

    `done` holds the attempts of earlier steps. `rejected` holds those of this step, with the participant's
    feedback on them, so a revised action is asked for in the same way as a first one.
    """

    brief: Brief
    plan: Plan
    line: Line
    done: Sequence[Attempt] = ()
    rejected: Sequence[Attempt] = ()
    required_action: str | None = None

    @property
    def offered(self) -> Mapping[str, Action]:
        """The actions to choose from."""
        if self.required_action:
            return {self.required_action: self.brief.actions[self.required_action]}
        return self.brief.actions


# Every assistant takes these


@dataclass(frozen=True)
class ActionRequest(AssistantRequest[Prediction]):
    """Asks for the action that carries out a step."""

    turn: Turn


@dataclass(frozen=True)
class FreeActionRequest(AssistantRequest[Prediction | None]):
    """Asks for the next action, with no step to go by. None says that the task is done."""

    turn: Turn


@dataclass(frozen=True)
class CandidatesRequest(AssistantRequest[list[Prediction]]):
    """Asks for up to `count` actions that could each carry out a step, the best first."""

    turn: Turn
    count: int


@dataclass(frozen=True)
class Question:
    """What an assistant asks the participant, in place of an action."""

    text: str


@dataclass(frozen=True)
class AskingRequest(AssistantRequest[Reply | Question]):
    """One of those three requests, to which the assistant may also reply with a question."""

    usual: AssistantRequest[Reply]


@dataclass(frozen=True)
class ChatReply:
    """The words with which an assistant ends its turn in a chat: its own, or a stock reply."""

    text: str = ""
    code: StockReply | None = None


@dataclass(frozen=True)
class ChatMoveRequest(AssistantRequest[Prediction | Question | ChatReply]):
    """Asks for the next move in a chat. `attempts` has all of the trial's, among which its messages belong.

    `sample` counts from 1 where an assistant that `varies` is asked again.
    """

    turn: Turn
    attempts: Sequence[Attempt]
    must_reply: bool = False
    may_ask: bool = False
    sample: int = 0


# For an assistant that `varies`


@dataclass(frozen=True)
class SampleRequest(AssistantRequest[Prediction]):
    """Asks for an action again, to see whether the assistant agrees with itself. `number` counts from 1."""

    repeats: ActionRequest | FreeActionRequest
    number: int


# For an assistant that `writes_plans`


@dataclass(frozen=True)
class PlanRequest(AssistantRequest[Plan]):
    """Asks for a whole plan."""

    brief: Brief


@dataclass(frozen=True)
class StagesRequest(AssistantRequest[Plan]):
    """Asks for a hierarchical plan, whose steps are stages that are broken down later."""

    brief: Brief


@dataclass(frozen=True)
class BreakDownRequest(AssistantRequest[list[Step]]):
    """Asks for the steps of one stage. `handed_over` holds the last result of each earlier stage."""

    brief: Brief
    stage: str
    handed_over: Sequence[Attempt]


@dataclass(frozen=True)
class NextStepRequest(AssistantRequest[Step | None]):
    """Asks for the next step alone. None says that the task is done.

    `deleted` holds the text of steps that the participant has taken out.
    """

    brief: Brief
    done: Sequence[Attempt]
    deleted: Sequence[str]


@dataclass(frozen=True)
class LabelledPlanRequest(AssistantRequest[Plan]):
    """Asks for a plan that will not be run, whose steps name their tools in square brackets.

    `tools` holds the name and the description of each. With none, any tool will do.
    """

    request: str
    today: date
    tools: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class QuestionPlansRequest(AssistantRequest[list[list[str]]]):
    """Asks for the steps of two different plans that help a person to answer a question."""

    question: str
    language: str = ENGLISH


# For an assistant that `chooses`


@dataclass(frozen=True)
class ModeChoice:
    mode: ExecutorName
    reason: str


@dataclass(frozen=True)
class ModeRequest(AssistantRequest[ModeChoice]):
    """Asks which mode suits a task."""

    brief: Brief


@dataclass(frozen=True)
class BranchChoice:
    index: int
    reason: str


@dataclass(frozen=True)
class BranchRequest(AssistantRequest[BranchChoice]):
    """Asks which of a search's branches meets the task best, given what each did."""

    brief: Brief
    branches: Sequence[Sequence[Attempt]]


# For an assistant that `calls_model` and has a persona


@dataclass(frozen=True)
class RemarkRequest(AssistantRequest[str]):
    """Asks for a message about one attempt, or else about the plan or all that is done."""

    brief: Brief
    occasion: Occasion
    plan: Plan
    done: Sequence[Attempt]
    attempt: Attempt | None


# For an assistant that `calls_model`, which then stands in for a rater or a participant


@dataclass(frozen=True)
class ProposedRating:
    quality: int
    reason: str


@dataclass(frozen=True)
class RatingRequest(AssistantRequest[ProposedRating]):
    """Asks for a plan's quality by the raters' rubric."""

    brief: Brief
    plan: Plan


@dataclass(frozen=True)
class PreferenceRequest(AssistantRequest[QuestionPlan | None]):
    """Asks which of two plans would help a person more. None says that the answer was unreadable."""

    question: str
    first: QuestionPlan
    second: QuestionPlan


@dataclass(frozen=True)
class AnswerRequest(AssistantRequest[str]):
    """Asks for the answer to a question, found by following a plan with the participants' tools."""

    question: str
    plan: QuestionPlan
    library: Library


def meaning(prediction: Prediction, actions: Mapping[str, Action], today: date) -> object:
    """A value that is equal for two predictions of one call, however the call's values are spelled."""
    call = prediction.call
    if prediction.kind != "action" or call is None:
        return None
    return call.action, actions[call.action].shown(call.arguments, today)
