"""The figure of a hypothesis: a row for each group with its data and its mean, and then the difference."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator, PercentFormatter
from pandas import DataFrame

from app.analysis.declared.finding import Interval
from app.analysis.declared.shown_data import ShownData, inner_factor, sets_of_rows
from app.analysis.declared.units import is_share
from app.analysis.declared.verdicts import Verdict
from app.analysis.report.parts import Drawing
from app.analysis.report.svg import COLOURS, drawn, wrapped
from app.domain.languages.english import capitalized
from app.domain.study.definition import Study
from app.domain.study.hypotheses.in_words import outcome_label
from app.domain.study.hypotheses.plan import Group, Plan
from app.domain.study.labels import level_label

_INK = "#1b2130"
_BOUNDS_COLOUR = "#e6f4ec"
# The means lie this far below the middle of their rows, clear of the data.
_MEAN_OFFSET = 0.3
_GAP_BETWEEN_SETS = 0.5
_MOST_COLOURS = 4
_WIDEST_SCALE = 100
_CHARACTERS_ACROSS_LABEL = 30
_CHARACTERS_ACROSS_AXIS = 55
_INCHES_AROUND = 0.75
_INCHES_PER_LINE = 0.16
_LEAST_INCHES_PER_ROW = 0.5


def figure_of(study: Study, verdict: Verdict, rows: DataFrame, mark: str) -> Drawing:
    plan = verdict.plan
    shown = ShownData(plan, rows, _places(plan))
    name, title = f"hypothesis_{plan.id}", f"{plan.id}: {outcome_label(plan)}"
    svg = drawn(name, title, mark, partial(_draw, study, verdict, shown))
    caption = f"{shown.caption} Diamonds are the model's estimates, with 95% intervals."
    if plan.hypothesis.equivalence:
        caption += (
            " The band is the range of equivalence, and the thick bar the interval that must lie in it."
        )
    return Drawing(name, title, svg, caption)


def _places(plan: Plan) -> dict[Group, float]:
    """How far down each group's row is."""
    places: dict[Group, float] = {}
    for index, groups in enumerate(sets_of_rows(plan)):
        for group in groups:
            places[group] = len(places) + _GAP_BETWEEN_SETS * index
    return places


def _colours(plan: Plan) -> dict[Group, str]:
    """A colour for each place in a set of rows. The labels tell many levels apart better than colours do."""
    return {
        group: COLOURS[index if len(groups) <= _MOST_COLOURS else 0]
        for groups in sets_of_rows(plan)
        for index, group in enumerate(groups)
    }


def _draw(study: Study, verdict: Verdict, shown: ShownData, figure: Figure) -> None:
    plan, finding, places = verdict.plan, verdict.finding, shown.places
    labels = [f"{_label(study, plan, group)}\nn = {finding.groups[group].people:,}" for group in places]
    lines = max(label.count("\n") + 1 for label in labels)
    per_row = max(_LEAST_INCHES_PER_ROW, _INCHES_PER_LINE * lines)
    figure.set_figheight(_INCHES_AROUND + per_row * (max(places.values()) + 1))
    if finding.difference:
        axes, beside = figure.subplots(1, 2, width_ratios=(3, 1), gridspec_kw={"wspace": 0.06})
        _draw_difference(beside, verdict, finding.difference)
    else:
        axes = figure.subplots()

    shown.draw(axes, _colours(plan))
    for group, place in places.items():
        _draw_estimate(axes, finding.groups[group].mean, place + _MEAN_OFFSET)
    if len(plan.compared) == 2:
        _join_means(axes, verdict, places)
    axes.set_yticks(list(places.values()), labels)
    axes.set_ylim(max(places.values()) + 0.55, -0.55)
    _format_outcome_axis(axes, plan, shown)


def _label(study: Study, plan: Plan, group: Group) -> str:
    levels = [
        level_label(study.factor[side.factor], level)
        for side, level in zip(plan.compared, group, strict=True)
    ]
    inner = levels.pop(inner_factor(plan))
    return ":\n".join(wrapped(level, _CHARACTERS_ACROSS_LABEL) for level in (*levels, inner))


def _draw_estimate(axes: Axes, interval: Interval, place: float) -> None:
    axes.plot([interval.low, interval.high], [place, place], color=_INK, linewidth=1.4)
    axes.plot(interval.estimate, place, marker="D", markersize=5, color=_INK)


def _join_means(axes: Axes, verdict: Verdict, places: dict[Group, float]) -> None:
    """A line through each set's means. Without an interaction, the lines are parallel."""
    for groups in sets_of_rows(verdict.plan):
        means = [verdict.finding.groups[group].mean.estimate for group in groups]
        axes.plot(means, [places[group] + _MEAN_OFFSET for group in groups], color=_INK, linewidth=0.8)


def _format_outcome_axis(axes: Axes, plan: Plan, shown: ShownData) -> None:
    label = outcome_label(plan)
    if is_share(plan):
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    elif shown.is_logarithmic:
        axes.set_xscale("log")
        least, most = axes.get_xlim()
        axes.xaxis.set_major_locator(LogLocator(subs=(1,) if most > 1000 * least else (1, 2, 5)))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    elif plan.outcome.kind in ("ordinal", "count"):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if plan.outcome.kind == "time":
        label += " (s, log scale)" if shown.is_logarithmic else " (s)"
    _show_whole_range(axes, plan)
    axes.set_xlabel(wrapped(capitalized(label), _CHARACTERS_ACROSS_AXIS))
    _plain_frame(axes)


def _show_whole_range(axes: Axes, plan: Plan) -> None:
    """A share or a rating is shown over its whole range, so that a small difference looks small."""
    low, high = (0, 1) if is_share(plan) else (plan.outcome.low, plan.outcome.high)
    least, most = axes.get_xlim()
    # An item that takes any number up to a far limit would leave the data a speck.
    if low is not None and high is not None and high - low <= _WIDEST_SCALE:
        margin = 0.03 * (high - low)
        axes.set_xlim(min(least, low - margin), max(most, high + margin))


def _draw_difference(axes: Axes, verdict: Verdict, difference: Interval) -> None:
    plan = verdict.plan
    if bounds := plan.hypothesis.equivalence:
        axes.use_sticky_edges = False
        axes.axvspan(*bounds, facecolor=_BOUNDS_COLOUR, edgecolor=COLOURS[2], linestyle="--")
    if narrower := verdict.finding.equivalence_interval:
        axes.plot([narrower.low, narrower.high], [0, 0], color=_INK, linewidth=3.5, solid_capstyle="butt")
    axes.plot([0, 0], [-1, 1], color=_INK, linewidth=0.8, linestyle=":")
    _draw_estimate(axes, difference, 0)
    label = "Interaction" if len(plan.compared) == 2 else "Difference"
    if is_share(plan):
        label += " (pp)"
        axes.xaxis.set_major_formatter(PercentFormatter(1, symbol=""))
    elif plan.outcome.kind == "time":
        label += " (s)"
    axes.xaxis.set_major_locator(MaxNLocator(3))
    axes.margins(x=0.15)
    axes.set(xlabel=label, yticks=[], ylim=(-1, 1))
    _plain_frame(axes)


def _plain_frame(axes: Axes) -> None:
    axes.grid(False)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
