"""Adding, moving, duplicating and removing pages, in a study's data. The caller checks the result.

A *place* is where a page stands or would stand, counting from 1: (3, 2) is page 3.2.
"""

from app.domain.base import Refused
from app.usecases.authoring.page_copies import copy_of
from app.usecases.authoring.page_data import Data, located_pages, pages_of_kind

Place = tuple[int, ...]


def number_of(place: Place) -> str:
    return ".".join(map(str, place))


def page_at(data: Data, place: Place) -> Data:
    """The empty place is that of the study itself, which holds the outermost pages."""
    for number in place:
        data = data["pages"][number - 1]
    return data


def nearest_place(data: Data, place: Place) -> Place:
    """The place itself, if a page can be put there. Otherwise the end of the list that it comes nearest."""
    pages, number = data["pages"], place[0]
    if len(place) > 1 and number <= len(pages) and "pages" in pages[number - 1]:
        return (number, *nearest_place(pages[number - 1], place[1:]))
    return (min(number, len(pages) + 1),)


def insert(data: Data, place: Place, page: Data) -> None:
    page_at(data, place[:-1])["pages"].insert(place[-1] - 1, page)


def gather(data: Data, place: Place, holder: Data, numbers: list[int]) -> None:
    """Adds a block or a group, and moves into it the pages that have these numbers beside its place."""
    beside = page_at(data, place[:-1])["pages"]
    gathered = [page for number, page in enumerate(beside, 1) if number in numbers]
    insert(data, place, holder | {"pages": gathered})
    beside[:] = [page for page in beside if not any(page is one for one in gathered)]
    _mend_holders(data)


def move(data: Data, place: Place, to: Place) -> Place:
    """Gives the page's new place. `to` counts the pages as they stand before the move."""
    if to[: len(place)] == place and to != place:
        raise Refused("A block or a group cannot be moved into itself.")
    page, beside = page_at(data, place), page_at(data, place[:-1])["pages"]
    moved = dict(page)
    insert(data, to, moved)
    beside[:] = [other for other in beside if other is not page]
    _mend_holders(data)
    _leave_last_count_open(data)
    location = next(location for location, other in located_pages(data) if other is moved)
    return tuple(index + 1 for index in location if isinstance(index, int))


def duplicate(data: Data, place: Place) -> Place:
    """Gives the place of the copy, which follows the page."""
    after = (*place[:-1], place[-1] + 1)
    insert(data, after, copy_of(page_at(data, place), data))
    return after


def remove(data: Data, place: Place) -> None:
    """The study's tasks go with the last page that shows them, since a study cannot hold them unshown.

    The questions in every task go once no task is left to ask them in, not even one for practice.
    """
    had_trials = _has_trials(data)
    tasks_pages_before = len(pages_of_kind(data, "tasks"))
    del page_at(data, place[:-1])["pages"][place[-1] - 1]
    _mend_holders(data)
    if not data["pages"]:
        raise Refused("A study needs at least one page. Add another before you remove this one.")
    if had_trials and not _has_trials(data):
        del data["plan_questions"], data["execution_questions"]
    left = pages_of_kind(data, "tasks")
    if len(left) == tasks_pages_before:
        return
    if left:
        left[-1]["count"] = None
    else:
        data.update(tasks=[], task_draw=None)


def dissolve(data: Data, place: Place) -> None:
    """Removes a block or a group, and leaves its pages where it stood."""
    page_at(data, place[:-1])["pages"][place[-1] - 1 : place[-1]] = page_at(data, place)["pages"]


def _has_trials(data: Data) -> bool:
    return bool(pages_of_kind(data, "tasks") or pages_of_kind(data, "practice"))


def _mend_holders(holder: Data) -> None:
    """A block or a group goes with its last page, and a group draws no more pages than it has."""
    for page in holder["pages"]:
        if "pages" in page:
            _mend_holders(page)
    holder["pages"] = [page for page in holder["pages"] if page.get("pages") != []]
    if isinstance(holder.get("draw"), int):
        holder["draw"] = min(holder["draw"], len(holder["pages"]))


def _leave_last_count_open(data: Data) -> None:
    """Only the last page of tasks can take all the rest, so one that overtakes it trades counts with it."""
    pages = pages_of_kind(data, "tasks")
    for page in pages[:-1]:
        if page["count"] is None:
            page["count"], pages[-1]["count"] = pages[-1]["count"], None
