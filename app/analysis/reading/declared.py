"""Reads what only the hypotheses need: further columns of the tables, and attempts.csv."""

import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from app.analysis.reading import ATTEMPTS
from app.analysis.reading.people_and_trials import join_people
from app.analysis.reading.sheets import find_sheet, read_sheet
from app.analysis.variables import TEXT, WORD, Variable, Variables
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure, Table
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.rubrics.declaration import BASIS

# They are set aside, so that no exploratory section takes them up.
_YES_NO = Variable("yes/no", 0, 1, is_aside=True)
_NUMBER = Variable("number", largest=sys.float_info.max, is_aside=True)


def with_declared(variables: Variables, table: Table, plans: Sequence[Plan]) -> Variables:
    """The variables of a table, and those of its other columns that these tests read."""
    named = [measure for plan in plans for measure in plan.measures if measure.table == table]
    needed = {measure.column: _variable(measure) for measure in named}
    # A rated column has another beside it, which says whether its ratings are all in.
    needed |= {measure.column.partition(".")[0] + BASIS: WORD for measure in named}
    if any(plan.table == table and plan.has_block_baselines for plan in plans):
        needed["block"] = _NUMBER
    return variables | {name: variable for name, variable in needed.items() if name not in variables}


def _variable(measure: Measure) -> Variable:
    if measure.kind == "category":
        return TEXT
    return _YES_NO if measure.kind == "binary" else _NUMBER


def read_attempts(folder: Path, study: Study, plans: Sequence[Plan], people: pd.DataFrame) -> pd.DataFrame:
    """The attempts, indexed by participant. There are none unless a hypothesis is about them."""
    file = find_sheet(folder, ATTEMPTS)
    if not any(plan.table == "attempts" for plan in plans) or not file.is_file():
        return pd.DataFrame()
    attempts = read_sheet(file, with_declared({"participant": TEXT, "question": TEXT}, "attempts", plans))
    join_people(file, attempts, study, people)
    return attempts.set_index("participant")
