"""Finds a record's passages in the shapes that public data sets give them."""

import re
from collections.abc import Iterator
from typing import Any

from app.domain.tables.records import Fields, several

_USUAL_FIELD = re.compile(r"passages?_?(\d*|[a-z])")
_OTHER_FIELD = re.compile(r"paragraphs?|contexts?|ctxs|documents")


def read_passages(fields: Fields, title: Any = None) -> list[Any]:
    """A record's passages. Under another name than `passage`, what is no text is left unread."""
    names = [name for name in fields.names if _USUAL_FIELD.fullmatch(name) or _OTHER_FIELD.fullmatch(name)]
    values = {name: fields.take(name) for name in names}
    if any(isinstance(value, str) for value in values.values()):
        title = fields.take("title") or title
    passages = []
    for name, value in values.items():
        for passage in _passages(name, value, fields, title or ""):
            if _USUAL_FIELD.fullmatch(name) or _is_text(passage):
                passages.append(passage)
            else:
                fields.pass_over(name)
    return passages


def _is_text(passage: Any) -> bool:
    match passage:
        case {"title": str(), "text": str(text)}:
            return bool(text.strip())
    return False


def _passages(name: str, value: Any, fields: Fields, title: Any) -> Iterator[Any]:
    for entry in several(value):
        match entry:
            case str():
                yield {"title": str(title), "text": entry}
            case [heading, list(sentences)]:
                yield {"title": heading, "text": _joined(sentences)}
            case dict():
                yield from _passages_in_object(fields.part(name, entry))
            case _:
                yield entry


def _passages_in_object(fields: Fields) -> Iterator[Any]:
    title = fields.take("title") or ""
    text = fields.take("text", "paragraph_text", "passage_text", "sentences", "content", "contexts")
    if isinstance(title, list) and isinstance(text, list) and len(title) == len(text):
        # Hugging Face turns a list of objects into an object of lists.
        for one_title, one_text in zip(title, text, strict=True):
            yield {"title": one_title, "text": _joined(one_text)}
    else:
        yield {"title": title, "text": _joined(text)}


def _joined(sentences: Any) -> Any:
    if isinstance(sentences, list) and all(isinstance(sentence, str) for sentence in sentences):
        return " ".join(sentence.strip() for sentence in sentences)
    return sentences
