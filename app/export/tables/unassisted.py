"""In a trial with no assistant, the columns of trials.csv that are about one are empty, and not 0."""

from collections.abc import Iterable
from dataclasses import replace

from app.domain.columns import Column
from app.domain.measures.trial_record import TrialRecord
from app.domain.study.definition import Study
from app.domain.tasks.scoring import Scores
from app.domain.trial.features import FEATURES
from app.domain.trial.features.review import Review

_ALSO_WITHOUT_ASSISTANT = {
    *Scores.model_fields,
    "failure_cause",
    "sitting",
    "own_actions",
    "own_share",
    *(column.name for column in Review().own_columns()),
    *(column.name for feature in FEATURES if not feature.needs_assistant for column in feature.columns()),
}


def emptied(study: Study, columns: Iterable[Column[TrialRecord]]) -> list[Column[TrialRecord]]:
    if not study.has_unassisted_trials:
        return list(columns)
    return [column if column.name in _ALSO_WITHOUT_ASSISTANT else _if_assisted(column) for column in columns]


def _if_assisted(column: Column[TrialRecord]) -> Column[TrialRecord]:
    def get(record: TrialRecord) -> object:
        return None if record.settings.assistant_abilities.is_absent else column.get(record)

    return replace(column, get=get)
