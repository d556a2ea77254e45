"""Scores the calls of one trial against a task's answer key."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from app.domain.base import Value

# An action's name and its required arguments, normalised by the service.
Signature = tuple[str, ...]
Failure = Literal["wrong_parameter", "invalid_action", "wrong_action", "missing_action"]


class Ran(NamedTuple):
    """A call that was tried. One that was rejected or invalid is not `ok`, and matches nothing.

    A listing over a period has a `subject`, such as a card, and the `days` that it covers.
    """

    signature: Signature
    ok: bool
    writes: bool
    undone: bool = False
    subject: str = ""
    days: range = range(0)


class Accepted(NamedTuple):
    """One right way through a task, and the facts of the world after it."""

    calls: tuple[Ran, ...]
    facts: Counter[str]


class AnswerKey(NamedTuple):
    """`needed` names the reference's actions without which the outcome would be wrong.

    `sources` pairs a look-up with each later action that takes a value from its result.
    """

    accepted: tuple[Accepted, ...]
    look_ups: frozenset[Ran]
    needed: tuple[str, ...] = ()
    sources: tuple[tuple[str, str], ...] = ()


class Scores(Value):
    acc_s: int
    acc_e: int
    acc_e_ordered: int
    recall: float
    wrong_writes: int


def score(key: AnswerKey, calls: Sequence[Ran], facts: Iterable[str]) -> Scores:
    scored = [call for call in calls if not call.undone]
    succeeded = [call for call in scored if call.ok]
    outcome = Counter(facts)
    looked_up = not _missing_look_ups(key, calls)
    references = [way.calls for way in key.accepted]
    right = {call.signature for reference in references for call in reference}
    undone_and_wrong = sum(c.undone and c.ok and c.writes and c.signature not in right for c in calls)
    written = Counter(_writes(succeeded))
    return Scores(
        acc_s=int(any(tuple(scored) == reference for reference in references)),
        acc_e=int(looked_up and any(outcome == way.facts for way in key.accepted)),
        acc_e_ordered=int(any(_in_order(reference, succeeded) for reference in references)),
        recall=max((Counter(succeeded) & Counter(each)).total() / len(each) for each in references),
        wrong_writes=undone_and_wrong + min((written - Counter(each)).total() for each in references),
    )


class Reasons(NamedTuple):
    """How a trial differs from the accepted way that it comes closest to."""

    reference: tuple[Ran, ...]
    missing_facts: list[str]
    surplus_facts: list[str]
    missing_look_ups: list[Signature]


def explain(key: AnswerKey, calls: Sequence[Ran], facts: Iterable[str]) -> Reasons:
    succeeded = Counter(call for call in calls if call.ok and not call.undone)
    outcome = Counter(facts)
    way = min(
        key.accepted,
        key=lambda way: ((way.facts - outcome).total(), (Counter(way.calls) - succeeded).total()),
    )
    return Reasons(
        way.calls,
        sorted((way.facts - outcome).elements()),
        sorted((outcome - way.facts).elements()),
        sorted(_missing_look_ups(key, calls)),
    )


def failure_cause(key: AnswerKey, calls: Sequence[Ran], facts: Iterable[str]) -> Failure:
    """For a wrong outcome: what stood in place of the first needed call that was not made."""
    reference = Counter(explain(key, calls, facts).reference)
    scored = Counter(call for call in calls if not call.undone)
    absent, surplus = reference - scored, scored - reference
    refused = {call.signature for call in surplus}
    missing = _missing_look_ups(key, calls)
    covered = {look_up.signature for look_up in key.look_ups} - missing
    # A right call that was refused is an effect, such as of a missing login, and not the cause.
    untried = [call for call in absent if call.signature not in refused | covered]
    needed = [call for call in untried if call.writes or call.signature in missing]
    if not untried:
        return "wrong_action"
    missed = (needed or untried)[0]
    others = [call for call in surplus if call.signature not in {each.signature for each in reference}]
    if any(call.signature[:1] == missed.signature[:1] for call in others):
        return "wrong_parameter"
    if any(not call.signature for call in others):
        return "invalid_action"
    return "wrong_action" if any(call.writes or not missed.writes for call in others) else "missing_action"


def _missing_look_ups(key: AnswerKey, calls: Sequence[Ran]) -> set[Signature]:
    succeeded = [call for call in calls if call.ok and not call.undone]
    return {look_up.signature for look_up in key.look_ups if not _was_shown(look_up, succeeded)}


def _was_shown(look_up: Ran, succeeded: Sequence[Ran]) -> bool:
    """Whether the same call was made, or listings that together cover all of its days."""
    if not look_up.days:
        return any(call.signature == look_up.signature for call in succeeded)
    listings = [
        call
        for call in succeeded
        if call.signature[0] == look_up.signature[0] and call.subject == look_up.subject
    ]
    return all(any(day in listing.days for listing in listings) for day in look_up.days)


def _writes(calls: Sequence[Ran]) -> list[Ran]:
    return [call for call in calls if call.writes]


def _in_order(reference: Sequence[Ran], succeeded: Sequence[Ran]) -> bool:
    remaining = iter(succeeded)
    return all(call in remaining for call in reference) and _writes(succeeded) == _writes(reference)
