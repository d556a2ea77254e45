"""Turns a failure that has a known cause into one message."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import click


@contextmanager
def explained() -> Iterator[None]:
    """Ends a command with a message in place of a traceback, if the failure has a known cause."""
    try:
        yield
    except Exception as error:
        # Ctrl-C while a library is loading can come out as that library's error.
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            raise click.Abort from None
        if message := known_cause(error):
            raise click.ClickException(message) from None
        raise


def known_cause(error: Exception) -> str | None:
    """The message for a failure that a user can put right. Any other is a fault in Planlab, and has none."""
    # These load late, since the process that only supervises the server has no other use for them.
    from pydantic import ValidationError
    from sqlalchemy.exc import DBAPIError

    from app.domain.base import Refused

    match error:
        case Refused():
            return str(error)
        case BrokenPipeError():
            return None  # Click ends quietly when the reader of its output has gone.
        case OSError():
            parts = [str(part) for part in (error.filename, error.strerror) if part]
            return ": ".join(parts) or str(error)
        case DBAPIError() | sqlite3.Error():
            first_line = str(getattr(error, "orig", error)).partition("\n")[0]
            return f"The database failed: {first_line}"
        case ValidationError():
            first = error.errors()[0]
            field = ".".join(str(part) for part in first["loc"])
            return f"{field}: {first['msg']}"
    return None
