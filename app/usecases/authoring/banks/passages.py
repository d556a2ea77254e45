"""Finds a record's passages in the shapes that public data sets give them."""

import re
from collections.abc import Iterator
from typing import Any

from app.domain.tables.records import Fields, several

_OWN = re.compile(r"passages?_?(\d*|[a-z])")
_OTHER = re.compile(r"paragraphs?|contexts?|ctxs|documents")


def read_passages(fields: Fields, title: Any = None) -> list[Any]:
    """Under another name than `passage`, what is no text is left unread and refuses nothing."""
    values = {
        name: fields.take(name) for name in fields.names if _OWN.fullmatch(name) or _OTHER.fullmatch(name)
    }
    if any(isinstance(value, str) for value in values.values()):
        title = fields.take("title") or title
    found = []
    for name, value in values.items():
        for passage in _passages(name, value, fields, title or ""):
            if _OWN.fullmatch(name) or _is_text(passage):
                found.append(passage)
            else:
                fields.pass_over(name)
    return found


def _is_text(passage: Any) -> bool:
    match passage:
        case {"title": str(), "text": str(text)}:
            return bool(text.strip())
    return False


def _passages(name: str, value: Any, fields: Fields, title: Any) -> Iterator[Any]:
    for each in several(value):
        match each:
            case str():
                yield {"title": str(title), "text": each}
            case [heading, list(sentences)]:
                yield {"title": heading, "text": _joined(sentences)}
            case dict():
                own = fields.part(name, each)
                heading = own.take("title") or ""
                text = own.take("text", "paragraph_text", "passage_text", "sentences", "content", "contexts")
                if isinstance(heading, list) and isinstance(text, list) and len(heading) == len(text):
                    # Hugging Face turns a list of objects into an object of lists.
                    yield from ({"title": a, "text": _joined(b)} for a, b in zip(heading, text, strict=True))
                else:
                    yield {"title": heading, "text": _joined(text)}
            case _:
                yield each


def _joined(sentences: Any) -> Any:
    if isinstance(sentences, list) and all(isinstance(each, str) for each in sentences):
        return " ".join(each.strip() for each in sentences)
    return sentences
