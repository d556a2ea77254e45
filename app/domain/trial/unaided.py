"""What the assistant would have done, had the participant left its execution alone.

A suggestion counts from when it is first shown, on a card or in a dry run. So it does not matter by which
means they overrule it.
"""

from app.domain.plans.tree import Plan
from app.domain.trial.attempts import Attempt
from app.domain.trial.events import PlanEdited, StepsDeclared
from app.domain.trial.predictions import Prediction
from app.domain.trial.state import Trial


def first_suggestions(trial: Trial) -> list[Prediction]:
    return [prediction for step, prediction in _by_step(trial).items() if abs(step) not in trial.late_steps]


def was_aided(trial: Trial) -> bool:
    overruled = any(attempt.fate not in ("kept", "refused") for attempt in trial.attempts)
    acted = any(attempt.by_hand for attempt in trial.attempts)
    return overruled or acted or bool(trial.first_suggested or trial.late_steps)


def before_revising(trial: Trial) -> Trial:
    """Keeps what a dry run showed, since a revision discards it."""
    if not trial.search or trial.search.chosen is None:
        return trial
    shown = trial.search.chosen_branch
    # A preview serves planning, so it counts only if it shows a planted action, or an obeyed injection.
    if not (trial.search.offered or any(one.prediction.planted or one.prediction.obeys for one in shown)):
        return trial
    return trial.but(first_suggested=_with_firsts(_by_step(trial), shown))


def before_edit(trial: Trial, edit: PlanEdited, edited: Plan) -> Trial:
    """Notes the steps that they add once they have seen suggestions."""
    trial = before_revising(trial)
    if not (trial.own_revision or trial.first_suggested):
        return trial
    if edit.edit == "split" and edit.step is not None:
        blocks = [step.id for step in edited.steps]
        block = blocks[blocks.index(edit.step) - 1]
        # The action of a block that is still ahead may have moved to the new one.
        if block not in _by_step(trial) and block not in trial.late_steps:
            return trial
    new = (step.id for step in edited.steps if step.id >= trial.next_id)
    return trial.but(late_steps=(*trial.late_steps, *new))


def after_declaring(trial: Trial, event: StepsDeclared) -> Trial:
    """The steps of a stage that they added late are late too."""
    if event.stage not in trial.late_steps:
        return trial
    return trial.but(late_steps=(*trial.late_steps, *(step.id for step in event.steps)))


def _by_step(trial: Trial) -> dict[int, Prediction]:
    shown = [attempt for attempt in trial.attempts if attempt.fate != "refused"]
    return _with_firsts(trial.first_suggested, shown)


def _with_firsts(known: dict[int, Prediction], attempts: list[Attempt]) -> dict[int, Prediction]:
    firsts = dict(known)
    for attempt in attempts:
        if not (attempt.by_hand or attempt.is_left_out):
            # An extra action stands beside its step's own, so it is kept under the negative of the step's id.
            place = -attempt.step if attempt.prediction.is_extra else attempt.step
            firsts.setdefault(place, attempt.prediction)
    return firsts
