"""Reads comparisons.csv, attempts.csv and the proxies' scores, and holds them against the study."""

from collections.abc import Iterable
from pathlib import Path
from typing import get_args

import pandas as pd

from app.analysis.data import StudyData
from app.analysis.reading import ATTEMPTS, COMPARISONS
from app.analysis.reading.sheets import fault, find_sheet, read_sheet, sheets_in
from app.analysis.variables import TEXT, Variable, Variables
from app.domain.base import Refused
from app.domain.participation.events import AttemptOutcome

PROXIES = "proxies"
_NAME, _SECONDS = Variable("name"), Variable("number", 0)
_OF_COMPARISONS = {
    "participant": _NAME,
    **dict.fromkeys(("question", "plan_a", "plan_b"), _NAME),
    "about": Variable("word", words=("question", "task")),
    "choice": Variable("text", options=("a", "b", "tie")),
}
_OF_ATTEMPTS = {
    **dict.fromkeys(("participant", "question", "plan"), _NAME),
    "attempt": Variable("whole", 1),
    "outcome": Variable("text", options=get_args(AttemptOutcome)),
    "seconds": _SECONDS,
    "time_limit": _SECONDS,
}
_OF_SCORES = {
    **dict.fromkeys(("question", "plan", "other"), _NAME),
    "model": TEXT,
    "score": Variable("number"),
}
Plans = set[tuple[str, str]]


def read_comparisons(folder: Path, everyone: StudyData, plans: Plans) -> pd.DataFrame:
    file = find_sheet(folder, COMPARISONS)
    frame = _read(file, _OF_COMPARISONS, "participant", "question", "plan_a", "plan_b", "choice")
    frame = frame.assign(about=frame.get("about", "question"))
    _known(file, frame[frame["about"] != "task"], plans, "plan_a", "plan_b")
    frame["preferred"] = frame["plan_a"].where(
        frame["choice"] == "a", frame["plan_b"].where(frame["choice"] == "b")
    )
    return _included(file, frame, everyone, ["participant", "about", "question"])


def read_attempts(folder: Path, everyone: StudyData, plans: Plans) -> pd.DataFrame:
    """First attempts that have ended. One after a swap had help from the plan before it."""
    file = find_sheet(folder, ATTEMPTS)
    frame = _read(file, _OF_ATTEMPTS, "participant", "question", "plan", "time_limit")
    if absent := {"outcome", "seconds"} - set(frame):
        raise Refused(f"{file}: there is no column “{min(absent)}”.")
    _known(file, frame, plans, "plan")
    _filled(file, frame[frame["outcome"] == "correct"], ["seconds"])
    frame = frame.assign(
        attempt=frame.get("attempt", 1), correct=(frame["outcome"] == "correct").astype(float)
    )
    frame = _included(file, frame, everyone, ["participant", "question", "attempt"])
    return frame[(frame["attempt"] == 1) & frame["outcome"].notna()]


def read_proxies(folder: Path, plans: Plans) -> dict[str, pd.DataFrame]:
    """By name. A file with a column `other` scores its plan against that one, from 0 to 1."""
    found = {}
    for file in sheets_in(folder / PROXIES):
        frame = _read(file, _OF_SCORES, "question", "plan", "score")
        _known(file, frame, plans, *frame.filter(["plan", "other"]))
        for model, rows in frame.groupby(frame.get("model", pd.Series("", frame.index)).fillna("")):
            found[f"{file.stem} ({model})" if model else file.stem] = rows
    return found


def _read(file: Path, variables: Variables, *needed: str) -> pd.DataFrame:
    if not file.exists():
        return pd.DataFrame(columns=list(variables))
    frame = read_sheet(file, variables, needed[0])
    if absent := [name for name in needed if name not in frame]:
        raise Refused(f"{file}: there is no column “{absent[0]}”.")
    _filled(file, frame, needed)
    return frame


def _filled(file: Path, frame: pd.DataFrame, names: Iterable[str]) -> None:
    for name in names:
        for line in frame.index[frame[name].isna()]:
            raise fault(file, line, f"{name} is empty.")


def _known(file: Path, frame: pd.DataFrame, plans: Plans, *columns: str) -> None:
    for name in columns:
        for line, question, plan in zip(frame.index, frame["question"], frame[name], strict=True):
            if (question, plan) not in plans:
                raise fault(file, line, f"the study has no question {question} with a plan {plan}.")


def _included(file: Path, frame: pd.DataFrame, everyone: StudyData, key: list[str]) -> pd.DataFrame:
    for line, name in frame["participant"][~frame["participant"].isin(everyone.people.index)].items():
        raise fault(file, line, f"participant {name} is not in participants.csv.")
    for line in frame.index[frame.duplicated(key)]:
        raise fault(file, line, "an earlier line has the same participant and question.")
    return frame[frame["participant"].isin(everyone.included.people.index)].sort_values(key)
