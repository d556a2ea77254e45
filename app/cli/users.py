"""The command that lets someone back into the admin pages."""

import click

from app.config import Config
from app.usecases.installation import COMMAND_LINE, open_installation
from app.usecases.operations.accounts import reset_password


@click.group()
def user() -> None:
    """Look after accounts."""


@user.command("reset-password")
@click.argument("name")
def reset(name: str) -> None:
    """Give an account a new, made-up password, and log it out everywhere."""
    with open_installation(Config()) as installation:
        click.echo(f"The new password of {name} is {reset_password(installation, COMMAND_LINE, name)}")
