"""The command that evaluates assistants with no participant."""

from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import click

from app.cli.models import listed, model_options, progress_bar
from app.config import Config
from app.domain.base import Refused
from app.domain.trial.modes import PLANNING_MODES
from app.export.tables import runs
from app.table_files import read_table
from app.usecases.authoring.study_files import load_study
from app.usecases.evaluation import assistants, choices, planning_alone
from app.usecases.results import analysis
from app.usecases.simulation.worlds import Worlds


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write. Runs that it already holds are not done again.",
)
@click.option(
    "--tasks", help="Built-in tasks or task files, with commas between, or all. By default, the standard 22."
)
@click.option("--modes", help=f"By default, all of: {', '.join(PLANNING_MODES)}. chat runs only if named.")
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
    **overrides: Any,
) -> None:
    """Run tasks in each mode with no participant, and write runs.csv and a report."""
    config = Config()
    worlds = Worlds(config.planlab_services)
    definition = load_study(study, worlds) if study else None
    compared = choices.choose_assistants(config, choices.base_settings(definition), listed(models), overrides)
    with progress_bar() as progress:
        evaluation = assistants.Evaluation(config, compared, repeats, concurrency, out, progress)
        if requests:
            if tasks or modes or known_good_plans:
                raise Refused(
                    "With --requests nothing is carried out, so it takes no tasks, modes or known-good plans."
                )
            table = read_table(requests.name, requests)
            planning_alone.plan_alone(evaluation, requests.name, table, partial(click.echo, err=True))
        else:
            chosen_tasks = choices.choose_tasks(worlds, definition, listed(tasks))
            chosen_modes = choices.choose_modes(listed(modes))
            assistants.evaluate(evaluation, worlds, chosen_tasks, chosen_modes, known_good_plans)
    if requests:
        report = analysis.report_on_plans(out / runs.PLANS_FILE)
    else:
        report = analysis.report_on_runs(out / runs.FILE)
    for notice in report.notices:
        click.echo(notice)
    click.echo(f"Wrote {out / 'report.html'}")
