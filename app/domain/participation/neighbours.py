"""Ties a page that stands between tasks to one of them, so that it never speaks of two conditions at once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from app.domain.participation.mentions import mentions
from app.domain.participation.page import RoutePage


def beside_their_tasks(pages: Sequence[RoutePage]) -> list[RoutePage]:
    """The pages, each with the task and the levels that its rules and pipes speak of.

    Between two tasks, a page belongs to the one before, until instructions, practice or a break lead to the
    one after. A page before all tasks or after them speaks of all, unless the study goes task by task.
    """
    tied = list(pages)
    for block in {page.block for page in pages}:
        numbers = [number for number, page in enumerate(pages) if page.block == block and not page.is_vacant]
        runs = [
            list(run) for _, run in groupby(numbers, lambda number: pages[number].definition.holds_a_task)
        ]
        gaps = [index for index, run in enumerate(runs) if not pages[run[0]].definition.holds_a_task]
        if len(gaps) == len(runs):
            continue
        between = [pages[number] for index in gaps if 0 < index < len(runs) - 1 for number in runs[index]]
        goes_task_by_task = _vary_by_task(between)
        for index in gaps:
            before = pages[runs[index - 1][-1]] if index > 0 else None
            after = pages[runs[index + 1][0]] if index + 1 < len(runs) else None
            neighbour = before or after
            for number in runs[index]:
                if after and pages[number].definition.leads_in:
                    neighbour = after
                assert neighbour
                tied[number] = replace(tied[number], near_task=neighbour.task_id)
                if (before and after) or goes_task_by_task:
                    tied[number] = replace(tied[number], levels=neighbour.levels)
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
