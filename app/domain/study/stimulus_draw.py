"""Deals one participant their stimuli: which ones, under which levels, and in which order.

A page's stimuli are dealt round the within-participant levels like cards, so each level gets an even share,
and an even share of right and wrong advice. From one person to the next the deal begins one level further on.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from app.domain.participation.events import StimulusSlot
from app.domain.participation.facts import Facts
from app.domain.participation.judging.advice import advice_key
from app.domain.participation.judging.deciding import advice_is_right
from app.domain.participation.pages.stimuli import BY_ADVICE, BY_OUTCOME, tag_of
from app.domain.participation.route_so_far import order_key
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study.stimulus_pools import Pool
from app.domain.tables.rows import header_name
from app.domain.values import Levels

if TYPE_CHECKING:
    from app.domain.study.definition import Study


class Person(NamedTuple):
    """What the deal needs to know of a participant."""

    levels: Levels
    blocks: tuple[Levels, ...]
    page_orders: Mapping[str, tuple[int, ...]]
    # How many levels further on their deal begins.
    rotation: int
    seed: int


class Hand(NamedTuple):
    """One combination of within-participant levels, and the block in which a page has it."""

    block: int
    levels: Levels


def draw_stimuli(study: "Study", person: Person) -> dict[str, tuple[StimulusSlot, ...]]:
    """Their stimuli, by the key of each page in each block."""
    drawn: dict[str, tuple[StimulusSlot, ...]] = {}
    met: set[str] = set()
    for pool in study.stimulus_pools.values():
        hands = hands_of(study, pool, person)
        earlier = set() if pool.page.repeat else set(met)
        for some in _dealt_together(pool, hands):
            rng = Random(f"{person.seed}:stimuli:{order_key(pool.placed.location, some[0].block)}")
            dealt = _Deal(study, pool, person, some, earlier, rng).hands_by_stimulus()
            met.update(dealt)
            for block in dict.fromkeys(hand.block for hand in some):
                ids = [one.id for one in pool.stimuli if one.id in dealt and dealt[one.id].block == block]
                if pool.page.order == "shuffled":
                    rng.shuffle(ids)
                slots = tuple(StimulusSlot(stimulus=name, levels=dealt[name].levels) for name in ids)
                drawn[order_key(pool.placed.location, block)] = slots
    return drawn


def hands_of(study: "Study", pool: Pool, person: Person) -> list[Hand]:
    """Those under which they may meet a page. Neighbours are in different blocks, so blocks fill evenly."""
    hands = []
    for inside in study.levels_in_a_block:
        for of_block in study.block_levels:
            block = person.blocks.index(of_block) + 1 if pool.placed.is_in_block else 0
            facts = Facts(study, person.levels | of_block | inside)
            if facts.allow({"all": pool.placed.rules}) is not False and _is_drawn(pool, person, block):
                hands.append(Hand(block, of_block | inside))
    return hands


def _is_drawn(pool: Pool, person: Person, block: int) -> bool:
    """Whether every group that holds the page, and from which pages are drawn, gives it to them."""
    location = pool.placed.location
    for end in range(2, len(location), 2):
        order = person.page_orders.get(order_key(location[:end], block))
        order = order or person.page_orders.get(order_key(location[:end], 0))
        if order and int(location[end + 1]) + 1 not in order:
            return False
    return True


def _dealt_together(pool: Pool, hands: list[Hand]) -> Iterator[list[Hand]]:
    """Blocks share a page's stimuli, unless it may repeat them."""
    if pool.page.repeat:
        for block in dict.fromkeys(hand.block for hand in hands):
            yield [hand for hand in hands if hand.block == block]
    elif hands:
        yield hands


