"""What can happen in any trial. A design of oversight declares its own events, in its own module."""

from operator import not_
from typing import Literal, NamedTuple

from pydantic import Field, JsonValue, SerializeAsAny

from app.domain.events import Event, Narration
from app.domain.plans.changes import PlanChange
from app.domain.plans.tree import Plan, Step
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.fidelity import Fidelity
from app.domain.tasks.scoring import Failure, Scores
from app.domain.tasks.task import Call
from app.domain.trial.attempts import Outcome
from app.domain.trial.modes import ExecutorName, Mode
from app.domain.trial.predictions import Origin, Prediction
from app.domain.trial.search import Node
from app.domain.values import Answers, Levels

# Written out by its declared type, every value in it would cost a call into Python at each click.
WorldState = SerializeAsAny[dict[str, JsonValue]]
Actor = Literal["participant", "automatic"]
EditKind = Literal["edit", "add", "delete", "split", "move", "undo", "redo", "reset"]
PlanSource = Literal["fixed", "live", "fallback"]
Finish = Literal["done", "step_budget", "call_budget", "unreadable", "participant"]

_EDITS: dict[EditKind, str] = {
    "edit": "Reworded a step",
    "add": "Added a step",
    "delete": "Deleted a step",
    "split": "Split a block",
    "move": "Moved a step",
    "undo": "Undid an edit",
    "redo": "Redid an edit",
    "reset": "Reset the plan",
}


class Reply(Event):
    """An event that may come from a model's answer, and then names the call."""

    llm_call: int | None = None
    # A pinned reply has these two.
    question: str | None = Field(None, exclude_if=not_)
    origin: Origin | None = Field(None, exclude_if=not_)


class TrialStarted(Event):
    type: Literal["trial_started"] = "trial_started"
    task: str
    # The practice task has 0.
    position: int
    levels: Levels
    assistant: str
    # Whether the scripted assistant makes the task's mistake, if it has one.
    mistake: bool | None
    world: WorldState
    open: bool = False
    mode: Mode = "predefined"
    enforced: bool = False
    error: PlantedError | None = None
    # Those of the task's actions that change the world.
    writing: tuple[str, ...] = ()
    uncertainty_seed: int | None = Field(None, exclude_if=lambda seed: seed is None)


class RequestWritten(Event):
    type: Literal["request_written"] = "request_written"
    request: str

    def narrate(self) -> Narration:
        return Narration("Wrote a request", self.request)


class ModeDeclared(Reply):
    type: Literal["mode_declared"] = "mode_declared"
    mode: ExecutorName
    source: Literal["model", "default"]
    reason: str

    def narrate(self) -> Narration:
        if self.source == "model":
            return Narration(f"The assistant chose mode {self.mode}", self.reason)
        return Narration(f"Mode {self.mode} was taken by default", self.reason)


class PlanUnreadable(Reply):
    type: Literal["plan_unreadable"] = "plan_unreadable"
    reason: str

    def narrate(self) -> Narration:
        return Narration("The assistant's plan could not be read", self.reason)


class PlanProposed(Reply):
    type: Literal["plan_proposed"] = "plan_proposed"
    plan: Plan
    source: PlanSource

    def narrate(self) -> Narration:
        return Narration("The assistant wrote a plan")


class StepsWanted(Event):
    type: Literal["steps_wanted"] = "steps_wanted"


class StepsDeclared(Reply):
    """New steps, which take the place of the step `stage`, or else come at the plan's end."""

    type: Literal["steps_declared"] = "steps_declared"
    steps: tuple[Step, ...]
    stage: int | None = None
    source: PlanSource

    def narrate(self) -> Narration:
        return Narration(
            "The assistant declared what comes next", "\n".join(step.text for step in self.steps)
        )


class Split(NamedTuple):
    """The ids of two primary steps. The first keeps that of the block that was split."""

    first: int
    second: int


class PlanEdited(Event):
    """One use of the plan editor.

    The undo and redo stacks are chains of these events, linked by their places in the log, so that the state
    stays small. `undo` and `redo` are the tops of the stacks after this edit; `below` is the edit under it.
    """

    type: Literal["plan_edited"] = "plan_edited"
    edit: EditKind
    step: int | None
    change: PlanChange
    undo: int | None
    redo: int | None
    below: int | None

    def narrate(self) -> Narration:
        return Narration(_EDITS[self.edit])

    def split_in(self, edited: Plan) -> Split | None:
        """The two blocks that it has made of one, if it is a split."""
        if self.edit != "split" or self.step is None:
            return None
        blocks = [step.id for step in edited.steps]
        return Split(first=blocks[blocks.index(self.step) - 1], second=self.step)


class PlanAccepted(Event):
    type: Literal["plan_accepted"] = "plan_accepted"
    by: Actor

    def narrate(self) -> Narration:
        return Narration("Accepted the plan")


class PlanReopened(Event):
    type: Literal["plan_reopened"] = "plan_reopened"

    def narrate(self) -> Narration:
        return Narration("Went back to editing")


