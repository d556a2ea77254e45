"""Everything that can happen to a participant. An event carries its results, so replay computes nothing.

A new field needs a default. Any other change to an event needs an upcaster, in `upcasting.py`.
"""

from datetime import datetime
from operator import not_
from typing import Annotated, Literal, get_args

from pydantic import Field, JsonValue, TypeAdapter

from app.domain.base import Value
from app.domain.plans.tree import Plan, Step
from app.domain.question_tasks.question import Passage
from app.domain.study.assignment import Slot
from app.domain.tasks.errors import Kind, PlantedError
from app.domain.tasks.fidelity import Fidelity
from app.domain.tasks.scoring import Failure, Scores
from app.domain.tasks.task import Call
from app.domain.trial.attempts import Certainty, Outcome, Prediction
from app.domain.trial.modes import Executor, Mode
from app.domain.trial.search import Node
from app.domain.values import Answers, Levels

WorldState = dict[str, JsonValue]
Actor = Literal["participant", "automatic"]
Ending = Literal[
    "completed", "screened_out", "failed_checks", "technical_failure", "missed_sitting", "withdrawn", "erased"
]
UNDER_WAY = ("in_progress", "between_sittings")
STATUSES: tuple[str, ...] = (*UNDER_WAY, *get_args(Ending))
EditKind = Literal["edit", "add", "delete", "split", "move", "undo", "redo", "reset"]
PlanSource = Literal["fixed", "live", "fallback"]
AttemptOutcome = Literal["correct", "timed_out", "gave_up", "swapped", "reported"]
Finish = Literal["done", "step_budget", "call_budget", "unreadable", "participant"]


class Reply(Value):
    """An event that may come from a model's answer, and then names the call."""

    llm_call: int | None = None


class Enrolled(Value):
    """`consent` is the version of the text that they agreed to. Only a bot has a `persona`."""

    type: Literal["enrolled"] = "enrolled"
    consent: str = ""
    persona: str | None = None
    levels: Levels
    schedule: tuple[Slot, ...]
    questions: tuple[str, ...] = ()
    seed: int


class PageOpened(Value):
    type: Literal["page_opened"] = "page_opened"
    page: int
    name: str


class PageFinished(Value):
    type: Literal["page_finished"] = "page_finished"


class Answered(Value):
    """A questionnaire page's answers. `failed` names the checks that they fail."""

    type: Literal["answered"] = "answered"
    questionnaire: str
    answers: Answers
    failed: tuple[str, ...]


class AttentionFailed(Value):
    """`excludes` says that this failure is one too many for the analysis, and so frees their place."""

    type: Literal["attention_failed"] = "attention_failed"
    item: str
    excludes: bool


class Noticed(Value):
    """What the browser reports of the time since the last click, where the study records it."""

    type: Literal["noticed"] = "noticed"
    focus_losses: int = Field(0, ge=0, le=10**6)
    seconds_away: float = Field(0, ge=0, le=10**8)
    pastes: int = Field(0, ge=0, le=10**6)
    pasted_characters: int = Field(0, ge=0, le=10**9)


class Ended(Value):
    type: Literal["ended"] = "ended"
    ending: Ending


class TrialStarted(Value):
    """Position 0 is the practice task. `mistake` is the scripted assistant's draw, where there is one."""

    type: Literal["trial_started"] = "trial_started"
    task: str
    position: int
    levels: Levels
    assistant: str
    mistake: bool | None
    world: WorldState
    open: bool = False
    mode: Mode = "predefined"
    enforced: bool = False
    error: PlantedError | None = None
    # Those of the task's actions that change the world.
    writing: tuple[str, ...] = ()


class RequestWritten(Value):
    type: Literal["request_written"] = "request_written"
    request: str


class ModeDeclared(Reply):
    type: Literal["mode_declared"] = "mode_declared"
    mode: Executor
    source: Literal["model", "default"]
    reason: str


class PlanUnreadable(Reply):
    type: Literal["plan_unreadable"] = "plan_unreadable"
    reason: str


