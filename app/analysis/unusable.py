"""Empties the values that a study stored but that no test may use, and says which."""

from collections.abc import Mapping

import pandas as pd

from app.analysis.derived import by_version
from app.analysis.report.phrases import listed
from app.analysis.variables import YES_NO, Variables
from app.domain.base import counted
from app.domain.measures import trust
from app.domain.questionnaires.typed_numbers import LARGEST, MAX_DIGITS
from app.domain.study.definition import Study


def without_enormous(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The frame without numbers too large to calculate with, and a notice for each column that had some."""
    notices = []
    for name in frame.select_dtypes("number"):
        enormous = frame[name].abs() > LARGEST
        if enormous.any():
            frame = frame.assign(**{name: frame[name].mask(enormous)})
            notices.append(
                f"Left out of {name}: {counted(enormous.sum(), 'answer')} of more than {MAX_DIGITS} digits,"
                f" from {listed(frame.index[enormous])}."
            )
    return frame, notices


def without_false_trust(
    trials: pd.DataFrame, variables: Variables, version: pd.Series, versions: Mapping[int, Study]
) -> tuple[pd.DataFrame, Variables, list[str]]:
    """The trials without calibrated trust where trust was no yes-or-no item, their variables, and notices.

    The answers themselves stay, unless they could pass for yes and no or be pooled with them.
    """
    notices = []
    for item, measure in trust.CALIBRATED.items():
        reasons, faulty_parts = [], []
        for study, part in by_version(trials, version, versions):
            if reason := trust.fault(study, item):
                reasons.append(reason)
                faulty_parts.append(part)
        if not reasons:
            continue
        affected = trials.index.isin(pd.concat(faulty_parts).index)
        emptied = [measure]
        if variables.get(item) == YES_NO or any(trust.is_yes_no(study, item) for study in versions.values()):
            emptied.append(item)
            variables = variables | {item: YES_NO}
        for name in trials.columns.intersection(emptied):
            trials = trials.assign(**{name: pd.to_numeric(trials[name].mask(affected), errors="coerce")})
        if affected.any():
            notices.append(
                f"Calibrated trust needs {item} to be a yes-or-no item with 1 for trust, but"
                f" {listed(reasons)}. So the analysis leaves out {listed(emptied)} in"
                f" {counted(affected.sum(), 'trial')}."
            )
    return trials, variables, notices
