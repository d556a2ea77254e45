"""The pages that one participant goes through.

All routes of a study have the same length, so a page's number tells how far someone has come. A page that is
not for them keeps its place, and is passed over.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from app.domain.participation.neighbours import with_neighbours
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar

if TYPE_CHECKING:
    from app.domain.study.definition import Study


def route(study: "Study", progress: Progress) -> list[RoutePage]:
    laid_out = RouteSoFar(study, progress, pages=[])
    for index, definition in enumerate(study.pages):
        laid_out.add(definition, index)
    pages: list[RoutePage] = []
    for number, page in enumerate(_with_tasks_numbered(with_neighbours(laid_out.pages))):
        pages.append(replace(page, route=pages, number=number))
    pages[:] = [page.beside_its_task(reached=0) for page in pages]
    return pages


def _with_tasks_numbered(pages: list[RoutePage]) -> list[RoutePage]:
    tasks = [number for number, page in enumerate(pages) if page.definition.holds_a_task and page.may_be_met]
    for position, number in enumerate(tasks, 1):
        pages[number] = _as_task(pages[number], position, len(tasks))
    return pages


def _as_task(page: RoutePage, position: int, count: int) -> RoutePage:
    return replace(page, name=f"task {position}", position=position, count=count)


def page_at(pages: Sequence[RoutePage], progress: Progress, number: int | None = None) -> RoutePage:
    """The participant's current page, or another, as their answers so far have made it."""
    page = pages[progress.page if number is None else number]
    if not progress.remembers:
        return page
    page = page.for_person(progress.answers)
    if page.definition.holds_a_task and not page.is_vacant:
        page = _renumbered(page, pages, progress)
    if progress.trial_answers and page.number == progress.page:
        page = page.with_answers(progress.trial_answers)
    return page


def _renumbered(page: RoutePage, pages: Sequence[RoutePage], progress: Progress) -> RoutePage:
    """A task's page, without counting the tasks that answers have ruled out."""
    later = [other for other in pages[page.number + 1 :] if other.definition.holds_a_task]
    is_under_way = page.number == progress.page and progress.page_state is not None
    position = progress.tasks_opened if is_under_way else progress.tasks_opened + 1
    still_to_come = sum(other.for_person(progress.answers).may_be_met_from(page.number) for other in later)
    return _as_task(page, position, position + still_to_come)


def percent_done(pages: list[RoutePage], index: int) -> int:
    """How far someone on this page has come. Consent counts as a page that is done."""
    weights = [page.weight for page in pages]
    return round(100 * (sum(weights[:index]) + 1) / (sum(weights) + 1))
