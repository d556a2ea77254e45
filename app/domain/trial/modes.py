"""The ways in which an assistant can work through a task, and what each can do.

Rules ask these abilities, and never test a mode's name. Each executor's own rules are in `executors/`.
"""

from dataclasses import dataclass
from typing import Literal, get_args

from app.domain.phrases import _
from app.domain.value_labels import Labels

ExecutorName = Literal["predefined", "sequential", "hierarchical", "search"]
Mode = Literal[ExecutorName, "routed", "plan_react", "chat"]
# Those among which a routed trial's assistant may choose.
EXECUTORS: tuple[ExecutorName, ...] = get_args(ExecutorName)
ALL_MODES: tuple[Mode, ...] = get_args(Mode)
# Those in which the assistant plans. An evaluation compares these, unless it is given others.
PLANNING_MODES: tuple[Mode, ...] = (*EXECUTORS, "routed", "plan_react")
MODE_LABELS = Labels(
    predefined="Plan everything first, then follow the plan",
    sequential="Decide one step at a time",
    hierarchical="Plan in stages",
    search="Try several ways on a copy, then carry out the best",
    routed="Let the assistant choose one of these four",
    plan_react="Write a plan, then act freely",
    chat="Chat, with no plan",
)


@dataclass(frozen=True)
class ModeAbilities:
    # How it is explained to a participant.
    explanation: str
    # The assistant first picks an executor, whose abilities then hold.
    routes: bool = False
    # It starts with no plan, and declares each step when the last has run.
    declares_each_step: bool = False
    # Its plan names stages, each of which is broken into steps when it is reached.
    has_stages: bool = False
    # It runs the plan as it is written, with one prediction for each step.
    runs_plan_as_written: bool = False
    # It tries the plan on copies of the world first.
    searches: bool = False
    # Its actions belong to none of the plan's steps.
    acts_freely: bool = False
    # It has no plan at all. It takes turns with the participant, who writes messages and ends the task.
    chats: bool = False

    @property
    def declares_steps_later(self) -> bool:
        return self.declares_each_step or self.has_stages

    @property
    def has_plan_of_actions(self) -> bool:
        """Whether there is sure to be a whole plan at the start, which can be rated or given a flaw."""
        return not (self.declares_steps_later or self.routes or self.chats)

    @property
    def knows_all_steps(self) -> bool:
        """Whether all the steps that will run are known before the first does."""
        return self.runs_plan_as_written or self.searches

    @property
    def open_ended(self) -> bool:
        """Whether the assistant goes on until it says that it is done, since no plan marks the end."""
        return self.declares_each_step or self.acts_freely

    @property
    def may_ask_for_lists(self) -> bool:
        """Whether it may ask for a list of limited length, which not every endpoint accepts in a schema."""
        return self.searches or self.has_stages or self.routes

    @property
    def calls_per_step(self) -> int:
        """Roughly, for an estimate of a study's cost."""
        return 1 if self.runs_plan_as_written or self.acts_freely else 2


MODE_ABILITIES: dict[Mode, ModeAbilities] = {
    "predefined": ModeAbilities(
        _("The assistant writes the whole plan first, and then carries it out as written."),
        runs_plan_as_written=True,
    ),
    "sequential": ModeAbilities(
        _("The assistant decides one step at a time, and looks at each result before it decides the next."),
        declares_each_step=True,
    ),
    "hierarchical": ModeAbilities(
        _("The assistant plans in stages. It works out the steps of a stage when it gets there."),
        has_stages=True,
    ),
    "search": ModeAbilities(
        _("The assistant tries its plan in several ways on a copy, and then carries out one of them."),
        searches=True,
    ),
    # Participants are told of the executor that it picks.
    "routed": ModeAbilities("", routes=True),
    "plan_react": ModeAbilities(
        _(
            "The assistant writes a plan, and then chooses each action as it goes."
            " It may depart from the plan."
        ),
        acts_freely=True,
    ),
    "chat": ModeAbilities(
        _("You and the assistant take turns. You write, and it acts and replies."),
        acts_freely=True,
        chats=True,
    ),
}
