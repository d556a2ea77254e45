"""The parts of a report. A table's or a chart's `name` is also that of its files."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from app.analysis.results import Numbers

MOST_SIDE_BY_SIDE = 8


@dataclass(frozen=True)
class ReportTable:
    """A table of texts, and the sentence that goes under it."""

    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    sentence: str
    _: KW_ONLY
    # So many of the first columns hold words, and the rest hold numbers.
    word_columns: int = 1
    bold_rows: Collection[int] = ()

    @property
    def is_empty(self) -> bool:
        return not self.rows


@dataclass(frozen=True)
class Panel:
    """One plot of a chart. Each series has a point for each tick: a mean, and perhaps its interval."""

    title: str
    ticks: Sequence[str]
    series: Mapping[str, Sequence[Numbers]]


@dataclass(frozen=True, kw_only=True)
class Chart:
    """Panels side by side, and the sentence that goes under them."""

    name: str
    title: str
    y_label: str
    x_label: str = ""
    panels: Sequence[Panel]
    sentence: str
    # Whether lines join the points of a series.
    joined: bool = False
    # Whether the values are shares, to be shown from 0% to 100%.
    shares: bool = False

    @property
    def is_empty(self) -> bool:
        all_series = [points for panel in self.panels for points in panel.series.values()]
        return not any("mean" in point for points in all_series for point in points)


@dataclass(frozen=True)
class Drawing:
    """A figure that is already drawn, and the sentence that goes under it."""

    name: str
    title: str
    svg: str
    sentence: str


ReportPart = ReportTable | Chart


@dataclass(frozen=True, kw_only=True)
class HypothesisAccount:
    """All that the report says of one declared hypothesis."""

    id: str
    claim: str
    verdict: str
    # What the reader must know before the result.
    cautions: Sequence[str]
    # The result as a paper would give it, or else why there is none.
    sentence: str
    figure: Drawing | None
    without_exclusions: str
    small_print: str


@dataclass(frozen=True)
class ReportSection:
    """A titled part of the report. Each line of `intro` is a paragraph."""

    title: str
    intro: str
    parts: Sequence[ReportPart]
    # Whether the section is shown even if all its parts are empty.
    intro_stands_alone: bool = False
    accounts: Sequence[HypothesisAccount] = ()


@dataclass(frozen=True)
class Report:
    """A whole report. `mark` goes on each table and figure, if bots or a script made the data."""

    title: str
    summary: str
    notices: Sequence[str]
    mark: str
    sections: Sequence[ReportSection]
    # The exploratory sections, which are folded away.
    appendix: Sequence[ReportSection] = ()
    appendix_intro: str = ""


def cross_table(
    name: str,
    title: str,
    *,
    corner: str,
    rows: Mapping[str, str],
    columns: Sequence[str],
    entry: Callable[[str, str], str],
    sentence: str,
    column_label: Callable[[str], str] = str,
) -> ReportTable:
    """A table with `entry(row, column)` at each crossing. `rows` gives each row's label.

    With too many columns to read, the table is turned on its side.
    """
    # The last column is mostly that of all groups together.
    if len(columns) > max(MOST_SIDE_BY_SIDE + 1, len(rows)):
        turned = [[column_label(column), *(entry(row, column) for row in rows)] for column in columns]
        return ReportTable(name, title, ["Group", *rows.values()], turned, sentence)
    body = [[label, *(entry(row, column) for column in columns)] for row, label in rows.items()]
    return ReportTable(name, title, [corner, *map(column_label, columns)], body, sentence)
