"""Which old name has become which new one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

# A study, or a part of one, as JSON that its model has not checked yet.
Data = dict[str, Any]
# Each new name by the old one. A name that is not in it stays.
NewNames = Mapping[str, str]
# For each entry of a list that is still there, its old index and its new one.
KeptRows = Mapping[int, int]


class KeptFactor(NamedTuple):
    """Where a factor stands after an edit, and which of its levels and texts it still has."""

    place: int
    levels: KeptRows
    texts: KeptRows


def new_names(before: Sequence[str], after: Sequence[str | None], kept: KeptRows) -> dict[str, str]:
    """The new name of each entry that is kept.

    If a removed entry's name has passed to another, what referred to it must not pass along. It gets a name
    that nothing has, and is then refused like any reference to something that is gone.
    """
    names = {before[old]: after[new] or before[old] for old, new in kept.items()}
    passed_on = set(names.values())
    return names | {name: f"{name} (removed)" for name in before if name in passed_on and name not in names}


def changes_anything(names: NewNames) -> bool:
    return any(old != new for old, new in names.items())


def in_values(given: Any, names: NewNames) -> Any:
    """One name, a list of them, or a rule's tests of them, under the new names."""
    if isinstance(given, dict):
        return {test: in_values(wanted, names) for test, wanted in given.items()}
    if isinstance(given, list):
        return [in_values(one, names) for one in given]
    return names.get(given, given) if isinstance(given, str) else given
