"""The stages of a trial, each with whom it awaits. A design of oversight can add stages of its own."""

from enum import Enum, StrEnum, auto
from typing import Self


class Awaits(Enum):
    PARTICIPANT = auto()
    ASSISTANT = auto()
    WORLD = auto()
    # The rules move the trial on at once.
    NOBODY = auto()


class AnyStage(StrEnum):
    """The base of every enum of stages. A member is written as its name on pages, and whom it awaits."""

    awaits: Awaits

    def __new__(cls, name: str, awaits: Awaits) -> Self:
        stage = str.__new__(cls, name)
        stage._value_ = name
        stage.awaits = awaits
        return stage


class Stage(AnyStage):
    # Before execution.
    ASKING = "asking", Awaits.PARTICIPANT
    ROUTING = "routing", Awaits.ASSISTANT
    PLANNING = "planning", Awaits.ASSISTANT
    EDITING = "editing", Awaits.PARTICIPANT
    PLAN_QUESTIONS = "plan_questions", Awaits.PARTICIPANT
    # Finding the next step.
    BETWEEN_STEPS = "between_steps", Awaits.NOBODY
    DECLARING = "declaring", Awaits.ASSISTANT
    REVISING = "revising", Awaits.PARTICIPANT
    # A search on copies of the world.
    PROPOSING = "proposing", Awaits.ASSISTANT
    TRYING = "trying", Awaits.WORLD
    JUDGING = "judging", Awaits.ASSISTANT
    # One step.
    PREDICTING = "predicting", Awaits.ASSISTANT
    DECIDING = "deciding", Awaits.PARTICIPANT
    RUNNING = "running", Awaits.WORLD
    REVIEWING = "reviewing", Awaits.PARTICIPANT
    # After execution.
    SCORING = "scoring", Awaits.WORLD
    EXECUTION_QUESTIONS = "execution_questions", Awaits.PARTICIPANT
    DONE = "done", Awaits.NOBODY


BEFORE_EXECUTION = (Stage.ASKING, Stage.ROUTING, Stage.PLANNING, Stage.EDITING, Stage.PLAN_QUESTIONS)
IN_THE_EDITOR = (Stage.EDITING, Stage.REVISING)
# The newest action is shown, before or after it has run.
AT_AN_ACTION = (Stage.DECIDING, Stage.REVIEWING)
AT_QUESTIONS = (Stage.PLAN_QUESTIONS, Stage.EXECUTION_QUESTIONS)
