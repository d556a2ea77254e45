"""The `planlab` command. A failure is one message and a non-zero exit, never a traceback."""

import sqlite3
from typing import Any

import click
from pydantic import ValidationError
from sqlalchemy.exc import DBAPIError

from app.cli import checks, operations, serve, simulate, studies, users
from app.domain.base import Refused


class _Planlab(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refused as refusal:
            raise click.ClickException(str(refusal)) from None
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of its output has gone.
        except OSError as error:
            raise click.ClickException(
                ": ".join(map(str, filter(None, (error.filename, error.strerror))))
            ) from None
        except DBAPIError as error:
            raise click.ClickException(f"The database failed: {error.orig}") from None
        except sqlite3.Error as error:
            raise click.ClickException(f"The database failed: {error}") from None
        except ValidationError as invalid:
            first = invalid.errors()[0]
            raise click.ClickException(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


@click.group(
    cls=_Planlab,
    commands=[
        serve.serve,
        studies.study,
        studies.export,
        studies.verify,
        checks.score,
        checks.plans,
        users.user,
        simulate.simulate,
        operations.backup,
        operations.restore,
        operations.erase,
    ],
)
@click.version_option(package_name="planlab")
def main() -> None:
    """Run web studies of people working with plan-then-execute assistants."""
