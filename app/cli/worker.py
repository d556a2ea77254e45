"""The two processes that `planlab serve` starts: one that prepares the database, and one that serves."""

import gc

import click
from flask import Flask

from app.config import Config
from app.usecases.authoring.demos import open_demos
from app.usecases.installation import Installation, open_installation
from app.usecases.operations.accounts import create_first_admin
from app.usecases.operations.maintenance import check_services, unused_sqlite_file
from app.usecases.operations.recovery import recover
from app.web import create_app
from app.web.http import logs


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
    click.echo("\n".join([f"Planlab is at {url}", *lines]))


def application(public: bool) -> Flask:
    """The application that a worker serves. A worker that has failed is replaced, and calls this again."""
    installation = Installation(Config())
    logs.write_json(installation.config.planlab_log_level)
    recover(installation)
    app = create_app(installation, public=public)
    # What is loaded by now stays for good, and no click should wait while the collector walks through it.
    gc.freeze()
    return app
