"""Checks that each rule and pipe names something that exists, and that is known by then."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING

from app.domain.base import Refused
from app.domain.conditions import COMPARISONS, Test, as_number
from app.domain.faults import FaultAt, Location
from app.domain.participation.facts import split_key
from app.domain.participation.mentions import Mention
from app.domain.participation.pages.containers import GroupPage
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.trials import TasksPage, TrialPage
from app.domain.participation.route_page import RoutePage
from app.domain.questionnaires.items.item import Item
from app.domain.settings import PIPED_SETTINGS, PROMPTS, Settings
from app.domain.study.outline import PlacedPage
from app.domain.study.schedule import someones_route
from app.domain.tasks.piped import PIPED_FIELDS

if TYPE_CHECKING:
    from app.domain.study.definition import Study

# Whoever comes to one of these has no levels and no answers.
_ENDINGS_BEFORE_ENROLMENT = ("no_consent", "full", "repeated")
_MOST_LISTED = 12


def mention_faults(study: "Study") -> Iterator[FaultAt]:
    timing = _Timing(study)
    ids = Counter(item.id for questionnaire in study.all_questionnaires for item in questionnaire.items)
    for mention in study.mentions:
        if mention.item and ids[mention.item] > 1:
            yield FaultAt(mention.location, f"two items have the id {mention.item}; give one of them another")
        if reason := _out_of_place(mention) or _unknown(study, mention) or timing.too_early(mention):
            yield FaultAt(mention.location, reason)


def is_filled_in(at: Location) -> bool:
    """Whether a text in this place can hold pipes."""
    return _out_of_place(Mention(at, "")) is None


def _out_of_place(mention: Mention) -> str | None:
    """Why a pipe would never be filled in where it stands."""
    at = mention.location
    if mention.test:
        if at[0] == "pages" and at[at.index("when") - 1] == "task":
            return "a practice task has no condition of its own; give its page one"
        return None
    if at[0] == "tasks" or (at[0] == "pages" and "task" in at):
        field = at[2] if at[0] == "tasks" else at[at.index("task") + 1]
        if field not in PIPED_FIELDS:
            return f"in a task, only these are filled in: {', '.join(PIPED_FIELDS)}"
        return None
    if at[0] == "pages" and at[-2:] != ("split_exercise", "plan"):
        return None
    if at[0] in ("plan_questions", "execution_questions", "stimuli", "debrief") or at[-1] in PROMPTS:
        return None
    if at[0] in ("settings", "factors") and not set(at).isdisjoint(PIPED_SETTINGS):
        return None
    if at[0] == "endings" and at[1] not in _ENDINGS_BEFORE_ENROLMENT:
        return None
    if at[0] in ("title", "consent", "endings"):
        return "people read this before they have a level or an answer"
    return f"${{{mention.key}}} is not filled in here"


def _unknown(study: "Study", mention: Mention) -> str | None:
    source, name, part = split_key(mention.key)
    test = mention.test
    if source == "factor":
        return _unknown_of_factor(study, name, part, test)
    if source == "answer":
        return _unknown_of_item(study, name, part, test)
    if not test:
        return f"${{{mention.key}}} is no pipe; write ${{factor.NAME}} or ${{answer.ITEM}}"
    if source == "task":
        if _is_asked_with_stimuli(study, mention.location):
            return _not_among(test, "stimulus", list(study.stimulus))
        return _not_among(test, "task", list(study.task))
    annotation = str(Settings.model_fields[source].annotation)
    if test.operator in COMPARISONS and not ("int" in annotation or "float" in annotation):
        return f"the setting {source} is no number"
    return None


def _is_asked_with_stimuli(study: "Study", at: Location) -> bool:
    """Whether this is in an item of a page of stimuli. There, a rule's `task` means the stimulus."""
    return "questionnaire" in at and at[: at.index("questionnaire")] in study.stimulus_pools


def _unknown_of_factor(study: "Study", name: str, part: str, test: Test | None) -> str | None:
    if name not in study.factor:
        return _no_such("factor", name, study.factor)
    factor = study.factor[name]
    if test and part:
        return f"a condition tests the level itself: factor.{name}"
    if test:
        return _not_among(test, f"level of {name}", list(factor.levels))
    if part and part not in factor.texts:
        return _no_such(f"text of {name}", part, factor.texts)
    return None


def _not_among(test: Test, noun: str, names: Sequence[str]) -> str | None:
    if test.operator in COMPARISONS:
        word = next((name for name in names if as_number(name) is None), None)
        return word and f"the {noun} “{word}” is no number"
    return next((_no_such(noun, wanted, names) for wanted in test.wanted if wanted not in names), None)


def _unknown_of_item(study: "Study", name: str, part: str, test: Test | None) -> str | None:
    if name not in study.item:
        return _no_such("item", name, study.item)
    item = study.item[name]
    if not item.parts:
        return f"item {name} is only read, and has no answer"
    if part not in item.parts:
        keys = [f"answer.{name}.{known}".rstrip(".") for known in item.parts]
        return f"name the answer as one of: {_listed(keys)}"
    return _impossible_value(item, part, test) if test else None


def _impossible_value(item: Item, part: str, test: Test) -> str | None:
    if test.operator in COMPARISONS:
        return None if item.gives_numbers(part) else f"the answers to {item.id} are no numbers"
    if test.operator == "answered":
        return None
    for wanted in test.wanted:
        try:
            item.as_compared(wanted, part)
        except Refused:
            reason = f"“{wanted}” is not a possible answer to {item.id}"
            if wanted.startswith(("<", ">")):
                return f"{reason}; compare with above, at_least, below or at_most, as in {{at_least: 18}}"
            allowed = next((column.allowed for column in item.columns() if column.allowed), "")
            return f"{reason}; give a value ({allowed[:300]})" if allowed else reason
    return None


