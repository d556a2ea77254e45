"""The two processes that `planlab serve` starts: one that prepares the database, and one that serves."""

import gc

import click
from flask import Flask

from app.config import Config
from app.usecases.authoring.demos import open_demos
from app.usecases.installation import Installation, open_installation
from app.usecases.operations.accounts import create_first_admin
from app.usecases.operations.maintenance import check_services, left_behind
from app.usecases.operations.recovery import recover
from app.web import create_app
from app.web.http import logs


def prepare(base: str) -> None:
    with open_installation(Config()) as installation:
        check_services(installation)
        base = installation.config.planlab_public_url or base
        lines = [f"  Take part:    {base}/s/{slug}" for slug in open_demos(installation)]
        lines.append(f"  Admin pages:  {base}/admin")
        if file := left_behind(installation.config):
            lines.append(f"  DATABASE_URL is set, so {file} is not used. planlab move brings its data over.")
        if password := create_first_admin(installation):
            lines.append(f"  Log in as admin with password {password} (shown only this once)")
    click.echo("\n".join([f"Planlab is at {base}", *lines]))


def application(public: bool) -> Flask:
    installation = Installation(Config())
    logs.write_json(installation.config.planlab_log_level)
    recover(installation)
    app = create_app(installation, public=public)
    # What is loaded by now stays for good, and no click should wait while the collector walks through it.
    gc.freeze()
    return app
