"""Moves a participant along their route: `decide` answers a command; `follow` gives what comes next."""

import math

from app.domain.base import Refused
from app.domain.participation import events as e
from app.domain.participation.commands import Command
from app.domain.participation.pages import KINDS
from app.domain.participation.pages.page import Context
from app.domain.participation.route import RoutePage
from app.domain.participation.state import State


def decide(stops: list[RoutePage], state: State, command: Command, context: Context) -> list[e.Event]:
    if state.ending:
        raise Refused("The study has ended.")
    stop = stops[state.page]
    return KINDS[stop.kind].decide(stop, state, command, context)


def follow(stops: list[RoutePage], state: State) -> e.Event | None:
    """The next event that waits for nobody, if there is one."""
    if state.ending:
        return None
    if state.inattentive and len(state.inattentive) >= (
        stops[0].study.end_after_attention_failures or math.inf
    ):
        return e.Ended(ending="failed_checks")
    if not state.page_finished:
        stop = stops[state.page]
        return KINDS[stop.kind].follow(stop, state)
    if (page := state.page + 1) < len(stops):
        return e.PageOpened(page=page, name=stops[page].name)
    return e.Ended(ending="completed")
