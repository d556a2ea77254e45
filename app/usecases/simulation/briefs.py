"""Whether the assistant had to guess a value that only the participant's brief gives."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date

from app.domain.tasks.task import Task
from app.domain.trial.state import Trial
from app.usecases.simulation.written_values import values_in
from simulated_apis.service import Action

# A value is looked for among so many of a text's first words.
_MOST_WORDS = 600


def was_withheld(task: Task, actions: Mapping[str, Action], trial: Trial) -> bool:
    """Whether the assistant ran a call without a value that it could have had only from the participant.

    The value stands in the brief, and in nothing that the assistant was given to read.
    """
    if not task.brief:
        return False
    told = list(_told(task, trial))
    for action, name, right in _missed_values(task, actions, trial):
        in_brief = right & _values_in([task.brief], action, name, task.today)
        if in_brief and not right & _values_in(told, action, name, task.today):
            return True
    return False


def _missed_values(
    task: Task, actions: Mapping[str, Action], trial: Trial
) -> Iterator[tuple[Action, str, set[str]]]:
    """Each parameter for which a call of the assistant's had none of the right values, with those."""
    for attempt in trial.scored:
        call = attempt.prediction.call
        if not (call and attempt.action) or attempt.source != "assistant" or attempt.prediction.planted:
            continue
        action = actions[call.action]
        ways = [way for wanted in task.reference if wanted.action == call.action for way in wanted.accepted]
        accepted = [action.read(way.arguments, task.today)[0] for way in ways]
        used = action.read(call.arguments, task.today)[0]
        for name in action.labels:
            right = {_plain(values[name]) for values in accepted if name in values}
            if right and _plain(used.get(name)) not in right:
                yield action, name, right


def _told(task: Task, trial: Trial) -> Iterator[str]:
    """What the participant wrote to the assistant, and then its request and its plan."""
    yield from (message.text for message in trial.messages if message.sender == "participant")
    yield from (attempt.comment for attempt in trial.attempts)
    yield task.request
    yield from (line.step.text for line in trial.plan.lines)


def _values_in(texts: Iterable[str], action: Action, name: str, today: date) -> set[str]:
    """Every value of a parameter that the service would read in a phrase of these texts."""
    words = " ".join(texts).split()[:_MOST_WORDS]
    return {_plain(value) for value in values_in(words, action, name, today)}


def _plain(value: object) -> str:
    return str(value).casefold()
