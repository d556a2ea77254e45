"""Ranked search over a study's passages, by BM25."""

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable

import regex

from app.domain.question_tasks.answers.letters import folded, unpointed
from app.domain.question_tasks.question import Passage

HITS = 3
_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75
_COMMON = (
    "a an and are as at be by did do does for from how in is it its of on or that the this to was what when"
    " where which who with"
)
_STOP_WORDS = frozenset(_COMMON.split())
# Scripts that put no space between words, or, as Korean, between a word and its particles.
_UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_RUN = regex.compile(rf"(?V1)(?:[{_UNSPACED}&&[\p{{L}}\p{{Nl}}]]\p{{M}}*)+")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def terms(text: str, every_character: bool = False) -> list[str]:
    """Its words, without accents, plural endings and the commonest.

    Where no spaces show the words, each two neighbouring characters stand for one. A passage also
    needs `every_character`, to be found by a word that has only one.
    """
    text = unpointed(folded(text))
    words = _WORD.findall(_RUN.sub(" ", text))
    found = [word.removesuffix("s") or word for word in words if word not in _STOP_WORDS]
    for run in _RUN.findall(text):
        characters = regex.findall(r".\p{M}*", run)
        found += map("".join, itertools.pairwise(characters))
        if every_character or len(characters) == 1:
            found += characters
    return found


class Library:
    def __init__(self, passages: Iterable[Passage]) -> None:
        self.passages = list(dict.fromkeys(passages))
        counted = [
            Counter(terms(f"{each.title} {each.title} {each.text}", every_character=True))
            for each in self.passages
        ]
        usual = sum(map(Counter.total, counted)) / max(len(counted), 1) or 1
        self._weights: dict[str, dict[int, float]] = defaultdict(dict)
        for index, counts in enumerate(counted):
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * counts.total() / usual)
            for term, count in counts.items():
                self._weights[term][index] = count * (_SATURATION + 1) / (count + damping)

    def search(self, query: str) -> tuple[Passage, ...]:
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(terms(query)):
            found = self._weights.get(term, {})
            rarity = math.log(1 + (len(self.passages) - len(found) + 0.5) / (len(found) + 0.5))
            for index, weight in found.items():
                scores[index] += rarity * weight
        return tuple(self.passages[index] for index in heapq.nlargest(HITS, scores, key=scores.__getitem__))
