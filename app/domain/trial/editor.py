"""The part of a trial in which the participant edits the plan."""

from app.domain.base import Refused
from app.domain.participation import commands as c
from app.domain.participation import events as e
from app.domain.participation.page_models import SplitExercise
from app.domain.participation.pages.page import NOT_HERE, Recall
from app.domain.participation.route import RoutePage
from app.domain.plans import edits as plan_edits
from app.domain.plans.tree import Plan
from app.domain.trial.modes import STEPWISE
from app.domain.trial.state import Trial


def split_exercise(stop: RoutePage, trial: Trial) -> SplitExercise | None:
    if stop.definition.kind == "practice" and stop.settings.planning == "user" and trial.mode not in STEPWISE:
        return stop.definition.split_exercise
    return None


def decide(stop: RoutePage, trial: Trial, command: c.Command, seq: int, recall: Recall) -> list[e.Event]:
    """`seq` is the place in the log that the resulting event will take."""
    if command.do == "accept_plan":
        return [_accept(stop, trial)]
    if command.do in ("move", "undo", "redo", "reset") and not stop.settings.move_and_undo:
        raise Refused(NOT_HERE)
    if command.do in ("undo", "redo"):
        return [_step_through_history(trial, command.do == "undo", seq, recall)]
    kind, step, after = _edit(trial, command)
    if after == trial.plan:
        return []
    done = len(trial.plan.steps) - len(trial.remaining)
    if after.steps[:done] != trial.plan.steps[:done]:
        raise Refused("Steps that have been carried out cannot be changed, and nothing can go before them.")
    if kind != "reset":
        after = plan_edits.relabelled(trial.plan, after, step if kind in ("add", "split") else None)
    return [
        e.PlanEdited(
            edit=kind, step=step, before=trial.plan, after=after, undo=seq, redo=None, below=trial.undo
        )
    ]


def _edit(trial: Trial, command: c.Command) -> tuple[e.EditKind, int | None, Plan]:
    plan, new = trial.plan, trial.next_id
    match command:
        case c.Reword():
            return "edit", command.step, plan_edits.reword(plan, command.step, command.text)
        case c.Add():
            return "add", new, plan_edits.add(plan, command.place, command.step, command.text, new)
        case c.Delete():
            return "delete", command.step, plan_edits.delete(plan, command.step)
        case c.Split():
            return "split", new, plan_edits.split(plan, command.step, command.text, new)
        case c.Move():
            return "move", command.step, plan_edits.move(plan, command.step, command.place, command.target)
        case c.Press(do="reset"):
            return "reset", None, trial.baseline or trial.initial_plan
    raise Refused(NOT_HERE)


def _step_through_history(trial: Trial, back: bool, seq: int, recall: Recall) -> e.PlanEdited:
    """Reverse the edit on top of one stack, and put this reversal on top of the other."""
    top = trial.undo if back else trial.redo
    if top is None:
        raise Refused(f"There is nothing to {'undo' if back else 'redo'}.")
    target = recall(top)
    assert isinstance(target, e.PlanEdited)
    reversal = target.but(before=trial.plan, after=target.before)
    if back:
        return reversal.but(edit="undo", undo=target.below, redo=seq, below=trial.redo)
    return reversal.but(edit="redo", undo=seq, redo=target.below, below=trial.undo)


def _accept(stop: RoutePage, trial: Trial) -> e.PlanAccepted:
    if blank := next((line for line in trial.plan.lines if not line.step.text), None):
        raise Refused(f"Step {blank.number} is blank. Write its text, or delete it, before you go on.")
    if split_exercise(stop, trial) and trial.stage == "editing" and not trial.has_split:
        raise Refused("Please try one split before you go on. The hint above the plan says where.")
    return e.PlanAccepted(by="participant")
