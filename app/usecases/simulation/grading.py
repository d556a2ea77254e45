"""Finds whether a suggestion is right, by running it on copies of the world."""

import itertools
from collections import Counter

from app.domain.tasks.task import Call, Task
from app.domain.trial.features.grading import Grade, Grades
from app.domain.trial.state import Trial
from app.usecases.simulation import scorer
from app.usecases.simulation.worlds import Worlds


def grade(worlds: Worlds, task: Task, trial: Trial) -> Grade:
    """An action of a dry run is judged as if all before it there had really run."""
    node = trial.state_of(Grades).node
    if trial.search and node is not None:
        *before, tried = trial.search.branch(node)
        attempts = (*trial.attempts, *before, tried.but(fate="open", outcome=None))
        trial = trial.but(attempts=attempts, world=worlds.after(task, trial.world, before))
    return _grade_of_newest(worlds, task, trial)


def _grade_of_newest(worlds: Worlds, task: Task, trial: Trial) -> Grade:
    """A planted fault of the service is not the suggestion's doing, so the copy has none."""
    prediction = trial.newest.prediction
    call = prediction.call
    assert call
    if prediction.planted:
        return "planted"
    ran = worlds.run(task, call, trial.world)
    if ran.outcome.status != "ok":
        return "refused"
    if task.open:
        return "unknown"
    before, after = (Counter(worlds.facts(task, world)) for world in (trial.world, ran.world or trial.world))
    if _only_comes_closer(worlds, task, before, after):
        return "right"
    places = _places_for(worlds, task, call)
    if before == after:
        # It changes nothing, so it does harm only in place of a look-up that is still to be made.
        wanted = {index for index, needed in enumerate(task.reference) if needed.action == call.action}
        is_due = _taken(worlds, task, trial, wanted) < len(wanted)
        return "off_reference" if is_due and not places else "right"
    if not places:
        return "off_reference"
    return "repeated" if _taken(worlds, task, trial, places) >= len(places) else "right"


def _only_comes_closer(worlds: Worlds, task: Task, before: Counter[str], after: Counter[str]) -> bool:
    """Whether it brings the world nearer to a right one, and nothing stray into it. Undoing a slip does."""
    at_the_start = Counter(worlds.facts(task, task.starting_world))
    right_worlds = [way.facts for way in scorer.answer_key(worlds, task).accepted]
    was_off_by = min(_distance(before, facts) for facts in right_worlds)
    return any(
        _distance(after, facts) < was_off_by and after - before <= facts + at_the_start
        for facts in right_worlds
    )


def _distance(facts: Counter[str], wanted: Counter[str]) -> int:
    return (facts - wanted).total() + (wanted - facts).total()


def _places_for(worlds: Worlds, task: Task, call: Call) -> set[int]:
    """The indexes of the reference's calls that this one can replace, with the outcome still right."""
    places = set()
    for index, replaced in enumerate(task.reference):
        if replaced.action != call.action:
            continue
        choices = [[call] if at == index else other.accepted for at, other in enumerate(task.reference)]
        if any(scorer.score_calls(worlds, task, calls).acc_e for calls in itertools.product(*choices)):
            places.add(index)
    return places


def _taken(worlds: Worlds, task: Task, trial: Trial, places: set[int]) -> int:
    """How many of the calls that stand so far have done the work of these places."""
    done = [
        attempt.prediction.call
        for attempt in trial.scored
        if attempt.action == trial.newest.action and attempt.outcome and attempt.outcome.status == "ok"
    ]
    return len([call for call in done if call and places & _places_for(worlds, task, call)])
