"""Puts English together for researchers, whose pages, reports and messages are not translated."""

from collections.abc import Iterable


def capitalized(words: str) -> str:
    """With a capital first. Unlike `str.capitalize`, it leaves the other letters as they are."""
    return words[:1].upper() + words[1:]


def first_few(names: Iterable[str], most: int, before_the_rest: str = ", and") -> str:
    """Up to `most` names with commas between, and then how many more there are."""
    every = list(names)
    more = f"{before_the_rest} {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + more
