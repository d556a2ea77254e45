"""A page that sends people to an outside tool with their pseudonym, and takes them back."""

import re
from collections.abc import Iterator
from datetime import datetime
from ipaddress import IPv6Address
from random import Random
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field

from app.domain.base import Authored, Refused, Value, spelled, within
from app.domain.columns import Column
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event, Narration, PageFinished
from app.domain.faults import FaultAt
from app.domain.participation.answering import NotYet
from app.domain.participation.page import DecideContext, FollowContext, Page
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar
from app.domain.phrases import _
from app.domain.piping import without_pipes
from app.domain.questionnaires.items.text import TYPED_BY_A_BOT, as_words
from app.domain.questionnaires.presentation import shown_column, shown_name
from app.domain.values import Answers, ColumnName, OneLine, Prose

MAX_CODE_CHARACTERS = 200
# The host is spelled out, so that no answer can send anyone to another site.
_HOST = re.compile(
    r"https?://((?P<name>[\w.-]+)|\[(?P<ip>[0-9a-f:]+)\])(:(?P<port>[0-9]{1,5}))?([/?#]|$)", re.I
)
_LAST_PORT = 65535
_Parameter = Annotated[str, spelled(r"[\w.\[\]-]{1,60}", "give a parameter's name alone, such as pid")]
Step = Literal["opened", "returned", "confirmed"]
_NARRATIONS = {
    "opened": "Opened the outside tool",
    "returned": "Came back by the return address",
    "confirmed": "Finished with the outside tool",
}


class GoOutside(Command):
    do: Literal["go_outside"] = "go_outside"


class ComeBack(Command):
    """They came to the return address, which may bring the code along."""

    do: Literal["come_back"] = "come_back"
    code: str = ""


class FinishOutside(Command):
    do: Literal["finish_outside"] = "finish_outside"
    code: str = ""


class OutsideStepTaken(Event):
    type: Literal["outside_step_taken"] = "outside_step_taken"
    step: Step
    block: int
    # What the page's columns hold from now on.
    presentation: Answers

    def narrate(self) -> Narration:
        return Narration(_NARRATIONS[self.step])


class OutsideState(Value):
    kind: Literal["outside"] = "outside"
    steps: tuple[Step, ...] = ()


class OutsideView(NamedTuple):
    text: str | None
    asks_code: bool
    has_returned: bool


