"""One line of the checklist that a researcher sees before opening a study."""

from typing import Literal, NamedTuple


class Check(NamedTuple):
    level: Literal["good", "note", "warning", "obstacle"]
    title: str
    detail: str = ""
