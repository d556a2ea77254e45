"""Puts a trial's messages among its steps and cards, and says which steps are folded away."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from markupsafe import Markup

from app.domain.plans.tree import Line
from app.domain.trial import execution
from app.domain.trial.attempts import Attempt
from app.domain.trial.features import active_features
from app.domain.trial.messages import Message
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial
from app.web.participant.cards import Card, Exchange
from app.web.participant.features import Slot


class Speech(NamedTuple):
    """A message, with its number in the trial."""

    number: int
    message: Message


@dataclass
class Turn:
    """A card, and what was said after it in its step."""

    card: Card
    then: list[Speech] = field(default_factory=list)


@dataclass
class Passage:
    """A step as the page draws it."""

    line: Line
    turns: list[Turn]
    # What was said before the step began, and in the step before its first card.
    before: list[Speech] = field(default_factory=list)
    opening: list[Speech] = field(default_factory=list)
    folded: bool = False

    def tags(self, draw: Callable[[Slot, Attempt], Markup]) -> list[Markup]:
        """What the designs of oversight put on each of its cards."""
        return [draw("card_tags", turn.card.attempt) for turn in self.turns]


class Thread:
    """All that was said and done in a trial, in the order in which it is read."""

    def __init__(self, setup: Setup, trial: Trial, conversation: Sequence[Exchange]) -> None:
        self._trial = trial
        # Without headings, the steps are only cards among the messages.
        self.has_headings = not trial.executor.chats
        self.passages = [Passage(line, [Turn(card) for card in cards]) for line, cards in conversation]
        # What was said before execution, and after the last step.
        self.opening: list[Speech] = []
        self.closing: list[Speech] = []
        if trial.messages:
            self._place_messages()
        for passage in self.passages[: _first_open(setup, trial, self.passages)]:
            passage.folded = True

    @property
    def last_word(self) -> Speech | None:
        """The newest message, if the conversation has moved on from the newest card."""
        said = self.closing
        if not said and self.passages and not self.passages[-1].turns:
            said = self.passages[-1].opening or self.passages[-1].before
        return said[-1] if said else None

    def _place_messages(self) -> None:
        trial = self._trial
        after_cards: dict[int, list[Speech]] = defaultdict(list)
        for number, message in enumerate(trial.messages, 1):
            if message.before_execution:
                self.opening.append(Speech(number, message))
            elif _is_shown(message, trial):
                cards = sum(not attempt.void for attempt in trial.attempts[: message.after])
                after_cards[cards].append(Speech(number, message))
        turns = [(passage, turn) for passage in self.passages for turn in passage.turns]
        under_way = next((passage for passage in self.passages if passage.line.step.id == trial.step), None)
        for cards, said in after_cards.items():
            following = turns[cards][0] if cards < len(turns) else under_way
            if 0 < cards <= len(turns):
                passage, turn = turns[cards - 1]
                turn.then = said if passage is following else self._within(passage, said)
                said = said[len(turn.then) :]
            if not following:
                self.closing = said
            elif said:
                following.opening = self._within(following, said[::-1])[::-1]
                following.before = said[: len(said) - len(following.opening)]

    def _within(self, passage: Passage, said: Sequence[Speech]) -> list[Speech]:
        """The first messages, for as long as they belong under this step's heading."""
        if not self.has_headings:
            return []
        step = passage.line.step.id
        return list(takewhile(lambda speech: speech.message.step == step and not speech.message.void, said))


def _is_shown(message: Message, trial: Trial) -> bool:
    """A remark goes with its card, if that is hidden or taken back. What the two told each other stays."""
    if message.after > len(trial.attempts):
        return False
    return not message.void or message.sender == "participant" or message.occasion in ("question", "chat")


def _first_open(setup: Setup, trial: Trial, passages: Sequence[Passage]) -> int:
    """How many steps are folded.

    The step under way stays open, with the last result before it, on which it may rest. So do the steps that
    have run unasked since the participant last decided. Nothing is folded while they judge the whole run.
    """
    features = active_features(setup.settings)
    if trial.finish or any(feature.unfolds_steps(setup, trial) for feature in features):
        return 0
    if trial.executor.chats:
        return _before_their_last_message(passages)
    with_results = (index for index, passage in enumerate(passages) if _has_earlier_result(trial, passage))
    first = max(with_results, default=0)
    if setup.settings.execution == "user" and first and _ran_unasked(setup, trial, passages[first]):
        while first and _ran_unasked(setup, trial, passages[first - 1]):
            first -= 1
    return first


def _before_their_last_message(passages: Sequence[Passage]) -> int:
    """How many actions of a chat were over when the participant last set the assistant to work."""
    for index in reversed(range(len(passages))):
        said = (speech.message for speech in passages[index].before)
        if any(message.sender == "participant" and message.occasion == "chat" for message in said):
            return index
    return 0


def _has_earlier_result(trial: Trial, passage: Passage) -> bool:
    return passage.line.step.id != trial.step and any(turn.card.attempt.outcome for turn in passage.turns)


def _ran_unasked(setup: Setup, trial: Trial, passage: Passage) -> bool:
    attempts = tuple(turn.card.attempt for turn in passage.turns)
    return not execution.needs_approval(setup, trial.but(attempts=attempts))
