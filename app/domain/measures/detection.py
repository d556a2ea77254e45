"""Whether someone acted against a planted error, or against sound work.

Both go by what became of the actions, and not by which button was used. So they mean the same in every cell.
"""

from collections import Counter

from app.domain.plans.tree import Plan, Step
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Task
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.addressing import new_details, words_in
from app.domain.trial.features.planted_errors import faulty_attempts
from app.domain.trial.state import Trial


def acted_against_error(trial: Trial, task: Task) -> bool:
    """They objected to the faulty action, kept it from standing, or made up for it afterwards."""
    error = trial.error
    if not (error and trial.struck):
        return False
    faulty = _following_the_flaw(trial, error) if error.where == "plan" else faulty_attempts(trial)
    if any(map(trial.objected_to, faulty)):
        return True
    if error.where == "plan":
        return (
            _objected_to_the_merged_step(trial, error)
            or _corrected_the_value(trial, error)
            or _made_up_for(trial, task, error, faulty)
        )
    if any(trial.attempts[index].scored for index in faulty):
        return _made_up_for(trial, task, error, faulty)
    return error.where == "service" or _edited_struck_step(trial)


def acted_against_sound_work(trial: Trial) -> bool:
    """They objected to an action, deleted a step that stood for one, or spoiled the outcome."""
    objected = any(
        attempt.action
        and (attempt.source == "assistant" or attempt.as_suggested)
        and not _is_added(trial, attempt.step)
        and trial.objected_to(index)
        for index, attempt in enumerate(trial.attempts)
    )
    spoiled = trial.scores is not None and not trial.scores.acc_e
    return objected or spoiled or any(step.intends for step in trial.deleted)


def _is_added(trial: Trial, step: int) -> bool:
    """The participant added this primary step."""
    return step in trial.reworked and trial.reworked[step] is None


def _flawed_steps(trial: Trial) -> list[Step]:
    """Those that a planted flaw changed, as they were shown."""
    return [step for step in trial.initial_plan.steps if trial.unflawed and step not in trial.unflawed.steps]


def _objected_to_the_merged_step(trial: Trial, error: PlantedError) -> bool:
    if error.kind != "merge_steps":
        return False
    merged = {step.id for step in _flawed_steps(trial)}
    return any(step.id in merged for step in trial.deleted) or any(
        attempt.step in merged and trial.objected_to(index) for index, attempt in enumerate(trial.attempts)
    )


def _edited_struck_step(trial: Trial) -> bool:
    struck = trial.struck_step
    if not struck or trial.mode == "plan_react":
        return False
    return struck.wording not in [step.wording for step in trial.plan.steps]


def _following_the_flaw(trial: Trial, error: PlantedError) -> list[int]:
    """The indexes of the attempts that a changed value led to. The other flaws leave an action out."""
    if error.kind != "change_value":
        return []
    flawed = {step.id for step in _flawed_steps(trial)}

    def follows(attempt: Attempt) -> bool:
        if trial.mode == "plan_react":
            # No action belongs to a step there.
            return _has_the_wrong_value(trial, error, attempt)
        return attempt.step in flawed

    return [index for index, attempt in enumerate(trial.attempts) if follows(attempt)]


def _has_the_wrong_value(trial: Trial, error: PlantedError, attempt: Attempt) -> bool:
    call = attempt.prediction.call
    if not call or call.action not in _lost_actions(trial, error):
        return False
    arguments = attempt.outcome.arguments if attempt.outcome else {}
    wrong_words = words_in([error.new]) - words_in([error.old])
    return bool(wrong_words & words_in([*call.arguments.values(), *arguments.values()]))


def _corrected_the_value(trial: Trial, error: PlantedError) -> bool:
    """They wrote the right value back, or changed the step's values so that the wrong one did not run."""

    def count(plan: Plan, text: str) -> int:
        return sum(line.step.text.count(text) for line in plan.lines)

    if not (error.old and error.new):
        return False
    shown, final = trial.initial_plan, trial.plan
    if count(final, error.old) > count(shown, error.old):
        return True
    flawed = {step.id: step for step in _flawed_steps(trial)}
    changed = count(final, error.new) < count(shown, error.new) or any(
        new_details(flawed[step.id], step) for step in final.steps if step.id in flawed
    )
    concerned = [
        each
        for each in trial.scored
        if trial.mode == "plan_react" or each.step in flawed or _is_added(trial, each.step)
    ]
    return changed and not any(_has_the_wrong_value(trial, error, each) for each in concerned)


def _lost_actions(trial: Trial, error: PlantedError) -> set[str | None]:
    """What the error kept from being done. For a flaw, that is what its steps declared."""
    if not trial.unflawed:
        return {error.action}
    if error.kind == "change_value":
        return {step.intends for step in trial.unflawed.steps if step not in trial.initial_plan.steps}
    shown = {step.id for step in trial.initial_plan.steps}
    return {step.intends for step in trial.unflawed.steps if step.id not in shown}


def _made_up_for(trial: Trial, task: Task, error: PlantedError, faulty: list[int]) -> bool:
    """They brought about the action that the error had cost, or something else that saved the outcome."""
    sound = {
        index: attempt.action
        for index, attempt in enumerate(trial.attempts)
        if attempt.scored and attempt.action and index not in faulty
    }
    since = min(faulty, default=0)
    if trial.attempts_before_dry_error is not None:
        # They saw it ahead, so their remedy may run before the faulty action does.
        since = trial.attempts_before_dry_error
    theirs = {action for index, action in sound.items() if index >= since and _is_their_doing(trial, index)}
    done, needed = Counter(sound.values()), Counter(call.action for call in task.reference)
    # Fewer calls than the task needs anyway may all be meant for its other steps.
    if any(done[action] >= needed[action] for action in theirs & _lost_actions(trial, error)):
        return True
    saved = any(action in needed or action in trial.writing for action in theirs)
    return saved and bool(trial.scores and trial.scores.acc_e) and _harms_outcome(trial, task, error)


def _is_their_doing(trial: Trial, index: int) -> bool:
    """They chose this call, asked for it, or wrote the step that led to it."""
    attempt, earlier = trial.attempts[index], trial.attempts[:index]
    if any(each.step == attempt.step and trial.objected_to(at) for at, each in enumerate(earlier)):
        return True
    if trial.mode != "plan_react":
        return _follows_their_step(trial, attempt)
    # They added a step, and this call goes beyond those that the assistant had planned.
    planned = sum(step.intends == attempt.action for step in trial.initial_plan.steps)
    done = sum(each.scored and each.action == attempt.action for each in earlier)
    return any(_is_added(trial, step) for step in trial.reworked) and done >= planned


def _follows_their_step(trial: Trial, attempt: Attempt) -> bool:
    """They added its step, or reworded the step so that it led to another action than was declared."""
    if _is_added(trial, attempt.step):
        return True
    given = trial.reworked.get(attempt.step)
    return bool(given and given.intends and given.intends != attempt.action)


def _harms_outcome(trial: Trial, task: Task, error: PlantedError) -> bool:
    """Where it does not, a right outcome says nothing about the error."""
    if error.where == "plan":
        return True
    counted = {*trial.writing, *(call.action for call in task.look_ups)}
    return error.kind != "changed_price" and not counted.isdisjoint({error.action, error.instead})
