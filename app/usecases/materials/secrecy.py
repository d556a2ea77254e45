"""Keeps completion codes and exit addresses out of materials, with which anyone could claim pay."""

import re
from typing import TypeVar

from app.domain.participation.pages.outside import OutsidePage
from app.domain.participation.recruiting import Ending
from app.domain.study.definition import Study

_Exit = TypeVar("_Exit", bound=Ending)
HIDDEN = "••••••"
# A shorter code would be found in many a harmless text.
_SHORTEST_SOUGHT = 3


class Secrets:
    """Finds them in texts too, where a researcher may have typed them again."""

    def __init__(self, study: Study) -> None:
        exits = [ending for _, ending in study.endings]
        exits += [page for page in study.all_pages if isinstance(page, Ending)]
        codes = [one.code for one in (*exits, *study.all_pages) if isinstance(one, Ending | OutsidePage)]
        addresses = [one.exit(study.recruiting.recruiter, person=None) or one.url for one in exits]
        sought = {text for text in (*codes, *addresses) if text and len(text) >= _SHORTEST_SOUGHT}
        either = "|".join(map(_pattern_of, sorted(sought, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<![A-Za-z0-9])(?:{either})(?![A-Za-z0-9])") if sought else None

    def hidden_in(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text) if self._pattern else text


def _pattern_of(secret: str) -> str:
    """In Markdown, any of its signs may have a backslash before it."""
    return "".join(sign if sign.isalnum() else rf"\\?{re.escape(sign)}" for sign in secret)


def with_exit_hidden(ending: _Exit) -> _Exit:
    """The ending with stand-ins, so that its page still shows that there is a code or a way back."""
    return ending.without_exits().but(code=ending.code and HIDDEN, url=ending.url and "#")
