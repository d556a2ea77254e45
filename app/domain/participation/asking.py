"""Which of a questionnaire's items one person is shown, and in which order.

A follow-up is an item whose rule or pipes name an earlier item of its own page. So what is shown depends on
what the page's form holds so far.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random

from app.domain.base import Refused, Same
from app.domain.participation.mentions import items_named_in, mentions
from app.domain.participation.route_page import RoutePage
from app.domain.questionnaires.items.entries import shuffled_around
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.values import Answers

# By each follow-up's id, the ids of the items that it follows.
Parents = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Asking:
    """A questionnaire on one participant's page."""

    page: RoutePage
    questionnaire: Questionnaire
    seed: int
    # Questions of Planlab's own, which come first.
    added: Sequence[Item] = ()

    @property
    def language(self) -> str:
        return self.page.study.language

    @cached_property
    def parents(self) -> Parents:
        return parents_in(Same(self.questionnaire))

    @cached_property
    def followed(self) -> frozenset[str]:
        """The ids of the items that have follow-ups."""
        return frozenset().union(*self.parents.values())

    def items(self, typed: Mapping[str, str]) -> list[Item]:
        """The items that are shown while the form holds this, as they are shown."""
        items = self._with_follow_ups(typed) if self.parents else self.page.asked(self.questionnaire.items)
        if self.questionnaire.shuffle:
            # All are shuffled, and not just these, so that the others stay put when a follow-up comes.
            order = shuffled_ids(self.questionnaire.items, self.parents, self._rng("items"))
            items.sort(key=lambda item: order.index(item.id))
        return [*self.added, *(self._shuffled(item) for item in items)]

    def _with_follow_ups(self, typed: Mapping[str, str]) -> list[Item]:
        shown: list[Item] = []
        answers: Answers = {}
        # These need an answer before the page can be left. A text that quotes one waits for it.
        awaited: set[str] = set()
        for authored in self.questionnaire.items:
            is_follow_up = authored.id in self.parents
            page = self.page.with_answers(answers) if is_follow_up else self.page
            for item in page.asked([authored]):
                if not (is_follow_up and awaited & _quoted_by(authored)):
                    shown.append(item)
                    answers |= self._answer_to(item, typed)
                if item.required and item.id not in answers:
                    awaited.add(item.id)
        return shown

    def _answer_to(self, item: Item, typed: Mapping[str, str]) -> Answers:
        with suppress(Refused):
            if item.id in self.followed and (answer := item.answer_in(typed, self.language)) is not None:
                return {item.id: answer}
        return {}

    def _shuffled(self, item: Item) -> Item:
        return item.shuffled(self._rng(f"item {item.id}")) if item.order else item

    def _rng(self, what: str) -> Random:
        return Random(f"{self.seed}:page {self.page.number}:{self.questionnaire.id}:{what}")


@lru_cache(maxsize=256)
def parents_in(questionnaire: Same[Questionnaire]) -> Parents:
    parents = {}
    earlier: set[str] = set()
    for item in questionnaire.value.items:
        if named := items_named_in(item) & earlier:
            parents[item.id] = frozenset(named)
        earlier.add(item.id)
    return parents


def _quoted_by(item: Item) -> set[str | None]:
    return {mention.item for mention in mentions(item) if not mention.test}


def shuffled_ids(items: Sequence[Item], parents: Parents, rng: Random) -> list[str]:
    """The items' ids in a random order.

    A note heads the items after it, so nothing moves past one. Nor does anything move past an anchored
    follow-up, which could else come before its parent. A note that is a follow-up moves with its parent.
    """
    order: list[str] = []
    section: list[Item] = []
    for item in items:
        divides = item.anchored if item.id in parents else not item.is_question
        if divides:
            order += [*_shuffled_section(section, parents, rng), item.id]
            section = []
        else:
            section.append(item)
    return order + _shuffled_section(section, parents, rng)


def _shuffled_section(items: Sequence[Item], parents: Parents, rng: Random) -> list[str]:
    """Each follow-up comes after the last of its parents, and after that one's earlier follow-ups."""
    ids = {item.id for item in items}
    leading = [item for item in items if ids.isdisjoint(parents.get(item.id, ()))]
    stays = [item.anchored or not item.is_question for item in leading]
    families = [[item.id] for item in shuffled_around(leading, stays, rng)]
    for item in items:
        if own := ids.intersection(parents.get(item.id, ())):
            next(family for family in reversed(families) if own.intersection(family)).append(item.id)
    return [name for family in families for name in family]
