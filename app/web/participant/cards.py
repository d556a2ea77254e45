"""Turns a trial's attempts into the cards of the conversation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from pydantic_core import from_json, to_json

from app.domain.phrases import _
from app.domain.plans.tree import Line
from app.domain.tasks.task import Call
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.planted_errors.repeating import hit_by_fault
from app.domain.trial.said import OwnWords, Report, stored
from app.domain.trial.search import ROOT, Search
from app.domain.trial.state import Trial
from app.web.http.language import translated
from app.web.participant.actions import OfferedAction, offered
from app.web.participant.repeats import without_repeats
from simulated_apis.phrases import phrase
from simulated_apis.service import Action

BranchFate = Literal["chosen", "whole", "dead"]
_NO_VALUE = phrase("none")


class Detail(NamedTuple):
    name: str
    label: str
    value: str
    # The value before feedback, where feedback changed it.
    was: str | None
    # Whether the card's sentence gives it, and whether it is a text of several lines.
    in_sentence: bool
    is_long: bool


@dataclass
class Card:
    attempt: Attempt
    sentence: str
    action: str = ""
    # The arguments by name, as people read them in English.
    shown: dict[str, str] = field(default_factory=dict)
    details: list[Detail] = field(default_factory=list)
    # After feedback: the earlier card's sentence if that was another action, and whether nothing changed.
    instead_of: str = ""
    unchanged: bool = False
    # It is the call that a service's fault spoiled, so running it as it stands is a remedy.
    worth_repeating: bool = False
    offered: OfferedAction | None = None
    own_words: OwnWords = field(default_factory=dict)

    @property
    def result(self) -> Report | None:
        """The outcome, to be drawn."""
        return self.attempt.outcome.in_words(self.own_words) if self.attempt.outcome else None

    @property
    def news(self) -> Report | None:
        """The outcome without what the card says already, to be drawn below it."""
        outcome = self.attempt.outcome
        if not (outcome and self.offered) or self.own_words:
            return self.result
        return without_repeats(outcome, self.offered.declared, self.shown)

    @property
    def look(self) -> str | None:
        return self.offered.declared.look if self.offered else None

    @property
    def pieces(self) -> list[str | Detail]:
        """The sentence, as its words and the values among them."""
        if not (self.offered and self.offered.wording):
            return [self.sentence]
        values = {detail.name: detail for detail in self.details if detail.in_sentence}
        wording = enumerate(self.offered.wording)
        return [values.get(piece, "…") if index % 2 else piece for index, piece in wording]

    def is_like(self, other: "Card") -> bool:
        return (self.sentence, self.shown) == (other.sentence, other.shown)

    @property
    def in_full(self) -> str:
        """The sentence, and each detail that it does not give."""
        others = [detail for detail in self.details if not detail.in_sentence]
        labelled = (_("{label}: {value}", label=detail.label, value=detail.value) for detail in others)
        return " · ".join([self.sentence, *map(translated, labelled)])


class Exchange(NamedTuple):
    """A primary step, and all that was said and done about it."""

    line: Line
    cards: list[Card]


class Branch(NamedTuple):
    """One way that a search tried, from the step numbered `first` on."""

    fate: BranchFate
    first: int
    cards: list[Card]


class Cards:
    """Makes the cards of one task, in the language of the page."""

    def __init__(self, actions: Mapping[str, Action], today: date) -> None:
        self.actions, self.today = offered(actions), today
        # A lab's words belong to its service, so all of a task's actions share them.
        self._own_words = next(iter(self.actions.values())).own_words

    def conversation(self, trial: Trial) -> list[Exchange]:
        by_step: dict[int, list[Card]] = {}
        faulty = hit_by_fault(trial)
        for attempt in trial.attempts:
            if attempt.void:
                continue
            cards = by_step.setdefault(attempt.step, [])
            criticised = cards[-1] if cards and cards[-1].attempt.comment else None
            card = self.card(attempt, criticised)
            last_run = next((earlier for earlier in reversed(cards) if earlier.attempt.outcome), None)
            if last_run and last_run.attempt is faulty and last_run.attempt.fate == "undone":
                card.worth_repeating = card.is_like(last_run)
            cards.append(card)
        reached = [line for line in trial.agenda if line.step.id in by_step or line.step.id == trial.step]
        return [Exchange(line, by_step.get(line.step.id, [])) for line in reached]

    def chosen_branch(self, trial: Trial) -> list[Exchange]:
        """What was tried on a copy and chosen, for the steps that the plan still has."""
        lines = {line.step.id: line for line in trial.plan.primaries}
        tried = trial.search.chosen_branch if trial.search else []
        return [
            Exchange(lines[attempt.step], [self.card(attempt)]) for attempt in tried if attempt.step in lines
        ]

    def branches(self, search: Search) -> list[Branch]:
        """Every branch that ended, without the first steps that all of them share."""
        fates: dict[int, BranchFate] = {end: "dead" for end, node in enumerate(search.nodes) if node.failed}
        fates |= dict.fromkeys(search.whole, "whole")
        if search.chosen is not None and search.chosen != ROOT:
            fates[search.chosen] = "chosen"
        ways = {end: search.branch(end) for end in sorted(fates)}
        shared = _shared_steps(list(ways.values()))
        return [
            Branch(fates[end], shared + 1, [self.card(attempt) for attempt in way[shared:]])
            for end, way in ways.items()
        ]

    def card(self, attempt: Attempt, criticised: Card | None = None) -> Card:
        """The attempt's card. It marks what changed from the one that the participant criticised."""
        if attempt.action and (call := attempt.prediction.call):
            action = self.actions[call.action]
            shown = _shown(action.declared, to_json(call.arguments), self.today)
            before = criticised.shown if criticised and criticised.action == call.action else shown
            card = Card(attempt, action.sentence(shown), call.action, shown, _details(action, shown, before))
            card.offered, card.own_words = action, self._own_words
        else:
            reworded = attempt.prediction.but(said=stored(attempt.prediction.said, self._own_words))
            card = Card(attempt, translated(reworded.reason))
        if criticised:
            card.unchanged = card.is_like(criticised)
            card.instead_of = criticised.sentence if card.action != criticised.action else ""
        return card

    def sentence(self, call: Call) -> str:
        action = self.actions[call.action]
        return action.sentence(action.declared.shown(call.arguments, self.today))

    def panel(self, reports: list[Report]) -> list[Report]:
        """The side panel, to be drawn."""
        return [report.in_words(self._own_words) for report in reports]


@lru_cache(maxsize=1024)
def _shown(action: Action, arguments: bytes, today: date) -> dict[str, str]:
    """Every page of a trial shows all its earlier cards again."""
    return action.shown(from_json(arguments), today)


def _details(action: OfferedAction, shown: Mapping[str, str], before: Mapping[str, str]) -> list[Detail]:
    details = []
    for name, label in action.labels.items():
        if name in shown or name in before:
            was = None if before.get(name) == shown.get(name) else action.say(before.get(name, _NO_VALUE))
            value = action.say(shown.get(name, _NO_VALUE))
            in_sentence = name in shown and name in action.wording[1::2]
            details.append(Detail(name, label, value, was, in_sentence, name in action.long_texts))
    return details


def _shared_steps(ways: Sequence[Sequence[Attempt]]) -> int:
    """How many first steps the ways have in common. Each keeps at least its last."""
    if len(ways) < 2:
        return 0
    shared = 0
    while all(len(way) > shared + 1 and way[shared] == ways[0][shared] for way in ways):
        shared += 1
    return shared
