"""Moves a participant along their route: `decide` answers a command; `follow` gives what comes next."""

from app.domain.base import Refused
from app.domain.commands import Command
from app.domain.events import Event
from app.domain.participation.events import Ended, PageOpened, PagePassed
from app.domain.participation.page import DecideContext, FollowContext
from app.domain.participation.route import page_at
from app.domain.participation.route_page import RoutePage
from app.domain.participation.state import State
from app.domain.phrases import _


def decide(route: list[RoutePage], state: State, command: Command, context: DecideContext) -> list[Event]:
    """The events that a command brings about. Raises `Refused` if it cannot be done."""
    if state.ending:
        raise Refused(_("The study has ended."))
    page = page_at(route, state)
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
        page = page_at(route, state)
        return page.definition.next_event(page, state, context)
    if awaits_place(route, state):
        return None
    for number in range(state.page + 1, len(route)):
        if not route[number].is_vacant:
            return _arrival_at(page_at(route, state, number))
    return Ended(ending="completed")


def awaits_place(route: list[RoutePage], state: State) -> bool:
    """Whether they have done the pages that come before the assignment, and cannot go on without it."""
    if state.is_assigned or state.ending or not state.page_finished:
        return False
    if state.page + 1 == len(route):
        return True
    next_page = route[state.page + 1]
    return int(next_page.location[1]) >= next_page.study.pages_before_assignment


def _arrival_at(page: RoutePage) -> Event:
    if page.is_met:
        return PageOpened(page=page.number, name=page.name, block=page.block)
    return PagePassed(
        page=page.number,
        name=f"task {page.task_id}" if page.definition.holds_a_task else page.name,
        block=page.block,
        reason="rule" if page.is_drawn else "not_drawn",
        presentation=page.definition.not_shown(),
    )
