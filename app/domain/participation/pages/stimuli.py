"""Stimuli, one to a screen: questions with advice, and recorded runs. `study/stimulus_draw.py` deals them."""

from datetime import datetime
from functools import cached_property
from random import Random
from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from app.domain.base import Authored, Refused
from app.domain.commands import NOT_HERE, Command, Next
from app.domain.events import Event, PageFinished
from app.domain.faults import FaultAt
from app.domain.participation.answering import SubmitAnswers, attention_failures, sample_answers
from app.domain.participation.asking import Asking
from app.domain.participation.judging import deciding, events
from app.domain.participation.judging.asking import CONFIDENCE_ITEM, Given, as_typed
from app.domain.participation.judging.deciding import TurnToStep
from app.domain.participation.judging.events import (
    WENT_RIGHT,
    WENT_WRONG,
    Judging,
    StepOpened,
    StimulusAnswered,
)
from app.domain.participation.judging.view import StimulusView, view_of
from app.domain.participation.mentions import items_named_in
from app.domain.participation.page import DecideContext, FollowContext, Page
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar
from app.domain.phrases import _
from app.domain.questionnaires.questionnaire import Questionnaire, typed_answers
from app.domain.stimuli.stimulus import Stimulus
from app.domain.tables.rows import header_name
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, OneLine, OneOrSeveral

# What `balance_by` can name beside a tag: whether the advice is right, and whether a run went right.
BY_ADVICE, BY_OUTCOME = "advice", "outcome"
_NO_ITEMS = Questionnaire(id="stimulus", title="No items")


_Several = Annotated[tuple[str, ...], OneOrSeveral]


