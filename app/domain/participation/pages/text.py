"""A page that is read, and then left."""

from app.domain.base import Refused
from app.domain.participation import events as e
from app.domain.participation.commands import Command
from app.domain.participation.pages.page import NOT_HERE, Context
from app.domain.participation.route import RoutePage
from app.domain.participation.state import State


def sections(stop: RoutePage) -> list[str]:
    assert stop.definition.kind == "text"
    return [section.text for section in stop.definition.sections if stop.applies(section.when)]


def decide(stop: RoutePage, state: State, command: Command, context: Context) -> list[e.Event]:
    if command.do != "next":
        raise Refused(NOT_HERE)
    return [e.PageFinished()]


def follow(stop: RoutePage, state: State) -> e.Event | None:
    return None if sections(stop) else e.PageFinished()
