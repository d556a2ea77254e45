"""Moves a participant along their route: `decide` answers a command; `follow` gives what comes next."""

from app.domain.base import Refused
from app.domain.commands import Command
from app.domain.events import Event
from app.domain.participation.events import Ended, PageOpened
from app.domain.participation.page import DecideContext, FollowContext, RoutePage
from app.domain.participation.state import State


def decide(route: list[RoutePage], state: State, command: Command, context: DecideContext) -> list[Event]:
    """The events that a command brings about. Raises `Refused` if it cannot be done."""
    if state.ending:
        raise Refused("The study has ended.")
    page = route[state.page]
    return page.definition.decide(page, state, command, context)


def follow(route: list[RoutePage], state: State, context: FollowContext) -> Event | None:
    """The next event that waits for nobody, if there is one."""
    if state.ending:
        return None
    if state.inattentive:
        limit = route[state.page].study.end_after_attention_failures
        if limit and len(state.inattentive) >= limit:
            return Ended(ending="failed_checks")
    if not state.page_finished:
        page = route[state.page]
        return page.definition.next_event(page, state, context)
    next_page = state.page + 1
    if next_page < len(route):
        return PageOpened(page=next_page, name=route[next_page].name)
    return Ended(ending="completed")
