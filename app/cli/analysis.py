"""The command that analyses an export."""

import gc
from pathlib import Path

import click

from app.cli.power import SHARE
from app.usecases.results.analysis import analyse_export


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write."
)
@click.option("--study", help="A study file or a preset, in place of the folder's study.yaml.")
@click.option("--alpha", type=SHARE, help="The significance level, in place of the study's.")
def analyze(folder: Path, out: Path, study: str | None, alpha: float | None) -> None:
    """Turn an export into a report, with tables and figures."""
    # statsmodels collects garbage at every Holm correction. This spares it the libraries' own objects.
    gc.freeze()
    report = analyse_export(folder, out, study, alpha)
    for notice in report.notices:
        click.echo(notice)
    click.echo(f"Wrote {out / 'report.html'}")