class StimuliPage(Authored, Page):
    label = "Stimuli: questions with advice, or recorded runs"
    template = "stimulus"
    state = Judging
    events = events.EVENTS
    commands = (SubmitAnswers, TurnToStep)

    kind: Literal["stimuli"] = Field(
        "stimuli", description="Stimuli one after another: questions with advice, or recorded runs to judge"
    )
    ids: _Several = Field(
        (), title="Stimuli", description="By their ids. With no ids or tags, all that no other page picks"
    )
    tags: dict[str, _Several] = Field(
        default_factory=dict, description="Only stimuli that have each of these tags, with one of its values"
    )
    order: Annotated[
        Literal["shuffled", "fixed"],
        AnyCase,
        Labels(shuffled="Shuffled for each person", fixed="The same for everyone"),
    ] = Field("shuffled", description="A fixed order is that of the ids, or else of the study's stimuli")
    count: PositiveInt | None = Field(
        None, description="How many each person gets here, drawn at random. All the rest, if empty"
    )
    balance_by: OneLine | None = Field(
        None,
        description="Draw evenly over “advice” (right or wrong), “outcome” (of a run), or a tag's values",
    )
    shuffle_options: bool = Field(
        False, description="Each person gets a question's options in a random order"
    )
    repeat: bool = Field(False, description="It may show stimuli that an earlier page or block has shown")
    practice: bool = Field(False, description="Its answers are not scored")
    feedback: bool = Field(False, description="After each answer, show whether it was right")
    confidence: bool = Field(False, description="With each answer, ask how sure they are, from 1 to 5")
    questionnaire: Questionnaire | None = Field(
        None, description="Items to ask with each final answer", exclude_if=lambda given: given is None
    )
    with_first_answer: _Several = Field(
        (), description="The ids of those items that are asked with a first answer too"
    )

    def check_rules(self) -> None:
        items = {item.id: item for item in self.final_questionnaire.items}
        for index, item in enumerate(items.values()):
            if item.check in ("comprehension", "screening"):
                reason = f"item {item.id}: a {item.check} check belongs on a questionnaire page"
                raise FaultAt(("questionnaire", "items", index), reason)
        if self.confidence and "confidence" in items:
            raise FaultAt(("confidence",), "the questionnaire has an item confidence too; keep one of them")
        for index, name in enumerate(self.with_first_answer):
            at = ("with_first_answer", index)
            if name not in items:
                raise FaultAt(at, f"this page asks no item {name}; it asks {', '.join(items) or 'none'}")
            if lacking := items_named_in(items[name]) & items.keys() - set(self.with_first_answer):
                raise FaultAt(at, f"item {name} depends on {min(lacking)}, so name that too")
        for index, name in enumerate(self.ids):
            if name in self.ids[:index]:
                raise FaultAt(("ids", index), f"{name} is given twice")

    @property
    def final_questionnaire(self) -> Questionnaire:
        """The researcher's items that go with the final answer."""
        return self.questionnaire or _NO_ITEMS

    @cached_property
    def first_questionnaire(self) -> Questionnaire:
        """Those that go with a first answer too, and the scales that they make up."""
        whole = self.final_questionnaire
        first = whole.but(items=tuple(item for item in whole.items if item.id in self.with_first_answer))
        return first.but(scales=tuple(one for one in whole.scales if first.points.keys() >= set(one.items)))

    def has_tags(self, stimulus: Stimulus) -> bool:
        return all(
            tag_of(stimulus, name) in [value.strip().casefold() for value in values]
            for name, values in self.tags.items()
        )

    def add_to(self, route: RouteSoFar) -> None:
        """As many places as anyone has here, under names that are the same for everyone."""
        earlier = sum(
            isinstance(page.definition, StimuliPage)
            and page.definition.practice == self.practice
            and page.block == route.block
            for page in route.pages
        )
        noun = "practice stimulus" if self.practice else "stimulus"
        study, slots = route.study, route.progress.stimuli.get(route.key, ())
        for position, slot in enumerate(slots, 1):
            name, levels = f"{noun} {earlier + position}", (route.progress.levels | slot.levels,)
            route.put(RoutePage(study, self, name, levels, position, len(slots), stimulus_id=slot.stimulus))
        for position in range(len(slots) + 1, study.stimulus_pools[route.location].places + 1):
            route.put(RoutePage(study, self, f"{noun} {earlier + position}", route.levels, is_vacant=True))

    def asking(self, page: RoutePage, progress: Progress) -> Asking:
        is_first = _judging_in(progress).awaits_first_answer
        questionnaire = self.first_questionnaire if is_first else self.final_questionnaire
        return Asking(page, questionnaire, progress.seed, [CONFIDENCE_ITEM] if self.confidence else [])

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        judging, asking = _judging_in(progress), self.asking(page, progress)
        match command:
            case Next() if judging.final:
                return [PageFinished()]
            case TurnToStep() if not judging.final:
                return deciding.turn_to_step(judging, command, asking)
            case SubmitAnswers() if not judging.final:
                given, items = deciding.read_form(
                    judging.shown.in_order(page.stimulus), asking, command.typed
                )
                failures = [] if self.practice else attention_failures(page, progress, items.failed)
                return [deciding.answered(page, judging, given, items, context.now), *failures]
        raise Refused(NOT_HERE)

    def next_event(self, page: RoutePage, progress: Progress, context: FollowContext) -> Event | None:
        judging = progress.state_of(Judging)
        if judging is None:
            position = 0 if self.practice else _scored_before(page) + 1
            shown = deciding.showing(page, position, context.now)
            return shown.but(option_order=self._option_order(page, progress.seed))
        if judging.shown.run_view == "steps" and not judging.opened:
            return StepOpened(step=1)
        if judging.final and not (self.feedback and judging.shown.true_answer):
            return PageFinished()
        return None

    def _option_order(self, page: RoutePage, seed: int) -> tuple[str, ...]:
        options = page.stimulus.options if self.shuffle_options else ()
        return tuple(Random(f"{seed}:page {page.number}:options").sample(options, len(options)))

    @classmethod
    def apply(cls, progress: Progress, event: Event) -> Judging:
        return events.apply(progress.state_of(Judging), event)

    def heading(self, page: RoutePage) -> str:
        if page.study.stimulus[page.stimulus_id].run:
            return _("Run {number} of {total}", number=page.position, total=page.count)
        return _("Question {number} of {total}", number=page.position, total=page.count)

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> StimulusView:
        return view_of(page, _judging_in(progress), self.asking(page, progress))

    def form_giving(self, page: RoutePage, progress: Progress, answered: StimulusAnswered) -> dict[str, str]:
        """The form as it was filled in for this answer."""
        stimulus = _judging_in(progress).shown.in_order(page.stimulus)
        typed = as_typed(stimulus, Given(answered.answer, answered.step))
        if answered.confidence:
            typed |= CONFIDENCE_ITEM.as_typed(answered.confidence)
        return typed | typed_answers(self.final_questionnaire.items, answered.answers, page.study.language)

    def sample_answer(self, page: RoutePage, progress: Progress, rng: Random) -> Command:
        if _judging_in(progress).final:
            return Next()
        stimulus = page.stimulus
        answers = (WENT_RIGHT, WENT_WRONG) if stimulus.run else stimulus.choices or (stimulus.answer,)
        typed = sample_answers(self.asking(page, progress), rng).typed
        return SubmitAnswers(typed=typed | as_typed(stimulus, Given(rng.choice(answers))))


def tag_of(stimulus: Stimulus, name: str) -> str | None:
    """The value of a tag, in the form in which values are compared. Its name may come from a heading."""
    for tag, value in stimulus.tags.items():
        if header_name(tag) == header_name(name):
            return value.strip().casefold()
    return None


def _judging_in(progress: Progress) -> Judging:
    judging = progress.state_of(Judging)
    assert judging
    return judging


def _scored_before(page: RoutePage) -> int:
    """How many scored stimuli they have been shown on earlier pages."""
    count = 0
    for other in page.route[: page.number]:
        if isinstance(other.definition, StimuliPage) and not other.definition.practice:
            count += (other.for_person(page.answers_by_block) if other.rules else other).is_met
    return count
