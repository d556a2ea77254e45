"""The two processes that `planlab serve` starts: one that prepares the database, and one that serves."""

import gc

import click
from flask import Flask

from app.config import Config
from app.usecases.authoring.demos import open_demos
from app.usecases.installation import Lab, open_lab
from app.usecases.operations.accounts import create_first_admin
from app.usecases.operations.maintenance import check_services, left_behind
from app.usecases.operations.recovery import recover
from app.web import create_app
from app.web.http import logs


def prepare(base: str) -> None:
    with open_lab(Config()) as lab:
        check_services(lab)
        base = lab.config.planlab_public_url or base
        lines = [f"  Take part:    {base}/s/{slug}" for slug in open_demos(lab)]
        lines.append(f"  Admin pages:  {base}/admin")
        if file := left_behind(lab.config):
            lines.append(f"  DATABASE_URL is set, so {file} is not used. planlab move brings its data over.")
        if password := create_first_admin(lab):
            lines.append(f"  Log in as admin with password {password} (shown only this once)")
    click.echo("\n".join([f"Planlab is at {base}", *lines]))


def application(public: bool) -> Flask:
    lab = Lab(Config())
    logs.write_json(lab.config.planlab_log_level)
    recover(lab)
    app = create_app(lab, public=public)
    # What is loaded by now stays for good, and no click should wait while the collector walks through it.
    gc.freeze()
    return app
