"""Commands that back up, restore, move, erase and scrub."""

import time
from pathlib import Path

import click

from app.config import Config
from app.domain.base import Refused
from app.usecases.installation import COMMAND_LINE, Installation, open_installation
from app.usecases.operations import maintenance
from app.usecases.participation.withdrawal import erase_recruit

# How long a command waits for whatever is in the way of a scrub to pass.
PATIENCE_SECONDS = 10
_LATER = "A running server scrubs it as soon as it can. Without one, run planlab scrub."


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
@click.option(
    "--no-wait", is_flag=True, help="Leave a large file's scrub to the server, or to planlab scrub."
)
def erase(slug: str, recruiter_id: str, no_wait: bool) -> None:
    """Erase one participant's data, for good."""
    with open_installation(Config()) as installation:
        pseudonym = erase_recruit(installation, slug, COMMAND_LINE, recruiter_id)
        click.echo(f"Erased {pseudonym}. Earlier backups and exports still hold their data.")
        if no_wait and installation.db.scrub_owed_since():
            click.echo(f"The database file may still hold traces. {_LATER}")
        else:
            _wait_for_scrub(installation)


@click.command()
def scrub() -> None:
    """Remove all traces of erased data from the database file. This is safe while serving."""
    with open_installation(Config()) as installation:
        _wait_for_scrub(installation)


def _wait_for_scrub(installation: Installation) -> None:
    """Waits for this process or a server to scrub, and says what state the files are in."""
    database = installation.db
    if database.shared:
        maintenance.wait_for_purge(installation)
        click.echo("PostgreSQL's files keep the bytes of deleted rows until you run VACUUM FULL.")
        return
    if not database.scrub():
        click.echo("Scrubbing the database file, which can take minutes. It is safe to press Ctrl-C.")
    unhindered_at = time.monotonic()
    while database.scrub_owed_since():
        obstacle = database.scrub_obstacle()
        if not obstacle:
            unhindered_at = time.monotonic()
        elif time.monotonic() > unhindered_at + PATIENCE_SECONDS:
            raise Refused(f"The database file may still hold traces. {obstacle} {_LATER}")
        time.sleep(0.1)
    click.echo("The database file holds no trace of erased data.")
