"""The state of one trial."""

from typing import Literal

from pydantic import Field

from app.domain.base import Value
from app.domain.participation import events as e
from app.domain.plans.tree import Line, Plan, Step
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.fidelity import UNREACHED
from app.domain.tasks.scoring import Scores
from app.domain.tasks.task import Call
from app.domain.trial.attempts import Attempt, Prediction
from app.domain.trial.modes import STEPWISE, Mode
from app.domain.trial.search import Search

Stage = Literal[
    "asking",
    "routing",
    "planning",
    "editing",
    "plan_questions",
    "between_steps",
    "declaring",
    "revising",
    "proposing",
    "trying",
    "judging",
    "previewing",
    "guessing",
    "predicting",
    "sampling",
    "deciding",
    "running",
    "reviewing",
    "scoring",
    "execution_questions",
    "done",
    "outcome",
]
NO_PLAN = Plan(steps=())
PLAN_TRIES = 3


class Trial(Value):
    """`mode` is the executor, once a routed trial has one. `baseline` is the plan as a revision found it.

    `judged` is the plan of the plan questions, if it may have changed. `struck` says that `error` was shown.

    `reworked` has each primary step that the participant changed or deleted, as the assistant gave it, and
    None for each that they added.
    """

    task: str
    position: int
    mistake: bool | None
    world: e.WorldState
    stage: Stage = "planning"
    mode: Mode = "predefined"
    mode_reason: str = ""
    enforced: bool = False
    calls: int = 0
    declarations: int = 0
    baseline: Plan | None = None
    search: Search | None = None
    request: str | None = None
    unreadable_plans: int = 0
    initial_plan: Plan = NO_PLAN
    plan: Plan = NO_PLAN
    next_id: int = 1
    undo: int | None = None
    redo: int | None = None
    last_edit: tuple[e.EditKind, int | None] | None = None
    has_split: bool = False
    step: int | None = None
    world_before_action: e.WorldState | None = None
    attempts: tuple[Attempt, ...] = ()
    writing: tuple[str, ...] = ()
    judged: Plan | None = None
    own_revision: bool = False
    reworked: dict[int, Step | None] = Field(default_factory=dict)
    reordered: bool = False
    # The first suggestion for each step when they revised a dry run, and the steps that they added in answer.
    suggested: dict[int, Prediction] = Field(default_factory=dict)
    late_steps: tuple[int, ...] = ()
    guesses: dict[int, Call | None] = Field(default_factory=dict)
    samples: tuple[bool, ...] = ()
    error: PlantedError | None = None
    struck: bool = False
    # The plan before a flaw was planted in it.
    unflawed: Plan | None = None
    # The step as it read when a wrong action first came, and each wrong call with the one that it displaced.
    struck_step: Step | None = None
    displaced: tuple[tuple[Call, Call], ...] = ()
    # How many attempts had been made when a dry run first showed a wrong action.
    attempts_before_dry_error: int | None = None
    # The index of the attempt that a service's fault hits.
    struck_attempt: int | None = None
    finish: e.Finish | None = None
    scores: Scores | None = None

    @property
    def awaits(self) -> Literal["participant", "assistant", "world"]:
        if self.stage in (
            "routing",
            "planning",
            "declaring",
            "proposing",
            "judging",
            "predicting",
            "sampling",
        ):
            return "assistant"
        return "world" if self.stage in ("trying", "running", "scoring") else "participant"

    @property
    def begun(self) -> list[int]:
        return list(dict.fromkeys(attempt.step for attempt in self.attempts if not attempt.void))

    @property
    def remaining(self) -> list[Step]:
        begun = set(self.begun)
        return [step for step in self.plan.steps if step.id not in begun]

    @property
    def agenda(self) -> list[Line]:
        """The steps that attempts belong to. Free actions belong to none of the plan's."""
        if self.mode != "plan_react":
            return self.plan.primaries
        ids = dict.fromkeys(filter(None, (*self.begun, self.step)))
        return [Line((index,), Step(id=each, text="")) for index, each in enumerate(ids)]

    @property
    def rated_plan(self) -> Plan | None:
        """The plan of actions that the plan questions are about, if there is one."""
        return None if self.mode in STEPWISE else self.judged or self.plan

    @property
    def intended(self) -> list[str | None]:
        staged = self.mode == "hierarchical"
        return [UNREACHED if staged and not step.part_of else step.intends for step in self.plan.steps]

    @property
    def kept(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.fate == "kept"]

    @property
    def scored(self) -> list[Attempt]:
        """Replayed on a fresh world, these give the trial's own."""
        return [attempt for attempt in self.attempts if attempt.scored]

    @property
    def deleted(self) -> list[Step]:
        """The assistant's primary steps that the participant has taken out."""
        present = {line.step.id for line in self.plan.lines}
        return [step for each, step in self.reworked.items() if step and each not in present]

    @property
    def line(self) -> Line:
        """The primary step that is being executed."""
        return next(line for line in self.agenda if line.step.id == self.step)

    @property
    def foreseen(self) -> Prediction | None:
        """The action for this step, if a search has settled it already."""
        if self.stage == "predicting" and self.search and self.step:
            return self.search.foreseen(self.attempts, self.step)
        return None

    @property
    def runs_as_accepted(self) -> bool:
        """They accepted a dry run, and nothing has gone otherwise so far."""
        return bool(self.search and self.search.accepted and self.search.holds_for(self.attempts))

    @property
    def step_attempts(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.step == self.step and not attempt.void]

    def unplanted(self, prediction: Prediction) -> Prediction:
        """What the assistant itself had suggested."""
        if not prediction.planted:
            return prediction
        own = next(own for wrong, own in self.displaced if wrong == prediction.call)
        return prediction.but(call=own, planted=False)

    def objected_to(self, index: int) -> bool:
        """Whether the participant criticised this attempt, skipped it or put another call in its place."""
        attempt, later = self.attempts[index], self.attempts[index + 1 :]
        if attempt.comment or attempt.fate == "skipped":
            return True
        return bool(later) and later[0].source == "participant" and not later[0].as_suggested

    def with_last(self, **changes: object) -> "Trial":
        return self.but(attempts=(*self.attempts[:-1], self.attempts[-1].but(**changes)))

    def with_new(self, source: Literal["assistant", "participant"], prediction: Prediction) -> "Trial":
        attempt = Attempt(step=self.line.step.id, source=source, prediction=prediction)
        return self.but(attempts=(*self.attempts, attempt))

    def with_plan(self, plan: Plan) -> "Trial":
        return self.but(plan=plan, next_id=max([self.next_id, *(line.step.id + 1 for line in plan.lines)]))
