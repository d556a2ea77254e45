"""What `planlab serve` does once, in a process of its own, before the workers start."""

import click

from app.config import Config
from app.usecases.authoring.demos import open_demos
from app.usecases.installation import open_installation
from app.usecases.operations.accounts import create_first_admin
from app.usecases.operations.maintenance import check_services, unused_sqlite_file


def prepare(listening_at: str) -> None:
    """Migrates the database, opens the demos, makes the first account, and prints where to go."""
    with open_installation(Config()) as installation:
        check_services(installation)
        url = installation.config.planlab_public_url or listening_at
        lines = [f"  Take part:    {url}/s/{slug}" for slug in open_demos(installation)]
        lines.append(f"  Admin pages:  {url}/admin")
        if file := unused_sqlite_file(installation.config):
            lines.append(f"  DATABASE_URL is set, so {file} is not used. planlab move brings its data over.")
        if password := create_first_admin(installation):
            lines.append(f"  Log in as admin with password {password} (shown only this once)")
        lines.append(f"  Workers:      {installation.config.planlab_workers}")
    click.echo("\n".join([f"Planlab is at {url}", *lines]))