class PlanProposed(Reply):
    type: Literal["plan_proposed"] = "plan_proposed"
    plan: Plan
    source: PlanSource


class StepsWanted(Value):
    type: Literal["steps_wanted"] = "steps_wanted"


class StepsDeclared(Reply):
    """They take the place of the step `stage`, or else come at the plan's end."""

    type: Literal["steps_declared"] = "steps_declared"
    steps: tuple[Step, ...]
    stage: int | None = None
    source: PlanSource


class PlanEdited(Value):
    """The undo and redo stacks are chains of these events, linked by `seq`, so the state stays small.

    `undo` and `redo` are the tops of the stacks after this edit; `below` is the edit under this one.
    """

    type: Literal["plan_edited"] = "plan_edited"
    edit: EditKind
    step: int | None
    before: Plan
    after: Plan
    undo: int | None
    redo: int | None
    below: int | None


class PlanAccepted(Value):
    type: Literal["plan_accepted"] = "plan_accepted"
    by: Actor


class PlanReopened(Value):
    type: Literal["plan_reopened"] = "plan_reopened"


class TrialAnswered(Value):
    type: Literal["trial_answered"] = "trial_answered"
    about: Literal["plan", "execution"]
    answers: Answers
    failed: tuple[str, ...]


class SearchBegan(Value):
    type: Literal["search_began"] = "search_began"
    steps: tuple[int, ...]
    dry: bool = False


class CandidatesProposed(Reply):
    type: Literal["candidates_proposed"] = "candidates_proposed"
    candidates: tuple[Prediction, ...]


class CandidatesTried(Value):
    """It carries no world, since the copies are thrown away."""

    type: Literal["candidates_tried"] = "candidates_tried"
    nodes: tuple[Node, ...]
    frontier: tuple[int, ...]
    whole: tuple[int, ...]


class BranchChosen(Reply):
    type: Literal["branch_chosen"] = "branch_chosen"
    end: int
    by: Literal["judge", "default"]
    reason: str = ""


class StepStarted(Value):
    type: Literal["step_started"] = "step_started"
    step: int


class ActionPredicted(Reply):
    type: Literal["action_predicted"] = "action_predicted"
    prediction: Prediction


class PredictionRefused(Value):
    """It departed from the plan, and the assistant is asked again."""

    type: Literal["prediction_refused"] = "prediction_refused"


class ActionApproved(Value):
    type: Literal["action_approved"] = "action_approved"
    by: Actor


class FeedbackGiven(Value):
    type: Literal["feedback_given"] = "feedback_given"
    comment: str


class ActionSpecified(Value):
    type: Literal["action_specified"] = "action_specified"
    call: Call


class ActionRan(Value):
    """`world` is present only if the call changed it."""

    type: Literal["action_ran"] = "action_ran"
    outcome: Outcome
    world: WorldState | None
    # A specified call means the same as the suggestion that it replaced.
    as_suggested: bool = Field(False, exclude_if=not_)


class StepRetried(Value):
    """`world` is the world as it was before the step, if the undone call changed it."""

    type: Literal["step_retried"] = "step_retried"
    comment: str
    world: WorldState | None


class StepFinished(Value):
    type: Literal["step_finished"] = "step_finished"
    by: Actor
    skipped: bool = False


class ExecutionFinished(Reply):
    type: Literal["execution_finished"] = "execution_finished"
    reason: Finish = "done"


class TrialScored(Value):
    """An open task has no scores. `unaided` scores the assistant's first suggestion at every step."""

    type: Literal["trial_scored"] = "trial_scored"
    scores: Scores | None
    facts: tuple[str, ...]
    unaided: Scores | None = None
    failure: Failure | None = None
    fidelity: Fidelity | None = None


class DryRunOffered(Value):
    type: Literal["dry_run_offered"] = "dry_run_offered"


class DryRunJudged(Value):
    """They accepted exactly its actions, or chose to step through them."""

    type: Literal["dry_run_judged"] = "dry_run_judged"
    accepted: bool


