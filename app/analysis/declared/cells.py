"""Sorts a test's rows into its cells, and refuses data that leaves one of them without enough."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from app.analysis.declared.finding import VALUE, Uncomputable
from app.domain.study.hypotheses.plan import Group, Plan

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
# What a message calls a level, given its factor's name and its own.
LevelLabel = Callable[[str, str], str]


@dataclass(frozen=True)
class Sample:
    """The rows that a test uses. Cells are numbered from 0, group by group."""

    rows: pd.DataFrame
    values: Floats
    person: Codes
    # The task, stimulus or question, if the plan and the data have one.
    unit: Codes | None
    cell: Codes
    groups: int
    strata: int
    # How many people each group has.
    people: Codes
    notes: tuple[str, ...]

    @property
    def cells(self) -> int:
        return self.groups * self.strata

    @property
    def group(self) -> Codes:
        return self.cell // self.strata


def codes_of(column: pd.Series | Floats | Codes) -> Codes:
    """Numbers the distinct values from 0, as they first appear."""
    return np.asarray(pd.factorize(column, use_na_sentinel=False)[0])


def combined(first: Codes, *others: Codes) -> Codes:
    """Numbers the distinct combinations from 0."""
    for other in others:
        first = codes_of(first * (other.max() + 1) + other)
    return first


def sums_by(codes: Codes, matrix: Floats) -> Floats:
    return np.column_stack([np.bincount(codes, column) for column in matrix.T])


def sample_of(plan: Plan, rows: pd.DataFrame, label: LevelLabel) -> Sample:
    """Keeps the rows of the plan's cells. Raises `Uncomputable`."""
    compared = plan.factors[: len(plan.compared)]
    group = _places(rows, compared, plan.groups)
    stratum = _places(rows, plan.other_factors, plan.strata)
    kept = (group >= 0) & (stratum >= 0)
    if not kept.any():
        raise Uncomputable("nobody in the compared conditions has a value")
    if not kept.all():
        rows, group, stratum = rows[kept], group[kept], stratum[kept]

    filled = np.bincount(stratum, minlength=len(plan.strata)) > 0
    strata = list(itertools.compress(plan.strata, filled))
    notes = [
        f"Nobody has a value with {_named(plan.other_factors, levels, label)}, so that condition is left out."
        for levels in itertools.compress(plan.strata, ~filled)
    ]
    cell = group * len(strata) + (np.cumsum(filled) - 1)[stratum]
    cells = [levels + others for levels in plan.groups for others in strata]
    person = codes_of(rows["participant"])
    people_of_cell = _distinct(person, cell, len(cells))
    if not people_of_cell.all():
        empty = _named(plan.factors, cells[people_of_cell.argmin()], label)
        raise Uncomputable(f"nobody has a value with {empty}")
    people = _distinct(person, group, len(plan.groups))
    for levels, count, of_cells in zip(
        plan.groups, people, people_of_cell.reshape(len(people), -1), strict=True
    ):
        if of_cells.max() < 2:
            named = _named(compared, levels, label)
            if count == 1:
                raise Uncomputable(f"only one person has a value with {named}")
            raise Uncomputable(f"each cell with {named} has a value from only one person")
    if people_of_cell.min() == 1:
        notes.append("A condition has only one person, so its spread is taken from the other conditions.")

    unit = codes_of(rows[plan.unit]) if plan.unit and plan.unit in rows else None
    if plan.units_are_sample and unit is None:
        notes.append(f"The data names no {plan.unit}, so only participants are clusters.")
    elif plan.units_are_sample and unit is not None:
        units = _distinct(unit, cell, len(cells))
        if units.min() < 2:
            lone = _named(plan.factors, cells[units.argmin()], label)
            raise Uncomputable(f"only one {plan.unit} has values with {lone}, which is too few for a sample")
    values = _values(plan, rows)
    return Sample(rows, values, person, unit, cell, len(people), len(strata), people, tuple(notes))


def _values(plan: Plan, rows: pd.DataFrame) -> Floats:
    values: Floats = rows[VALUE].to_numpy(dtype=float)
    if not (np.abs(values) < 1e100).all():
        raise Uncomputable("the outcome has a value that is too large, or no number")
    if values.min() == values.max():
        raise Uncomputable(f"the outcome is always {values[0]:g}")
    if plan.model in ("count", "time") and values.min() < 0:
        raise Uncomputable(f"the outcome has values below 0, which the {plan.model} model does not allow")
    if plan.model == "binary" and (values.min() < 0 or values.max() > 1):
        raise Uncomputable("the outcome has values beyond 0 and 1, which the binary model does not allow")
    return values


def _places(rows: pd.DataFrame, factors: Sequence[str], wanted: Sequence[Group]) -> Codes:
    """The place of each row's levels among the wanted ones, or -1."""
    if not factors:
        return np.zeros(len(rows), dtype=np.intp)
    place = {levels: index for index, levels in enumerate(wanted)}
    columns = [rows[factor].tolist() for factor in factors]
    return np.array([place.get(levels, -1) for levels in zip(*columns, strict=True)], dtype=np.intp)


def _distinct(members: Codes, sets: Codes, count: int) -> Codes:
    """How many different members each set has."""
    return np.bincount(pd.unique(members * count + sets) % count, minlength=count)


def _named(factors: Sequence[str], levels: Group, label: LevelLabel) -> str:
    return " and ".join(f"“{label(factor, level)}”" for factor, level in zip(factors, levels, strict=True))
