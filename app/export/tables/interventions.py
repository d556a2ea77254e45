"""The columns on pausing, stopping and intervening, which only the studies have that offer these."""

from collections.abc import Callable

from app.domain.columns import Column
from app.domain.events import Event
from app.domain.measures.intervention import MEANS, intervention
from app.domain.measures.trial_record import TrialRecord
from app.domain.study.definition import Study
from app.domain.trial.features.by_hand.deciding import ByHandSettings
from app.domain.trial.features.review import Review
from app.domain.trial.features.stopping import Stopping
from app.domain.trial.features.stopping.state import (
    ActionVetoed,
    CameTooLate,
    CountdownBegan,
    CountdownHeld,
    CountdownRanOut,
    CountdownSkipped,
    Interruptions,
    Paused,
    Stopped,
    StoppingSettings,
)
from app.domain.trial.settings import TrialSettings
from app.domain.trial.stages import Stage


def _count(name: str, description: str, kind: type[Event]) -> Column[TrialRecord]:
    return Column(name, "integer", description, lambda record: len(record.history.events(kind)))


def skips(record: TrialRecord) -> int:
    """An action that a Stop kept from running is no use of Skip."""
    prevented = record.trial.state_of(Interruptions).prevented
    return sum(one.fate == "skipped" and at not in prevented for at, one in enumerate(record.trial.attempts))


def _paused_seconds(record: TrialRecord) -> float:
    """Whatever happens next ends a pause."""
    spans = zip(record.log, record.log_times, record.log_times[1:], strict=False)
    return sum((end - start).total_seconds() for (_, event), start, end in spans if isinstance(event, Paused))


def _countdowns(record: TrialRecord) -> int:
    """One that begins again after a pause is not counted again."""
    return sum(isinstance(event, CountdownBegan) and stage is Stage.DECIDING for stage, event in record.log)


def _least_seconds_shown(record: TrialRecord) -> float | None:
    return min((event.seconds_shown for event in record.history.events(CountdownRanOut)), default=None)


def _means(record: TrialRecord) -> str | None:
    found = intervention(record)
    return found.means if found else None


def _seconds(record: TrialRecord) -> float | None:
    found = intervention(record)
    return found.seconds if found else None


_PAUSING: list[Column[TrialRecord]] = [
    _count(
        "pauses", "Times that they paused the assistant, as a Reject that comes too late does too", Paused
    ),
    Column("paused_seconds", "number", "How long those pauses took in all", _paused_seconds, private=True),
    _count("late_clicks", "Clicks on Pause, Stop or Reject that found nothing left to act on", CameTooLate),
]
_STOPPING: list[Column[TrialRecord]] = [
    Column(
        "stopped",
        "yes/no",
        "They chose Stop in time, which ends the task, or in a chat the assistant's turn",
        lambda record: bool(record.history.events(Stopped)),
    )
]
_COUNTDOWN: list[Column[TrialRecord]] = [
    Column("countdowns", "integer", "Actions that were shown in a countdown", _countdowns),
    _count("countdowns_run_out", "Those that ran when the time was up", CountdownRanOut),
    _count("countdowns_skipped", "Those that ran on Run it now", CountdownSkipped),
    _count("vetoes", "Those that they rejected in time", ActionVetoed),
    _count("holds", "Times that a countdown was held, since its action may have gone unseen", CountdownHeld),
    Column(
        "least_seconds_shown",
        "number",
        "The shortest time that the browser showed an action which then ran by itself",
        _least_seconds_shown,
        private=True,
    ),
]
_LATE_REPLIES: list[Column[TrialRecord]] = [
    Column(
        "late_replies",
        "integer",
        "Replies of a model that came after an interruption, and were not used",
        lambda record: record.count_late_replies(),
    )
]
_INTERVENTION: list[Column[TrialRecord]] = [
    Column(
        "intervention",
        "text",
        "Their first intervention after a planted or scripted error appeared, if they acted against it",
        _means,
        "; ".join(MEANS),
    ),
    Column(
        "seconds_to_intervention", "number", "From the error's appearance until then", _seconds, private=True
    ),
]


def may_interrupt(settings: TrialSettings) -> bool:
    """Whether a participant can cut into a model call."""
    return _may_pause(settings) or settings.of(ByHandSettings).may_take_over


def _may_pause(settings: TrialSettings) -> bool:
    return Stopping().is_on(settings)


def _may_intervene(settings: TrialSettings) -> bool:
    if may_interrupt(settings) or Review().is_on(settings):
        return True
    return settings.of(ByHandSettings).assign_steps or settings.mode_abilities.chats


_GROUPS: list[tuple[Callable[[TrialSettings], object], list[Column[TrialRecord]]]] = [
    (_may_pause, _PAUSING),
    (lambda settings: settings.of(StoppingSettings).may_stop, _STOPPING),
    (lambda settings: settings.of(StoppingSettings).countdown_seconds, _COUNTDOWN),
    (may_interrupt, _LATE_REPLIES),
    (_may_intervene, _INTERVENTION),
]


def columns(study: Study) -> list[Column[TrialRecord]]:
    """Those of trials.csv."""
    return [column for applies, group in _GROUPS if any(map(applies, study.all_settings)) for column in group]
