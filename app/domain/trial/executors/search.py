"""The plan is first tried on copies of the world. One branch is chosen, and only that is carried out."""

from collections.abc import Sequence

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.trial.attempts import Attempt
from app.domain.trial.executors import predefined
from app.domain.trial.search import Search
from app.domain.trial.state import Trial


def next_move(stop: RoutePage, trial: Trial) -> e.Event:
    if trial.search or not trial.remaining:
        return predefined.next_move(stop, trial)
    return e.SearchBegan(steps=tuple(step.id for step in trial.remaining[: stop.settings.step_budget]))


def tried(stop: RoutePage, search: Search, attempts: Sequence[Attempt]) -> e.CandidatesTried:
    """The scripted assistant has no judge, so the first branch that goes through is enough for it."""
    width = stop.settings.search_width
    grown = search.grown(
        attempts,
        width if stop.settings.assistant == "llm" and not search.dry else 1,
        width * len(search.steps),
    )
    return e.CandidatesTried(
        nodes=grown.nodes[len(search.nodes) :], frontier=grown.frontier, whole=grown.whole
    )


def unjudged(search: Search) -> e.BranchChosen:
    return e.BranchChosen(end=search.furthest, by="default")
