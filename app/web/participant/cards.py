"""Turns a trial's attempts into the cards of the conversation."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from app.domain.plans.tree import Line
from app.domain.trial.attempts import Attempt
from app.domain.trial.search import ROOT, Search
from app.domain.trial.state import Trial
from simulated_apis.service import Action


class Detail(NamedTuple):
    """`was` is the value before feedback, where feedback changed it."""

    label: str
    value: str
    was: str | None


@dataclass
class Card:
    attempt: Attempt
    sentence: str
    action: str = ""
    shown: dict[str, str] = field(default_factory=dict)
    details: list[Detail] = field(default_factory=list)
    instead_of: str = ""
    unchanged: bool = False

    @property
    def in_full(self) -> str:
        unsaid = [f"{each.label}: {each.value}" for each in self.details if each.value not in self.sentence]
        return " · ".join([self.sentence, *unsaid])


class Exchange(NamedTuple):
    """A primary step, and all that was said and done about it."""

    line: Line
    cards: list[Card]


class Branch(NamedTuple):
    """One way that a search tried, from the step numbered `first` on."""

    fate: Literal["chosen", "whole", "dead"]
    first: int
    cards: list[Card]


def branches(tree: Search, actions: Mapping[str, Action], today: date) -> list[Branch]:
    """The steps that all of them share are left out."""
    fates: dict[int, Literal["chosen", "whole", "dead"]] = {
        at: "dead" for at, node in enumerate(tree.nodes) if node.failed
    }
    fates |= dict.fromkeys(tree.whole, "whole")
    if tree.chosen is not None and tree.chosen != ROOT:
        fates[tree.chosen] = "chosen"
    ways = {end: tree.branch(end) for end in sorted(fates)}
    shared = 0
    while len(ways) > 1 and all(
        len(way) > shared + 1 and way[shared] == ways[min(ways)][shared] for way in ways.values()
    ):
        shared += 1
    return [
        Branch(fates[end], shared + 1, [_card(each, None, actions, today) for each in way[shared:]])
        for end, way in ways.items()
    ]


def dry_run(trial: Trial, actions: Mapping[str, Action], today: date) -> list[Exchange]:
    """The chosen branch, for the steps that the plan still has."""
    tree, lines = trial.search, {line.step.id: line for line in trial.plan.primaries}
    tried = tree.branch(tree.chosen) if tree and tree.chosen is not None else []
    return [
        Exchange(lines[each.step], [_card(each, None, actions, today)])
        for each in tried
        if each.step in lines
    ]


def conversation(trial: Trial, actions: Mapping[str, Action], today: date) -> list[Exchange]:
    cards: dict[int, list[Card]] = {}
    # While it is being sampled, the newest suggestion is not yet shown.
    shown = trial.attempts[:-1] if trial.stage == "sampling" else trial.attempts
    for attempt in (each for each in shown if not each.void):
        so_far = cards.setdefault(attempt.step, [])
        criticised = so_far[-1] if so_far and so_far[-1].attempt.comment else None
        so_far.append(_card(attempt, criticised, actions, today))
    reached = [line for line in trial.agenda if line.step.id in cards or line.step.id == trial.step]
    return [Exchange(line, cards.get(line.step.id, [])) for line in reached]


def _card(attempt: Attempt, criticised: Card | None, actions: Mapping[str, Action], today: date) -> Card:
    call = attempt.prediction.call
    card = Card(attempt, attempt.prediction.reason)
    if call and attempt.prediction.kind == "action":
        action = actions[call.action]
        shown = action.shown(call.arguments, today)
        before = criticised.shown if criticised and criticised.action == call.action else shown
        details = [
            Detail(
                label,
                shown.get(name, "none"),
                None if before.get(name) == shown.get(name) else before.get(name, "none"),
            )
            for name, label in action.labels.items()
            if name in shown or name in before
        ]
        card = Card(attempt, action.sentence(shown), call.action, shown, details)
    if criticised:
        card.unchanged = (card.sentence, card.shown) == (criticised.sentence, criticised.shown)
        card.instead_of = criticised.sentence if card.action != criticised.action else ""
    return card
