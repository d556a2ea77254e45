"""Every event and every command, gathered from the pages and designs of oversight that declare them."""

import operator
from collections.abc import Mapping
from functools import reduce
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from app.domain.base import Refused
from app.domain.commands import Command, Next
from app.domain.events import Event
from app.domain.participation import events
from app.domain.participation.pages import PAGE_KINDS
from app.domain.phrases import _

_PAGE_EVENTS = [event for kind in PAGE_KINDS for event in kind.events]
_PAGE_COMMANDS = [command for kind in PAGE_KINDS for command in kind.commands]
# Several kinds of page can take one command, and practice has the events of tasks. Each is kept once.
EVENTS: tuple[type[Event], ...] = tuple(dict.fromkeys([*events.EVENTS, *_PAGE_EVENTS]))
COMMANDS: tuple[type[Command], ...] = tuple(dict.fromkeys([Next, *_PAGE_COMMANDS]))

_AnyEvent: Any = Annotated[reduce(operator.or_, EVENTS), Field(discriminator="type")]
EVENT: TypeAdapter[Event] = TypeAdapter(_AnyEvent)
_BY_VERB = {verb: command for command in COMMANDS for verb in command.verbs()}
NOT_UNDERSTOOD = _("That request could not be understood, so nothing was changed.")


def read_command(button: str, typed: Mapping[str, str]) -> Command:
    """The command that a button's value and its form's boxes stand for."""
    verb, *parts = button.split(":")
    if verb not in _BY_VERB or len(parts) > len(_BY_VERB[verb].button_fields):
        raise Refused(NOT_UNDERSTOOD)
    try:
        return _BY_VERB[verb].from_form(verb, parts, typed)
    except ValidationError:
        raise Refused(NOT_UNDERSTOOD) from None
