"""The command that exports a study."""

from datetime import datetime
from pathlib import Path

import click

from app.config import Config
from app.export import atif
from app.export.files import CSV_FILES
from app.export.selection import Selection
from app.usecases.installation import open_installation
from app.usecases.results.export import export_study

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("slug")
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write."
)
@click.option("--include-bots", is_flag=True, help="Also export simulated participants.")
@click.option("--share", is_flag=True, help="Leave out free text, times, demographics and completion codes.")
@click.option("--atif", "with_atif", is_flag=True, help="Also write each trial as an ATIF file, in atif/.")
@click.option("--xlsx", is_flag=True, help="Also write all tables as one Excel workbook, export.xlsx.")
@click.option("--cell", multiple=True, help="Only this cell. Repeat it for several.")
@click.option("--version", multiple=True, help="Only this version. Repeat it for several.")
@click.option("--status", multiple=True, help="Only this status, like completed. Repeat it for several.")
@click.option("--since", type=_DAY, help="Only those who began on this day (UTC) or later.")
@click.option("--until", type=_DAY, help="Only those who began on this day (UTC) or earlier.")
@click.option(
    "--file",
    multiple=True,
    type=click.Choice(list(CSV_FILES)),
    metavar="NAME",
    help="Only this table, like trials.csv. Repeat it for several.",
)
def export(
    slug: str,
    out: Path,
    include_bots: bool,
    share: bool,
    with_atif: bool,
    xlsx: bool,
    cell: tuple[str, ...],
    version: tuple[str, ...],
    status: tuple[str, ...],
    since: datetime | None,
    until: datetime | None,
    file: tuple[str, ...],
) -> None:
    """Write a study's data as CSV files, with a codebook and scripts for R and Python."""
    if xlsx and file:
        raise click.UsageError("The workbook holds every table, so --xlsx cannot go with --file.")
    selection = Selection(
        cells=cell,
        versions=version,
        statuses=status,
        since=since.date() if since else None,
        until=until.date() if until else None,
        bots=include_bots,
        share=share,
    )
    with open_installation(Config()) as installation:
        row_counts = export_study(
            installation,
            slug,
            out,
            selection,
            file or CSV_FILES,
            with_atif=with_atif,
            with_workbook=xlsx,
            notify=lambda notice: click.echo(notice, err=True),
        )
    for name, rows in row_counts.items():
        click.echo(f"{out / name}: {rows:,} {'trials' if name == atif.FOLDER else 'rows'}")
