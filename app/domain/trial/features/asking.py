"""Asking: the assistant may put a question in place of an action, and the trial waits for the answer.

It asks wherever it first works out a step's action, so in a search, a dry run or a preview too. Their actions
are carried out as they were tried, and a later question would come too late.
"""

from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.base import written
from app.domain.columns import Column
from app.domain.commands import Command
from app.domain.events import Event, ImpossibleEvent, Narration
from app.domain.phrases import _
from app.domain.trial.feature import Feature, History, LaunchWarning, Log, StudyOutline, count_column
from app.domain.trial.messages import MAX_MESSAGE_CHARACTERS, Author, Message, Spoken
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import FeatureState, Trial

QUESTION, ANSWER = "question", "answer"
_DECLINE = _("I would rather not say")


class AskingSettings(SettingsGroup):
    may_ask: bool = Field(
        False,
        title="The assistant may ask questions",
        description="It can put a question to the participant in place of an action",
    )
    questions_per_step: int = Field(
        2,
        ge=1,
        le=5,
        title="Maximum questions about one step",
        description="After so many, the assistant must act",
    )
    questions_per_trial: int = Field(
        5,
        ge=1,
        le=20,
        title="Maximum questions in a task",
        description="After so many, the assistant asks no more",
    )

    @classmethod
    def without_effect(cls, settings: TrialSettings) -> Iterator[str]:
        if not settings.of(cls).may_ask:
            yield from ("questions_per_step", "questions_per_trial")


class AskingStage(AnyStage):
    ANSWERING = "answering", Awaits.PARTICIPANT


class Inquiry(FeatureState):
    # The step that each question was about.
    steps: tuple[int | None, ...] = ()
    # The stage to which the newest question's answer leads back.
    then: Stage = Stage.PREDICTING
    # The numbers of the questions that they declined to answer, from 1.
    declined: tuple[int, ...] = ()


class AnswerQuestion(Command):
    do: Literal["answer_question"] = "answer_question"
    text: str


class DeclineQuestion(Command):
    do: Literal["decline_question"] = "decline_question"


class QuestionAsked(Spoken):
    type: Literal["question_asked"] = "question_asked"
    occasion: str = QUESTION

    def narrate(self) -> Narration:
        return Narration("The assistant asked", self.text)


class QuestionAnswered(Spoken):
    """They answered the assistant's question. Without a text, they declined to."""

    type: Literal["question_answered"] = "question_answered"
    author: Author = "participant"
    occasion: str = ANSWER

    def narrate(self) -> Narration:
        return Narration("Answered the assistant" if self.text else "Declined to answer", self.text)


class AskingView(NamedTuple):
    # The question that awaits an answer, if one does, and its number.
    question: str
    number: int
    most_questions: int


class Asking(Feature):
    template = "asking"
    settings = AskingSettings
    state = Inquiry
    stages = AskingStage
    events = (QuestionAsked, QuestionAnswered)
    commands = (AnswerQuestion, DeclineQuestion)

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(AskingSettings).may_ask

    def launch_warnings(self, study: StudyOutline) -> Iterator[LaunchWarning]:
        if not any(settings.assistant_abilities.follows_script for settings in study.settings):
            return
        if any(task.script.questions for task in study.tasks):
            yield LaunchWarning(
                "In asking, the scripted assistant only stands in for a model",
                "It puts only the questions in a task's script, and reads answers by its patterns."
                " Make the assistant a language model before you collect data.",
            )
        else:
            yield LaunchWarning(
                "The scripted assistant would never ask", "Give a task's script a question, or name a model."
            )

    def calls_per_step(self, settings: TrialSettings) -> int:
        return 1

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        match trial.stage, command:
            case AskingStage.ANSWERING, AnswerQuestion(text=text):
                return [QuestionAnswered(text=written(text, MAX_MESSAGE_CHARACTERS, "text"))]
            case AskingStage.ANSWERING, DeclineQuestion():
                return [QuestionAnswered(text="")]
        return None

    def sample_answer(self, setup: Setup, trial: Trial) -> Command | None:
        return DeclineQuestion() if trial.stage is AskingStage.ANSWERING else None

    def apply(self, trial: Trial, event: Event) -> Trial:
        inquiry = trial.state_of(Inquiry)
        match event:
            case QuestionAsked():
                asked = inquiry.but(steps=(*inquiry.steps, step_in_question(trial)), then=trial.stage)
                return trial.with_state(asked).but(stage=AskingStage.ANSWERING)
            case QuestionAnswered(text=""):
                declined = inquiry.but(declined=(*inquiry.declined, len(inquiry.steps)))
                return trial.with_state(declined).but(stage=inquiry.then)
            case QuestionAnswered():
                return trial.but(stage=inquiry.then)
        raise ImpossibleEvent(event)

    def shown(self, setup: Setup, trial: Trial) -> Trial:
        """A question that they declined is followed by the words of the button, which no log holds."""
        declined = trial.state_of(Inquiry).declined
        if not declined:
            return trial
        messages: list[Message] = []
        numbers = count(1)
        for message in trial.messages:
            messages.append(message)
            if message.occasion == QUESTION and next(numbers) in declined:
                messages.append(
                    message.but(sender="participant", author="participant", occasion=ANSWER, text=_DECLINE)
                )
        return trial.but(messages=tuple(messages))

    def view(self, setup: Setup, trial: Trial) -> AskingView:
        asked = [message.text for message in trial.messages if message.occasion == QUESTION]
        return AskingView(
            question=asked[-1] if trial.stage is AskingStage.ANSWERING else "",
            number=len(asked),
            most_questions=setup.settings.of(AskingSettings).questions_per_trial,
        )

    def own_columns(self) -> list[Column[History]]:
        return [
            count_column("questions_asked", "Questions that the assistant put to them", QuestionAsked),
            Column("questions_answered", "integer", "Those that they answered", _answered),
            Column("questions_declined", "integer", "Those that they declined to answer", _declined),
        ]


def may_ask_now(settings: TrialSettings, trial: Trial) -> bool:
    """Whether the assistant's turn may be a question. It needs one more call to use the answer."""
    own = settings.of(AskingSettings)
    if not own.may_ask or trial.calls + 1 >= settings.call_budget:
        return False
    steps = trial.state_of(Inquiry).steps
    if len(steps) >= own.questions_per_trial:
        return False
    return steps.count(step_in_question(trial)) < own.questions_per_step


def step_in_question(trial: Trial) -> int | None:
    if trial.search and trial.stage is Stage.PROPOSING:
        return trial.search.step
    return trial.step


def _answered(history: History) -> int:
    return len([answer for answer in history.events(QuestionAnswered) if answer.text])


def _declined(history: History) -> int:
    return len(history.events(QuestionAnswered)) - _answered(history)
