"""The pipes that a text can hold, given where it stands. The place need not be in the study yet."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.faults import Location
from app.domain.participation.page import Page
from app.domain.participation.pages.containers import BlockPage, GroupPage
from app.domain.participation.pages.trials import TasksPage, TrialPage
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.matrix import RowsItem
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.outline import PlacedPage


class Pipe(NamedTuple):
    key: str
    # The question that it answers, or what one of the levels reads.
    wording: str

    @property
    def written(self) -> str:
        return f"${{{self.key}}}"


def earlier_answers(study: Study, at: Location) -> Iterator[Pipe]:
    """Those from the pages before the one that shows this text."""
    page = _first_page_showing(study, at)
    holders = _holders(study, page)
    for name, asking in study.page_asking.items():
        if asking.location < page and _is_surely_before(asking, holders):
            yield from _of_item(study.item[name])


def settled_factors(study: Study, at: Location) -> list[Factor]:
    """Those of which whoever reads this text has exactly one level."""
    page = _first_page_showing(study, at)
    if int(page[1]) < study.pages_before_assignment:
        return []
    if at[0] in ("tasks", "plan_questions", "execution_questions"):
        return list(study.factors)
    blocks = (holder for holder in _holders(study, page) if isinstance(holder, BlockPage))
    in_block = {name for block in blocks for name in block.factor}
    return [factor for factor in study.factors if not factor.within or factor.name in in_block]


def texts_of(factor: Factor) -> Iterator[Pipe]:
    """A level's own name is left out, since that is a code for the export."""
    for name, wordings in factor.texts.items():
        yield Pipe(f"factor.{factor.name}.{name}", " / ".join(filter(None, wordings.values())) or name)


def _first_page_showing(study: Study, at: Location) -> Location:
    """For what comes after all pages, it is the place of one more."""
    end = ("pages", len(study.pages))
    if at[0] == "pages":
        depth = next((depth for depth in range(0, len(at), 2) if at[depth] != "pages"), len(at))
        return at[:depth]
    if at[0] in ("debrief", "endings"):
        return end
    kind = TasksPage if at[0] == "tasks" else TrialPage
    return next((placed.location for placed in study.outline if isinstance(placed.page, kind)), end)


def _holders(study: Study, page: Location) -> list[Page]:
    outer = (placed for placed in study.outline if len(placed.location) < len(page))
    return [placed.page for placed in outer if page[: len(placed.location)] == placed.location]


def _is_surely_before(asking: PlacedPage, holders: list[Page]) -> bool:
    if asking.is_in_block and not any(isinstance(holder, BlockPage) for holder in holders):
        return False
    shared = [mine for mine, theirs in zip(asking.holders, holders, strict=False) if mine is theirs]
    return not (shared and isinstance(shared[-1], GroupPage) and shared[-1].shuffle)


def _of_item(item: Item) -> Iterator[Pipe]:
    if isinstance(item, RowsItem):
        yield from (Pipe(f"answer.{item.name_of(row.value)}", row.wording) for row in item.rows)
    elif "" in item.parts:
        yield Pipe(f"answer.{item.id}", item.text)
