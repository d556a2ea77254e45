"""Runs a script's patterns within a budget of time, so that none can hold up the server."""

import time
from contextlib import suppress
from functools import lru_cache

import regex

from app.domain.tasks.patterns import affordable

# For one pattern on one text, and for all of them over one turn of the assistant.
PATTERN_SECONDS = 0.01
TURN_SECONDS = 0.05
# Both grow with the text, by some twenty times what a built-in pattern needs for ordinary words.
SECONDS_PER_CHARACTER = 5e-6
_TRIES = 2
_MOST_REMEMBERED = 1000
_LONGEST_REMEMBERED = 1000
_FOUND: dict[tuple[tuple[str, ...], str], list[regex.Match[str]]] = {}


class Matcher:
    """One list of patterns, for one turn. A pattern that runs out of time finds nothing more in that turn."""

    def __init__(self, patterns: tuple[str, ...]) -> None:
        self._given = patterns
        self._patterns = list(_compiled(patterns))
        self._seconds_left = TURN_SECONDS
        self._ran_out = False

    def matches(self, text: str) -> list[regex.Match[str]]:
        """Most people's steps have the same text, so what was found in time is remembered."""
        key = self._given, text
        if (known := _FOUND.get(key)) is not None:
            return known
        found = self._search(text)
        if not self._ran_out and len(text) <= _LONGEST_REMEMBERED:
            if len(_FOUND) >= _MOST_REMEMBERED:
                _FOUND.clear()
            _FOUND[key] = found
        return found

    def _search(self, text: str) -> list[regex.Match[str]]:
        for_length = len(text) * SECONDS_PER_CHARACTER
        self._seconds_left += for_length
        found: list[regex.Match[str]] = []
        for pattern in tuple(self._patterns):
            if self._seconds_left <= 0:
                self._ran_out = True
                break
            allowed, began = PATTERN_SECONDS + for_length, time.thread_time()
            matches = _within(allowed, pattern, text)
            # Any time beyond its tries went to collecting garbage, which is not the patterns' fault.
            self._seconds_left -= min(time.thread_time() - began, _TRIES * allowed)
            if matches is None:
                self._patterns.remove(pattern)
                self._ran_out = True
            else:
                found += matches
        return found


def _within(seconds: float, pattern: regex.Pattern[str], text: str) -> list[regex.Match[str]] | None:
    """A pattern's matches, or None if they take too long.

    The timeout counts the whole process's CPU time. So the match keeps other threads out, and gets a second
    try in case one slipped in just before it.
    """
    for _ in range(_TRIES):
        with suppress(TimeoutError):
            return list(pattern.finditer(text, concurrent=False, timeout=seconds))
    return None


@lru_cache(maxsize=256)
def _compiled(patterns: tuple[str, ...]) -> tuple[regex.Pattern[str], ...]:
    compiled = []
    for pattern in affordable(patterns):
        # An earlier release checked its patterns with `re`, which accepts a few that `regex` does not.
        with suppress(regex.error, RecursionError):
            compiled.append(regex.compile(pattern, regex.IGNORECASE))
    return tuple(compiled)
