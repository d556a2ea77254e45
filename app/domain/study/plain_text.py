"""A study's own texts as plain words, for documents about the study."""

from collections.abc import Iterable, Iterator, Sequence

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
