"""The model's columns beside the cells: baselines and covariates, as far as the data tells them apart."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.analysis.declared.cells import Codes, Floats, Sample, codes_of, combined, sums_by
from app.analysis.declared.finding import Uncomputable
from app.domain.study.hypotheses.plan import Plan

# Of a design matrix, after rows that are alike have been merged. The fit holds several copies of it.
MAX_ENTRIES = 60_000_000
# A column repeats earlier ones if they leave less than this share of its sum of squares.
_ALIASED = 1e-9


@dataclass(frozen=True)
class Design:
    """Rows with the same cell, baselines and covariates share a pattern, which is fitted once."""

    pattern: Codes
    # These have an entry for each pattern.
    count: Floats
    cell: Codes
    adjusters: Floats
    notes: tuple[str, ...]


class _Term(NamedTuple):
    name: str
    is_baseline: bool
    codes: Codes
    # None for a category.
    numbers: Floats | None = None

    @property
    def width(self) -> int:
        return int(self.codes.max()) if self.numbers is None else 1

    def columns(self, rows: Codes) -> Floats:
        if self.numbers is None:
            return np.equal.outer(self.codes[rows], np.arange(1, self.width + 1)).astype(float)
        scaled: Floats = (self.numbers[rows] - self.numbers.mean()) / self.numbers.std()
        return scaled[:, None]


def design_of(plan: Plan, sample: Sample) -> Design:
    """Raises `Uncomputable`."""
    terms, notes = _terms(plan, sample)
    pattern = combined(sample.cell, *(term.codes for term in terms))
    count = np.bincount(pattern).astype(float)
    check_size(len(count), sample.cells + sum(term.width for term in terms))
    example = np.empty(len(count), dtype=np.intp)
    example[pattern] = np.arange(len(pattern))
    cell = sample.cell[example]

    adjusters = np.empty((len(count), 0))
    for term in terms:
        wider = np.hstack([adjusters, term.columns(example)])
        squares = (wider**2).sum(axis=0)
        distinct = _independent(wider - wider.mean(axis=0), squares)
        if len(_independent(centred_by(cell, wider), squares)) == len(distinct):
            if len(distinct) == adjusters.shape[1] and not term.is_baseline:
                notes.append(f"The covariate {term.name} is left out, as it repeats the model's other terms.")
            adjusters = wider[:, distinct]
        elif term.is_baseline:
            notes.append(
                f"The model has no baseline for each {term.name}, "
                "as the data cannot tell those apart from the conditions."
            )
        else:
            raise Uncomputable(f"the covariate {term.name} cannot be told apart from the conditions")
    return Design(pattern, count, cell, adjusters, tuple(notes))


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_ENTRIES:
        raise Uncomputable(
            f"the model is too large: {rows:,} distinct rows by {columns:,} terms "
            f"is over the limit of {MAX_ENTRIES:,} entries"
        )


def _terms(plan: Plan, sample: Sample) -> tuple[list[_Term], list[str]]:
    rows, terms, notes = sample.rows, [], []
    baselines: dict[str, Codes | None] = {}
    if plan.has_unit_baselines:
        baselines[str(plan.unit)] = sample.unit
    if plan.has_block_baselines:
        baselines["place in the order of blocks"] = codes_of(rows["block"]) if "block" in rows else None
    for name, codes in baselines.items():
        if codes is None:
            notes.append(f"The model has no baseline for each {name}, as the data does not record it.")
        elif codes.any():
            terms.append(_Term(name, True, codes))

    for covariate in plan.covariates:
        name, column = f"“{covariate.label}”", rows[covariate.name]
        numbers = None if covariate.kind == "category" else column.to_numpy(dtype=float)
        if numbers is not None and not (np.abs(numbers) < 1e100).all():
            raise Uncomputable(f"the covariate {name} has a value that is too large, or no number")
        codes = codes_of(column)
        if codes.any():
            terms.append(_Term(name, False, codes, numbers))
        else:
            notes.append(f"The covariate {name} is left out, as it is always the same.")
    return terms, notes


def centred_by(codes: Codes, matrix: Floats) -> Floats:
    """Each row less the mean of the rows that share its code."""
    return matrix - (sums_by(codes, matrix) / np.bincount(codes)[:, None])[codes]


def _independent(matrix: Floats, squares: Floats) -> list[int]:
    """The columns that are no linear combination of those before them."""
    left = matrix.T @ matrix
    kept = []
    for index in range(len(left)):
        if left[index, index] > _ALIASED * squares[index]:
            kept.append(index)
            left -= np.outer(left[index], left[index] / left[index, index])
    return kept
