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
from app.domain.settings import Settings
from app.domain.tasks.task import Task
from app.domain.trial.modes import EXECUTORS, Mode
from app.export.tables import runs
from app.usecases.evaluation.headless import HeadlessCaller, run_alone
from app.usecases.evaluation.resumable import PlannedRun, Progress, Row, check_size, run_remaining
from app.usecases.simulation.worlds import Worlds


@dataclass(frozen=True)
class Evaluation:
    """`assistants` has the settings of each model, or of the scripted assistant."""

    config: Config
    assistants: Sequence[Settings]
    repeats: int
    concurrency: int
    out: Path
    progress: Progress

    def repeat(self, settings: Settings, run: int) -> Settings:
        """With one seed for all, repeats would be copies. The prompts count as part of the set-up."""
        written = {name: prompts.template(settings, name) for name in prompts.defaults(settings)}
        url = settings.base_url or self.config.openai_base_url
        return settings.but(
            **written, base_url=url, seed=None if settings.seed is None else settings.seed + run
        )


def evaluate(
    job: Evaluation, worlds: Worlds, tasks: Sequence[Task], modes: Sequence[Mode], known_good: bool
) -> None:
    """With `known_good`, only tasks whose fixed plan is rated 5 run, from that plan."""
    chosen = [task for task in tasks if not task.open and (task.plan_quality == 5 or not known_good)]
    if not chosen:
        raise Refused("None of these tasks " + ("has a plan rated 5." if known_good else "can be scored."))
    if len({task.id for task in chosen}) < len(chosen):
        raise Refused("Two of the tasks have the same id.")
    check_size(len(chosen) * len(modes) * len(job.assistants) * job.repeats)
    unsupported = EndpointLimits()

    def one(task: Task, settings: Settings, run: int) -> tuple[Row, Row]:
        events = run_alone(worlds, task, caller := HeadlessCaller(job.config, settings, unsupported), run)
        row = runs.row(task, settings, events) | {"run": run} | caller.usage
        return row, {"events": [event.model_dump(mode="json") for event in events], "calls": caller.calls}

    planned_runs = []
    for run, assistant, task, mode in itertools.product(
        range(1, job.repeats + 1), job.assistants, chosen, modes
    ):
        source = "fixed" if known_good or assistant.assistant == "scripted" else "live"
        settings = job.repeat(assistant, run).but(
            mode=mode, enforce_plan=mode in EXECUTORS, plan_source=source
        )
        planned_runs.append(PlannedRun((task, settings, run), partial(one, task, settings, run)))
    rows = run_remaining(job.out / "runs.jsonl", planned_runs, job.concurrency, job.progress)
    runs.write(job.out, runs.FILE, runs.ENTRIES, rows)
