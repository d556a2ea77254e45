"""Whether the scripted assistant, left alone with a task's fixed plan, can carry it out.

Some tasks go wrong on purpose: by a plan that is rated as flawed, by a brief that only the participant
knows, or by a dead end that a rule's alternatives lead out of. None of these is a fault of the script.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from app.assistant.protocol import Brief, CandidatesRequest, Turn
from app.assistant.scripted.assistant import ScriptedAssistant
from app.domain.base import STORED
from app.domain.measures.rating import SOUND_QUALITY
from app.domain.plans.tree import Line
from app.domain.study.definition import Study
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.task import Call, Task
from app.domain.trial.attempts import Attempt
from app.domain.trial.events import WorldState
from app.usecases.authoring.task_checks import check_task
from app.usecases.simulation import scorer
from app.usecases.simulation.worlds import FaultyTask, Worlds, calls_of

_MOST_CANDIDATES = 5
_MOST_WAYS = 64
# The rating of a plan in which a step asks for another action than the one that is needed.
_MISMATCHED_INTENT = 3

# An attempt for each primary step.
Way = Sequence[Attempt]


class ScriptFault(NamedTuple):
    task: Task
    # A sentence that names the step.
    reason: str


class _Card(NamedTuple):
    """A call, in a form by which two spellings of it are equal."""

    action: str
    sentence: str
    values: list[str | None]


def script_faults(worlds: Worlds, study: Study, tasks: Iterable[Task]) -> list[ScriptFault]:
    """Those of some of a study's tasks. There are none if it never uses the scripted assistant."""
    if not uses_scripts(study):
        return []
    reasons = ((task, _remembered_fault(worlds, task.model_dump_json(), task.declared)) for task in tasks)
    return [ScriptFault(task, reason) for task, reason in reasons if reason]


@lru_cache(maxsize=256)
def _remembered_fault(worlds: Worlds, text: str, declared: TableService | None) -> str | None:
    """The list of tasks asks at each redraw. A task cannot be hashed, so it comes as JSON."""
    task = Task.model_validate_json(text, context=STORED).but(declared=declared)
    try:
        check_task(worlds, task)
    except FaultyTask:
        # A task that cannot be solved at all has a check of its own.
        return None
    return script_fault(worlds, task)


def uses_scripts(study: Study) -> bool:
    return any(settings.assistant_abilities.follows_script for settings in study.all_settings)


def script_is_right(worlds: Worlds, task: Task) -> bool:
    """Whether it ends with the right outcome, be the plan sound or not."""
    return _is_right(worlds, task, next(_ways(worlds, task)))


def script_fault(worlds: Worlds, task: Task) -> str | None:
    if task.open:
        return None
    ways = _ways(worlds, task)
    usual = next(ways)
    steps = list(zip(task.fixed_plan.primaries, usual, strict=True))
    for line, attempt in steps:
        if attempt.prediction.kind == "unmatched" and (line.step.intends or not task.intends):
            return _at(line, "no rule has a keyword that is in this step.")
    if _is_right(worlds, task, usual):
        return None
    for line, attempt in steps:
        if task.plan_quality != _MISMATCHED_INTENT and line.step.intends not in (None, attempt.action):
            titles = {name: f"“{action.title}”" for name, action in worlds.actions(task).items()}
            made = titles.get(attempt.action or "", "no action")
            return _at(
                line, f"the script takes {made}, and the step is for {titles[line.step.intends or '']}."
            )
    if task.plan_quality != SOUND_QUALITY:
        return None
    for line, attempt in steps:
        if attempt.outcome and attempt.outcome.status == "invalid":
            return _at(line, f"the script lacks a value. {attempt.outcome.message}")
    if task.brief or any(_is_right(worlds, task, way) for way in islice(ways, _MOST_WAYS)):
        return None
    return _where_it_strays(worlds, task, steps)


def _where_it_strays(worlds: Worlds, task: Task, steps: Sequence[tuple[Line, Attempt]]) -> str:
    actions = worlds.actions(task)

    def card(call: Call) -> _Card:
        action = actions[call.action]
        shown = action.shown(call.arguments, task.today)
        return _Card(call.action, action.sentence(shown), [shown.get(name) for name in action.compared])

    for line, attempt in steps:
        if attempt.outcome and attempt.outcome.status != "ok":
            return _at(line, f"the service refuses the script's call. {attempt.outcome.message}")
    missed = [[card(way) for way in call.accepted] for call in task.reference]
    strays = []
    for line, attempt in steps:
        if attempt.prediction.call:
            made = card(attempt.prediction.call)
            if ways := next((ways for ways in missed if made in ways), None):
                missed.remove(ways)
            else:
                strays.append((line, made))
    if strays:
        # A stray change explains a wrong outcome better than a stray look-up does.
        line, made = max(strays, key=lambda stray: actions[stray[1].action].writes)
        return _at(line, f"the script runs “{made.sentence}”, with values that the reference does not have.")
    if missed:
        return f"No step leads to “{missed[0][0].sentence}”, although the plan is rated as complete."
    return "The script takes the reference's actions, but their order or an optional value is wrong."


def _at(line: Line, reason: str) -> str:
    return f"At step {line.number} (“{line.step.text}”), {reason}"


def _is_right(worlds: Worlds, task: Task, way: Way) -> bool:
    return bool(scorer.score_calls(worlds, task, calls_of(way)).acc_e)


def _ways(worlds: Worlds, task: Task) -> Iterator[Way]:
    """The usual way through the plan, and then those that the rules' alternatives give."""
    plan = task.fixed_plan
    brief = Brief(task.request, task.today, worlds.actions(task))

    def go_on(done: Way, world: WorldState) -> Iterator[Way]:
        if len(done) == len(plan.primaries):
            yield done
            return
        line = plan.primaries[len(done)]
        request = CandidatesRequest(Turn(brief, plan, line, done), _MOST_CANDIDATES)
        for prediction in ScriptedAssistant(task.script, makes_mistake=False).answer(request):
            attempt, after = Attempt(step=line.step.id, source="assistant", prediction=prediction), world
            if prediction.call:
                ran = worlds.run(task, prediction.call, world)
                attempt, after = attempt.but(outcome=ran.outcome), ran.world or world
            yield from go_on([*done, attempt], after)

    return go_on([], task.starting_world)