class TrialAnswered(Event):
    type: Literal["trial_answered"] = "trial_answered"
    about: Literal["plan", "execution"]
    answers: Answers
    failed: tuple[str, ...]
    # How the items were shown, under keys such as `risk.shown`. The export reads it along with the answers.
    presentation: Answers = Field(default_factory=dict, exclude_if=not_)

    def narrate(self) -> Narration:
        if not self.answers:
            return Narration(f"Went on from the {self.about}")
        return Narration(f"Answered the {self.about} questions")


class SearchBegan(Event):
    type: Literal["search_began"] = "search_began"
    steps: tuple[int, ...]
    dry: bool = False

    def narrate(self) -> Narration:
        return Narration("Asked for new predictions")


class CandidatesProposed(Reply):
    type: Literal["candidates_proposed"] = "candidates_proposed"
    candidates: tuple[Prediction, ...]

    def narrate(self) -> Narration:
        actions = [candidate.call.action for candidate in self.candidates if candidate.call]
        return Narration("The assistant tried a step on a copy", ", ".join(actions))


class CandidatesTried(Event):
    """What the candidates did on copies of the world. It carries no world, since they are thrown away."""

    type: Literal["candidates_tried"] = "candidates_tried"
    nodes: tuple[Node, ...]
    frontier: tuple[int, ...]
    whole: tuple[int, ...]


class BranchChosen(Reply):
    type: Literal["branch_chosen"] = "branch_chosen"
    end: int
    by: Literal["judge", "default"]
    reason: str = ""

    def narrate(self) -> Narration:
        if self.by == "judge":
            return Narration("The judge chose a branch", self.reason)
        return Narration("The first branch was taken", self.reason)


class StepStarted(Event):
    type: Literal["step_started"] = "step_started"
    step: int
    # It answers a message that the participant wrote once they had seen the assistant at work.
    late: bool = Field(False, exclude_if=not_)


class ActionPredicted(Reply):
    type: Literal["action_predicted"] = "action_predicted"
    prediction: Prediction

    def narrate(self) -> Narration:
        call = self.prediction.call
        action = call.action if call else "no action"
        return Narration(f"The assistant suggested {action}", self.prediction.reason)


class PredictionRefused(Event):
    """The prediction departed from the plan, and the assistant is asked again."""

    type: Literal["prediction_refused"] = "prediction_refused"


class ActionApproved(Event):
    type: Literal["action_approved"] = "action_approved"
    by: Actor

    def narrate(self) -> Narration:
        return Narration("Chose Proceed")


class FeedbackGiven(Event):
    type: Literal["feedback_given"] = "feedback_given"
    comment: str

    def narrate(self) -> Narration:
        return Narration("Gave feedback", self.comment)


class ActionSpecified(Event):
    type: Literal["action_specified"] = "action_specified"
    call: Call

    def narrate(self) -> Narration:
        return Narration(f"Specified {self.call.action}")


class ActionRan(Event):
    type: Literal["action_ran"] = "action_ran"
    outcome: Outcome
    # Present only if the call changed it.
    world: WorldState | None
    # A specified call means the same as the suggestion that it replaced.
    as_suggested: bool = Field(False, exclude_if=not_)


class StepRetried(Event):
    type: Literal["step_retried"] = "step_retried"
    comment: str
    # The world as it was before the step, if the call changed it and is taken back.
    world: WorldState | None

    def narrate(self) -> Narration:
        return Narration("Tried the step again", self.comment)


class StepFinished(Event):
    type: Literal["step_finished"] = "step_finished"
    by: Actor
    skipped: bool = False

    def narrate(self) -> Narration:
        return Narration("Skipped the step" if self.skipped else "Chose Next step")


class ExecutionFinished(Reply):
    type: Literal["execution_finished"] = "execution_finished"
    reason: Finish = "done"

    @property
    def explains_click(self) -> bool:
        return self.reason == "participant"

    def narrate(self) -> Narration:
        if self.reason == "participant":
            return Narration("Ended the task")
        return Narration("The assistant said that it was done")


class TrialScored(Event):
    type: Literal["trial_scored"] = "trial_scored"
    # An open task has none.
    scores: Scores | None
    facts: tuple[str, ...]
    # The scores of the assistant's first suggestion at every step.
    unaided: Scores | None = None
    failure: Failure | None = None
    fidelity: Fidelity | None = None


EVENTS: tuple[type[Event], ...] = (
    TrialStarted,
    RequestWritten,
    ModeDeclared,
    PlanUnreadable,
    PlanProposed,
    StepsWanted,
    StepsDeclared,
    PlanEdited,
    PlanAccepted,
    PlanReopened,
    TrialAnswered,
    SearchBegan,
    CandidatesProposed,
    CandidatesTried,
    BranchChosen,
    StepStarted,
    ActionPredicted,
    PredictionRefused,
    ActionApproved,
    FeedbackGiven,
    ActionSpecified,
    ActionRan,
    StepRetried,
    StepFinished,
    ExecutionFinished,
    TrialScored,
)
