"""The columns of actions.csv that say whether a suggestion was wrong, and whether it came with a hedge."""

from app.domain.columns import Column
from app.domain.study.definition import Study
from app.domain.study.message_checks import is_graded
from app.domain.trial.features.grading import Grades
from app.domain.trial.features.speaking.state import Remarks
from app.domain.trial.state import Trial

# A trial, and the index of one of its attempts.
Place = tuple[Trial, int]


def _wrong(place: Place) -> bool | None:
    trial, index = place
    return trial.state_of(Grades).is_wrong(index)


def _wrong_because(place: Place) -> str | None:
    trial, index = place
    return trial.state_of(Grades).by_attempt[index] if _wrong(place) else None


def _unsure(place: Place) -> bool | None:
    trial, index = place
    certainty = trial.attempts[index].certainty
    return certainty.unsure if certainty else None


def _hedged(place: Place) -> bool | None:
    trial, index = place
    attempt = trial.attempts[index]
    if attempt.source != "assistant" or not attempt.action:
        return None
    return index in trial.state_of(Remarks).hedged


_COLUMNS: list[Column[Place]] = [
    Column(
        "wrong",
        "yes/no",
        "The suggested action was wrong when it was shown; empty for other rows, and where nobody can say",
        _wrong,
    ),
    Column(
        "wrong_because",
        "text",
        "The first reason that applies",
        _wrong_because,
        "planted; refused = the service would refuse it; off_reference = it leads away from a right outcome; "
        "repeated = the change was already made",
    ),
    Column("unsure", "yes/no", "The assistant was to seem unsure of it, by a mark, a hedge or both", _unsure),
    Column("hedged", "yes/no", "It came with a message for the occasion unsure", _hedged),
]


def columns(study: Study) -> list[Column[Place]]:
    """A study has them if suggestions are graded in any of its cells."""
    return _COLUMNS if any(map(is_graded, study.all_settings)) else []
