"""Commands that back up, restore, move and erase."""

from pathlib import Path

import click

from app.config import Config
from app.domain.base import Refused
from app.usecases.installation import COMMAND_LINE, open_installation
from app.usecases.operations import maintenance
from app.usecases.participation.withdrawal import erase_recruit


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path | None) -> None:
    """Copy the database to FILE, or into the data folder. This is safe while serving."""
    click.echo(f"Backed up to {maintenance.back_up(Config(), file)}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Make a backup the database. Stop the server first."""
    aside = maintenance.restore(Config(), file)
    if aside:
        click.echo(f"Restored {file}. The database that it replaces is now {aside}")
    else:
        click.echo(f"Restored {file}.")


@click.command()
def move() -> None:
    """Move the data folder's SQLite database to the PostgreSQL of DATABASE_URL. Stop the server first."""
    aside = maintenance.move_to_postgres(Config())
    click.echo(f"Moved everything to PostgreSQL. The SQLite file is now {aside}")


@click.command()
@click.argument("slug")
@click.argument("recruiter_id")
def erase(slug: str, recruiter_id: str) -> None:
    """Erase one participant's data, for good."""
    with open_installation(Config()) as installation:
        pseudonym = erase_recruit(installation, slug, COMMAND_LINE, recruiter_id)
        click.echo(f"Erased {pseudonym}. Earlier backups and exports still hold their data.")
        if not installation.db.scrub():
            raise Refused("The database is busy, so its free pages still hold traces. Run this again later.")
