"""Tells which option, row or code has become which, where a list is edited as lines of text."""

from collections.abc import Mapping, Sequence


def kept_lines(before: Mapping[str, str], after: Mapping[str, str]) -> dict[int, int]:
    """Each line's old index and its new one. Both lists give each line's words by its value.

    A line is known by its words, or else by its value. If both are new, it is the line that stood in its
    place, provided that the list is as long as it was.
    """
    kept: dict[int, int] = {}
    _match(list(before.items()), list(after.items()), kept)
    _match(list(before.values()), list(after.values()), kept)
    _match(list(before), list(after), kept)
    if len(before) == len(after):
        _match(range(len(before)), range(len(after)), kept)
    return kept


def _match(before: Sequence[object], after: Sequence[object], kept: dict[int, int]) -> None:
    taken = set(kept.values())
    free = {mark: index for index, mark in enumerate(after) if index not in taken}
    for index, mark in enumerate(before):
        if index not in kept and mark in free:
            kept[index] = free.pop(mark)
