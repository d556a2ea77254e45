"""The parts of a report. A table's or a chart's `name` is also that of its files."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from app.analysis.results import Numbers

MOST_SIDE_BY_SIDE = 8


@dataclass(frozen=True)
class ReportTable:
    """The first `words` columns hold words, and the rest numbers. `marked` rows are significant."""

    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    sentence: str
    words: int = 1
    marked: Collection[int] = ()


@dataclass(frozen=True)
class Panel:
    """Each series has a mean, and perhaps its interval, for each tick."""

    title: str
    ticks: Sequence[str]
    series: Mapping[str, Sequence[Numbers]]


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    axis: str
    panels: Sequence[Panel]
    sentence: str
    joined: bool = False
    shares: bool = False
    across: str = ""


ReportPart = ReportTable | Chart


@dataclass(frozen=True)
class ReportSection:
    title: str
    intro: str
    parts: Sequence[ReportPart]


@dataclass(frozen=True)
class Report:
    """`mark` goes on each table and figure, if the data comes from bots or the scripted assistant."""

    title: str
    summary: str
    notices: Sequence[str]
    mark: str
    sections: Sequence[ReportSection]


def grid(
    name: str,
    title: str,
    corner: str,
    rows: Mapping[str, str],
    columns: Sequence[str],
    cell: Callable[[str, str], str],
    sentence: str,
) -> ReportTable:
    """`rows` gives each row's label. With too many columns to read, the table is turned on its side."""
    if len(columns) > max(MOST_SIDE_BY_SIDE + 1, len(rows)):
        turned = [[column, *(cell(row, column) for row in rows)] for column in columns]
        return ReportTable(name, title, ["Group", *rows.values()], turned, sentence)
    body = [[words, *(cell(row, column) for column in columns)] for row, words in rows.items()]
    return ReportTable(name, title, [corner, *columns], body, sentence)
