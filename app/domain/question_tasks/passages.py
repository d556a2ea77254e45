"""Ranked search over a study's passages, by BM25."""

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable

import regex

from app.domain.languages.scripts import UNSPACED
from app.domain.question_tasks.answers.letters import folded, without_optional_marks
from app.domain.question_tasks.question import Passage

HITS = 3
# BM25's k1 and b.
_SATURATION = 1.5
_LENGTH_WEIGHT = 0.75
_COMMON = (
    "a an and are as at be by did do does for from how in is it its of on or that the this to was what when"
    " where which who with"
)
_STOP_WORDS = frozenset(_COMMON.split())
_UNSPACED_RUN = regex.compile(rf"(?V1)(?:[{UNSPACED}&&[\p{{L}}\p{{Nl}}]]\p{{M}}*)+")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def terms(text: str, every_character: bool = False) -> list[str]:
    """The words of a text, without accents, plural endings and the commonest.

    Where no spaces show the words, each two neighbouring characters stand for one. A passage also
    needs `every_character`, to be found by a word that has only one.
    """
    text = without_optional_marks(folded(text))
    words = _WORD.findall(_UNSPACED_RUN.sub(" ", text))
    found = [word.removesuffix("s") or word for word in words if word not in _STOP_WORDS]
    for run in _UNSPACED_RUN.findall(text):
        characters = regex.findall(r".\p{M}*", run)
        found += map("".join, itertools.pairwise(characters))
        if every_character or len(characters) == 1:
            found += characters
    return found


class Library:
    """The passages that a search can find, with each term's weight in each of them."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self.passages = list(dict.fromkeys(passages))
        term_counts = [_term_counts(passage) for passage in self.passages]
        total_length = sum(counts.total() for counts in term_counts)
        mean_length = total_length / len(term_counts) if total_length else 1
        self._weights: dict[str, dict[int, float]] = defaultdict(dict)
        for index, counts in enumerate(term_counts):
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * counts.total() / mean_length)
            for term, count in counts.items():
                self._weights[term][index] = count * (_SATURATION + 1) / (count + damping)

    def search(self, query: str) -> tuple[Passage, ...]:
        """The passages that fit a query best, the best first."""
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(terms(query)):
            weights = self._weights.get(term, {})
            rarity = math.log(1 + (len(self.passages) - len(weights) + 0.5) / (len(weights) + 0.5))
            for index, weight in weights.items():
                scores[index] += rarity * weight
        return tuple(self.passages[index] for index in heapq.nlargest(HITS, scores, key=scores.__getitem__))


def _term_counts(passage: Passage) -> Counter[str]:
    # A word in the title counts twice.
    return Counter(terms(f"{passage.title} {passage.title} {passage.text}", every_character=True))
