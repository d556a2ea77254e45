"""The table of how many people had each order of the blocks."""

import pandas as pd

from app.analysis.data import StudyData
from app.analysis.inference import Analysis
from app.analysis.reading import BLOCKS, PEOPLE
from app.analysis.report.parts import ReportTable
from app.analysis.results import ALL, ResultKey
from app.domain.base import counted
from app.domain.study.definition import Study
from app.domain.study.factors import cell_name
from app.domain.study.labels import cell_label, told_apart
from app.domain.study.schedule import latin_square

_TITLE = "Orders of the blocks"
# No level has this in its name.
_THEN = " > "


def orders_table(analysis: Analysis) -> ReportTable:
    data = analysis.data
    groups = [*data.cells, ALL]
    header = ["Order", *analysis.names.groups(groups).values()] if data.cells else ["Order", "Participants"]
    orders = _orders(data)
    if orders is None:
        reason = f"{PEOPLE} has no column block_order, and there is no {BLOCKS} with a column block"
        analysis.results.skipped[_TITLE] = reason
    if orders is None or orders.empty:
        return ReportTable("block_orders", _TITLE, header, [], "")

    planned = []
    for study, people in data.by_version(data.people):
        if people.index.isin(orders.index).any():
            planned += _planned_orders(study)
    # A spreadsheet may have changed the letter case.
    by_folded = {order.casefold(): order for order in planned}
    orders = orders.map(lambda order: order if order in planned else by_folded.get(order.casefold(), order))
    counts = {cell: orders[data.people["condition"] == cell].value_counts() for cell in data.cells}
    counts[ALL] = orders.value_counts()

    factors = data.blocks.factors
    labels = told_apart(
        {cell_name(levels.values()): cell_label(factors, levels) for levels in data.blocks.levels.values()}
    )
    rows = []
    for order in dict.fromkeys([*planned, *sorted(orders)]):
        row = [_THEN.join(labels.get(block, block) for block in order.split(_THEN))]
        for group in groups:
            count = counts[group].get(order, 0)
            analysis.results.add(ResultKey("block_orders", order, ALL, group), {"count": count})
            row.append(str(count))
        rows.append(row)
    return ReportTable("block_orders", _TITLE, header, rows, _on_balance([int(row[-1]) for row in rows]))


def _orders(data: StudyData) -> pd.Series | None:
    """Each participant's order: as assigned, or else from the rows of those who began every block."""
    if "block_order" in data.people:
        return data.people["block_order"].dropna()
    if "block" not in data.blocks.rows:
        return None
    rows = data.blocks.rows.sort_values("block")
    levels = rows[[factor.name for factor in data.blocks.factors]].to_numpy()
    by_person = pd.Series(list(map(cell_name, levels)), rows.index, dtype=object).groupby(level=0)
    return by_person.agg(_THEN.join)[by_person.size() == len(data.blocks.levels)]


def _planned_orders(study: Study) -> list[str]:
    if not study.block_factors:
        return []
    names = [cell_name(levels.values()) for levels in study.block_levels]
    return [_THEN.join(names[index] for index in row) for row in latin_square(len(names))]


def _on_balance(counts: list[int]) -> str:
    if min(counts) == max(counts):
        return ""
    return (
        f"The orders have from {min(counts):,} to {counted(max(counts), 'participant')}."
        " As far as they are uneven, an"
        " effect of position can pass for one of the levels."
    )
