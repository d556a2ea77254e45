"""A study's own texts as plain words, for documents about the study."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from markdown_it.token import Token

from app.domain.media.references import markdown_parser
from app.domain.participation.facts import split_key
from app.domain.piping import filled

_MARKDOWN = markdown_parser()


def plain(markdown: str) -> str:
    """A text on one line, without Markdown's marks. A pipe says in brackets what was put in its place."""
    text = "".join(_texts(_MARKDOWN.parse(markdown)))
    return " ".join(filled(text, _what_is_piped).split())


def _texts(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type == "image":
            yield f"[{''.join(_texts(token.children or ())) or 'picture'}]"
        elif token.children:
            yield from _texts(token.children)
        else:
            yield token.content
        if token.block or token.type in ("softbreak", "hardbreak"):
            yield " "


def _what_is_piped(key: str) -> str:
    source, name, part = split_key(key)
    if source == "answer":
        return f"[the answer to {key.removeprefix('answer.')}]"
    return f"[the level's {part}]" if part else f"[the level of {name}]"


def quoted(markdown: str, most: int) -> str:
    """In quotation marks, and cut after a word if it has more than so many characters."""
    text = plain(markdown)
    if len(text) > most:
        text = text[:most].rsplit(" ", 1)[0].rstrip(".,;:") + " …"
    return f"“{text}”"


def joined(words: Iterable[str], most: int | None = None) -> str:
    """Each of the words once: `a, b and c`. Those beyond `most` are only counted."""
    distinct = list(dict.fromkeys(words))
    if most is not None and len(distinct) > most + 1:
        distinct[most:] = [f"{len(distinct) - most} more"]
    return " and ".join(filter(None, [", ".join(distinct[:-1]), *distinct[-1:]]))


def clauses_joined(clauses: Iterable[str]) -> str:
    """With semicolons between them. Neighbours that are about the participants name them only once."""
    subject = "participants "
    said: list[str] = []
    for is_shared, run in groupby(clauses, key=lambda clause: clause.startswith(subject)):
        if is_shared:
            *others, last = (clause.removeprefix(subject) for clause in run)
            said.append(subject + ", ".join([*others, f"and {last}" if others else last]))
        else:
            said += run
    return "; ".join(said)
