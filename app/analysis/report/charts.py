"""Draws a chart as SVG. Series differ in marker as well as in colour."""

import io
import math
import textwrap
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from app.analysis.report.parts import Chart, Panel
from app.analysis.results import Numbers
from app.analysis.statistics.estimates import Values

# The palette of Okabe and Ito, with their yellow last, since it is faint on white.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9", "#f0e442")
_MARKERS = "os^DvPX*"
_STYLE = {
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 9,
    "grid.color": "#e6e8ee",
    "svg.fonttype": "none",
    "text.parse_math": False,
}
_MARK_COLOUR = "#ad2525"
_MOST_TICKS = 25
_MOST_UPRIGHT_TICKS = 8
_CHARACTERS_ACROSS_TICK = 14
_LONGEST_NAME_IN_LEGEND = 41
_CHARACTERS_ACROSS_LEGEND = 90
_MOST_COLUMNS_IN_LEGEND = 4
_INCHES_PER_LINE = 0.2
# Without these, the same data gives the same file.
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def as_svg(chart: Chart, mark: str) -> str:
    """A chart as an SVG element, with `mark` above it."""
    style = matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": chart.name}])
    with style, warnings.catch_warnings():
        # The SVG holds text as text, so the reader's own fonts draw what Matplotlib's lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = Figure(figsize=(8, 3.5), layout="constrained")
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
        if mark:
            figure.suptitle(mark, fontsize=8, color=_MARK_COLOUR)
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata=_NO_METADATA)
    return _for_embedding(svg.getvalue(), chart.title)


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
            color=_COLOURS[index],
            marker=_MARKERS[index],
            markersize=5,
            linestyle="-" if joined else "none",
            linewidth=1.2,
        )
    step = math.ceil(len(places) / _MOST_TICKS)
    labels = [_wrapped(tick, _CHARACTERS_ACROSS_TICK) for tick in panel.ticks[::step]]
    is_crowded = len(labels) > _MOST_UPRIGHT_TICKS and not joined
    axes.set_xticks(places[::step], labels, rotation=90 if is_crowded else 0)
    axes.set(title=panel.title, xlim=(-0.5, len(places) - 0.5))


def _values(points: Sequence[Numbers], name: str) -> Values:
    return np.array([point.get(name, np.nan) for point in points])


def _draw_legend(figure: Figure, axes: Axes, panel: Panel) -> None:
    names = [textwrap.shorten(name, _LONGEST_NAME_IN_LEGEND) for name in panel.series]
    if len(set(names)) < len(names) or "[...]" in names:
        # Long names may differ only at their ends, or have no space to be cut at.
        names = [_wrapped(name, _CHARACTERS_ACROSS_LEGEND) for name in panel.series]
    fitting = _CHARACTERS_ACROSS_LEGEND // max(map(_width, names))
    columns = max(1, min(_MOST_COLUMNS_IN_LEGEND, fitting))
    # Matplotlib takes containers as handles, though its types do not say so.
    handles: Any = axes.containers
    figure.legend(handles, names, loc="outside lower center", ncols=columns, frameon=False)
    wrapped_lines = sum(name.count("\n") for name in names)
    figure.set_figheight(figure.get_figheight() + _INCHES_PER_LINE * wrapped_lines)


def _width(text: str) -> int:
    """In narrow characters. A Chinese one takes the room of two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _wrapped(text: str, width: int) -> str:
    characters = width * len(text) // _width(text) if text else width
    return textwrap.fill(text, characters, max_lines=3, placeholder="…")


def _for_embedding(svg: str, title: str) -> str:
    """The SVG with attributes in place of styles, and without the ids of its groups.

    The admin pages allow no inline styles, and several charts share one page's ids.
    """
    root = ElementTree.fromstring(svg)
    for element in list(root.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if not child.tag.endswith("style")]
        for rule in filter(str.strip, element.attrib.pop("style", "").split(";")):
            name, value = rule.split(":", 1)
            element.set(name.strip(), value.strip())
        if target := element.attrib.pop("{http://www.w3.org/1999/xlink}href", None):
            element.set("href", target)
        if element.tag == "g":
            element.attrib.pop("id", None)
    root.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "role": "img", "aria-label": title}
    return ElementTree.tostring(root, encoding="unicode")
