"""What Pause, Resume and Stop do, wherever the trial stands when they arrive."""

from typing import Literal

from app.domain.base import Refused
from app.domain.commands import Command
from app.domain.events import Event
from app.domain.phrases import _
from app.domain.trial.events import ExecutionFinished, StepFinished
from app.domain.trial.features.chat.state import ChatStage, Turns
from app.domain.trial.features.stopping.state import (
    CameTooLate,
    Click,
    CountdownStage,
    Interruptions,
    LastClick,
    Paused,
    Stopped,
    TurnCutShort,
)
from app.domain.trial.interrupting import Interruption, Sight, has_waiting_attempt
from app.domain.trial.stages import Awaits
from app.domain.trial.state import Trial

# Each pause can waste a model call, which no other budget counts.
MAX_PAUSES = 50


class Pause(Interruption):
    do: Literal["pause"] = "pause"


class Stop(Interruption):
    do: Literal["stop"] = "stop"


class Resume(Command):
    do: Literal["resume"] = "resume"


def is_under_way(trial: Trial) -> bool:
    """Whether the trial would go on by itself, unless it is paused."""
    return trial.stage.awaits is Awaits.ASSISTANT or trial.stage is CountdownStage.COUNTING_DOWN


def is_over(trial: Trial) -> bool:
    """Whether the assistant's work has ended, or in a chat its turn."""
    return trial.finish is not None or isinstance(trial.stage, ChatStage)


def last_click(trial: Trial) -> LastClick | None:
    """The latest Pause, Stop or Reject, until there is another attempt or they write again."""
    last = trial.state_of(Interruptions).last
    if last and (last.attempts, last.chat_turns) == (len(trial.attempts), trial.state_of(Turns).count):
        return last
    return None


def has_pauses_left(trial: Trial) -> bool:
    return trial.state_of(Interruptions).pauses < MAX_PAUSES


def pause(trial: Trial, sight: Sight) -> list[Event]:
    if trial.paused:
        return []
    if not is_under_way(trial):
        return too_late(trial, "pause", sight)
    if not has_pauses_left(trial):
        raise Refused(_("You have paused {limit} times in this task, which is the limit.", limit=MAX_PAUSES))
    return [Paused(shown=sight.shown, settled=sight.settled)]


def stop(trial: Trial, sight: Sight) -> list[Event]:
    """Ends the task, or in a chat the assistant's turn.

    An action that has run is kept, and one that they saw waiting is skipped.
    """
    if is_over(trial):
        return too_late(trial, "stop", sight)
    events: list[Event] = [Stopped(shown=sight.shown, settled=sight.settled)]
    if trial.attempts and trial.newest.fate == "open" and not is_unseen(trial, sight.shown):
        events.append(StepFinished(by="participant", skipped=has_waiting_attempt(trial)))
    return [*events, TurnCutShort() if trial.executor.chats else ExecutionFinished(reason="participant")]


def is_unseen(trial: Trial, shown: int) -> bool:
    """Whether a suggestion waits that their page did not have yet. Stopping it is no verdict on it."""
    return has_waiting_attempt(trial) and shown < len(trial.attempts)


def too_late(trial: Trial, click: Click, sight: Sight) -> list[Event]:
    """Logs a click that found nothing to act on. One that is sent again, or follows a Stop, adds nothing."""
    if last := last_click(trial):
        is_repeated = not last.in_time and click in (last.click, "pause")
        if is_repeated or (last.click == "stop" and is_over(trial)):
            return []
    return [CameTooLate(click=click, shown=sight.shown, settled=sight.settled)]