class RevisionBegan(Value):
    type: Literal["revision_began"] = "revision_began"


class WentBack(Value):
    """`world` is the world as it was before that step."""

    type: Literal["went_back"] = "went_back"
    step: int
    world: WorldState


class GuessWanted(Value):
    type: Literal["guess_wanted"] = "guess_wanted"


class GuessMade(Value):
    """What they would do, before they see the assistant's choice. It is never run."""

    type: Literal["guess_made"] = "guess_made"
    call: Call | None


class SampleWanted(Value):
    type: Literal["sample_wanted"] = "sample_wanted"


class SampleDrawn(Reply):
    type: Literal["sample_drawn"] = "sample_drawn"
    prediction: Prediction
    agrees: bool


class CertaintyFound(Value):
    type: Literal["certainty_found"] = "certainty_found"
    certainty: Certainty


class ErrorPlanted(Value):
    """`plan` and `predictions` are shown in place of the event before. `outcome` is what a fault replaces."""

    type: Literal["error_planted"] = "error_planted"
    kind: Kind
    plan: Plan | None = None
    step: Step | None = None
    predictions: tuple[Prediction, ...] = ()
    outcome: Outcome | None = None


class OutcomeShown(Value):
    type: Literal["outcome_shown"] = "outcome_shown"
    right: bool


class SittingEnded(Value):
    type: Literal["sitting_ended"] = "sitting_ended"
    sitting: int
    opens_at: datetime
    closes_at: datetime


class PlansShown(Value):
    type: Literal["plans_shown"] = "plans_shown"
    about: Literal["question", "task"]
    id: str
    position: int
    left: str
    right: str


class PlanPreferred(Value):
    type: Literal["plan_preferred"] = "plan_preferred"
    choice: Literal["a", "b", "tie"]
    plan: str | None


class AttemptStarted(Value):
    type: Literal["attempt_started"] = "attempt_started"
    question: str
    position: int
    plan: str
    at: datetime
    deadline: datetime


class StepShown(Value):
    type: Literal["step_shown"] = "step_shown"
    step: int


class ResultWritten(Value):
    type: Literal["result_written"] = "result_written"
    step: int
    text: str


class Calculated(Value):
    type: Literal["calculated"] = "calculated"
    expression: str
    value: str = ""
    error: str = ""


class Searched(Value):
    type: Literal["searched"] = "searched"
    query: str
    hits: tuple[Passage, ...]


class AnswerJudged(Value):
    type: Literal["answer_judged"] = "answer_judged"
    answer: str
    correct: bool


class AttemptEnded(Value):
    type: Literal["attempt_ended"] = "attempt_ended"
    question: str
    plan: str
    outcome: AttemptOutcome
    seconds: float
    comment: str = ""


Event = (
    Enrolled
    | PageOpened
    | PageFinished
    | Answered
    | AttentionFailed
    | Noticed
    | Ended
    | TrialStarted
    | RequestWritten
    | ModeDeclared
    | StepsWanted
    | StepsDeclared
    | PlanUnreadable
    | PlanProposed
    | PlanEdited
    | PlanAccepted
    | PlanReopened
    | TrialAnswered
    | SearchBegan
    | CandidatesProposed
    | CandidatesTried
    | BranchChosen
    | StepStarted
    | ActionPredicted
    | PredictionRefused
    | ActionApproved
    | FeedbackGiven
    | ActionSpecified
    | ActionRan
    | StepRetried
    | StepFinished
    | ExecutionFinished
    | TrialScored
    | DryRunOffered
    | DryRunJudged
    | RevisionBegan
    | WentBack
    | GuessWanted
    | GuessMade
    | SampleWanted
    | SampleDrawn
    | CertaintyFound
    | ErrorPlanted
    | OutcomeShown
    | SittingEnded
    | PlansShown
    | PlanPreferred
    | AttemptStarted
    | StepShown
    | ResultWritten
    | Calculated
    | Searched
    | AnswerJudged
    | AttemptEnded
)
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])
