"""The command that evaluates assistants with no participant."""

from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import click

from app.cli.models import assistants, listed, model_options, progress_bar
from app.config import Config
from app.domain.base import Refused
from app.domain.settings import Settings
from app.domain.tasks.task import Task
from app.domain.trial.modes import MODES, Mode
from app.export.tables import runs
from app.table_files import read_table
from app.usecases.authoring.model_trials import model_settings
from app.usecases.authoring.study_files import built_in, load_study, load_task
from app.usecases.evaluation import assistants as evaluation
from app.usecases.evaluation import planning_alone
from app.usecases.results import analysis
from app.usecases.simulation.worlds import Worlds


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write. Runs that it already holds are not done again.",
)
@click.option("--tasks", help="Built-in tasks or task files, with commas between. By default, all.")
@click.option("--modes", help=f"By default, all of: {', '.join(MODES)}.")
@click.option(
    "--runs", "repeats", default=1, show_default=True, type=click.IntRange(1, 1000), help="Repeats."
)
@click.option("--study", help="A study file or preset, whose tasks and model settings to use.")
@click.option(
    "--known-good-plans", is_flag=True, help="Execution alone: use the fixed plans that are rated 5."
)
@click.option("--requests", type=click.File("rb"), help="Planning alone, over a table or JSON file.")
@click.option(
    "--router-examples", is_flag=True, default=None, help="Show the router an example of each mode."
)
@click.option("--max-steps", type=click.IntRange(1, 200), help="The budget of steps for each run.")
@model_options
def evaluate(
    out: Path,
    tasks: str | None,
    modes: str | None,
    repeats: int,
    study: str | None,
    known_good_plans: bool,
    requests: BinaryIO | None,
    models: str | None,
    concurrency: int,
    **settings: Any,
) -> None:
    """Run tasks in each mode with no participant, and write runs.csv and a report."""
    config = Config()
    worlds = Worlds(config.planlab_services)
    given = load_study(study, worlds) if study else None
    bases = (model_settings(given) or [given.settings]) if given else [Settings()]
    with progress_bar() as progress:
        job = evaluation.Evaluation(
            config, assistants(config, bases, models, settings), repeats, concurrency, out, progress
        )
        if requests:
            if tasks or modes or known_good_plans:
                raise Refused(
                    "With --requests nothing is carried out, so it takes no tasks, modes or known-good plans."
                )
            table = read_table(requests.name, requests)
            planning_alone.plan_alone(job, requests.name, table, partial(click.echo, err=True))
        else:
            own = {task.id: task for task in given.tasks} if given else {}
            chosen = [
                own.get(name) or load_task(name, worlds) for name in listed(tasks) or own or built_in(Task)
            ]
            evaluation.evaluate(job, worlds, chosen, _modes(modes), known_good_plans)
    report = (
        analysis.report_on_plans(out / runs.PLANS_FILE)
        if requests
        else analysis.report_on_runs(out / runs.FILE)
    )
    click.echo("\n".join([*report.notices, f"Wrote {out / 'report.html'}"]))


def _modes(text: str | None) -> list[Mode]:
    names = [name.lower().replace("-", "_") for name in listed(text)] or list(MODES)
    if unknown := set(names) - set(MODES):
        raise Refused(f"There is no mode {min(unknown)}. The modes are {', '.join(MODES)}.")
    return [mode for mode in MODES if mode in names]