class OutsidePage(Authored, Page):
    label = "Outside tool"
    template = "outside"
    state = OutsideState
    events = (OutsideStepTaken,)
    commands = (GoOutside, ComeBack, FinishOutside)

    kind: Literal["outside"] = Field(
        "outside", description="It sends people to a tool outside Planlab, and takes them back"
    )
    id: ColumnName = Field(description="Its columns in the export begin with this")
    title: OneLine = Field(description="The heading of the page")
    text: Prose | None = Field(None, description="What people read before they go. Markdown")
    address: OneLine = Field(description="Where people are sent, beginning with https://")
    pseudonym_parameter: _Parameter = Field(
        "participant", description="The name under which the address gets their pseudonym"
    )
    return_parameter: _Parameter = Field(
        "return",
        description="The name under which it gets the return address, which is the study's link with"
        " /back after it",
    )
    code: OneLine | None = Field(
        None, description="A code that the tool shows at its end, and people must enter"
    )
    ask_for_code: bool = Field(False, description="Ask for a code that differs by person, and take any")

    def check_rules(self) -> None:
        if not _names_a_site(self.address):
            reason = (
                "give a whole address, like https://example.org/survey, with any pipes after the site's name"
            )
            raise FaultAt(("address",), reason)
        if "${" in without_pipes(self.address):
            reason = "only ${factor.NAME} and ${answer.ITEM} are filled in; the pseudonym is added by itself"
            raise FaultAt(("address",), reason)
        if self.pseudonym_parameter == self.return_parameter:
            raise FaultAt(("return_parameter",), "this must differ from pseudonym_parameter")
        if self.code and len(self.code) > MAX_CODE_CHARACTERS:
            raise FaultAt(("code",), f"a code has at most {MAX_CODE_CHARACTERS} characters")

    @property
    def asks_code(self) -> bool:
        return self.ask_for_code or self.code is not None

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        yield RoutePage(route.study, self, self.id, route.levels)

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        steps = _steps_in(progress)
        if isinstance(command, GoOutside):
            return [] if "opened" in steps else [self._taken(page, ("opened",))]
        if isinstance(command, ComeBack):
            return self._come_back(page, steps, command.code.strip())
        if not isinstance(command, FinishOutside):
            raise Refused(NOT_HERE)
        if not (steps or context.is_rehearsal):
            raise NotYet(_("Please open the other website first."))
        code = within(command.code, MAX_CODE_CHARACTERS, "code")
        if not self._takes(code):
            reason = _("That is not the code. Please check it.") if code else _("Please enter the code.")
            raise Refused.at("code", reason)
        return [self._taken(page, (*steps, "confirmed"), code)]

    def _come_back(self, page: RoutePage, steps: tuple[Step, ...], code: str) -> list[Event]:
        """Whoever comes without the code that is needed is asked for it on the page."""
        if "opened" not in steps:
            return []
        events: list[Event] = [] if "returned" in steps else [self._taken(page, ("opened", "returned"))]
        if self._takes(code):
            events.append(self._taken(page, ("opened", "returned", "confirmed"), code))
        return events

    def _takes(self, code: str) -> bool:
        if self.code:
            return as_words(code) == as_words(self.code)
        return not self.ask_for_code or 0 < len(code) <= MAX_CODE_CHARACTERS

    def _taken(self, page: RoutePage, steps: tuple[Step, ...], code: str = "") -> OutsideStepTaken:
        """The event for the last of these steps."""
        noted: Answers = {shown_name(self.id): 1}
        noted |= {f"{self.id}.{step}": int(step in steps) for step in ("opened", "returned")}
        if code and self.asks_code:
            noted[f"{self.id}.code"] = code
        return OutsideStepTaken(step=steps[-1], block=page.block, presentation=noted)

    def next_event(self, page: RoutePage, progress: Progress, context: FollowContext) -> Event | None:
        return PageFinished() if "confirmed" in _steps_in(progress) else None

    @classmethod
    def apply(cls, progress: Progress, event: Event) -> OutsideState:
        assert isinstance(event, OutsideStepTaken)
        return OutsideState(steps=(*_steps_in(progress), event.step))

    def heading(self, page: RoutePage) -> str:
        return page.fill(self.title)

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> OutsideView:
        return OutsideView(page.fill(self.text), self.asks_code, "returned" in _steps_in(progress))

    def sample_answer(self, page: RoutePage, progress: Progress, rng: Random) -> Command:
        return FinishOutside(code=self.code or TYPED_BY_A_BOT) if _steps_in(progress) else GoOutside()

    def answer_columns(self, is_optional: bool) -> list[Column[Answers]]:
        def column(part: str, description: str) -> Column[Answers]:
            name, is_code = f"{self.id}.{part}", part == "code"
            kind: Literal["text", "yes/no"] = "text" if is_code else "yes/no"
            return Column(name, kind, description, lambda answers: answers.get(name), private=is_code)

        columns = [
            column("opened", f"They opened the outside tool of “{self.title}”"),
            column("returned", "They came back from it by the return address"),
        ]
        if self.asks_code:
            columns.append(column("code", "The code that they brought back"))
        if is_optional:
            columns.append(shown_column(self.id))
        return columns

    def not_shown(self) -> Answers:
        return {shown_name(self.id): 0}

    def without_exits(self) -> Self:
        """With its code, anyone could be paid without using the tool."""
        return self.but(code=None, ask_for_code=self.asks_code)


def _names_a_site(address: str) -> bool:
    """Whether a browser can be sent there. A slip such as `example..org` would fail only at the click."""
    host = _HOST.match(address)
    if not host or int(host["port"] or 0) > _LAST_PORT:
        return False
    try:
        if host["ip"]:
            IPv6Address(host["ip"])
        else:
            host["name"].encode("idna")
    except ValueError:
        return False
    return True


def _steps_in(progress: Progress) -> tuple[Step, ...]:
    state = progress.state_of(OutsideState)
    return state.steps if state else ()
