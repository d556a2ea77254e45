"""The fixed values of an export's columns, in the study's order and with their labels, for the scripts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from app.domain.columns import Column
from app.domain.study.definition import Study
from app.domain.study.judged import Judged
from app.domain.study.labels import cell_label, level_label
from app.export.layout import Layout
from app.export.measures import measures_of

HEADER = ("file", "column", "value", "label")
_WORD = re.compile(r"[\w.-]+")
_MOST_LABELLED_POINTS = 100


def rows(layouts: Sequence[Layout], versions: Mapping[str, Study]) -> Iterator[tuple[str, str, str, str]]:
    """The newest version of a column decides. The scripts add any other value that they find in the data."""
    of_design = {label: _values_of_design(study) for label, study in versions.items()}
    measures = measures_of(list(versions.values())[-1]).values()
    options = {(f"{one.table}.csv", one.column): one.options for one in measures}
    for layout in layouts:
        for entry in layout.entries:
            version, placed = next(iter(layout.columns[entry.column].items()))
            column = placed.column
            if entry.type == "text" and column.type != "text":
                continue
            values = _own_values(column)
            if column.type == "text" and not column.options:
                values = of_design[version].get(column.name, values)
            values = values or _unlabelled(options.get((layout.table.file, column.name), ()))
            yield from ((layout.table.file, column.name, *labelled) for labelled in values.items())


def _values_of_design(study: Study) -> dict[str, dict[str, str]]:
    values = {
        "condition": {cell: cell_label(study.factors, levels) for cell, levels in study.grid.items()},
        "task": _unlabelled(task.id for task in study.all_tasks),
        "stimulus": _unlabelled(stimulus.id for stimulus in Judged(study).stimuli),
        "question": _unlabelled(study.question),
    }
    for factor in study.factors:
        values[factor.name] = {level: level_label(factor, level) for level in factor.levels}
    return values


def _own_values(column: Column[Any]) -> dict[str, str]:
    if column.options:
        return _labelled(column.options, column.allowed) or _unlabelled(column.options)
    if column.type == "text":
        # What the codebook says after such a value is an explanation, and too long for a label.
        listed = (part.partition(" = ")[0] for part in column.allowed.split("; "))
        return _unlabelled(filter(_WORD.fullmatch, listed))
    if column.type != "integer" or column.low is None or column.high is None:
        return {}
    points = range(column.low, column.high + 1)[:_MOST_LABELLED_POINTS]
    return _labelled([str(point) for point in points], column.allowed)


def _labelled(values: Sequence[str], allowed: str) -> dict[str, str]:
    """The labels in a text like “1 = Low; 2 = High”, if it has one for each value."""
    labels, rest = {}, f"; {allowed}"
    for value in reversed(values):
        rest, found, labels[value] = rest.rpartition(f"; {value} = ")
        if not found:
            return {}
    return {value: labels[value] for value in values}


def _unlabelled(values: Iterable[str]) -> dict[str, str]:
    return {value: value for value in values}
