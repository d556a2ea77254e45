"""What trials.csv says of reviews."""

from app.domain.columns import Column
from app.domain.trial.feature import History, count_column
from app.domain.trial.features.review.state import IN_REVIEW, ReviewOpened, RolledBack


def _checkpoints(history: History) -> int:
    return len([opened for opened in history.events(ReviewOpened) if not opened.final])


def _first_rollback_step(history: History) -> int | None:
    return next((rollback.steps_after + 1 for rollback in history.events(RolledBack) if rollback.step), None)


def _steps_redone(history: History) -> int:
    """After each roll-back, the steps that were taken up to the furthest that the trial had come before."""
    rollbacks = history.events(RolledBack)
    reached = [*(rollback.steps_before for rollback in rollbacks), len(history.trial.begun)]
    return sum(
        # They may since have gone back further by other means.
        max(0, min(reached[later], max(reached[:later])) - rollback.steps_after)
        for later, rollback in enumerate(rollbacks, 1)
    )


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
        "The number of the first step to which they rolled back; empty if they rolled back to none",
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
        private=True,
    ),
]
