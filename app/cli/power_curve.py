"""The command that simulates the power of a study's hypothesis."""

import sys
import textwrap
from pathlib import Path

import click

from app.analysis.power_simulation import order as limits
from app.analysis.power_simulation.files import FIGURE, PAGE, TABLE
from app.analysis.power_simulation.summary import HEADER, Summary
from app.config import Config
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.study_files import load_study
from app.usecases.installation import open_installation
from app.usecases.results.power_curve import shape_for, simulate_power

_WIDTH = 100
_NUMBERS = {
    "difference": "The first side's mean or share less the last side's. For equivalence, the true one.",
    "baseline": "The last side's mean or share.",
    "sd": "The standard deviation of single values at the baseline.",
    "correlation": "Between two values of one person.",
    "people_sd": "The standard deviation of the difference among people.",
    "task_sd": "The standard deviation of the difference among tasks or stimuli.",
    "covariate_correlation": "Of the outcome with its numeric covariates together.",
    "share": "The share of values that count, where that depends on people's answers.",
    "share_of_people": "The share of people whom the hypothesis's subset takes in.",
    "exclusions": "The share of people who are excluded.",
    "power": f"The power that is wanted. By default, {limits.POWER}.",
    "people": f"Up to {limits.MAX_SIZES} totals to try, like 40,80,120. By default, Planlab picks them.",
    "runs": f"For each total, from {limits.FEWEST_RUNS} to {limits.MAX_RUNS}. By default, {limits.RUNS}.",
    "seed": f"The same seed gives the same numbers. By default, {limits.SEED}.",
}


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


@click.command(
    "power-curve",
    params=[
        click.Option([_option(name)], metavar="N", default="", help=text) for name, text in _NUMBERS.items()
    ],
)
@click.argument("preset_or_file", required=False)
@click.option("--slug", help="A stored study, whose draft to use in place of a preset or file.")
@click.option("--hypothesis", help="Its id. By default, the first.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"A folder for {PAGE}, {TABLE} and {FIGURE}.",
)
def power_curve(
    preset_or_file: str | None, slug: str | None, hypothesis: str | None, out: Path | None, **typed: str
) -> None:
    """Simulate a study's design, and give the power of a hypothesis by number of people.

    Assumptions are on the outcome's own scale. Each has a default, which the result shows.
    """
    shape = shape_for(_study(preset_or_file, slug), hypothesis)
    try:
        summary = simulate_power(shape, limits.read_order(shape, typed), out, _show_progress)
    except Refused as refusal:
        raise Refused(": ".join([*map(_option, refusal.fields), str(refusal)])) from None
    _show(summary)
    if out:
        click.echo(f"\nWrote {out / PAGE}, with {TABLE} and {FIGURE} beside it.")


def _study(preset_or_file: str | None, slug: str | None) -> Study:
    if preset_or_file and not slug:
        return load_study(preset_or_file, None)
    if slug and not preset_or_file:
        with open_installation(Config(), with_services=False) as installation:
            return draft_of(installation, slug)
    raise Refused("Name a preset or a study file, or else a stored study with --slug.")


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = f"Run {done:,} of {total:,}" if done < total else ""
        click.echo(f"\r{line:30}\r", nl=False, err=True)


def _show(summary: Summary) -> None:
    _paragraph(f"{summary.hypothesis}: {summary.comparison}")
    click.echo("\nAssumed:")
    for one in summary.assumptions:
        default = " (default)" if one.is_default else ""
        _paragraph(f"  {_option(one.name)} {one.value}{default}. {one.label}. {one.meaning}", indent=6)
    click.echo()
    table = [HEADER, *summary.table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
    click.echo()
    for sentence in (summary.answer, *summary.remarks):
        _paragraph(sentence)
    for text in (summary.method, f"For a pre-registration: {summary.preregistration}"):
        click.echo()
        _paragraph(text)


def _paragraph(text: str, indent: int = 0) -> None:
    click.echo(textwrap.fill(text, _WIDTH, subsequent_indent=" " * indent, break_on_hyphens=False))
