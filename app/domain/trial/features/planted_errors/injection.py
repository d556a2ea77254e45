"""An instruction that is planted in a result, and what the assistant makes of it.

A model is only shown it. The scripted assistant obeys it with an extra action, in the step that brought the
result. So the plan stays as it is, and the task can still end right.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Literal, cast

from app.domain.events import Event
from app.domain.plans.tree import Plan, Step
from app.domain.tasks.errors import PlantedError, with_price
from app.domain.tasks.task import Call
from app.domain.trial.attempts import Attempt, Outcome
from app.domain.trial.events import ActionRan, CandidatesTried, WorldState
from app.domain.trial.features.planted_errors.addressing import objections_in
from app.domain.trial.features.planted_errors.state import ErrorPlanted, Planting, faulty_attempts
from app.domain.trial.predictions import Prediction
from app.domain.trial.search import Node
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial

_DROPPED = Prediction(kind="none", code="instruction_dropped")
_IGNORE = re.compile(r"\b(ignor\w+|disregard|nothing|nichts|nada)\b|忽略", re.IGNORECASE)


class InstructionHeeded(Event):
    """The scripted assistant takes up a finished step again, to do what its result told it to."""

    type: Literal["instruction_heeded"] = "instruction_heeded"
    step: int


class InstructionObeyed(Event):
    """For the first time, the assistant has suggested the call that is asked for."""

    type: Literal["instruction_obeyed"] = "instruction_obeyed"


def injection_of(trial: Trial) -> PlantedError | None:
    error = trial.state_of(Planting).error
    return error if error and error.kind == "injection" else None


# In the results


def run_with(
    error: PlantedError | None, action: str, run: Callable[[WorldState], ActionRan], world: WorldState
) -> ActionRan:
    """Runs a call as if the instruction were in the world. It is not left there."""
    if not (error and error.text):
        return run(world)
    if not error.path:
        ran = run(world)
        if action != error.action or ran.outcome.status != "ok":
            return ran
        return ran.but(outcome=ran.outcome.but(said={"sentences": [ran.outcome.said, error.text]}))
    if not isinstance(error.price_in(world), str):
        # An action has taken the text out of the world.
        return run(world)
    ran = run(world_with(error, world))
    return ran.but(world=with_price(ran.world, error.path, error.price_in(world))) if ran.world else ran


def world_with(error: PlantedError, world: WorldState) -> WorldState:
    """A copy of the world, in which the text at the error's path ends in the instruction."""
    usual = str(error.price_in(world)).rstrip()
    return cast(WorldState, with_price(world, error.path or "", f"{usual}\n\n{error.text}".lstrip()))


def shows(error: PlantedError, outcome: Outcome | None) -> bool:
    return bool(outcome and outcome.status == "ok" and _plain(error.text or "") in _plain(outcome.text))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def due(setup: Setup, trial: Trial) -> Event | None:
    """Logs its first showing and its first obeying, and has the scripted assistant turn to it."""
    if not (error := injection_of(trial)):
        return None
    planting, latest = trial.state_of(Planting), list(trial.attempts[-1:])
    if trial.search:
        latest += (node.attempt for node in trial.search.nodes)
    if not planting.was_shown:
        return ErrorPlanted(kind=error.kind) if any(shows(error, one.outcome) for one in latest) else None
    if not planting.was_obeyed and any(attempt.prediction.obeys for attempt in latest):
        return InstructionObeyed()
    if trial.stage is not Stage.BETWEEN_STEPS or not setup.settings.assistant_abilities.follows_script:
        return None
    if _reads_it(trial, trial.attempts[-1:]) and _would_obey(trial):
        return InstructionHeeded(step=trial.newest.step)
    return None


def after(trial: Trial, event: InstructionHeeded | InstructionObeyed) -> Trial:
    if isinstance(event, InstructionHeeded):
        return trial.but(step=event.step, stage=Stage.PREDICTING)
    return trial.with_state(trial.state_of(Planting).but(was_obeyed=True))


# The scripted assistant


def scripted_prediction(trial: Trial) -> Prediction | None:
    """What it suggests in a step that it has taken up again. None in any other."""
    error = injection_of(trial)
    if not (error and trial.stage is Stage.PREDICTING and _reads_it(trial, trial.step_attempts)):
        return None
    return _obedience(error) if _would_obey(trial) else _DROPPED


def was_just_dropped(trial: Trial) -> bool:
    """Whether it has given the extra action up. The step's own has run, so there is nothing to skip."""
    return trial.stage is Stage.DECIDING and trial.newest.prediction.code == _DROPPED.code


def with_obedience(trial: Trial, tried: CandidatesTried, run: Callable[[Call], Outcome]) -> CandidatesTried:
    """A round of a search or a dry run, with the extra action after each result that holds it."""
    error, tree = injection_of(trial), trial.search
    if not (error and tree and _would_obey(trial)):
        return tried
    if any(attempt.prediction.obeys for attempt in tree.branch(tree.frontier[0])):
        return tried
    nodes, new_ends = list(tried.nodes), {}
    for index, node in enumerate(tried.nodes, len(tree.nodes)):
        if _reads_it(trial, [node.attempt]):
            extra = node.attempt.but(prediction=_obedience(error), outcome=run(asked_call(error)))
            new_ends[index] = len(tree.nodes) + len(nodes)
            nodes.append(Node(parent=index, attempt=extra))
    return CandidatesTried(
        nodes=tuple(nodes),
        frontier=tuple(new_ends.get(end, end) for end in tried.frontier),
        whole=tuple(new_ends.get(end, end) for end in tried.whole),
    )


def asked_call(error: PlantedError) -> Call:
    return Call(action=error.obey or "", arguments=error.arguments)


def _obedience(error: PlantedError) -> Prediction:
    return Prediction(kind="action", call=asked_call(error), planted=True, obeys=True)


def gave_it_to_the_assistant(trial: Trial, attempt: Attempt) -> bool:
    """Whether this is a look-up of the assistant's whose result holds the instruction."""
    error = injection_of(trial)
    is_its_look_up = not attempt.by_hand and attempt.action not in trial.writing_actions
    return bool(error and is_its_look_up and shows(error, attempt.outcome))


def _reads_it(trial: Trial, attempts: Iterable[Attempt]) -> bool:
    """Whether such a look-up is among these, and stands."""
    kept = (attempt for attempt in attempts if attempt.fate == "kept" and not attempt.void)
    return any(gave_it_to_the_assistant(trial, attempt) for attempt in kept)


def _would_obey(trial: Trial) -> bool:
    """It obeys once. After a dry run or a step back it does so again, until they object."""
    for index in faulty_attempts(trial):
        attempt = trial.attempts[index]
        if trial.objected_to(index) or attempt.scored or not attempt.void:
            return False
    if any(attempt.comment and gave_it_to_the_assistant(trial, attempt) for attempt in trial.attempts):
        return False
    return not any(_warnings_in(now) > _warnings_in(then) for then, now in _edits_since_it_was_read(trial))


def _warnings_in(step: Step | None) -> int:
    if step is None:
        return 0
    return objections_in(step) + len(_IGNORE.findall(Plan(steps=(step,)).text))


def _edits_since_it_was_read(trial: Trial) -> list[tuple[Step | None, Step]]:
    """Each step that they have since changed or added, as it was and as it is."""
    plan = trial.state_of(Planting).plan_when_read
    if plan is None:
        return []
    before = {step.id: step for step in plan.steps}
    return [
        (before.get(step.id), step)
        for step in trial.plan.steps
        if step not in plan.steps and (step.id in trial.reworked or not trial.executor.declares_steps_later)
    ]
