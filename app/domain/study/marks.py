"""Compares wordings between versions, to tell an edit from an exchange. It knows words, and no meaning."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from difflib import SequenceMatcher

# Scripts without spaces are compared sign by sign.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u9fff]+|[^\w\s]")
_SPELLED_ALIKE = 0.75

# What something is like in one respect: a text's words, or a setting's value as one word.
Marks = tuple[str, ...]
ByName = Mapping[str, Marks]


def words_of(value: object) -> Marks:
    if isinstance(value, dict):
        return words_of(list(value.values()))
    if isinstance(value, list):
        return tuple(word for entry in value for word in words_of(entry))
    if value is None:
        return ()
    return tuple(_WORD.findall(value if isinstance(value, str) else json.dumps(value)))


def only_in(marks: Marks, others: Marks) -> Counter[str]:
    return Counter(map(str.casefold, marks)) - Counter(map(str.casefold, others))


def leans_over(old: ByName, new: ByName, name: str, other: str) -> bool:
    """Whether more of the words that now set one apart were the other's than its own."""
    own, others = only_in(old[name], old[other]), only_in(old[other], old[name])
    distinctive = only_in(new[name], new[other])
    return (distinctive & others).total() > (distinctive & own).total()


def has_most_of(old: ByName, new: ByName, name: str, other: str) -> bool:
    """Whether one is now set apart by most of the words that set the other apart.

    Any new sentence may bring a few of them, such as “the”. That alone shows nothing.
    """
    others = only_in(old[other], old[name])
    return 2 * (only_in(new[name], new[other]) & others).total() > others.total()


def is_respelled(old: Marks, new: Marks) -> bool:
    """Whether they differ at most in typos, capitals and punctuation."""
    old_words, new_words = ([word.casefold() for word in marks if _is_word(word)] for marks in (old, new))
    return len(old_words) == len(new_words) and all(map(_is_spelled_alike, old_words, new_words))


def _is_word(mark: str) -> bool:
    return any(map(str.isalnum, mark))


def _is_spelled_alike(old: str, new: str) -> bool:
    if old == new:
        return True
    if not (old.isalpha() and new.isalpha()) or abs(len(old) - len(new)) > 1:
        return False
    return SequenceMatcher(None, old, new).ratio() >= _SPELLED_ALIKE
