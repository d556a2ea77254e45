"""What trials.csv says of reviews."""

from app.domain.columns import Column
from app.domain.trial.events import StepFinished
from app.domain.trial.feature import History, count_column
from app.domain.trial.features.review.state import IN_REVIEW, ReviewOpened, RolledBack


def _checkpoints(history: History) -> int:
    return len([opened for opened in history.events(ReviewOpened) if not opened.final])


def _first_rollback_step(history: History) -> int | None:
    return next((rollback.number for rollback in history.events(RolledBack)), None)


def _steps_redone(history: History) -> int:
    taken_back = redone = 0
    for _, event in history.log:
        if isinstance(event, RolledBack):
            taken_back += event.steps
        elif isinstance(event, StepFinished) and redone < taken_back:
            redone += 1
    return redone


def _review_seconds(history: History) -> float:
    times = history.times
    stays = (times[at] - times[at - 1] for at, (stage, _) in enumerate(history.log) if stage in IN_REVIEW)
    return sum((stay.total_seconds() for stay in stays), 0.0)


COLUMNS: list[Column[History]] = [
    Column("checkpoints", "integer", "Checkpoints that were put to them, repeats included", _checkpoints),
    count_column(
        "rollbacks", "Times that they rolled back from a checkpoint or the final review", RolledBack
    ),
    Column(
        "first_rollback_step",
        "integer",
        "The number of the step to which they first rolled back; empty if they never did",
        _first_rollback_step,
    ),
    Column(
        "steps_redone",
        "integer",
        "Steps that a roll-back took back, and that were taken again",
        _steps_redone,
    ),
    Column(
        "review_seconds",
        "number",
        "Time on checkpoints and final reviews, without the steps that were then redone",
        _review_seconds,
    ),
]
