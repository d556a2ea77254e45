"""A page for print, and the participant's machine on that page alone. Nobody has answered anything."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from functools import cached_property
from random import Random
from typing import NamedTuple, Self

from app.domain.conditions import Rule, Verdict
from app.domain.events import Event, PageFinished
from app.domain.participation.facts import Facts, split_key
from app.domain.participation.page import DecideContext, FollowContext
from app.domain.participation.route_page import RoutePage
from app.domain.participation.state import State, apply
from app.domain.values import Levels
from app.usecases.participation.driver import Driver
from app.usecases.simulation.worlds import Worlds

# The clock stands still, so that the same study gives the same file.
MOMENT = datetime(2025, 9, 22, 12, tzinfo=UTC)


class UnansweredFacts(Facts):
    def words(self, key: str) -> str | None:
        source, name, part = split_key(key)
        if source == "answer" and name in self.study.item:
            return f"[answer: {name}{'.' if part else ''}{part}]"
        return super().words(key)


@dataclass(frozen=True)
class PrintedPage(RoutePage):
    """It shows all that its levels do not rule out, and a placeholder where an answer would be piped in."""

    @classmethod
    def of(cls, page: RoutePage) -> Self:
        return cls(**{field.name: getattr(page, field.name) for field in fields(page)})

    def verdict(self, rule: Rule) -> Verdict:
        """Whether a rule holds here. None if that depends on answers, or on the task beside the page."""
        task = self.task_id or self.stimulus_id or None
        verdicts = {Facts(self.study, levels, task).allow(rule) for levels in self.levels}
        if True in verdicts:
            return True
        return None if None in verdicts else False

    def applies(self, when: Rule) -> bool:
        return not when or self.verdict(when) is not False

    @cached_property
    def sure_levels(self) -> Levels:
        """Before people are assigned, no level has a say in a page's words."""
        return {} if int(self.location[1]) < self.study.pages_before_assignment else super().sure_levels

    @cached_property
    def _facts(self) -> Facts:
        return UnansweredFacts(self.study, self.sure_levels)


@dataclass(frozen=True)
class OnePage(Driver):
    """A driver whose route is one page. It never leaves that page."""

    only: PrintedPage
    log: tuple[Event, ...] = ()

    @classmethod
    def at(cls, worlds: Worlds, page: PrintedPage, first: Iterable[Event] = ()) -> Self:
        state = State(levels=page.sure_levels, page=0, page_finished=False)
        return cls(worlds, page.study, state, page).after(first)

    @cached_property
    def route(self) -> list[RoutePage]:
        return [self.only]

    def after(self, events: Iterable[Event]) -> Self:
        """Once these events, and all that follow from them, have happened."""
        log, state, due = list(self.log), self.state, list(events)
        context = FollowContext(MOMENT, self.worlds.writing)
        while not state.page_finished:
            event = due.pop(0) if due else self.only.definition.next_event(self.only, state, context)
            event = event or self._from_the_world(state)
            if event is None:
                break
            log.append(event)
            state = apply(state, event)
        return type(self)(self.worlds, self.study, state, self.only, tuple(log))

    def after_a_click(self) -> Self:
        """Once someone who accepts whatever is offered has clicked."""
        definition = self.only.definition
        command = definition.sample_answer(self.only, self.state, Random(0))
        context = DecideContext(MOMENT, lambda seq: self.log[seq - 1], lambda _: {}, is_rehearsal=True)
        return self.after(definition.decide(self.only, self.state, command, context))

    @property
    def is_left(self) -> bool:
        return bool(self.log) and isinstance(self.log[-1], PageFinished)


class Screen(NamedTuple):
    """One state of a page, with what a reader must know of it."""

    here: OnePage
    caption: str = ""
    notes: tuple[str, ...] = ()
    # Its earlier steps are printed unfolded.
    is_unfolded: bool = False
    # What is different in this course of a task. Only screens that this changes are printed.
    variation: str = ""
