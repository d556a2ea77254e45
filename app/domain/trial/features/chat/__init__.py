"""Chat, the baseline without a plan: the participant writes, and the assistant acts and then replies.

It is on in `mode: chat`. Each action is a step like any other, so approval, planted errors and scoring apply.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from app.domain.base import Refused, written
from app.domain.columns import Column
from app.domain.commands import Command
from app.domain.events import Event
from app.domain.phrases import _
from app.domain.trial.events import ExecutionFinished, TrialStarted
from app.domain.trial.feature import Feature, History, LaunchWarning, Log, StudyOutline
from app.domain.trial.features.chat.state import (
    CHAT,
    REQUEST,
    STOCK_REPLIES,
    ChatEnded,
    ChatReplied,
    ChatSent,
    ChatStage,
    Turns,
    after,
    steps_this_turn,
)
from app.domain.trial.features.checklist import ChecklistSettings
from app.domain.trial.features.plan_display import PlanDisplay
from app.domain.trial.messages import MAX_MESSAGE_CHARACTERS
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial
from app.domain.value_labels import Labels
from app.domain.values import AnyCase

MAX_TURNS = 50
MAX_ACTIONS_PER_TURN = 50
_AT_THE_LIMIT = _("This chat has reached its limit of messages.")


class ChatSettings(SettingsGroup):
    chat_opening: Annotated[
        Literal["request", "own"],
        AnyCase,
        Labels(request="The task's request", own="The participant's own words"),
    ] = Field(
        "request",
        title="First message of a chat",
        description="Whether the task's request is sent for the participant, or they put it themselves",
    )
    chat_turns: int = Field(
        10,
        ge=1,
        le=MAX_TURNS,
        title="Maximum messages in a chat",
        description="How many a participant may send in one task, counting the first",
    )
    chat_actions: int = Field(
        15,
        ge=1,
        le=MAX_ACTIONS_PER_TURN,
        title="Maximum actions between two replies",
        description="After so many, the assistant must reply in the chat",
    )

    @classmethod
    def without_effect(cls, settings: TrialSettings) -> Iterator[str]:
        if not settings.mode_abilities.chats:
            yield from cls.names()


class Send(Command):
    do: Literal["send"] = "send"
    text: str = ""


class EndChat(Command):
    do: Literal["end_chat"] = "end_chat"


class ChatView(NamedTuple):
    opening: bool
    chatting: bool
    # The first message is the task's request, so there is nothing to type.
    sends_request: bool
    sent: int
    most_turns: int
    most_characters: int


class Chat(Feature):
    template = "chat"
    settings = ChatSettings
    state = Turns
    stages = ChatStage
    events = (ChatSent, ChatReplied, ChatEnded)
    commands = (Send, EndChat)

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.mode_abilities.chats

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if settings.planning == "user":
            yield "planning must be automatic in mode chat, which has no plan to edit"
        if PlanDisplay().is_on(settings) or settings.of(ChecklistSettings).checklist in ("plan", "both"):
            yield "plan_display and a checklist for the plan need a plan, and mode chat has none"

    def launch_warnings(self, study: StudyOutline) -> Iterator[LaunchWarning]:
        if any(settings.assistant_abilities.follows_script for settings in study.settings):
            yield LaunchWarning(
                "In the chat, the scripted assistant only stands in for a model",
                "It follows each task's script, picks corrections out by keywords, and has a few stock"
                " replies. Make the assistant a language model before you collect data.",
            )

    def start(self, trial: Trial, event: TrialStarted) -> Trial:
        if trial.executor.chats and not event.open:
            return trial.but(stage=ChatStage.OPENING)
        return trial

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        """What they asked for in an open task is their first message."""
        if trial.stage is Stage.PLANNING and trial.request:
            return ChatSent(author="participant", occasion=REQUEST, text=trial.request)
        return None

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        match trial.stage, command:
            case ChatStage.OPENING, Send() if _sends_request(setup.settings):
                return [ChatSent(author="researcher", occasion=REQUEST, text=setup.task.request)]
            case ChatStage.OPENING, Send(text=text):
                return [_own_message(REQUEST, text)]
            case ChatStage.CHATTING, Send(text=text):
                if _is_at_the_limit(setup.settings, trial):
                    raise Refused(_AT_THE_LIMIT)
                return [_own_message(CHAT, text)]
            case ChatStage.CHATTING, EndChat():
                return [ChatEnded(), ExecutionFinished()]
        return None

    def sample_answer(self, setup: Setup, trial: Trial) -> Command | None:
        if trial.stage is ChatStage.OPENING:
            return Send(text=setup.task.request[:MAX_MESSAGE_CHARACTERS])
        return EndChat() if trial.stage is ChatStage.CHATTING else None

    def apply(self, trial: Trial, event: Event) -> Trial:
        return after(trial, event)

    def shown(self, setup: Setup, trial: Trial) -> Trial:
        """Stock replies become phrases, which the page translates."""
        messages = list(trial.messages)
        for place, code in trial.state_of(Turns).stock_replies.items():
            messages[place] = messages[place].but(text=STOCK_REPLIES[code])
        return trial.but(messages=tuple(messages))

    def view(self, setup: Setup, trial: Trial) -> ChatView:
        return ChatView(
            opening=trial.stage is ChatStage.OPENING,
            chatting=trial.stage is ChatStage.CHATTING,
            sends_request=_sends_request(setup.settings),
            sent=trial.state_of(Turns).count,
            most_turns=setup.settings.of(ChatSettings).chat_turns,
            most_characters=MAX_MESSAGE_CHARACTERS,
        )

    def own_columns(self) -> list[Column[History]]:
        return [
            Column(
                "chat_turns",
                "integer",
                "Messages that they sent in the chat, with the first; empty in other modes",
                _turns,
            ),
            Column(
                "chat_characters",
                "integer",
                "The length of those that they wrote themselves, in all",
                _characters,
            ),
            Column(
                "chat_later_actions",
                "integer",
                "Actions that ran and stood after they wrote again, once they had seen the assistant act",
                _later_actions,
            ),
            Column(
                "chat_limit_reached",
                "yes/no",
                "They sent as many messages as the study allows",
                _limit_reached,
            ),
        ]


def must_reply(settings: TrialSettings, trial: Trial) -> bool:
    """Whether the assistant has taken all the actions that one turn allows."""
    return steps_this_turn(trial) >= settings.of(ChatSettings).chat_actions


def _sends_request(settings: TrialSettings) -> bool:
    return settings.of(ChatSettings).chat_opening == "request"


def _own_message(occasion: str, text: str) -> ChatSent:
    return ChatSent(
        author="participant", occasion=occasion, text=written(text, MAX_MESSAGE_CHARACTERS, "text")
    )


def _is_at_the_limit(settings: TrialSettings, trial: Trial) -> bool:
    return trial.state_of(Turns).count >= settings.of(ChatSettings).chat_turns


def _turns(history: History) -> int | None:
    return history.trial.state_of(Turns).count if history.trial.executor.chats else None


def _characters(history: History) -> int | None:
    if not history.trial.executor.chats:
        return None
    return sum(len(sent.text) for sent in history.events(ChatSent) if sent.author == "participant")


def _later_actions(history: History) -> int | None:
    trial = history.trial
    if not trial.executor.chats:
        return None
    return len([attempt for attempt in trial.scored if attempt.outcome and attempt.step in trial.late_steps])


def _limit_reached(history: History) -> bool | None:
    return _is_at_the_limit(history.settings, history.trial) if history.trial.executor.chats else None
