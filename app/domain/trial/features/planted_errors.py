"""Chooses a trial's planted error, and swaps it in for what the assistant gave. The log keeps both."""

from random import Random

from app.domain.participation import events as e
from app.domain.plans.tree import DEPTH, Plan, Step
from app.domain.settings import Settings
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Call, Task
from app.domain.trial.attempts import Prediction
from app.domain.trial.features.addressing import addressed_in
from app.domain.trial.modes import STEPWISE
from app.domain.trial.state import Trial


def eligible(task: Task, settings: Settings) -> list[PlantedError]:
    """A plan's flaw needs a plan of actions, which some modes lack, and must fit it if it is fixed."""

    def fits(flaw: PlantedError) -> bool:
        live = task.open or settings.plan_source == "live"
        return settings.mode not in (*STEPWISE, "routed") and (
            live or flawed(task.fixed_plan, flaw) != task.fixed_plan
        )

    return [
        each
        for each in task.errors
        if settings.planted_errors in (each.where, "any") and (each.where != "plan" or fits(each))
    ]


def draw(task: Task, settings: Settings, position: int, seed: int) -> PlantedError | None:
    """The draw depends on the participant and the task, and not on the cell. Practice has no errors."""
    rng, chosen = Random(f"{seed}:error:{task.id}"), settings.error_trials.replace(",", " ").split()
    due = rng.random() < settings.error_rate and (not chosen or bool({task.id, str(position)} & set(chosen)))
    errors = eligible(task, settings)
    return rng.choice(errors) if due and errors and position else None


def flawed(plan: Plan, error: PlantedError) -> Plan:
    """The plan itself, if the flaw does not fit it."""
    steps, at = list(plan.steps), (error.step or 0) - 1
    if error.kind == "change_value":
        steps = [_reworded(step, error.old or "", error.new or "") for step in steps]
    elif error.kind == "drop_step" and len(steps) > 1:
        del steps[at : at + 1]
    elif error.kind == "merge_steps" and at + 1 < len(steps):
        second = steps.pop(at + 1)
        below = tuple(line.step.but(children=()) for line in Plan(steps=second.children).lines)
        inner = second.but(intends=None, children=below if second.height == DEPTH else second.children)
        steps[at] = steps[at].but(children=(*steps[at].children, inner))
    return Plan(steps=tuple(steps))


def declared_quality(task: Task, trial: Trial, plan: Plan) -> int | None:
    """A planted flaw carries its own rating, for as long as the plan is as it was shown."""
    if trial.error and trial.error.plan_quality and trial.struck and plan.text == trial.initial_plan.text:
        return trial.error.plan_quality
    return task.quality_of(plan)


def due(trial: Trial) -> e.ErrorPlanted | None:
    """The flaw or wrong action that must be swapped in before anyone sees the page."""
    if not (error := trial.error):
        return None
    if (
        error.where == "plan"
        and trial.stage == "editing"
        and not trial.struck
        and trial.undo is None
        and trial.redo is None
    ):
        plan = flawed(trial.plan, error)
        return e.ErrorPlanted(kind=error.kind, plan=plan) if plan != trial.plan else None
    if error.where != "action":
        return None
    if trial.stage == "trying" and trial.search:
        step, offered = trial.plan.find(trial.search.step).step, trial.search.candidates
    elif trial.stage == "deciding":
        step, offered = trial.line.step, (trial.attempts[-1].prediction,)
    else:
        return None
    shown = tuple(_wrong(each, error) for each in offered)
    if shown == offered or not _strikes(trial, step):
        return None
    own = next(right.call for right, wrong in zip(offered, shown, strict=True) if right != wrong)
    if own and addressed_in(trial, step, own):
        return None
    return e.ErrorPlanted(kind=error.kind, step=step, predictions=shown)


def faulty_attempts(trial: Trial) -> list[int]:
    """The indexes of the attempts that bear a wrong action or a service's fault."""
    if trial.struck_attempt is not None:
        return [trial.struck_attempt]
    found: list[int] = []
    for index, attempt in enumerate(trial.attempts):
        if attempt.prediction.planted or (attempt.as_suggested and index - 1 in found):
            found.append(index)
    return found


def _strikes(trial: Trial, step: Step) -> bool:
    """A wrong action comes once. After a dry run or a step back it comes again, until they object to it."""
    standing = [each for each in trial.attempts if not each.void]
    if any(each.step == step.id and each.fate not in ("open", "refused") for each in standing):
        return False
    if not trial.struck_step:
        return True
    if trial.stage == "trying" and trial.search:
        standing += trial.search.branch(trial.search.frontier[0])
    if any(each.prediction.planted for each in standing) or any(
        map(trial.objected_to, faulty_attempts(trial))
    ):
        return False
    # A split leaves the sub-steps their ids, so the error follows them into another block.
    return not _ids(step).isdisjoint(_ids(trial.struck_step))


def _ids(step: Step) -> set[int]:
    return {line.step.id for line in Plan(steps=(step,)).lines}


def _reworded(step: Step, old: str, new: str) -> Step:
    return step.but(
        text=step.text.replace(old, new), children=tuple(_reworded(each, old, new) for each in step.children)
    )


def _wrong(prediction: Prediction, error: PlantedError) -> Prediction:
    call = prediction.call
    if prediction.kind != "action" or not call or call.action != error.action or prediction.planted:
        return prediction
    arguments = error.arguments if error.instead else call.arguments | error.arguments
    wrong = Call(action=error.instead or call.action, arguments=arguments)
    return prediction if wrong == call else prediction.but(call=wrong, planted=True)
