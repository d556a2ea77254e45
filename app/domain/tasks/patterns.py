"""Reads a script's regular expressions, to tell what they would cost before they are compiled or run."""

import itertools
import re
from collections.abc import Iterable, Iterator

# No public module gives a pattern's structure.
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

import regex

# For one list of patterns. Compiling takes time and memory for every round that a repeat must make.
MAX_CHARACTERS = 10_000
# A group that matches in two ways takes twice as long with each round. So many rounds do no harm.
MAX_AMBIGUOUS_ROUNDS = 10
_SAMPLES = 40
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
_CHARACTERS = ("LITERAL", "NOT_LITERAL", "IN", "ANY")
# In a sample, it stands for a part that ties a match down, such as a word's boundary.
_FIXED_POINT = "\0"

# A sequence of (operation, arguments), as `re` parses it.
Parsed = Any


def checked_pattern(text: str) -> str:
    """Raises ValueError for a pattern that an author may not use."""
    if "\n" in text or "\r" in text:
        raise ValueError("a pattern is one line")
    if written_out_length(text) > MAX_CHARACTERS:
        raise ValueError(_too_long("this pattern has"))
    try:
        named = regex.compile(text, regex.IGNORECASE).groupindex
    except (regex.error, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from None
    if not named:
        raise ValueError("a pattern needs a named group, like (?P<amount>\\d+)")
    if _repeats_ambiguously(_parsed(text), alphabet=sorted({*text.lower(), *"a1 "})):
        raise ValueError(
            "a repeated group here can match the same text in several ways, as (a|aa)+ can, which may take"
            f" very long; rewrite it, or repeat it at most {MAX_AMBIGUOUS_ROUNDS} times, as in {{1,5}}"
        )
    return text


def short_enough(patterns: object) -> object:
    """Raises ValueError for a list that is too long in all. It is asked before any of them is compiled."""
    if isinstance(patterns, list | tuple):
        texts = [pattern for pattern in patterns if isinstance(pattern, str)]
        if any(total > MAX_CHARACTERS for total in itertools.accumulate(map(_length_if_readable, texts))):
            raise ValueError(_too_long("these patterns have"))
    return patterns


def affordable(patterns: Iterable[str]) -> Iterator[str]:
    """Those that fit within the limit, in order. A version that was stored before it may have others."""
    room = MAX_CHARACTERS
    for pattern in patterns:
        length = _length_if_readable(pattern)
        if length <= room:
            room -= length
            yield pattern


def written_out_length(text: str) -> int:
    """A pattern's length, with a{3} counted as aaa. Raises ValueError if it cannot be read."""
    if len(text) > MAX_CHARACTERS:
        return len(text)
    # In verbose mode `regex` reads a{1 000} as a count, where `re` sees only characters.
    parsed = _parsed(re.sub(r"\{[\d\s,]+\}", lambda count: "".join(count[0].split()), text))
    return max(len(text), _size(parsed))


def _length_if_readable(text: str) -> int:
    try:
        return written_out_length(text)
    except ValueError:
        return len(text)


def _too_long(subject: str) -> str:
    return f"{subject} more than {MAX_CHARACTERS:,} characters, with a repeat such as a{{3}} counted as aaa"


def _parsed(text: str) -> Parsed:
    try:
        return _parser.parse(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from None


def _inner(arguments: Any) -> Iterator[Parsed]:
    """The sequences that an operation holds: a group's content, a repeat's body, or each alternative."""
    if isinstance(arguments, _parser.SubPattern):
        yield arguments
    elif isinstance(arguments, list | tuple):
        for argument in arguments:
            yield from _inner(argument)


def _size(parsed: Parsed) -> int:
    size = 0
    for operation, arguments in parsed:
        own = sum(map(_size, _inner(arguments))) or 1
        if operation.name in _REPEATS:
            least, most, _ = arguments
            # The rounds that it may add share one more copy. Even a{0} is compiled once.
            own *= max(1, least + (most > least))
        size += own
    return size


def _repeats_ambiguously(parsed: Parsed, alphabet: list[str]) -> bool:
    """Whether samples show that a repeat can share out one text among its rounds in two ways."""
    for operation, arguments in parsed:
        if operation.name in ("MAX_REPEAT", "MIN_REPEAT") and arguments[1] > MAX_AMBIGUOUS_ROUNDS:
            once = [sample for sample in _samples(arguments[2], alphabet) if sample]
            twice = [first + second for first in once for second in once]
            if len({*once, *twice}) < len(once) + len(twice):
                return True
        if any(_repeats_ambiguously(inner, alphabet) for inner in _inner(arguments)):
            return True
    return False


def _samples(parsed: Parsed, alphabet: list[str]) -> list[str]:
    """Some short texts that a sequence matches, each as often as it can be matched."""
    return _joined(_samples_of(parsed, operation, arguments, alphabet) for operation, arguments in parsed)


def _samples_of(parent: Parsed, operation: Any, arguments: Any, alphabet: list[str]) -> list[str]:
    if operation.name == "LITERAL":
        return [chr(arguments).lower()]
    if operation.name in _CHARACTERS:
        one = _compiler.compile(
            _parser.SubPattern(parent.state, [(operation, arguments)]), re.IGNORECASE.value
        )
        return list(filter(one.match, alphabet))[:_SAMPLES]
    if operation.name in ("SUBPATTERN", "BRANCH"):
        return [sample for inner in _inner(arguments) for sample in _samples(inner, alphabet)]
    if operation.name in ("MAX_REPEAT", "MIN_REPEAT"):
        least, most, body = arguments
        # Few of them, so that the samples of two rounds are not crowded out.
        once = _samples(body, alphabet)[:3]
        rounds = range(least, min(least + 2, most) + 1)
        return [sample for count in rounds for sample in _joined([once] * count)]
    return [_FIXED_POINT]


def _joined(parts: Iterable[list[str]]) -> list[str]:
    return ["".join(chosen) for chosen in itertools.islice(itertools.product(*parts), _SAMPLES)]
