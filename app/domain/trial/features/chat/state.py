"""What a trial remembers of its chat, and the events that change that."""

from operator import not_
from typing import Literal

from pydantic import Field

from app.domain.events import Event, ImpossibleEvent, Narration
from app.domain.phrases import Phrase, _
from app.domain.trial.messages import Sender, Spoken
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import FeatureState, Trial

# The occasions of a chat's messages: the one that opens it, and all others.
REQUEST = "request"
CHAT = "chat"

StockReply = Literal[
    "no_answer", "what_to_do", "done", "some_failed", "more_to_do", "unclear", "already_done", "welcome"
]
# What the scripted assistant can say, and what stands in for a model's unusable reply.
STOCK_REPLIES: dict[StockReply, Phrase] = {
    "no_answer": _("I have no answer to that. Please write again."),
    "what_to_do": _("Hello! Please tell me what you would like done."),
    "done": _("I have finished. Please check the results above, and tell me if anything should change."),
    "some_failed": _("Not everything worked. Write “try again”, or tell me what to do differently."),
    "more_to_do": _("That is all that I can do in one turn. Write to me, and I will go on."),
    "unclear": _("I did not understand that, so I did nothing. Please name the action and its details."),
    "already_done": _("I have already done that, so I did not do it again."),
    "welcome": _("All right. If there is nothing more to do, you can end the task."),
}


class ChatStage(AnyStage):
    OPENING = "chat_opening", Awaits.PARTICIPANT
    CHATTING = "chatting", Awaits.PARTICIPANT


class Turns(FeatureState):
    # How many messages the participant has sent, with the first.
    count: int = 0
    # How many attempts had been made when they sent the latest.
    attempts_before: int = 0
    # The code of each stock reply, by its place among the trial's messages.
    stock_replies: dict[int, StockReply] = Field(default_factory=dict)


class ChatSent(Spoken):
    """The participant's message. Its author is the researcher if it is the task's own request."""

    type: Literal["chat_sent"] = "chat_sent"

    @property
    def sender(self) -> Sender:
        return "participant"

    def narrate(self) -> Narration:
        return Narration("Sent the request" if self.occasion == REQUEST else "Wrote", self.text)


class ChatReplied(Spoken):
    """The assistant's words, with which its turn ends."""

    type: Literal["chat_replied"] = "chat_replied"
    # A stock reply is drawn from this, in the page's language. Its text is the English.
    code: StockReply | None = Field(None, exclude_if=not_)


class ChatEnded(Event):
    """The participant wants no more. This is a chat's usual end, so it is no objection to anything."""

    type: Literal["chat_ended"] = "chat_ended"

    def narrate(self) -> Narration:
        return Narration("Ended the chat")


def after(trial: Trial, event: Event) -> Trial:
    turns = trial.state_of(Turns)
    match event:
        case ChatSent():
            turns = turns.but(count=turns.count + 1, attempts_before=len(trial.attempts))
            return trial.with_state(turns).but(stage=Stage.BETWEEN_STEPS)
        case ChatReplied():
            if event.code:
                turns = turns.but(stock_replies=turns.stock_replies | {len(trial.messages) - 1: event.code})
            # The reply takes the place of its step's action, so no later step may get that id.
            next_id = (trial.step or trial.next_id) + 1
            return trial.with_state(turns).but(step=None, next_id=next_id, stage=ChatStage.CHATTING)
        case ChatEnded():
            return trial
    raise ImpossibleEvent(event)


def first_message(trial: Trial) -> str | None:
    """What a chat began with, which is all that its assistant knows of the request."""
    if not trial.executor.chats:
        return None
    return next((message.text for message in trial.messages if message.occasion == REQUEST), None)


def steps_this_turn(trial: Trial) -> int:
    """How many steps have been taken since the participant's latest message, without the current one."""
    attempts = trial.attempts[trial.state_of(Turns).attempts_before :]
    return len({attempt.step for attempt in attempts if not (attempt.void or attempt.by_hand)} - {trial.step})
