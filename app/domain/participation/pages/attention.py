"""Attention checks, wherever they stand."""

from collections.abc import Iterable

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.participation.state import State
from app.domain.questionnaires.items.item import Item


def attention_failures(stop: RoutePage, state: State, failed: Iterable[Item]) -> list[e.Event]:
    """A check counts once however often its page is tried, and not at all in practice."""
    most = stop.study.exclusions.max_failed_attention_checks
    new = [
        item.id
        for item in failed
        if item.check == "attention"
        and (state.page, item.id) not in state.inattentive
        and stop.definition.kind != "practice"
    ]
    return [
        e.AttentionFailed(item=item, excludes=most is not None and count > most)
        for count, item in enumerate(new, len(state.inattentive) + 1)
    ]
