"""Reads participants.csv and trials.csv, and checks them against each other and against the design."""

from collections.abc import Iterable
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
from app.domain.study.factors import cell_name

_IF_EMPTY = "If this is a total or a note, remove the row."


def read_people(folder: Path, study: Study, variables: Variables, assigns_late: bool) -> pd.DataFrame:
    """The participants, indexed and sorted by name, so that the order of the rows changes nothing.

    `assigns_late` says that people can leave before they have a cell.
    """
    file = find_sheet(folder, PEOPLE)
    people = read_sheet(file, variables)
    require_where_present(file, people, "participant", "included", "bot")
    people["participant"] = people["participant"].map(str.casefold)
    refuse_repeats(file, people, "participant")
    _complete_design(file, people, study, assigns_late)
    return people.set_index("participant").sort_index()


def read_trials(folder: Path, study: Study, variables: Variables, people: pd.DataFrame) -> pd.DataFrame:
    """The trials, indexed by participant. Each gets its participant's cell and levels."""
    file = find_sheet(folder, TRIALS)
    trials = read_sheet(file, variables)
    require_columns(file, trials, "task")
    within = [factor.name for factor in study.factors if factor.within]
    require_where_present(file, trials, "participant", "task", *within)
    join_people(file, trials, study, people)
    for name in ("task", "position"):
        if name in trials:
            refuse_repeats(file, trials.dropna(subset=name), "participant", name)
    if trials["task"].nunique() > MAX_TASKS:
        raise Refused(f"{file}: there are more than {MAX_TASKS} different tasks.")
    return trials.sort_values(["participant", "task"]).set_index("participant")


def join_people(file: Path, rows: pd.DataFrame, study: Study, people: pd.DataFrame) -> None:
    """Give each row its participant's cell and levels, and refuse one of someone unknown or unassigned."""
    require_where_present(file, rows, "participant")
    rows["participant"] = participants = rows["participant"].map(str.casefold)
    if line := first_line(~participants.isin(people.index)):
        advice = "To leave someone out, keep their row there and set included to 0."
        raise fault(file, line, f"participant {participants[line]} is not in {PEOPLE}. {advice}")
    if line := first_line(participants.isin(people.index[is_unassigned(people)])):
        raise fault(file, line, f"participant {participants[line]} has no condition in {PEOPLE}.")
    for name in ("condition", *_between_factors(study)):
        if name in people:
            _set_column(file, rows, name, participants.map(people[name]), source=PEOPLE)


def is_unassigned(people: pd.DataFrame) -> pd.Series:
    """Whether each participant left before they were given a cell."""
    if "condition" not in people:
        return pd.Series(False, people.index)
    return people["condition"].isna()


def with_unassigned_excluded(people: pd.DataFrame) -> pd.DataFrame:
    """Whoever has no cell cannot count, even if a researcher has included them."""
    is_overruled = is_unassigned(people) & (people["included"] == 1)
    if not is_overruled.any():
        return people
    return people.assign(
        included=people["included"].mask(is_overruled, 0),
        exclusion_reason=people["exclusion_reason"].mask(is_overruled, "never_assigned"),
    )


def _between_factors(study: Study) -> list[str]:
    return [factor.name for factor in study.factors if not factor.within]


def _complete_design(file: Path, people: pd.DataFrame, study: Study, assigns_late: bool) -> None:
    """Work out each participant's cell from their levels, or their levels from their cell."""
    factors = _between_factors(study)
    design = people.filter(["condition", *factors])
    needs_cell = pd.Series(True, people.index)
    if assigns_late and len(design.columns):
        needs_cell = design.notna().any(axis=1) | (people.get("status") == "completed")
    assigned = people[needs_cell]
    if "condition" not in people:
        require_where_present(file, assigned, *factors)
        if not set(factors) <= set(people):
            return
        cells = list(map(cell_name, assigned[factors].to_numpy()))
        people["condition"] = pd.Series(cells, assigned.index, dtype=object)
    require_values(file, people[needs_cell], "condition", advice=_advice_if_empty(study.grid))
    for name in factors:
        level_by_cell = {cell: levels[name] for cell, levels in study.grid.items()}
        _set_column(file, people, name, people["condition"].map(level_by_cell), source="condition")


def _advice_if_empty(names: Iterable[str]) -> str:
    """R and pandas take some names for a missing value, and so lose them when they save a file."""
    for name in names:
        if name.lower() in ("na", "nan", "null", "none"):
            return f"A program may have taken “{name}” for a missing value. {_IF_EMPTY}"
    return _IF_EMPTY


def require_where_present(file: Path, frame: pd.DataFrame, *names: str) -> None:
    """Refuse an empty value in those of these columns that the table has."""
    present = [name for name in names if name in frame]
    require_values(file, frame, *present, advice=_IF_EMPTY)


def refuse_repeats(file: Path, frame: pd.DataFrame, *names: str) -> None:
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
