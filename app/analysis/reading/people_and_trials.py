"""Reads participants.csv and trials.csv, and checks them against each other and against the design."""

from pathlib import Path

import pandas as pd

from app.analysis.reading import PEOPLE, TRIALS
from app.analysis.reading.sheets import (
    fault,
    find_sheet,
    first_line,
    read_sheet,
    require_columns,
    require_values,
)
from app.analysis.variables import Variables
from app.domain.base import Refused
from app.domain.study.definition import MAX_TASKS, Study

_IF_EMPTY = "If this is a total or a note, remove the row."


def read_people(folder: Path, study: Study, variables: Variables) -> pd.DataFrame:
    """The participants, indexed and sorted by name, so that the order of the rows changes nothing."""
    file = find_sheet(folder, PEOPLE)
    people = read_sheet(file, variables)
    _require_where_present(file, people, "participant", "included", "bot")
    people["participant"] = people["participant"].map(str.casefold)
    _refuse_repeats(file, people, "participant")
    _complete_design(file, people, study)
    return people.set_index("participant").sort_index()


def read_trials(folder: Path, study: Study, variables: Variables, people: pd.DataFrame) -> pd.DataFrame:
    """The trials, indexed by participant. Each gets its participant's cell and levels."""
    file = find_sheet(folder, TRIALS)
    trials = read_sheet(file, variables)
    require_columns(file, trials, "task")
    within = [factor.name for factor in study.factors if factor.within]
    _require_where_present(file, trials, "participant", "task", *within)
    trials["participant"] = trials["participant"].map(str.casefold)
    if line := first_line(~trials["participant"].isin(people.index)):
        advice = "To leave someone out, keep their row there and set included to 0."
        raise fault(file, line, f"participant {trials['participant'][line]} is not in {PEOPLE}. {advice}")
    for name in ("task", "position"):
        if name in trials:
            _refuse_repeats(file, trials.dropna(subset=name), "participant", name)
    if trials["task"].nunique() > MAX_TASKS:
        raise Refused(f"{file}: there are more than {MAX_TASKS} different tasks.")
    for name in ("condition", *_between_factors(study)):
        if name in people:
            _set_column(file, trials, name, trials["participant"].map(people[name]), source=PEOPLE)
    return trials.sort_values(["participant", "task"]).set_index("participant")


def _between_factors(study: Study) -> list[str]:
    return [factor.name for factor in study.factors if not factor.within]


def _complete_design(file: Path, people: pd.DataFrame, study: Study) -> None:
    """Work out each participant's cell from their levels, or their levels from their cell."""
    factors = _between_factors(study)
    if "condition" not in people:
        _require_where_present(file, people, *factors)
        if not set(factors) <= set(people):
            return
        people["condition"] = ["-".join(levels) or "all" for levels in people[factors].to_numpy()]
    require_values(file, people, "condition", advice=_IF_EMPTY)
    for name in factors:
        level_by_cell = {cell: levels[name] for cell, levels in study.grid.items()}
        _set_column(file, people, name, people["condition"].map(level_by_cell), source="condition")


def _require_where_present(file: Path, frame: pd.DataFrame, *names: str) -> None:
    """Refuse an empty value in those of these columns that the table has."""
    present = [name for name in names if name in frame]
    require_values(file, frame, *present, advice=_IF_EMPTY)


def _refuse_repeats(file: Path, frame: pd.DataFrame, *names: str) -> None:
    keys = frame[list(names)]
    if line := first_line(keys.duplicated()):
        repeated = keys.loc[line]
        earlier = first_line((keys == repeated).all(axis=1))
        what = ", ".join(f"{name} {value}".removesuffix(".0") for name, value in repeated.items())
        raise fault(file, line, f"{what} is already on line {earlier}.")


def _set_column(file: Path, frame: pd.DataFrame, name: str, values: pd.Series, source: str) -> None:
    """Give a column the values that follow from `source`, and refuse a line that holds another."""
    if name in frame and (line := first_line(frame[name].notna() & (frame[name] != values))):
        raise fault(file, line, f"{name} is {frame.loc[line, name]}, but by {source} it is {values[line]}.")
    frame[name] = values
