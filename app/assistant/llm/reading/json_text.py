"""Tells a model's answer from the thoughts and the chatter around it."""

import json
import re
from collections.abc import Iterator

from app.domain.base import Refused
from app.domain.plans.parsing.thoughts import without_thoughts

MAX_JSON_CHARACTERS = 20_000
_JSON_START = re.compile(r'\{\s*"|\[\s*[{"]')


def strip_thoughts(text: str) -> str:
    """The text without its thoughts, or nothing if they never end. A tag inside a JSON answer is a value."""
    if is_json(text):
        return text
    try:
        return without_thoughts(text)
    except Refused:
        return ""


def is_json(text: str) -> bool:
    """Whether the text is one JSON object or list and nothing else, but perhaps for a code fence."""
    bare = text.strip().strip("`").removeprefix("json").strip()
    try:
        return isinstance(json.loads(bare), dict | list)
    except (ValueError, RecursionError):
        return False


def too_long(text: str) -> bool:
    """Whether it is too long to be searched for JSON."""
    return len(_bracketed(text)) > MAX_JSON_CHARACTERS


def _bracketed(text: str) -> str:
    """The text from where JSON may first begin to the last closing bracket."""
    found = _JSON_START.search(text)
    if not found:
        return ""
    return text[found.start() : max(text.rfind("}"), text.rfind("]")) + 1]


def json_in(text: str) -> Iterator[str]:
    """Each outermost JSON object, and each list of objects or strings."""
    decoder = json.JSONDecoder()
    text = _bracketed(text)
    at = 0
    while found := _JSON_START.search(text, at):
        try:
            _, at = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as broken:
            at = max(broken.pos, found.start() + 1)
        except (ValueError, RecursionError):
            return
        else:
            yield text[found.start() : at]
