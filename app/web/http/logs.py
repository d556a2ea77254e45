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


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **getattr(record, "about", {}),
        }
        if has_request_context():
            line |= {"method": request.method, "route": request.url_rule and request.url_rule.rule}
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = type(error).__name__
            line["frames"] = [
                f"{each.filename}:{each.lineno}" for each in traceback.extract_tb(error.__traceback__)
            ]
            if isinstance(error, OperationalError):
                line["cause"] = str(error.orig).partition("\n")[0]
        return json.dumps(line)


def write_json(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Json())
    LOG.handlers, LOG.propagate = [handler], False
    LOG.setLevel(level.upper())
    LOG.info("started")
