"""Writes values and calls as R or Python code. A researcher's text becomes only a string or a comment."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field

_WIDTH = 100


@dataclass(frozen=True)
class Name:
    """A variable of the script."""

    name: str


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[object, ...] = ()
    named: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Syntax:
    """A tuple is a vector of texts or of numbers, a list can hold anything, and a dict has names."""

    indent: str
    equals: str
    assigns: str
    vector: tuple[str, str]
    sequence: tuple[str, str]
    mapping: tuple[str, str, str]
    # What follows the last of several lines in brackets.
    last_comma: str
    missing: str

    def code(self, value: object, depth: int = 0, taken: int = 0) -> str:
        """On one line if that fits, with `taken` characters before it. Else each part has a line."""
        match value:
            case None:
                return self.missing
            case Name(name):
                return name
            case str():
                return '"' + _printable(value.replace("\\", "\\\\").replace('"', '\\"')) + '"'
            case int() | float():
                return repr(value).removesuffix(".0")
        opening, parts, closing = self._parts(value)
        in_line = opening + ", ".join(name + self.code(part, depth + 1) for name, part in parts) + closing
        if "\n" not in in_line and len(self.indent * depth) + taken + len(in_line) < _WIDTH:
            return in_line
        lines = [name + self.code(part, depth + 1, len(name)) for name, part in parts]
        inside = ",\n".join(self.indent * (depth + 1) + line for line in lines)
        return f"{opening}\n{inside}{self.last_comma}\n{self.indent * depth}{closing}"

    def assignment(self, name: str, value: object) -> str:
        return f"{name} {self.assigns} {self.code(value, taken=len(name) + 4)}"

    def _parts(self, value: object) -> tuple[str, list[tuple[str, object]], str]:
        """The brackets of a value, and between them each part with what stands before it."""
        match value:
            case Call(function, arguments, named):
                parts = [("", argument) for argument in arguments]
                parts += [(name + self.equals, argument) for name, argument in named.items()]
                return f"{function}(", parts, ")"
            case dict():
                opening, colon, closing = self.mapping
                return opening, [(self.code(name) + colon, part) for name, part in value.items()], closing
            case tuple() | list():
                opening, closing = self.vector if isinstance(value, tuple) else self.sequence
                return opening, [("", part) for part in value], closing
        raise TypeError(f"A script cannot hold {value!r}.")


R = Syntax("  ", " = ", "<-", ("c(", ")"), ("list(", ")"), ("list(", " = ", ")"), "", "NA")
PYTHON = Syntax("    ", "=", "=", ("[", "]"), ("[", "]"), ("{", ": ", "}"), ",", "None")


def comment(text: str) -> str:
    """The same in both languages."""
    lines = textwrap.wrap(_printable(" ".join(text.split())), _WIDTH - 2, break_on_hyphens=False)
    return "\n".join(f"# {line}" for line in lines)


def _printable(text: str) -> str:
    """With an escape for each character that could end a line or hide what follows it."""
    # No text in R can hold a NUL.
    text = text.replace("\0", "\ufffd")
    return "".join(one if one.isprintable() else f"\\U{ord(one):08x}" for one in text)
