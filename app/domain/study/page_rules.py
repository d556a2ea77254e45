"""The rules for how a study's pages fit together: blocks, groups, tasks, stimuli, and late assignment."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from app.domain.base import counted
from app.domain.faults import FaultAt
from app.domain.participation.pages.containers import BlockPage
from app.domain.participation.pages.sitting_break import BreakPage
from app.domain.participation.pages.trials import TasksPage
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.outline import PlacedPage

if TYPE_CHECKING:
    from app.domain.study.definition import Study

MAX_PAGES = 500
MAX_STRATIFIERS = 4
STRATIFYING_KINDS = ("choice", "dropdown", "likert", "slider", "number")
# The other kinds need the participant's cell.
_BEFORE_ASSIGNMENT = ("text", "questionnaire", "outside", "group")


def page_faults(study: "Study") -> Iterator[FaultAt]:
    for placed in study.outline:
        if isinstance(placed.page, BlockPage):
            yield from _block_faults(study, placed, placed.page)
        yield from _misplaced(placed)
    repeats = len(study.block_levels)
    count = sum(
        repeats if placed.is_in_block else 1 for placed in study.outline if not placed.page.inner_pages
    )
    if count > MAX_PAGES:
        reason = f"a study has at most {MAX_PAGES} pages, and with all its blocks this has {count:,}"
        yield FaultAt(("pages",), reason)
    yield from _task_count_faults(study)
    yield from _stimulus_faults(study)
    yield from _assignment_faults(study)


def _block_faults(study: "Study", placed: PlacedPage, block: BlockPage) -> Iterator[FaultAt]:
    at = (*placed.location, "factor")
    if placed.is_in_block:
        yield FaultAt(placed.location, "a block cannot hold another; let one block repeat for both factors")
    if not block.factor:
        yield FaultAt(at, "this is needed")
    for name in block.factor:
        if name not in study.factor:
            yield FaultAt(
                at, f"there is no factor {name}; the factors are {', '.join(study.factor) or 'none'}"
            )
        if not study.factor[name].within:
            yield FaultAt(
                at, f"a block needs a factor that varies within participants, and {name} varies between them"
            )
    if set(block.factor) != set(study.block_factors):
        yield FaultAt(
            at, f"all blocks of a study repeat for the same factors: {', '.join(study.block_factors)}"
        )


def _misplaced(placed: PlacedPage) -> Iterator[FaultAt]:
    page, at = placed.page, placed.location
    if placed.is_shuffled and not page.may_be_shuffled:
        advice = "; the tasks have an order and a draw of their own" if page.holds_a_task else ""
        yield FaultAt(at, f"a {page.kind} page cannot be shuffled or drawn{advice}")
    if placed.is_in_block and not page.may_be_in_block:
        yield FaultAt(at, f"a {page.kind} page cannot be in a block")
    if isinstance(page, BreakPage) and placed.rules:
        yield FaultAt(at, "everyone has the same sittings, so a break cannot depend on a condition")


def _task_count_faults(study: "Study") -> Iterator[FaultAt]:
    """Whether the pages of tasks share out the tasks. The last may have no count, and then takes the rest."""
    placed = [one for one in study.outline if isinstance(one.page, TasksPage)]
    counts = [one.page.count for one in placed if isinstance(one.page, TasksPage)]
    if study.task_draw and study.task_draw > len(study.tasks):
        yield FaultAt(("task_draw",), f"the study has only {counted(len(study.tasks), 'task')} to draw from")
    if len({one.is_in_block for one in placed}) > 1:
        yield FaultAt(placed[-1].location, "put all pages of tasks into blocks, or none")
    if study.tasks and not counts:
        yield FaultAt(("pages",), "a study with tasks needs a page of kind tasks")
    if None in counts[:-1]:
        reason = "say how many tasks come here; only the last page of tasks can take all the rest"
        yield FaultAt((*placed[counts.index(None)].location, "count"), reason)
    if not any(counts):
        return
    *others, last = [(*one.location, "count") for one, count in zip(placed, counts, strict=True) if count]
    # A page without a count needs at least one task.
    needed = sum(count or 1 for count in counts)
    there_are = "there are in one block" if placed[0].is_in_block else "there are"
    if needed > study.most_tasks_in_a_row:
        yield FaultAt(last, f"the counts of tasks add up to more than {there_are}", others)
    if all(counts) and needed < study.most_tasks_in_a_row:
        yield FaultAt(last, "the counts leave some tasks out; leave the last count empty")


def _stimulus_faults(study: "Study") -> Iterator[FaultAt]:
    """The rest is in `stimulus_checks.py`."""
    asked: dict[str, Questionnaire] = {}
    for location, pool in study.stimulus_pools.items():
        for index, name in enumerate(pool.page.ids):
            if name not in study.stimulus:
                yield FaultAt((*location, "ids", index), f"there is no stimulus {name}")
        questionnaire = pool.page.questionnaire
        if questionnaire and asked.setdefault(questionnaire.id, questionnaire) != questionnaire:
            yield FaultAt((*location, "questionnaire"), "two different questionnaires have the same id")


def _assignment_faults(study: "Study") -> Iterator[FaultAt]:
    after, stratifiers = study.assignment.after, study.assignment.stratify_by
    if after and after not in [questionnaire.id for questionnaire in study.questionnaires]:
        reason = f"the assignment follows {after}, but no page outside a block has the questionnaire {after}"
        yield FaultAt(("assignment", "after"), reason)
    if len(stratifiers) > MAX_STRATIFIERS:
        yield FaultAt(("assignment", "stratify_by"), f"at most {MAX_STRATIFIERS} items can stratify")
    asked = {item.id: item for questionnaire in study.questionnaires for item in questionnaire.items}
    for index, by in enumerate(stratifiers):
        at = ("assignment", "stratify_by", index)
        if by.item not in asked:
            yield FaultAt(
                (*at, "item"),
                f"the assignment is stratified by {by.item}, but no page outside a block asks it",
            )
        kind = asked[by.item].kind
        if kind not in STRATIFYING_KINDS:
            yield FaultAt(
                (*at, "item"), f"{by.item} is a {kind} item; stratify by one with a single choice or a number"
            )
        if by.cut_at and not asked[by.item].gives_numbers(""):
            yield FaultAt((*at, "cut_at"), f"the answers to {by.item} are no numbers, so they cannot be cut")
        if not by.cut_at and kind in ("slider", "number"):
            yield FaultAt(
                (*at, "cut_at"), f"{by.item} is a number; say with cut_at where each stratum begins"
            )
    for placed in study.outline:
        is_early = int(placed.location[1]) < study.pages_before_assignment
        if is_early and placed.page.kind not in _BEFORE_ASSIGNMENT:
            yield FaultAt(placed.location, f"a {placed.page.kind} page cannot come before the assignment")
