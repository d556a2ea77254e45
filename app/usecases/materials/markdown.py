"""Writes Markdown in which every text stays text, whoever wrote it."""

import re

# An underscore inside a word is no emphasis, and is left readable.
_SIGNS = re.compile(r"[\\`*\[\]<>#|~&$]|(?<![^\W_])_|_(?![^\W_])")
_BEGINS_A_BLOCK = re.compile(r"^(\d*)([-+=.)])")


def as_text(text: str) -> str:
    """On one line, with a backslash before each sign that Markdown would act on."""
    return _BEGINS_A_BLOCK.sub(r"\1\\\2", _SIGNS.sub(r"\\\g<0>", " ".join(text.split())))


def heading(level: int, text: str) -> str:
    return f"{'#' * level} {as_text(text)}"


def labelled(label: str, text: str) -> str:
    return f"**{label}:** {as_text(text)}"


def bullets(texts: list[str]) -> str:
    return "\n".join(f"- {as_text(text)}" for text in texts)


def blank(what: str) -> str:
    """A place that only the researcher can fill."""
    return f"> **TO FILL IN:** {as_text(what)}"
