"""The server's log: one JSON object on each line.

A participant's address is their key, and an exception's message may quote what they typed. So the log names
routes and not addresses, and gives an exception's type and place but not its message.
"""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from flask import has_request_context, request
from sqlalchemy.exc import OperationalError

LOG = logging.getLogger("planlab")


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **getattr(record, "about", {}),
        }
        if has_request_context():
            line["method"] = request.method
            line["route"] = request.url_rule.rule if request.url_rule else None
        if record.exc_info and (error := record.exc_info[1]):
            line.update(_describe(error))
        return json.dumps(line)


def _describe(error: BaseException) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)
    description = {
        "error": type(error).__name__,
        "frames": [f"{frame.filename}:{frame.lineno}" for frame in frames],
    }
    if isinstance(error, OperationalError):
        description["cause"] = str(error.orig).partition("\n")[0]
    return description


def write_json(level: str) -> None:
    """Sends the log to standard error from now on."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    LOG.handlers = [handler]
    LOG.propagate = False
    LOG.setLevel(level.upper())
    LOG.info("started")
