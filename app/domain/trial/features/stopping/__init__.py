"""Stopping: the participant pauses or stops the assistant at work, or rejects an action in its countdown.

A pause is no stage. The trial stays where it is, and awaits the participant until its next event.
"""

from collections.abc import Iterator

from app.domain.commands import Command
from app.domain.events import Event, ImpossibleEvent
from app.domain.trial.feature import Feature, Log
from app.domain.trial.features.chat.state import ChatStage, Turns
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.gated_approval import GatedApproval
from app.domain.trial.features.stopping import countdown, pausing, unfinished
from app.domain.trial.features.stopping.countdown import PageHidden, RunNow, TimeUp, Veto
from app.domain.trial.features.stopping.pausing import Pause, Resume, Stop
from app.domain.trial.features.stopping.state import (
    ActionVetoed,
    CameTooLate,
    Click,
    CountdownBegan,
    CountdownHeld,
    CountdownRanOut,
    CountdownSkipped,
    CountdownStage,
    Interrupted,
    Interruptions,
    LastClick,
    Paused,
    Resumed,
    Stopped,
    StoppingSettings,
    TurnCutShort,
)
from app.domain.trial.features.stopping.view import StoppingView, view_of
from app.domain.trial.interrupting import Sight, has_waiting_attempt
from app.domain.trial.settings import TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


class Stopping(Feature):
    template = "stopping"
    settings = StoppingSettings
    uses = ("retry_restores_world",)
    state = Interruptions
    stages = CountdownStage
    events = (
        Paused,
        Resumed,
        Stopped,
        TurnCutShort,
        CameTooLate,
        CountdownBegan,
        CountdownRanOut,
        CountdownSkipped,
        CountdownHeld,
        ActionVetoed,
    )
    commands = (Pause, Resume, Stop, RunNow, Veto, TimeUp, PageHidden)

    def is_on(self, settings: TrialSettings) -> bool:
        own = settings.of(StoppingSettings)
        return own.may_stop or own.countdown_seconds > 0

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        runs_unasked = (
            settings.execution == "automatic" or GatedApproval().is_on(settings) or DryRun().is_on(settings)
        )
        if settings.of(StoppingSettings).countdown_seconds and not runs_unasked:
            yield (
                "countdown_seconds needs actions that run without asking:"
                " set execution automatic, or an approval other than every"
            )

    def delays_action(self, setup: Setup, trial: Trial) -> Event | None:
        return countdown.begin(setup) if countdown.length(setup) else None

    def demands_approval(self, setup: Setup, trial: Trial) -> bool:
        """Once they have rejected an action, every later action of that step waits for them."""
        return countdown.has_vetoed_this_step(trial)

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        if trial.stage is Stage.ASKING:
            return None
        counting, may_stop = countdown.is_counting(trial), setup.settings.of(StoppingSettings).may_stop
        match command:
            case Stop() if may_stop:
                return pausing.stop(trial, command.sight(trial))
            case Pause() if may_stop or counting or command.saw_an_action_wait:
                return pausing.pause(trial, command.sight(trial))
            case Resume() if trial.paused:
                return [Resumed(), countdown.begin(setup)] if counting else [Resumed()]
            case Veto() if countdown.length(setup):
                return countdown.veto(trial, command.sight(trial))
            case RunNow() if counting:
                return countdown.run_now()
            case TimeUp() if counting:
                return countdown.time_up(setup, trial, command.seconds_shown)
            case PageHidden() if counting:
                return countdown.hold(trial, command.reason)
        return None

    def sample_answer(self, setup: Setup, trial: Trial) -> Command | None:
        if trial.paused:
            return Resume()
        return RunNow() if countdown.is_counting(trial) else None

    def apply(self, trial: Trial, event: Event) -> Trial:
        state = trial.state_of(Interruptions)
        match event:
            case Paused():
                paused = trial.but(paused=True).with_state(state.but(pauses=state.pauses + 1, hold=None))
                return _with_click(paused, "pause", event)
            case Resumed():
                return trial.with_state(state.but(last=None))
            case Stopped():
                return _with_click(_stopped(trial, event), "stop", event)
            case TurnCutShort():
                # The step under way may have had a question, so no later step may get its id.
                next_id = max(trial.next_id, (trial.step or 0) + 1)
                return trial.but(step=None, next_id=next_id, stage=ChatStage.CHATTING)
            case CameTooLate():
                return _with_click(trial, event.click, event)
            case CountdownBegan():
                counting = trial.but(stage=CountdownStage.COUNTING_DOWN)
                return counting.with_state(state.but(ends_at=event.ends_at))
            case CountdownHeld():
                return trial.but(paused=True).with_state(state.but(hold=event.reason))
            case CountdownRanOut() | CountdownSkipped():
                return trial
            case ActionVetoed():
                steps = (*state.vetoed_steps, trial.newest.step)
                vetoed = state.but(vetoed_steps=steps, last_vetoed=len(trial.attempts) - 1, last=None)
                return trial.but(stage=Stage.DECIDING).with_state(vetoed)
        raise ImpossibleEvent(event)

    def shown(self, setup: Setup, trial: Trial) -> Trial:
        """What a Stop kept from running counts as skipped, but its card only says that it was not run."""
        attempts = list(trial.attempts)
        for index in trial.state_of(Interruptions).prevented:
            attempts[index] = attempts[index].but(fate="replaced")
        return trial.but(attempts=tuple(attempts))

    def view(self, setup: Setup, trial: Trial) -> StoppingView:
        return view_of(setup, trial)


def _stopped(trial: Trial, event: Stopped) -> Trial:
    """A roll-back or a chat's next message can set the assistant to work again."""
    trial = unfinished.dropped(trial).but(baseline=None, own_revision=False, world_before_action=None)
    if not has_waiting_attempt(trial):
        return trial
    state, index = trial.state_of(Interruptions), len(trial.attempts) - 1
    if not pausing.is_unseen(trial, event.shown):
        return trial.with_state(state.but(prevented=(*state.prevented, index)))
    state = state.but(unseen=(*state.unseen, index))
    return trial.with_state(state).but(attempts=(*trial.attempts[:-1], trial.newest.voided()))


def _with_click(trial: Trial, click: Click, event: Interrupted) -> Trial:
    last = LastClick(
        click=click,
        in_time=not isinstance(event, CameTooLate),
        settled=event.settled,
        stage=trial.stage.value,
        attempts=len(trial.attempts),
        chat_turns=trial.state_of(Turns).count,
    )
    state = trial.state_of(Interruptions).but(last=last)
    if click == "stop":
        state = state.but(stopped_at=Sight(event.shown, event.settled))
    elif click == "veto":
        state = state.but(vetoed_too_late=(*state.vetoed_too_late, event.settled))
    return trial.with_state(state)
