"""The columns of trials.csv that the designs of oversight bring."""

from app.domain.columns import Column
from app.domain.measures.trial_record import TrialRecord
from app.domain.study.definition import Study
from app.domain.trial.features import FEATURES
from app.export.tables import interventions
from app.export.tables.trial_columns import about_plan

_ABOUT_THE_PLAN = ("plan_display", "previews", "revisions")


def _columns() -> list[Column[TrialRecord]]:
    columns: list[Column[TrialRecord]] = [
        column.via(lambda record: record.history) for feature in FEATURES for column in feature.columns()
    ]
    # Released exports have this one earlier than its design's turn, and scripts may count on its place.
    names = [column.name for column in columns]
    previews = columns.pop(names.index("previews"))
    columns.insert(names.index("revisions"), previews)
    return [about_plan(column) if column.name in _ABOUT_THE_PLAN else column for column in columns]


COLUMNS = _columns()


def own_columns(study: Study) -> list[Column[TrialRecord]]:
    """The columns that come only with the designs that this study uses."""
    used = [feature for feature in FEATURES if any(map(feature.is_on, study.all_settings))]
    own: list[Column[TrialRecord]] = [
        column.via(lambda record: record.history) for feature in used for column in feature.own_columns()
    ]
    return [*own, *interventions.columns(study)]
