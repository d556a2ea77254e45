"""One line of the checklist that a researcher sees before opening a study."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple


class Check(NamedTuple):
    level: Literal["good", "note", "warning", "obstacle"]
    title: str
    detail: str = ""
    # What mends it: an entry of the builder's menu, `overview`, `task:ID`, `page:3.2` or `setting:NAME`.
    form: str = ""


def mended_in(form: str, checks: Iterable[Check]) -> Iterator[Check]:
    """The checks, with this form for each that names none itself."""
    return (check._replace(form=check.form or form) for check in checks)
