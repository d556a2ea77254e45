"""A study's cells as a table, with labels in place of codes."""

from typing import NamedTuple

from app.domain.study.definition import Study
from app.domain.study.factors import Factor, cell_name, level_combinations
from app.domain.study.labels import cell_label, factor_label, level_label
from app.domain.values import Levels

_MOST_COLUMNS = 4


class Cell(NamedTuple):
    code: str
    label: str
    target: int | None
    is_left_out: bool


class Row(NamedTuple):
    labels: list[str]
    cells: list[Cell]


class Grid(NamedTuple):
    """One factor's levels run across, unless it is the only one. The rows combine those of the others."""

    down: list[str]
    across: str
    columns: list[str]
    rows: list[Row]


class Within(NamedTuple):
    """A factor of which everyone meets all levels."""

    label: str
    levels: list[str]
    is_in_blocks: bool


def grid_of(study: Study) -> Grid | None:
    factors = study.between_factors
    if not factors:
        return None
    across = _across(factors)
    down = [factor for factor in factors if factor is not across]
    columns = level_combinations([across] if across else [])
    rows = [
        Row(
            [level_label(factor, levels[factor.name]) for factor in down],
            [_cell(study, levels | column) for column in columns],
        )
        for levels in level_combinations(down)
    ]
    return Grid(
        down=[factor_label(factor) for factor in down],
        across=factor_label(across) if across else "",
        columns=_labels(across) if across else [],
        rows=rows,
    )


def within_factors(study: Study) -> list[Within]:
    return [
        Within(factor_label(factor), _labels(factor), factor.name in study.block_factors)
        for factor in study.factors
        if factor.within
    ]


def _across(factors: list[Factor]) -> Factor | None:
    """The last factor that is narrow enough, or else the narrowest."""
    if len(factors) == 1:
        return None
    return min(reversed(factors), key=lambda factor: max(len(factor.levels), _MOST_COLUMNS))


def _labels(factor: Factor) -> list[str]:
    return [level_label(factor, level) for level in factor.levels]


def _cell(study: Study, levels: Levels) -> Cell:
    code = cell_name(levels[factor.name] for factor in study.between_factors)
    return Cell(code, cell_label(study.factors, levels), study.target_for(code), code in study.left_out)
