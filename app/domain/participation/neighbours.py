"""Ties a page that stands between tasks to one of them, so that it never speaks of two conditions at once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from app.domain.participation.mentions import mentions
from app.domain.participation.route_page import RoutePage


def with_neighbours(pages: Sequence[RoutePage]) -> list[RoutePage]:
    """The pages, each with the tasks that its rules and pipes may speak of.

    Between two tasks, a page belongs to the one before, until instructions, practice or a break lead to the
    one after. A page before all tasks or after them speaks of all levels, unless the study goes task by task.
    """
    tied = list(pages)
    for block in {page.block for page in pages}:
        numbers = [number for number, page in enumerate(pages) if page.block == block]
        # Vacant places count too, so that a page is between tasks for everyone or for nobody.
        places = [number for number in numbers if pages[number].definition.holds_a_task]
        tasks = [number for number in places if not pages[number].is_vacant]
        if not tasks:
            continue
        gaps = [list(run) for is_task, run in groupby(numbers, set(places).__contains__) if not is_task]
        inner_gaps = [gap for gap in gaps if places[0] < gap[0] < places[-1]]
        goes_task_by_task = _vary_by_task(
            pages[number] for gap in inner_gaps for number in gap if not pages[number].stimulus_id
        )
        for gap in gaps:
            before = tuple(number for number in reversed(tasks) if number < gap[0])
            after = tuple(number for number in tasks if number > gap[0])
            takes_levels = goes_task_by_task or gap in inner_gaps
            neighbours = before or after
            for number in gap:
                page = pages[number]
                if page.stimulus_id:
                    # A stimulus has levels of its own.
                    continue
                if after and page.definition.leads_in:
                    neighbours = after
                levels = pages[neighbours[0]].levels if takes_levels else page.levels
                tied[number] = replace(
                    page, neighbours=neighbours, takes_its_tasks_levels=takes_levels, levels=levels
                )
    return tied


def _vary_by_task(pages: Iterable[RoutePage]) -> bool:
    """Whether any of them depends on a factor that varies among the tasks around it."""
    for page in pages:
        keys = {mention.key for mention in mentions(page.definition)}
        for key in keys | page.keys_of_rules:
            factor = page.study.factor_behind(key)
            if factor and factor not in page.sure_levels:
                return True
    return False
