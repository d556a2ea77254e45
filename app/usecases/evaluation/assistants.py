"""Evaluating assistants with no participant: tasks, by modes, by models, by repeats."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from app.assistant.llm import prompts
from app.assistant.llm.endpoint.formats import EndpointLimits
from app.config import Config
from app.domain.base import Refused
from app.domain.measures import rating
from app.domain.settings import Settings
from app.domain.tasks.task import Task
from app.domain.trial.modes import EXECUTORS, Mode
from app.export.tables import runs
from app.usecases.evaluation.headless import HeadlessCaller, run_alone
from app.usecases.evaluation.resumable import PlannedRun, Progress, RunResult, check_size, run_remaining
from app.usecases.simulation.worlds import Worlds


@dataclass(frozen=True)
class Evaluation:
    """What all work without participants is given. `assistants` has the settings of each one to run."""

    config: Config
    assistants: Sequence[Settings]
    repeats: int
    concurrency: int
    out: Path
    progress: Progress

    @property
    def run_numbers(self) -> range:
        return range(1, self.repeats + 1)

    def settings_for(self, assistant: Settings, run: int) -> Settings:
        """The settings of one repeat.

        The prompts and the address are written out, so that a run is done again when they change. Each
        repeat has its own seed, or they would be copies.
        """
        written_out = {name: prompts.template(assistant, name) for name in prompts.defaults(assistant)}
        url = assistant.base_url or self.config.openai_base_url
        seed = None if assistant.seed is None else assistant.seed + run
        return assistant.but(**written_out, base_url=url, seed=seed)


def evaluate(
    evaluation: Evaluation, worlds: Worlds, tasks: Sequence[Task], modes: Sequence[Mode], known_good: bool
) -> None:
    """Runs each task in each mode, and writes the table of runs.

    With `known_good`, only tasks whose fixed plan is rated 5 run, from that plan.
    """
    tasks = _tasks_to_run(tasks, known_good)
    check_size(len(tasks) * len(modes) * len(evaluation.assistants) * evaluation.repeats)
    limits = EndpointLimits()

    def run_task(task: Task, settings: Settings, run: int) -> RunResult:
        caller = HeadlessCaller(evaluation.config, settings, limits)
        events = run_alone(worlds, task, caller, run)
        row = runs.row(task, settings, events) | {"run": run} | caller.usage
        return RunResult(
            row, {"events": [event.model_dump(mode="json") for event in events], "calls": caller.calls}
        )

    planned = []
    for run, assistant, task, mode in itertools.product(
        evaluation.run_numbers, evaluation.assistants, tasks, modes
    ):
        source = "live" if assistant.assistant_abilities.writes_plans and not known_good else "fixed"
        settings = evaluation.settings_for(assistant, run)
        settings = settings.but(mode=mode, enforce_plan=mode in EXECUTORS, plan_source=source)
        planned.append(PlannedRun((task, settings, run), partial(run_task, task, settings, run)))
    rows = run_remaining(evaluation.out / "runs.jsonl", planned, evaluation.concurrency, evaluation.progress)
    runs.write(evaluation.out, runs.FILE, runs.ENTRIES, rows)


def _tasks_to_run(tasks: Sequence[Task], known_good: bool) -> list[Task]:
    chosen = [task for task in tasks if not task.open]
    if known_good:
        chosen = [task for task in chosen if rating.is_sound(task.plan_quality)]
    if not chosen:
        lacking = "has a plan rated 5" if known_good else "can be scored"
        raise Refused(f"None of these tasks {lacking}.")
    if len({task.id for task in chosen}) < len(chosen):
        raise Refused("Two of the tasks have the same id.")
    return chosen
