"""Carries the targets, the bonuses and the leaving out of single cells over to the new cells.

A new cell descends from each old one that agrees with it on all factors that both have. So a new factor
splits each cell, and without a factor some cells merge.
"""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from app.domain.languages.english import first_few
from app.domain.study.definition import Study
from app.domain.study.factors import MAX_COMBINATIONS, cell_name
from app.usecases.authoring.renaming.design import NewDesign
from app.usecases.authoring.renaming.names import Data

_MOST_LISTED = 6
# By each new cell, the old cells that it descends from.
_Descent = Mapping[str, list[str]]


def carry_cells(study: Study, data: Data, design: NewDesign) -> list[str]:
    """Gives a sentence for whatever was dropped, or given to a cell that did not have it."""
    descent = _descent(study, design)
    targets = _carried(data["targets"], descent)
    bonuses = _carried(data["pay"]["per_cell"], descent)
    left_out = _carried(dict.fromkeys(data["left_out"], True), descent)
    notes = [
        *_changes("Own target", data["targets"], targets, descent),
        *_changes("Bonus", data["pay"]["per_cell"], bonuses, descent),
        *_changes("Left out", dict.fromkeys(data["left_out"], True), left_out, descent),
    ]
    if left_out.keys() == descent.keys():
        notes.append("Only cells that were left out remain, so they are in again.")
        left_out = {}
    # Every cell has a target, or none has, and the form of the factors has no place to give one.
    lacking = [cell for cell in descent if cell not in targets and cell not in left_out]
    if data["target"] is None and lacking and targets.keys() - left_out.keys():
        largest = max(targets.values())
        targets |= dict.fromkeys(lacking, largest)
        notes.append(f"Every cell needs a target, so {_listed(lacking)} got the largest, {largest}.")
    data["targets"], data["pay"]["per_cell"], data["left_out"] = targets, bonuses, list(left_out)
    return notes


def new_cell_names(study: Study, design: NewDesign) -> dict[str, str]:
    """By each old cell that is still one cell, its new name."""
    descent = _descent(study, design)
    heirs = {old: _heirs(old, descent) for old in study.grid}
    return {old: new[0] for old, new in heirs.items() if len(new) == 1 and descent[new[0]] == [old]}


def _descent(study: Study, design: NewDesign) -> _Descent:
    old_cells = {name: design.renamed(levels) for name, levels in study.grid.items()}
    combinations = itertools.product(*(design.all_levels[factor] for factor in design.between))
    descent = {}
    # A design with more cells is refused when the whole study is checked.
    for combination in itertools.islice(combinations, MAX_COMBINATIONS):
        levels = dict(zip(design.between, combination, strict=True))
        descent[cell_name(combination)] = [
            name
            for name, old in old_cells.items()
            if all(old[factor] == levels[factor] for factor in old.keys() & levels.keys())
        ]
    return descent


def _heirs(old: str, descent: _Descent) -> list[str]:
    return [new for new, sources in descent.items() if old in sources]


def _carried(by_cell: Mapping[str, Any], descent: _Descent) -> dict[str, Any]:
    """A cell gets what all its old cells had. The order stays, since a version's hash depends on it."""
    return {
        new: value
        for old, value in by_cell.items()
        for new in _heirs(old, descent)
        if all(by_cell.get(source) == value for source in descent[new])
    }


def _changes(what: str, before: Mapping[str, Any], after: Mapping[str, Any], descent: _Descent) -> list[str]:
    gone, merged, split = [], [], []
    for old, value in before.items():
        heirs = _heirs(old, descent)
        named = old if value is True else f"{old} ({value})"
        if not heirs:
            gone.append(named)
        elif any(new not in after for new in heirs):
            merged.append(named)
        elif len(heirs) > 1:
            split.append(named)
    sentences = {
        "dropped for {}, since there is no such cell any more": gone,
        "dropped for {}, since the cells that are now one differed in this": merged,
        "what held for {} now holds for each of the cells that it was split into": split,
    }
    return [f"{what}: {words.format(_listed(cells))}." for words, cells in sentences.items() if cells]


def _listed(cells: Iterable[str]) -> str:
    return first_few(cells, _MOST_LISTED, " and")
