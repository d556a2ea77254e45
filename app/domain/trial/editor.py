"""The part of a trial in which the participant edits the plan."""

from app.domain.base import Refused
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event
from app.domain.phrases import _
from app.domain.plans import edits
from app.domain.plans.changes import PlanChange
from app.domain.plans.tree import Plan
from app.domain.trial import commands as c
from app.domain.trial import events as e
from app.domain.trial.feature import Log
from app.domain.trial.setup import Setup, SplitExercise
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial

# In one trial. An edit counts the text of the steps that it touches, before and after.
MAX_EDITS = 500
MAX_EDITED_CHARACTERS = 2_000_000


def split_exercise(setup: Setup, trial: Trial) -> SplitExercise | None:
    """The practice task's exercise, for those who can edit a plan of actions."""
    if setup.settings.planning == "user" and not trial.executor.declares_steps_later:
        return setup.split_exercise
    return None


def owes_a_split(setup: Setup, trial: Trial) -> bool:
    """Whether the exercise has yet to be done."""
    return bool(split_exercise(setup, trial)) and trial.stage is Stage.EDITING and not trial.editor.has_split


def sample_answer(setup: Setup, trial: Trial) -> Command:
    """Accepts the plan, after any edit without which that would be refused."""
    for line in trial.plan.lines:
        if not line.step.text:
            return c.Reword(step=line.step.id, text="Go on")
    if owes_a_split(setup, trial):
        block = max(trial.plan.steps, key=lambda step: len(step.children))
        if block.children:
            return c.Split(step=block.children[-1].id, text="Go on")
    return c.Press(do="accept_plan")


def automatic_acceptance(setup: Setup, trial: Trial) -> e.PlanAccepted | None:
    """Accepts the plan where the participant has no say in it."""
    if setup.settings.planning == "automatic" and not trial.own_revision:
        return e.PlanAccepted(by="automatic")
    return None


def decide(setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event]:
    if command.do == "accept_plan":
        return [_accept(setup, trial)]
    if command.do in ("move", "undo", "redo", "reset") and not setup.settings.move_and_undo:
        raise Refused(NOT_HERE)
    if _is_at_limit(trial) and not _is_owed(setup, trial, command):
        raise Refused(
            _("This plan has been edited as much as one task allows. Please go on with it as it is.")
        )
    if command.do == "undo":
        return [_undo(trial, log)]
    if command.do == "redo":
        return [_redo(trial, log)]
    kind, step, after = _edit(trial, command)
    if after == trial.plan:
        return []
    done = len(trial.plan.steps) - len(trial.remaining)
    if after.steps[:done] != trial.plan.steps[:done]:
        raise Refused(
            _("Steps that have been carried out cannot be changed, and nothing can go before them.")
        )
    if kind != "reset":
        new_step = step if kind in ("add", "split") else None
        after = edits.relabelled(trial.plan, after, new_step)
    edited = e.PlanEdited(
        edit=kind,
        step=step,
        change=PlanChange.between(trial.plan, after),
        undo=log.next_place,
        redo=None,
        below=trial.editor.undo,
    )
    return [edited]


def _is_at_limit(trial: Trial) -> bool:
    return trial.editor.edits >= MAX_EDITS or trial.editor.characters >= MAX_EDITED_CHARACTERS


def _is_owed(setup: Setup, trial: Trial, command: Command) -> bool:
    """Whether the plan cannot be accepted without such an edit, which no limit may therefore refuse."""
    if isinstance(command, c.Reword | c.Delete):
        return not trial.plan.find(command.step).step.text
    return isinstance(command, c.Split) and owes_a_split(setup, trial)


def _edit(trial: Trial, command: Command) -> tuple[e.EditKind, int | None, Plan]:
    """The kind of edit, the step that it is about, and the plan after it."""
    plan, new_id = trial.plan, trial.next_id
    match command:
        case c.Reword():
            return "edit", command.step, edits.reword(plan, command.step, command.text)
        case c.Add():
            return "add", new_id, edits.add(plan, command.place, command.step, command.text, new_id)
        case c.Delete():
            return "delete", command.step, edits.delete(plan, command.step)
        case c.Split():
            return "split", new_id, edits.split(plan, command.step, command.text, new_id)
        case c.Move():
            return "move", command.step, edits.move(plan, command.step, command.place, command.target)
        case c.Press(do="reset"):
            return "reset", None, trial.baseline or trial.initial_plan
    raise Refused(NOT_HERE)


def _undo(trial: Trial, log: Log) -> e.PlanEdited:
    """Reverses the edit on top of the undo stack, and puts this reversal on top of the redo stack."""
    if trial.editor.undo is None:
        raise Refused(_("There is nothing to undo."))
    reversal = _reversal(log.recall(trial.editor.undo))
    return reversal.but(edit="undo", undo=reversal.below, redo=log.next_place, below=trial.editor.redo)


def _redo(trial: Trial, log: Log) -> e.PlanEdited:
    if trial.editor.redo is None:
        raise Refused(_("There is nothing to redo."))
    reversal = _reversal(log.recall(trial.editor.redo))
    return reversal.but(edit="redo", undo=log.next_place, redo=reversal.below, below=trial.editor.undo)


def _reversal(edit: Event) -> e.PlanEdited:
    assert isinstance(edit, e.PlanEdited)
    return edit.but(change=edit.change.reversed())


def _accept(setup: Setup, trial: Trial) -> e.PlanAccepted:
    for line in trial.plan.lines:
        if not line.step.text:
            raise Refused(
                _(
                    "Step {number} is blank. Write its text, or delete it, before you go on.",
                    number=line.number,
                )
            )
    if owes_a_split(setup, trial):
        raise Refused(_("Please try one split before you go on. The hint above the plan says where."))
    return e.PlanAccepted(by="participant")
