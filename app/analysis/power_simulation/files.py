"""Writes a simulation's result into a folder: a page, the curve as a figure, and its points as a table."""

import math
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.analysis.power_simulation.curve import line_through
from app.analysis.power_simulation.summary import HEADER, Summary
from app.paths import data_folder
from app.table_files import write_csv

PAGE, FIGURE, TABLE = "power.html", "power.svg", "power.csv"
_COLUMNS = (
    *("hypothesis", "people", "is_target", "power", "power_low", "power_high"),
    *("runs", "significant", "not_computed", "alpha", "seed"),
)
_MOST_TICKS = 8


class _Plot(NamedTuple):
    """Where values lie in the figure. `ticks` are numbers of people, from 0."""

    ticks: range
    left: int = 64
    right: int = 690
    top: int = 30
    bottom: int = 290

    def x(self, people: float) -> float:
        return round(self.left + (self.right - self.left) * people / self.ticks[-1], 1)

    def y(self, power: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * power, 1)


def write_files(summary: Summary, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    assumed = {one.name: getattr(summary.order.assumptions, one.name) for one in summary.assumptions}
    rows = (
        [
            *(summary.hypothesis, point.people, point.people == summary.target, point.power, *point.interval),
            *(point.runs, point.significant, point.failures.total(), summary.alpha, summary.order.seed),
            *assumed.values(),
        ]
        for point in summary.points
    )
    write_csv(folder / TABLE, [*_COLUMNS, *assumed], rows)

    loader = FileSystemLoader([data_folder("templates"), data_folder("static")])
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    plot, line = _Plot(_ticks(summary.points[-1].people)), line_through(summary.points)
    for name, template in ((FIGURE, "report/power_curve.html"), (PAGE, "report/power.html")):
        text = templates.get_template(template).render(summary=summary, plot=plot, line=line, header=HEADER)
        (folder / name).write_text(text, encoding="utf-8")


def _ticks(largest: int) -> range:
    steps = (digit * 10**zeros for zeros in range(5) for digit in (1, 2, 5))
    step = next(step for step in steps if largest / step <= _MOST_TICKS)
    return range(0, step * math.ceil(largest / step) + 1, step)
