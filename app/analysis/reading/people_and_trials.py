"""Reads participants.csv and trials.csv, and holds them against each other and against the design."""

from pathlib import Path

import pandas as pd

from app.analysis.reading import PEOPLE, TRIALS
from app.analysis.reading.sheets import fault, find_sheet, read_sheet
from app.analysis.variables import Variables
from app.domain.base import Refused
from app.domain.study.definition import MAX_TASKS, Study


def read_people(folder: Path, study: Study, variables: Variables) -> pd.DataFrame:
    """Indexed by participant, in the order of their names, so that the order of rows changes nothing."""
    file = find_sheet(folder, PEOPLE)
    people = read_sheet(file, variables)
    _require(file, people, "participant", *(name for name in ("included", "bot") if name in people))
    people["participant"] = people["participant"].map(str.casefold)
    _refuse_repeats(file, people, "participant")
    factors = [factor.name for factor in study.factors if not factor.within]
    if "condition" not in people and set(factors) <= set(people):
        _require(file, people, *factors)
        people["condition"] = ["-".join(row) or "all" for row in people[factors].to_numpy()]
    if "condition" in people:
        _require(file, people, "condition")
        for name in factors:
            levels = {cell: levels[name] for cell, levels in study.grid.items()}
            _take(file, people, name, people["condition"].map(levels), "condition")
    else:
        _require(file, people, *(name for name in factors if name in people))
    return people.set_index("participant").sort_index()


def read_trials(folder: Path, study: Study, variables: Variables, people: pd.DataFrame) -> pd.DataFrame:
    file = find_sheet(folder, TRIALS)
    trials = read_sheet(file, variables)
    if "task" not in trials:
        raise Refused(f"{file}: there is no column “task”.")
    within = [factor.name for factor in study.factors if factor.within and factor.name in trials]
    _require(file, trials, "participant", "task", *within)
    trials["participant"] = who = trials["participant"].map(str.casefold)
    for line, name in who[~who.isin(people.index)].items():
        advice = "To leave someone out, keep their row there and set included to 0."
        raise fault(file, line, f"participant {name} is not in {PEOPLE}. {advice}")
    for key in ("task", "position"):
        if key in trials:
            _refuse_repeats(file, trials.dropna(subset=key), "participant", key)
    if trials["task"].nunique() > MAX_TASKS:
        raise Refused(f"{file}: there are more than {MAX_TASKS} different tasks.")
    for name in ("condition", *(factor.name for factor in study.factors if not factor.within)):
        if name in people:
            _take(file, trials, name, who.map(people[name]), PEOPLE)
    return trials.sort_values(["participant", "task"]).set_index("participant")


def _require(file: Path, frame: pd.DataFrame, *names: str) -> None:
    for name in names:
        for line in frame.index[frame[name].isna()]:
            raise fault(file, line, f"{name} is empty. If this is a total or a note, remove the row.")


def _refuse_repeats(file: Path, frame: pd.DataFrame, *key: str) -> None:
    keys = frame[list(key)]
    for line, row in keys[keys.duplicated()].iterrows():
        first = keys.index[(keys == row).all(axis=1)][0]
        what = ", ".join(f"{name} {value}".removesuffix(".0") for name, value in row.items())
        raise fault(file, line, f"{what} is already on line {first}.")


def _take(file: Path, frame: pd.DataFrame, name: str, right: pd.Series, source: str) -> None:
    if name in frame:
        for line in frame.index[frame[name].notna() & (frame[name] != right)]:
            raise fault(
                file, line, f"{name} is {frame.loc[line, name]}, but by {source} it is {right[line]}."
            )
    frame[name] = right
