"""A participant's state: their place in the study and their current page. It is a fold of their log."""

from collections.abc import Iterable
from functools import reduce

from pydantic import Field

from app.domain.base import Value
from app.domain.participation import events as e
from app.domain.participation import following
from app.domain.participation.following import Following
from app.domain.study.assignment import Slot
from app.domain.tasks.errors import Kind
from app.domain.trial import fold as trials
from app.domain.trial.state import Trial
from app.domain.values import Answers, Levels


class State(Value):
    seq: int = 0
    levels: Levels = Field(default_factory=dict)
    schedule: tuple[Slot, ...] = ()
    questions: tuple[str, ...] = ()
    seed: int = 0
    page: int = -1
    page_name: str = ""
    page_finished: bool = True
    tries: int = 0
    answers: Answers = Field(default_factory=dict)
    failed: tuple[str, ...] = ()
    inattentive: tuple[tuple[int, str], ...] = ()
    excluded: bool = False
    trial: Trial | None = None
    pair: e.PlansShown | None = None
    following: Following | None = None
    sitting: int = 1
    rest: e.SittingEnded | None = None
    # For the debrief: the task and the kind of each planted error that they met.
    planted: tuple[tuple[str, Kind], ...] = ()
    ending: e.Ending | None = None

    @property
    def status(self) -> str:
        return self.ending or ("between_sittings" if self.rest else "in_progress")

    @property
    def holds_place(self) -> bool:
        """Outcomes play no part in this, or replacing people would bias the cells."""
        return self.ending in (None, "completed") and not self.excluded


def apply(state: State, event: e.Event) -> State:
    seq = state.seq + 1
    match event:
        case e.Enrolled():
            return State(
                seq=seq,
                levels=event.levels,
                schedule=event.schedule,
                questions=event.questions,
                seed=event.seed,
            )
        case e.PageOpened():
            return _cleared(state).but(seq=seq, page=event.page, page_name=event.name, page_finished=False)
        case e.PageFinished():
            return state.but(seq=seq, page_finished=True)
        case e.Answered():
            return state.but(seq=seq, tries=state.tries + 1, answers=event.answers, failed=event.failed)
        case e.AttentionFailed():
            return state.but(
                seq=seq, inattentive=(*state.inattentive, (state.page, event.item)), excluded=event.excludes
            )
        case e.Ended():
            return _cleared(state).but(seq=seq, ending=event.ending)
        case e.TrialStarted():
            return state.but(seq=seq, trial=trials.start(event))
        case e.SittingEnded():
            return state.but(seq=seq, rest=event, sitting=event.sitting + 1)
        case e.ErrorPlanted() if state.trial and not state.trial.struck:
            state = state.but(planted=(*state.planted, (state.trial.task, event.kind)))
        case e.PlansShown():
            return state.but(seq=seq, pair=event)
    if state.trial:
        return state.but(seq=seq, trial=trials.apply(state.trial, event))
    return state.but(seq=seq, following=following.apply(state.following, event))


def fold(events: Iterable[e.Event]) -> State:
    return reduce(apply, events, State())


def _cleared(state: State) -> State:
    return state.but(tries=0, answers={}, failed=(), trial=None, pair=None, following=None, rest=None)
