"""How a value is written into a CSV cell."""

import json
import re
from datetime import datetime

_FORMULA = re.compile(r"['\t\r\n]|\s*[=+@-]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(int(value))
        case float():
            return f"{value:.6f}".rstrip("0").rstrip(".")
        case datetime():
            return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        case dict():
            return json.dumps(value, ensure_ascii=False)
        case _:
            return escape(str(value))


def escape(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run. To reverse, drop one leading apostrophe."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text
