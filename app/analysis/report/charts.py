"""Draws a chart as SVG. Series differ in marker as well as in colour."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from app.analysis.report.parts import Chart, Panel
from app.analysis.report.svg import COLOURS, MARKERS, drawn, width_of, wrapped
from app.analysis.results import Numbers
from app.analysis.statistics.estimates import Values

_MOST_TICKS = 25
_MOST_UPRIGHT_TICKS = 8
_CHARACTERS_ACROSS_TICK = 14
_CHARACTERS_ACROSS_LEGEND = 90
_MOST_COLUMNS_IN_LEGEND = 4
_INCHES_PER_LINE = 0.2


def as_svg(chart: Chart, mark: str) -> str:
    """A chart as an SVG element, with `mark` above it."""
    return drawn(chart.name, chart.title, mark, partial(_draw_chart, chart))


def _draw_chart(chart: Chart, figure: Figure) -> None:
    plots = figure.subplots(1, len(chart.panels), sharey=True, squeeze=False)[0]
    for axes, panel in zip(plots, chart.panels, strict=True):
        _draw_panel(axes, panel, chart.joined)
        axes.set_xlabel(chart.x_label)
    leftmost = plots[0]
    leftmost.set_ylabel(chart.y_label)
    if chart.shares:
        leftmost.set_ylim(-0.04, 1.04)
        leftmost.yaxis.set_major_formatter(PercentFormatter(1))
    if len(chart.panels[0].series) > 1:
        _draw_legend(figure, leftmost, chart.panels[0])


def _draw_panel(axes: Axes, panel: Panel, joined: bool) -> None:
    places = np.arange(len(panel.ticks))
    # The series stand side by side around each tick, so that their bars do not hide each other.
    spacing = min(0.08 if joined else 0.16, 0.7 / len(panel.series))
    middle = (len(panel.series) - 1) / 2
    for index, points in enumerate(panel.series.values()):
        mean, low, high = (_values(points, name) for name in ("mean", "mean_low", "mean_high"))
        axes.errorbar(
            places + (index - middle) * spacing,
            mean,
            np.abs(np.nan_to_num([mean - low, high - mean])),
            color=COLOURS[index],
            marker=MARKERS[index],
            markersize=5,
            linestyle="-" if joined else "none",
            linewidth=1.2,
        )
    step = math.ceil(len(places) / _MOST_TICKS)
    labels = [wrapped(tick, _CHARACTERS_ACROSS_TICK) for tick in panel.ticks[::step]]
    is_crowded = len(labels) > _MOST_UPRIGHT_TICKS and not joined
    axes.set_xticks(places[::step], labels, rotation=90 if is_crowded else 0)
    axes.set(title=panel.title, xlim=(-0.5, len(places) - 0.5))


def _values(points: Sequence[Numbers], name: str) -> Values:
    return np.array([point.get(name, np.nan) for point in points])


def _draw_legend(figure: Figure, axes: Axes, panel: Panel) -> None:
    names = [wrapped(name, _CHARACTERS_ACROSS_LEGEND) for name in panel.series]
    fitting = _CHARACTERS_ACROSS_LEGEND // max(map(width_of, names))
    columns = max(1, min(_MOST_COLUMNS_IN_LEGEND, fitting))
    # Matplotlib takes containers as handles, though its types do not say so.
    handles: Any = axes.containers
    figure.legend(handles, names, loc="outside lower center", ncols=columns, frameon=False)
    wrapped_lines = sum(name.count("\n") for name in names)
    figure.set_figheight(figure.get_figheight() + _INCHES_PER_LINE * wrapped_lines)