def _no_such(noun: str, name: str, known: Iterable[str]) -> str:
    by_folded = {one.casefold(): one for one in known}
    if close := get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.75):
        return f"there is no {noun} “{name}”; did you mean {by_folded[close[0]]}?"
    return f"there is no {noun} “{name}”; the study has {_listed(list(by_folded.values())) or 'none'}"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + (", …" if len(names) > _MOST_LISTED else "")


class _Timing:
    """What is known on each of a study's pages."""

    def __init__(self, study: "Study") -> None:
        self.study = study
        self.placed = {placed.location: placed for placed in study.outline}

    def too_early(self, mention: Mention) -> str | None:
        if mention.location[0] in ("debrief", "endings"):
            return self._unknown_at_the_end(mention)
        for placed in self._pages_showing(mention.location):
            if mention.item:
                reason = self._not_answered_yet(mention, mention.item, placed)
            else:
                reason = self._not_settled(mention, placed)
            if reason:
                return reason
        return None

    def _pages_showing(self, at: Location) -> list[PlacedPage]:
        if at[0] == "pages":
            return [next(self.placed[at[:end]] for end in range(len(at), 0, -1) if at[:end] in self.placed)]
        if at[0] == "stimuli":
            name = self.study.stimuli[int(at[1])].id
            return [placed for placed, ids in self._stimuli_by_page if name in ids]
        kind = TasksPage if at[0] == "tasks" else TrialPage
        return [placed for placed in self.study.outline if isinstance(placed.page, kind)]

    def _unknown_at_the_end(self, mention: Mention) -> str | None:
        if mention.item:
            asking = self.study.page_asking.get(mention.item)
            if not asking or asking.is_in_block:
                return f"item {mention.item} is asked more than once, so it has no one answer at the end"
        factor = self.study.factor_behind(mention.key)
        if factor and self.study.factor[factor].within:
            return f"{factor} varies within participants, so it has no one level at the end"
        return None

    def _not_answered_yet(self, mention: Mention, item: str, placed: PlacedPage) -> str | None:
        if item in self._earlier_in_its_form(mention.location, placed):
            return None
        asking = self.study.page_asking.get(item)
        if asking is None:
            if any(one.id == item for asked in self.study.stimulus_questionnaires for one in asked.items):
                return f"item {item} is asked with every stimulus, so only a later item there can use it"
            if mention.location[0] in ("plan_questions", "execution_questions"):
                return f"item {item} is not answered yet at this point"
            return f"item {item} is asked in every task, so only a later question of that task can use it"
        if asking.is_in_block and not placed.is_in_block:
            return f"item {item} is asked in every block, so only a later page of that block can use it"
        if asking.location[: len(placed.location)] >= placed.location:
            where = "at this point" if mention.location[0] == "pages" else f"on the {placed.page.kind} page"
            return f"item {item} is not answered yet {where}"
        if self._order_is_random(asking, placed):
            return f"item {item} may not be answered yet, since these pages are shuffled"
        return None

    def _earlier_in_its_form(self, at: Location, placed: PlacedPage) -> set[str]:
        """The items before it on its own page. In a trial, those about the plan come first."""
        earlier: list[Item] = []
        if at[0] == "execution_questions":
            earlier += self.study.plan_questions.items
        if at[0] in ("plan_questions", "execution_questions"):
            questionnaire, inside = getattr(self.study, str(at[0])), at[1:]
        elif isinstance(placed.page, QuestionnairePage):
            questionnaire, inside = placed.page.questionnaire, at[len(placed.location) + 1 :]
        elif isinstance(placed.page, StimuliPage) and at[0] == "pages":
            questionnaire, inside = placed.page.final_questionnaire, at[len(placed.location) + 1 :]
        else:
            return set()
        if inside[:1] == ("items",):
            earlier += questionnaire.items[: inside[1]]
        return {item.id for item in earlier}

    def _order_is_random(self, one: PlacedPage, other: PlacedPage) -> bool:
        shared = [mine for mine, theirs in zip(one.holders, other.holders, strict=False) if mine is theirs]
        return bool(shared) and isinstance(shared[-1], GroupPage) and shared[-1].shuffle

    def _not_settled(self, mention: Mention, placed: PlacedPage) -> str | None:
        """Why the level or the task that it names is not one and the same all over this page."""
        study, factor = self.study, self.study.factor_behind(mention.key)
        if (factor or mention.key == "task") and int(placed.location[1]) < study.pages_before_assignment:
            return "people are not assigned yet on this page, so it cannot depend on their level or task"
        if mention.key == "task":
            if _is_asked_with_stimuli(study, mention.location):
                return None
            if not all(page.task_id or page.neighbours for page in self._laid_out(placed)):
                return "this page is not beside a task; test the task in a task's own questions"
            return None
        if not factor or not study.factor[factor].within:
            return None
        # A page of the first release could name a setting that varies, and then spoke of all its values.
        if not mention.key.startswith("factor.") and factor not in study.block_factors:
            return None
        if all(factor in page.sure_levels for page in self._laid_out(placed)):
            return None
        return f"{factor} varies within participants, so it has no one level here; put the page into a block"

    def _laid_out(self, placed: PlacedPage) -> list[RoutePage]:
        depth = len(placed.location)
        return [page for page in self._a_route if page.location[:depth] == placed.location]

    @cached_property
    def _stimuli_by_page(self) -> list[tuple[PlacedPage, set[str]]]:
        return [(pool.placed, pool.ids) for pool in self.study.stimulus_pools.values()]

    @cached_property
    def _a_route(self) -> list[RoutePage]:
        return someones_route(self.study)
