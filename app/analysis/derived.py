"""Scale scores and calibrated trust, from the raw answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from app.domain.measures.trust import is_yes_no
from app.domain.questionnaires.questionnaire import Questionnaire, Scale
from app.domain.study.definition import Study

# A spreadsheet saves a number as it shows it, which may be rounded.
_ROUNDING = 0.051


class Key(NamedTuple):
    """How a scale is scored: each item's two ends, swapped if it is reversed."""

    name: str
    ends: tuple[tuple[str, int, int], ...]

    def scored(self, frame: pd.DataFrame) -> pd.DataFrame:
        answers = frame.reindex(columns=[item for item, _, _ in self.ends]).apply(
            pd.to_numeric, errors="coerce"
        )
        return answers.assign(**{item: a + b - answers[item] for item, a, b in self.ends if a > b})


def _key(questionnaire: Questionnaire, scale: Scale) -> Key:
    points = questionnaire.points
    ordered = {item: points[item][:: -1 if item in scale.reversed else 1] for item in scale.items}
    return Key(scale.id, tuple((item, each[0], each[-1]) for item, each in ordered.items()))


def keys(questionnaires: Sequence[Questionnaire]) -> list[Key]:
    return [_key(each, scale) for each in questionnaires for scale in each.scales]


def by_version(
    frame: pd.DataFrame, version: pd.Series, versions: Mapping[int, Study]
) -> Iterator[tuple[Study, pd.DataFrame]]:
    """`version` is by participant. Whoever has no known version counts under the last."""
    own = version.where(version.isin(versions), list(versions)[-1]).reindex(frame.index).to_numpy()
    return ((study, frame[own == number]) for number, study in versions.items())


def derive(
    frame: pd.DataFrame,
    version: pd.Series,
    versions: Mapping[int, Study],
    rule: Callable[[Study, pd.DataFrame], dict[str, pd.Series]],
) -> tuple[pd.DataFrame, dict[str, int]]:
    """Fill in what is absent. A given value that the answers contradict stands, and is counted."""
    parts, contradicted = [], dict[str, int]()
    for study, part in by_version(frame, version, versions):
        for name, values in rule(study, part).items():
            if name in part:
                given = pd.to_numeric(part[name], errors="coerce")
                differs = (given - values).abs() > _ROUNDING
                contradicted[name] = contradicted.get(name, 0) + int(differs.sum())
                values = values.mask(differs | values.isna(), given)
            part = part.assign(**{name: values})
        parts.append(part)
    return pd.concat(parts).sort_index(kind="stable"), {name: n for name, n in contradicted.items() if n}


def of_people(study: Study, people: pd.DataFrame) -> dict[str, pd.Series]:
    return _scales(study.questionnaires, people)


def of_trials(study: Study, trials: pd.DataFrame) -> dict[str, pd.Series]:
    found = _scales([study.plan_questions, study.execution_questions], trials)
    for name, item, deserved in (
        ("ct_p", "trust_p", sound_plan(trials)),
        ("ct_e", "trust_e", trials.get(study.accuracy)),
    ):
        if deserved is not None and item in trials and is_yes_no(study, item):
            found[name] = 1 - (trials[item].astype(float) - deserved).abs()
    return found


def sound_plan(trials: pd.DataFrame, column: str = "plan_quality") -> pd.Series | None:
    return (trials[column] == 5).astype(float).where(trials[column].notna()) if column in trials else None


def _scales(questionnaires: Sequence[Questionnaire], frame: pd.DataFrame) -> dict[str, pd.Series]:
    return {key.name: key.scored(frame).mean(axis=1, skipna=False) for key in keys(questionnaires)}
