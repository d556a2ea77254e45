"""Says who sees a screen, and which screens lie on each cell's route."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from app.domain.faults import Location
from app.domain.participation.facts import Facts
from app.domain.participation.pages.trials import TasksPage
from app.domain.study.labels import cell_label, factor_label, level_label
from app.domain.study.outline import PlacedPage
from app.domain.study.plain_text import plain
from app.usecases.materials.notes import arrangement_of, title_of
from app.web.materials.book import CONSENT, ENDINGS, Book, Condition

# A stop with more runs of screens than this gives only its first and its last screen.
_MOST_RUNS = 40


class Stop(NamedTuple):
    """One line of a route. `runs` has the first and the last number of each run of screens."""

    depth: int
    title: str
    arrangement: str
    runs: tuple[tuple[int, int], ...]


class Contents:
    def __init__(self, book: Book) -> None:
        self._book, self._study = book, book.study
        self._number = {cell: number for number, cell in enumerate(book.study.cells, 1)}
        self._cell_of = {book.condition(one): cell for cell in book.cells for one in book.conditions_in(cell)}
        self._audiences: dict[frozenset[Condition], str] = {}
        self.arrangements = {one.location: arrangement_of(book.study, one) for one in book.study.outline}

    def cell_title(self, cell: str) -> str:
        if not self._study.between_factors:
            return "Everyone"
        label = cell_label(self._study.between_factors, self._study.cells[cell])
        return f"Cell {self._number[cell]}: {label}"

    def route(self, cell: str) -> Iterator[Stop]:
        screens = self._book.routes[cell]
        yield self._stop(cell, CONSENT, 0, "Consent")
        had_tasks = False
        for placed in self._study.outline:
            location = placed.location
            is_tasks = isinstance(placed.page, TasksPage) and self._may_meet(cell, placed)
            if (is_tasks and had_tasks) or any(one[: len(location)] == location for one in screens):
                title = "More of the tasks above" if is_tasks and had_tasks else plain(title_of(placed.page))
                yield self._stop(cell, location, len(placed.holders), title)
                had_tasks = had_tasks or is_tasks
        yield self._stop(cell, ENDINGS, 0, "Endings and debriefing")

    def _may_meet(self, cell: str, placed: PlacedPage) -> bool:
        verdicts = (
            Facts(self._study, one).allow({"all": placed.rules}) for one in self._book.conditions_in(cell)
        )
        return any(verdict is not False for verdict in verdicts)

    def _stop(self, cell: str, location: Location, depth: int, title: str) -> Stop:
        runs = _runs(screen.number for screen in self._book.routes[cell].get(location, ()))
        arrangement = self.arrangements.get(location, "")
        if len(runs) > _MOST_RUNS:
            runs = [(runs[0][0], runs[-1][1])]
            arrangement += " Of these screens, each says whether it is in this cell."
        return Stop(depth, title, arrangement, tuple(runs))

    def audience(self, conditions: set[Condition]) -> str:
        """Who sees a screen, such as “Cells 1, 3 · planning: user”."""
        key = frozenset(conditions)
        if key not in self._audiences:
            self._audiences[key] = self._audience(key)
        return self._audiences[key]

    def _audience(self, conditions: frozenset[Condition]) -> str:
        study, cells = self._study, {self._cell_of[one] for one in conditions}
        who = "Every cell" if study.between_factors else "Everyone"
        if len(cells) < len(study.cells):
            runs = _runs(self._number[cell] for cell in cells)
            numbers = ", ".join(str(low) if low == high else f"{low}\N{EN DASH}{high}" for low, high in runs)
            who = f"{'Cell' if len(cells) == 1 else 'Cells'} {numbers}"
        levels = [{one[index] for one in conditions} for index in range(len(study.factors))]
        alike = {one for one in self._cell_of if all(map(set.__contains__, levels, one))}
        if alike == conditions:
            narrowed = [
                f"{factor_label(factor)}: "
                + " or ".join(level_label(factor, level) for level in factor.levels if level in own)
                for factor, own in zip(study.factors, levels, strict=True)
                if len(own) < len(factor.levels)
            ]
        elif len(conditions) < len(cells) * len(study.within):
            named = (dict(zip(study.factor, one, strict=True)) for one in sorted(conditions))
            narrowed = [f"only under {'; '.join(cell_label(study.factors, one) for one in named)}"]
        else:
            narrowed = []
        return " · ".join([who, *narrowed])


def _runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][1] == number - 1:
            runs[-1] = runs[-1][0], number
        else:
            runs.append((number, number))
    return runs
