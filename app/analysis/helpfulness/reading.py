"""Reads comparisons.csv, attempts.csv and the proxies' scores, and checks them against the study."""

from pathlib import Path
from typing import get_args

import pandas as pd

from app.analysis.data import StudyData
from app.analysis.reading import ATTEMPTS, COMPARISONS, PEOPLE
from app.analysis.reading.sheets import (
    fault,
    find_sheet,
    first_line,
    read_sheet,
    require_columns,
    require_values,
    sheets_in,
)
from app.analysis.variables import TEXT, Variable, Variables
from app.domain.question_tasks.runs import RunOutcome

PROXIES = "proxies"
# Each plan of the study, as the id of its question and its own.
PlanIds = set[tuple[str, str]]

_NAME = Variable("name")
_SECONDS = Variable("number", 0)
_OF_COMPARISONS = {
    "participant": _NAME,
    "question": _NAME,
    "plan_a": _NAME,
    "plan_b": _NAME,
    "about": Variable("word", words=("question", "task")),
    "choice": Variable("text", options=("a", "b", "tie")),
}
_OF_ATTEMPTS = {
    "participant": _NAME,
    "question": _NAME,
    "plan": _NAME,
    "attempt": Variable("whole", 1),
    "outcome": Variable("text", options=get_args(RunOutcome)),
    "seconds": _SECONDS,
    "time_limit": _SECONDS,
}
_OF_PROXIES = {"question": _NAME, "plan": _NAME, "other": _NAME, "model": TEXT, "score": Variable("number")}


def read_comparisons(folder: Path, everyone: StudyData, plans: PlanIds) -> pd.DataFrame:
    """The included participants' comparisons. `preferred` holds the chosen plan, and is empty for a tie."""
    file = find_sheet(folder, COMPARISONS)
    frame = _read(file, _OF_COMPARISONS, "participant", "question", "plan_a", "plan_b", "choice")
    if "about" not in frame:
        frame["about"] = "question"
    _require_known_plans(file, frame[frame["about"] != "task"], plans, "plan_a", "plan_b")
    second_if_chosen = frame["plan_b"].where(frame["choice"] == "b")
    frame["preferred"] = frame["plan_a"].where(frame["choice"] == "a", second_if_chosen)
    return _of_included(file, frame, everyone, key=["participant", "about", "question"])


def read_attempts(folder: Path, everyone: StudyData, plans: PlanIds) -> pd.DataFrame:
    """The included participants' first attempts that have ended.

    An attempt after a swap is left out, since it had help from the plan before it.
    """
    file = find_sheet(folder, ATTEMPTS)
    frame = _read(file, _OF_ATTEMPTS, "participant", "question", "plan", "time_limit")
    require_columns(file, frame, "outcome", "seconds")
    _require_known_plans(file, frame, plans, "plan")
    is_correct = frame["outcome"] == "correct"
    require_values(file, frame[is_correct], "seconds")
    if "attempt" not in frame:
        frame["attempt"] = 1
    frame["correct"] = is_correct.astype(float)
    frame = _of_included(file, frame, everyone, key=["participant", "question", "attempt"])
    return frame[(frame["attempt"] == 1) & frame["outcome"].notna()]


def read_proxies(folder: Path, plans: PlanIds) -> dict[str, pd.DataFrame]:
    """Each proxy's scores, by its name. A file with a column `model` holds one proxy for each model.

    A file with a column `other` scores its plan against that one, from 0 to 1.
    """
    proxies = {}
    for file in sheets_in(folder / PROXIES):
        frame = _read(file, _OF_PROXIES, "question", "plan", "score")
        _require_known_plans(file, frame, plans, *frame.filter(["plan", "other"]).columns)
        models = frame.get("model", pd.Series("", frame.index)).fillna("")
        for model, rows in frame.groupby(models):
            name = f"{file.stem} ({model})" if model else file.stem
            proxies[name] = rows
    return proxies


def _read(file: Path, variables: Variables, *needed: str) -> pd.DataFrame:
    """A table with a value in each of the needed columns. If there is no file, it has no rows."""
    if not file.exists():
        return pd.DataFrame(columns=list(variables))
    frame = read_sheet(file, variables, key=needed[0])
    require_columns(file, frame, *needed)
    require_values(file, frame, *needed)
    return frame


def _require_known_plans(file: Path, frame: pd.DataFrame, plans: PlanIds, *columns: str) -> None:
    for name in columns:
        for line, question, plan in zip(frame.index, frame["question"], frame[name], strict=True):
            if (question, plan) not in plans:
                raise fault(file, line, f"the study has no question {question} with a plan {plan}.")


def _of_included(file: Path, frame: pd.DataFrame, everyone: StudyData, key: list[str]) -> pd.DataFrame:
    """The rows of included participants, sorted by `key`, which no two rows may share."""
    participants = frame["participant"]
    if line := first_line(~participants.isin(everyone.people.index)):
        raise fault(file, line, f"participant {participants[line]} is not in {PEOPLE}.")
    if line := first_line(frame.duplicated(key)):
        raise fault(file, line, "an earlier line has the same participant and question.")
    return frame[participants.isin(everyone.included.people.index)].sort_values(key)