class _Deal:
    def __init__(
        self, study: "Study", pool: Pool, person: Person, hands: list[Hand], met: set[str], rng: Random
    ) -> None:
        self.study, self.pool, self.person, self.hands, self.rng = study, pool, person, hands, rng
        self.settings = [study.settings_for(person.levels | hand.levels) for hand in hands]
        self.met = met
        self.left = [stimulus for stimulus in pool.stimuli if stimulus.id not in met]
        self.taken: Counter[object] = Counter()

    def hands_by_stimulus(self) -> dict[str, Hand]:
        piles = self._piles()
        dealt: dict[str, Hand] = {}
        short = []
        for turn in self._turns():
            if any(piles[turn].values()):
                dealt[self._take(piles[turn], turn).id] = self.hands[turn]
            else:
                short.append(turn)
        # Earlier pages have thinned these hands' piles, so they take from the others'.
        spare = [stimulus for stimulus in self.left if stimulus.id not in dealt]
        spare_piles = {turn: self._by_stratum(spare, turn) for turn in dict.fromkeys(short)}
        for turn in short:
            pile = spare_piles[turn]
            for stratum, stimuli in pile.items():
                pile[stratum] = [stimulus for stimulus in stimuli if stimulus.id not in dealt]
            dealt[self._take(pile, turn).id] = self.hands[turn]
        return dealt

    def _turns(self) -> list[int]:
        """The index of the hand that gets each stimulus. The round goes on where earlier pages left off."""
        blocks = {hand.block for hand in self.hands}
        wanted = min(self.pool.places * len(blocks), len(self.left))
        turns: list[int] = []
        in_block: Counter[int] = Counter()
        for number in count(self.person.rotation + len(self.met)):
            if len(turns) == wanted:
                break
            turn = number % len(self.hands)
            if in_block[self.hands[turn].block] < self.pool.places:
                in_block[self.hands[turn].block] += 1
                turns.append(turn)
        return turns

    def _piles(self) -> list[dict[object, list[Stimulus]]]:
        """The stimuli that are each hand's to draw from."""
        start = self.person.rotation + len(self.met - self.pool.ids)
        own: list[list[Stimulus]] = [[] for _ in self.hands]
        pack = sorted(self.pool.stimuli, key=self._kind) if len(own) > 1 else self.pool.stimuli
        for number, stimulus in enumerate(pack, start):
            if stimulus.id not in self.met:
                own[number % len(own)].append(stimulus)
        return [self._by_stratum(stimuli, turn) for turn, stimuli in enumerate(own)]

    def _kind(self, stimulus: Stimulus) -> tuple[str, bool]:
        """Stimuli of one kind lie together in the pack. It is the same for everyone."""
        by = self.pool.page.balance_by
        tag = (tag_of(stimulus, by) or "") if by else ""
        if stimulus.run:
            return tag, bool(stimulus.run.went_right)
        return tag, advice_is_right(stimulus, stimulus.advised, self.study.language)

    def _by_stratum(self, stimuli: Sequence[Stimulus], turn: int) -> dict[object, list[Stimulus]]:
        pile: dict[object, list[Stimulus]] = {}
        for stimulus in self.rng.sample(stimuli, len(stimuli)):
            pile.setdefault(self._stratum(stimulus, turn), []).append(stimulus)
        return pile

    def _stratum(self, stimulus: Stimulus, turn: int) -> object:
        by = self.pool.page.balance_by
        if by is None:
            return None
        if header_name(by) not in (BY_ADVICE, BY_OUTCOME):
            return tag_of(stimulus, by)
        if stimulus.run:
            return stimulus.run.went_right
        levels = self.person.levels | self.hands[turn].levels
        key = advice_key(stimulus, self.study.factor, levels, self.settings[turn])
        return advice_is_right(stimulus, stimulus.advised_by(key), self.study.language)

    def _take(self, pile: dict[object, list[Stimulus]], turn: int) -> Stimulus:
        """One of the stratum of which this hand has fewest, and then of which all hands have fewest."""

        def had(stratum: object) -> tuple[int, int, float]:
            return self.taken[turn, stratum], self.taken[stratum], self.rng.random()

        stratum = min((stratum for stratum in pile if pile[stratum]), key=had)
        self.taken.update([stratum, (turn, stratum)])
        return pile[stratum].pop()
