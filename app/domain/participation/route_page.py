"""One page on a participant's route, with the levels and answers by which its rules and pipes are read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from app.domain.conditions import Rule, tests_in
from app.domain.faults import Location
from app.domain.participation.facts import Facts, split_key
from app.domain.piping import filled
from app.domain.question_tasks.question import Question
from app.domain.questionnaires.items.item import Item
from app.domain.settings import Settings
from app.domain.stimuli.stimulus import Stimulus
from app.domain.tasks.piped import filled_task
from app.domain.tasks.task import Task
from app.domain.values import Answers, Levels

if TYPE_CHECKING:
    # A study holds its pages, which lay out a route, and a page on a route points back to both.
    from app.domain.participation.page import Page
    from app.domain.study.definition import Study

Part = TypeVar("Part")


@dataclass(frozen=True)
class RoutePage:
    """One page on a participant's route. A page of the study file can put several there."""

    study: "Study"
    definition: "Page"
    name: str
    # A trial has its own levels. Any other page has those of the trials that it speaks of.
    levels: tuple[Levels, ...]
    # It is the `position`th of `count` such pages.
    position: int = 0
    count: int = 0
    task_id: str = ""
    question_id: str = ""
    stimulus_id: str = ""
    # For a page beside tasks: their numbers on the route, the nearest first, and whether it takes the levels
    # of its own. That is the first of them that the participant does, and what a rule's `task` means.
    neighbours: tuple[int, ...] = ()
    takes_its_tasks_levels: bool = False
    near_task: str = ""
    # Where it stands in the study file, and what the monitor calls this place, if anyone stops at it.
    location: Location = ()
    spot: str = ""
    # The block that it is in, counted from 1.
    block: int = 0
    # Its own rule, and those of the pages that hold it.
    rules: tuple[Rule, ...] = ()
    is_drawn: bool = True
    # It only keeps a place, where others have one task more.
    is_vacant: bool = False
    # Its route, and its index there.
    route: Sequence["RoutePage"] = field(default=(), repr=False, compare=False)
    number: int = 0
    # The answers that rules and pipes name, by block. A route is shared, so only one person's copy has them.
    answers_by_block: Mapping[int, Answers] = field(default_factory=dict)

    @cached_property
    def task(self) -> Task:
        task = self.study.task[self.task_id]
        if any(message.when for message in task.messages):
            task = task.but(messages=tuple(one for one in task.messages if self.applies(one.when)))
        return filled_task(task, self._facts.words) if self.study.has_pipes else task

    @property
    def question(self) -> Question:
        return self.study.question[self.question_id]

    @cached_property
    def stimulus(self) -> Stimulus:
        stimulus = self.study.stimulus[self.stimulus_id]
        return stimulus.with_pipes_filled(self._facts.words) if self.study.has_pipes else stimulus

    @cached_property
    def settings(self) -> Settings:
        settings = self.study.settings_for(self.levels[0])
        return settings.with_prompts_filled(self._facts.words) if self.study.has_pipes else settings

    @cached_property
    def sure_levels(self) -> Levels:
        """The level of each factor that has only one on this page."""
        first = self.levels[0].items()
        return {name: level for name, level in first if all(one[name] == level for one in self.levels)}

    @cached_property
    def answers(self) -> Answers:
        """Those that count here: from outside all blocks, and from its own."""
        return self.answers_by_block.get(0, {}) | self.answers_by_block.get(self.block, {})

    def for_person(self, answers_by_block: Mapping[int, Answers]) -> "RoutePage":
        return replace(self, answers_by_block=answers_by_block).beside_its_task(self.number)

    def beside_its_task(self, reached: int) -> "RoutePage":
        """The page with its task, as far as that is known to someone on the page with this number."""
        if not self.neighbours:
            return self
        for number in self.neighbours:
            task = self.route[number].for_person(self.answers_by_block)
            if task.may_be_met_from(reached):
                levels = task.levels if self.takes_its_tasks_levels else self.levels
                return replace(self, near_task=task.task_id, levels=levels)
        return replace(self, near_task="")

    def with_answers(self, more: Answers) -> "RoutePage":
        """The page once these answers are given too, such as those to its own earlier items."""
        in_block = self.answers_by_block.get(self.block, {}) | more
        return replace(self, answers_by_block={**self.answers_by_block, self.block: in_block})

    def applies(self, when: Rule) -> bool:
        """Whether a rule holds here."""
        task = self.task_id or self.stimulus_id or self.near_task
        return not when or any(Facts(self.study, one, task, self.answers).allow(when) for one in self.levels)

    def fill(self, part: Part) -> Part:
        """A text, an item or any other part of the study, with its pipes filled in."""
        return filled(part, self._facts.words) if self.study.has_pipes else part

    def asked(self, items: Iterable[Item]) -> list[Item]:
        """Those of the items that are asked here, with their pipes filled in."""
        here = (item for item in items if item.position in (None, self.position))
        return [self.fill(item) for item in here if self.applies(item.when)]

    @property
    def is_met(self) -> bool:
        """Whether the participant is shown it, given all that they have answered before it."""
        return self.is_drawn and not self.is_vacant and all(map(self.applies, self.rules))

    @property
    def may_be_met(self) -> bool:
        """Whether it is not ruled out before anything is answered."""
        return self._may_be_met_with(None)

    def may_be_met_from(self, reached: int) -> bool:
        """Whether it is not ruled out for someone on the page with this number."""
        named = [split_key(key)[1] for key in self.keys_of_rules if key.startswith("answer.")]
        if not named:
            return self.may_be_met
        asking = {self.study.page_asking[item].location for item in named}
        ahead = (page for page in self.route[reached : self.number] if page.block in (0, self.block))
        is_undecided = any(page.location in asking for page in ahead)
        return self._may_be_met_with(None if is_undecided else self.answers)

    def _may_be_met_with(self, answers: Answers | None) -> bool:
        if self.is_vacant or not self.is_drawn:
            return False
        task = self.task_id or self.near_task or None
        return all(
            any(Facts(self.study, one, task, answers).allow(rule) is not False for one in self.levels)
            for rule in self.rules
        )

    @property
    def keys_of_rules(self) -> set[str]:
        return {test.key for rule in self.rules for test in tests_in(rule)}

    @cached_property
    def weight(self) -> int:
        """Its share of the progress bar. Until people are assigned, their tasks are only vacant places."""
        is_unassigned = any(factor.name not in self.levels[0] for factor in self.study.between_factors)
        return self.definition.weight if self.may_be_met or is_unassigned else 0

    def earlier_pages(self) -> list["RoutePage"]:
        """The pages that the participant has met before it, but for those about another block or level."""
        earlier = (page.for_person(self.answers_by_block) for page in self.route[: self.number])
        return [
            page
            for page in earlier
            if page.block in (0, self.block) and page.is_met and not page._contradicts(self.sure_levels)
        ]

    def _contradicts(self, levels: Levels) -> bool:
        return any(levels.get(name, level) != level for name, level in self.sure_levels.items())

    @cached_property
    def _facts(self) -> Facts:
        return Facts(self.study, self.sure_levels, answers=self.answers)
