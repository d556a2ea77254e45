"""Pipes, such as `${answer.name}`: places in a study's texts that a level or an answer fills in."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any, Self, TypeVar

from app.domain.base import Value

# A doubled dollar sign is matched too, so that `$${answer.name}` is no pipe.
_PIPE = re.compile(r"\$\$|\$\{\s*(?P<source>factor|answer)\s*\.\s*(?P<name>[^{}\n]{0,300}?)\s*\}", re.I)
PIPE_START = re.compile(r"\$\{\s*(factor|answer)\s*\.", re.I)
_ESCAPED = re.compile(rf"\$(?={PIPE_START.pattern})", re.I)
_LIKE_A_PIPE = re.compile(r"\$\$|\$\{(?P<key>(?P<source>\w{1,60})[^{}\n]{0,300})\}")
# Such as `{answer.age}`, `$factor.framing`, or a pipe that is not closed.
_BROKEN_PIPE = re.compile(r"(?<![${])(\$\{?|\{\{?) ?(factor|answer)\.[\w.]*\w( ?\}\}?)?", re.I)
# Fields that name things or go into the export. Participants do not read them, so they are never filled in.
NOT_READ = frozenset({"id", "kind", "value", "correct", "when", "code", "url"})

# The text for a key such as `answer.name`, or None for one that the study does not know.
Words = Callable[[str], str | None]
Part = TypeVar("Part")


class Piped(str):
    """A text with its pipes filled in. It remembers what was put in, which Markdown must leave as it is."""

    # The researcher's own text and what was put in, by turns. It begins and ends with the researcher's.
    pieces: tuple[str, ...]

    def __new__(cls, pieces: tuple[str, ...]) -> Self:
        text = super().__new__(cls, "".join(pieces))
        text.pieces = pieces
        return text


def pipes_in(text: str) -> Iterator[str]:
    """The key of each pipe, and of what can only be a slip for one, such as `${answers.name}`."""
    if "${" not in text:
        return
    yield from (_key(found) for found in _PIPE.finditer(text) if found["source"])
    for key in lookalikes_in(text):
        source, dot, _ = key.partition(".")
        if dot and get_close_matches(source.lower(), ("factor", "answer"), cutoff=0.8):
            yield key


def lookalikes_in(text: str) -> list[str]:
    """What stands in `${...}` but is no pipe, and so is shown as it is."""
    return [found["key"] for found in _LIKE_A_PIPE.finditer(without_pipes(text)) if found["key"]]


def broken_pipes_in(text: str) -> list[str]:
    """What names a level or an answer, but lacks a sign of a pipe, and so is shown as it is."""
    return [found[0] for found in _BROKEN_PIPE.finditer(without_pipes(text))]


def without_pipes(text: str) -> str:
    return _PIPE.sub(lambda found: "" if found["source"] else found[0], text)


def filled(part: Part, words: Words) -> Part:
    """A text, or any part of a study, with its pipes filled in. One that has none is given back itself."""
    result: Any = part
    if isinstance(part, str):
        result = _filled_text(part, words)
    elif isinstance(part, tuple):
        entries = tuple(filled(entry, words) for entry in part)
        if any(new is not old for new, old in zip(entries, part, strict=True)):
            result = entries
    elif isinstance(part, Value):
        fields = {name: getattr(part, name) for name in part.__pydantic_fields__ if name not in NOT_READ}
        changes = {name: new for name, old in fields.items() if (new := filled(old, words)) is not old}
        if changes:
            result = part.but(**changes)
    return result  # type: ignore[no-any-return]


def filled_prompt(prompt: str, words: Words) -> str:
    """A prompt with its pipes filled in, so that nothing in them is taken for one of its placeholders."""

    def put_in(found: re.Match[str]) -> str:
        text = words(_key(found)) if found["source"] else None
        return found[0] if text is None else text.replace("$", "$$")

    return _PIPE.sub(put_in, prompt)


def with_keys_replaced(text: str, new_key: Callable[[str], str]) -> str:
    """The text with new keys in its pipes. A pipe whose key stays is left as it was spelled."""

    def rewritten(found: re.Match[str]) -> str:
        if not found["source"] or (key := new_key(_key(found))) == _key(found):
            return found[0]
        return f"${{{key}}}"

    return _PIPE.sub(rewritten, text)


def _key(found: re.Match[str]) -> str:
    return f"{found['source'].lower()}.{found['name']}"


def _filled_text(text: str, words: Words) -> str:
    if "${" not in text or isinstance(text, Piped):
        return text
    pieces: list[str] = []
    end = 0
    for found in _PIPE.finditer(text):
        if found["source"] and (put_in := words(_key(found))) is not None:
            pieces += [_ESCAPED.sub("", text[end : found.start()]), put_in]
            end = found.end()
    return Piped((*pieces, _ESCAPED.sub("", text[end:])))
