"""The command that analyses an export."""

from pathlib import Path

import click

from app.usecases.results.analysis import analyse_export
from app.usecases.results.sample_size import PROBABILITY


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write."
)
@click.option("--study", help="A study file or a preset, in place of the folder's study.yaml.")
@click.option("--alpha", type=PROBABILITY, help="The significance level, in place of the study's.")
def analyze(folder: Path, out: Path, study: str | None, alpha: float | None) -> None:
    """Turn an export into a report, with tables and figures."""
    report = analyse_export(folder, out, study, alpha)
    for notice in report.notices:
        click.echo(notice)
    click.echo(f"Wrote {out / 'report.html'}")
