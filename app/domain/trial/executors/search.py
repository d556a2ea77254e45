"""The plan is first tried on copies of the world. One branch is chosen, and only that is carried out."""

from collections.abc import Sequence

from app.domain.events import Event
from app.domain.trial.attempts import Attempt
from app.domain.trial.events import BranchChosen, CandidatesTried, SearchBegan
from app.domain.trial.executors import predefined
from app.domain.trial.search import Search
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


def next_move(setup: Setup, trial: Trial) -> Event:
    if trial.search or not trial.remaining:
        return predefined.next_move(setup, trial)
    return begin(setup, trial)


def begin(setup: Setup, trial: Trial, dry: bool = False) -> SearchBegan:
    """Starts a search, or a dry run, through the rest of the plan."""
    steps = trial.remaining[: setup.settings.step_budget]
    return SearchBegan(steps=tuple(step.id for step in steps), dry=dry)


def tried(setup: Setup, search: Search, attempts: Sequence[Attempt]) -> CandidatesTried:
    """Grows the search by these attempts. With nobody to choose among branches, one is enough."""
    width = setup.settings.search_width
    wanted = width if setup.settings.assistant_abilities.chooses and not search.dry else 1
    grown = search.grown(attempts, wanted, most_rounds=width * len(search.steps))
    return CandidatesTried(nodes=grown.nodes[len(search.nodes) :], frontier=grown.frontier, whole=grown.whole)


def unjudged(search: Search) -> BranchChosen:
    return BranchChosen(end=search.furthest, by="default")
