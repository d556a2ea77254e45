"""The break between two sittings. The next one can begin only within its window."""

from datetime import datetime, timedelta

from app.domain.base import Refused
from app.domain.participation import events as e
from app.domain.participation.commands import Command
from app.domain.participation.pages.page import NOT_HERE, Context
from app.domain.participation.route import RoutePage
from app.domain.participation.state import State


def ended(stop: RoutePage, now: datetime) -> e.SittingEnded:
    assert stop.definition.kind == "break"
    opens, closes = (
        now + timedelta(hours=hours)
        for hours in (stop.definition.opens_after_hours, stop.definition.closes_after_hours)
    )
    return e.SittingEnded(sitting=stop.position, opens_at=opens, closes_at=closes)


def decide(stop: RoutePage, state: State, command: Command, context: Context) -> list[e.Event]:
    if command.do != "next" or not state.rest:
        raise Refused(NOT_HERE)
    if context.now > state.rest.closes_at:
        return [e.Ended(ending="missed_sitting")]
    if context.now < state.rest.opens_at:
        raise Refused("The next sitting has not opened yet. Please come back at the time shown below.")
    return [e.PageFinished()]


def follow(stop: RoutePage, state: State) -> e.Event | None:
    return None
