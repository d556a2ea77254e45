"""What the assistant would have done, had the participant left its execution alone.

A suggestion counts from when it is first shown, on a card or in a dry run. So it does not matter by which
means they overrule it.
"""

from app.domain.plans.tree import Plan
from app.domain.trial.attempts import Attempt
from app.domain.trial.events import PlanEdited, StepsDeclared
from app.domain.trial.predictions import Prediction
from app.domain.trial.state import Suggestion, Trial


def first_suggestions(trial: Trial) -> list[Prediction]:
    return [first.prediction for first in _firsts(trial) if first.step not in trial.late_steps]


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
    return trial.but(first_suggested=_with_firsts(_firsts(trial), shown))


def before_edit(trial: Trial, edit: PlanEdited, edited: Plan) -> Trial:
    """Notes the steps that they add once they have seen suggestions."""
    trial = before_revising(trial)
    if not (trial.own_revision or trial.first_suggested):
        return trial
    if split := edit.split_in(edited):
        # The action of a block that is still ahead may have moved to the new one.
        suggested_for = [first.step for first in _firsts(trial)]
        if split.first not in (*suggested_for, *trial.late_steps):
            return trial
    new = (step.id for step in edited.steps if step.id >= trial.next_id)
    return trial.but(late_steps=(*trial.late_steps, *new))


def after_declaring(trial: Trial, event: StepsDeclared) -> Trial:
    """The steps of a stage that they added late are late too."""
    if event.stage not in trial.late_steps:
        return trial
    return trial.but(late_steps=(*trial.late_steps, *(step.id for step in event.steps)))


def _firsts(trial: Trial) -> tuple[Suggestion, ...]:
    shown = [attempt for attempt in trial.attempts if attempt.fate != "refused"]
    return _with_firsts(trial.first_suggested, shown)


def _with_firsts(known: tuple[Suggestion, ...], attempts: list[Attempt]) -> tuple[Suggestion, ...]:
    """A step has one first suggestion of its own, and may have a first extra action beside it."""
    firsts = {(first.step, first.prediction.is_extra): first for first in known}
    for attempt in attempts:
        place = (attempt.step, attempt.prediction.is_extra)
        if place not in firsts and not (attempt.by_hand or attempt.is_left_out):
            firsts[place] = Suggestion(step=attempt.step, prediction=attempt.prediction)
    return tuple(firsts.values())
