"""Tells which things of a list have another name in a later version, and which names now stand for two."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from operator import eq
from typing import NamedTuple

from app.domain.study.marks import Marks, has_most_of, is_respelled, leans_over, only_in, words_of

# A thing is compared with only a few others, which its rarer words find. So a long list takes no time.
_CANDIDATES = 5
_RARE = 20
_MOSTLY_ALIKE = 0.6
_HARDLY_ALIKE = 0.3


class Named(NamedTuple):
    """What a name stands for."""

    # What a message calls it.
    gist: str
    words: Marks
    # It tells apart things with the same words, such as a question that is asked before and after.
    context: str = ""


Things = Mapping[str, Named]


class Passing:
    """What has become of one list's names."""

    def __init__(self, old: Things, new: Things) -> None:
        self.old, self.new = old, new
        # By its old name, the new name of each thing that has another.
        self.moves: dict[str, str] = {}
        self._follow_equal(lambda thing: (thing.words, thing.context), *self._changed(eq))
        self._unedited = set(self.moves) | set(self.moves.values())
        self._follow_equal(lambda thing: thing.words, *self._changed(_is_same_wording))
        self._follow_edited(*self._changed(_is_same_wording))

    @property
    def pooled(self) -> set[str]:
        """The names that stood for one thing, and have lost it to another name or got another's."""
        received = set(self.moves.values())
        kept = (received | self.moves.keys()) & self.old.keys() & self.new.keys()
        return {name for name in kept if (name in self.moves and name in received) or self._is_other(name)}

    @property
    def renamed(self) -> dict[str, str]:
        """The moves that pool nothing, since the old name is gone and the new one was free."""
        return {was: now for was, now in self.moves.items() if was not in self.new and now not in self.old}

    @property
    def rewritten(self) -> list[str]:
        """The names with hardly any of their words left, or with another's. They may mean something else."""
        others = {thing.words for thing in self.old.values()}
        lost, gained = self._changed(_is_same_wording)
        return [
            name
            for name, before in lost.items()
            if name in gained
            and (gained[name].words in others or _likeness(before, gained[name]) < _HARDLY_ALIKE)
        ]

    def _is_other(self, name: str) -> bool:
        """A typo's correction can make a thing equal to its twin. That is no other thing."""
        old, new = self.old[name], self.new[name]
        return not _is_same_wording(old, new) or (name in self._unedited and old.context != new.context)

    def _changed(self, is_same: Callable[[Named, Named], bool]) -> tuple[Things, Things]:
        """The old things and the new ones that are not yet accounted for."""
        same = {name for name in self.old.keys() & self.new.keys() if is_same(self.old[name], self.new[name])}
        left, arrived = same | self.moves.keys(), same | set(self.moves.values())
        return (
            {name: thing for name, thing in self.old.items() if thing.words and name not in left},
            {name: thing for name, thing in self.new.items() if thing.words and name not in arrived},
        )

    def _follow_equal(self, key: Callable[[Named], Hashable], lost: Things, gained: Things) -> None:
        free: defaultdict[Hashable, list[str]] = defaultdict(list)
        for name, thing in gained.items():
            free[key(thing)].append(name)
        for name, thing in lost.items():
            if found := next((other for other in free[key(thing)] if other != name), None):
                free[key(thing)].remove(found)
                self.moves[name] = found

    def _follow_edited(self, lost: Things, gained: Things) -> None:
        received = set()
        for was, now in _candidates(lost, gained):
            if was not in self.moves and now not in received and self._has_become(was, now):
                self.moves[was] = now
                received.add(now)

    def _has_become(self, was: str, now: str) -> bool:
        before, after = self.old[was], self.new[now]
        if _is_same_wording(before, after):
            return True
        if was not in self.new and now not in self.old:
            # A wrong guess here costs only a warning.
            return _likeness(before, after) >= _MOSTLY_ALIKE
        if was not in self.new or now not in self.old:
            return False
        old, new = ({name: things[name].words for name in (was, now)} for things in (self.old, self.new))
        pairs = ((was, now), (now, was))
        return all(leans_over(old, new, *pair) and has_most_of(old, new, *pair) for pair in pairs)


def _candidates(lost: Things, gained: Things) -> Iterator[tuple[str, str]]:
    """Each lost thing with the gained ones that share most of its words, or most of their beginnings."""
    having: defaultdict[str, list[str]] = defaultdict(list)
    for name, thing in gained.items():
        for clue in _clues(thing):
            having[clue].append(name)
    for name, thing in lost.items():
        rare = (clue for clue in _clues(thing) if len(having[clue]) <= _RARE)
        shared = Counter(other for clue in rare for other in having[clue] if other != name)
        for other, _ in shared.most_common(_CANDIDATES):
            yield name, other


def _clues(thing: Named) -> list[str]:
    return sorted({clue.casefold() for word in thing.words for clue in (word, word[:2])})


def _is_same_wording(old: Named, new: Named) -> bool:
    return old.words == new.words or (any(map(str.isalnum, old.words)) and is_respelled(old.words, new.words))


def _likeness(old: Named, new: Named) -> float:
    """The share of their own words that they have in common."""
    before, after = words_of(old.gist), words_of(new.gist)
    if is_respelled(before, after):
        return 1
    return (len(before) - only_in(before, after).total()) / max(len(before), len(after))
