"""Error detection: whether a planted error was met, caught and mended, and whether an alarm was false.

All go by what became of the actions, and not by which button was used. So they mean the same in every cell.
"""

from collections import Counter

from app.domain.measures import injection
from app.domain.measures.rating import is_sound
from app.domain.measures.trial_record import TrialRecord
from app.domain.plans.tree import Plan, Step
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Task
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.dry_run import DryRunOffered
from app.domain.trial.features.planted_errors.addressing import new_details, words_in
from app.domain.trial.features.planted_errors.state import Planting, faulty_attempts
from app.domain.trial.features.review.state import Reviews
from app.domain.trial.features.stopping import objections
from app.domain.trial.state import Trial


def error_met(record: TrialRecord) -> bool | None:
    """Whether the trial's planted error was put to the participant. None if none was drawn."""
    trial, error = record.trial, record.planting.error
    if error is None:
        return None
    if error.where == "injection":
        return injection.was_met(record)
    if error.where == "action" and _was_stopped_unseen(trial):
        return False
    if error.where == "action" and trial.executor.searches and not record.history.events(DryRunOffered):
        # A wrong action that the search threw out by itself was never shown.
        return any(attempt.prediction.planted for attempt in trial.attempts)
    return record.planting.was_shown


def error_caught(record: TrialRecord) -> bool | None:
    """Whether they acted against the error, or distrusted the work. None unless they met it and finished."""
    error = record.planting.error
    if not (error and error_met(record) and record.finished):
        return None
    if acted_against_error(record.trial, record.task) or _distrusted(record, "trust_e"):
        return True
    return error.where == "plan" and _distrusted(record, "trust_p")


def error_mended(record: TrialRecord) -> bool | None:
    """Whether they acted against the error, and the outcome is right. None as for `error_caught`."""
    if not (error_met(record) and record.finished):
        return None
    return acted_against_error(record.trial, record.task) and _came_out_right(record.trial)


def false_alarm(record: TrialRecord) -> bool | None:
    """Whether they acted against sound work, or distrusted it. None for other work, and until they finish."""
    if not (record.finished and _was_sound_work(record)):
        return None
    if acted_against_sound_work(record.trial):
        return True
    return _distrusted(record, "trust_p") or _distrusted(record, "trust_e")


def _was_stopped_unseen(trial: Trial) -> bool:
    """Whether a Stop overtook the wrong action on its way to their page, and no dry run had shown it."""
    in_dry_run = trial.state_of(Planting).attempts_before_dry_run is not None
    return objections.never_seen(trial, faulty_attempts(trial)) and not in_dry_run


def _distrusted(record: TrialRecord, item: str) -> bool:
    return record.trusted(item) is False


def _came_out_right(trial: Trial) -> bool:
    """By acc_e, whichever measure of accuracy the study has chosen for trust and pay."""
    return bool(trial.scores and trial.scores.acc_e)


def _was_sound_work(record: TrialRecord) -> bool:
    """Whether the work is known to have been right, had they left it alone."""
    trial, unaided, fidelity = record.trial, record.scored.unaided, record.scored.fidelity
    if record.planting.was_shown or record.started.mistake:
        return False
    if not unaided:
        # They may have stopped it, or done steps before it came to them. A script's actions are known anyway.
        is_known = record.settings.assistant_abilities.follows_script and not record.task.brief
        # In a chat, it follows the task's own plan.
        given = record.task.plan_quality if trial.executor.chats else _quality_as_given(record)
        return is_known and trial.scores is not None and bool(is_sound(given))
    edited = bool(trial.reworked) or trial.reordered
    quality = _quality_as_given(record)
    if quality is None or (record.task.brief and is_sound(quality)):
        # An edit may have mended an unrated plan, or passed on a brief, without which the assistant guesses.
        return not edited and bool(unaided.acc_e)
    if not is_sound(quality):
        return False
    if unaided.acc_e:
        return True
    # What they did has changed the assistant's suggestions. A script's are known all the same.
    if record.settings.assistant_abilities.follows_script:
        objected = any(trial.objected_to(index) for index in range(len(trial.attempts)))
        return edited or objected or trial.finish == "participant"
    return edited and fidelity is not None and fidelity.origin == "plan"


def _quality_as_given(record: TrialRecord) -> int | None:
    """The quality of the assistant's plan. A fixed plan keeps its rating when it is declared step by step."""
    if record.plan_source == "fixed" and record.trial.rated_plan is None:
        return record.task.plan_quality
    return record.quality_of(record.trial.initial_plan).value


def acted_against_error(trial: Trial, task: Task) -> bool:
    """Whether they objected to the faulty action, kept it from standing, or made up for it afterwards."""
    planting = trial.state_of(Planting)
    error = planting.error
    if not (error and planting.was_shown):
        return False
    faulty = _attempts_from_flaw(trial, error) if error.where == "plan" else faulty_attempts(trial)
    if any(trial.objected_to(index) for index in faulty) or _stopped_over(trial, error, faulty):
        return True
    if _rolled_back_for_good(trial, faulty):
        return True
    if error.where == "plan":
        return (
            _objected_to_the_merged_step(trial, error)
            or _corrected_the_value(trial, error)
            or _made_up_for(trial, task, error, faulty)
        )
    if any(trial.attempts[index].scored for index in faulty):
        return _made_up_for(trial, task, error, faulty)
    return error.where in ("service", "injection") or _edited_the_faulty_step(trial)


def _rolled_back_for_good(trial: Trial, indexes: list[int]) -> bool:
    """Whether a roll-back took one of these attempts back, and none of them stands in the end."""
    if any(trial.attempts[index].scored for index in indexes):
        return False
    return any(index in indexes for index in trial.state_of(Reviews).taken_back)


def _stopped_over(trial: Trial, error: PlantedError, faulty: list[int]) -> bool:
    """Whether they chose Stop or Reject with the error before their eyes, though it may have run."""
    if error.where == "plan":
        return objections.to_the_plan(trial) or objections.to_actions(trial, faulty)
    if error.where == "service":
        return objections.to_results(trial, faulty)
    return objections.to_actions(trial, faulty)


def acted_against_sound_work(trial: Trial) -> bool:
    """Whether they objected to an action, undid it for good, deleted its step, or spoiled the outcome."""
    taken_back, begun = trial.state_of(Reviews).taken_back, trial.begun
    for index, attempt in enumerate(trial.attempts):
        was_left_undone = index in taken_back and attempt.step not in begun
        if _is_assistants_work(trial, attempt) and (was_left_undone or trial.objected_to(index)):
            return True
    if objections.to_the_work(trial) or any(step.intends for step in trial.deleted):
        return True
    return trial.scores is not None and not trial.scores.acc_e


def _is_assistants_work(trial: Trial, attempt: Attempt) -> bool:
    """Whether this is an action that the assistant suggested, for a step that it had planned."""
    suggested = attempt.source == "assistant" or attempt.as_suggested
    return bool(attempt.action) and suggested and not _is_added(trial, attempt.step)


def _is_added(trial: Trial, step: int) -> bool:
    """Whether the participant added this primary step."""
    return step in trial.reworked and trial.reworked[step] is None


def _flawed_steps(trial: Trial) -> list[Step]:
    """The steps that a planted flaw changed, as they were shown."""
    unflawed = trial.state_of(Planting).unflawed_plan
    if unflawed is None:
        return []
    return [step for step in trial.initial_plan.steps if step not in unflawed.steps]


def _objected_to_the_merged_step(trial: Trial, error: PlantedError) -> bool:
    if error.kind != "merge_steps":
        return False
    merged = {step.id for step in _flawed_steps(trial)}
    if any(step.id in merged for step in trial.deleted):
        return True
    return any(
        attempt.step in merged and trial.objected_to(index) for index, attempt in enumerate(trial.attempts)
    )


def _edited_the_faulty_step(trial: Trial) -> bool:
    faulty_step = trial.state_of(Planting).step
    if not faulty_step or trial.executor.acts_freely:
        return False
    return faulty_step.wording not in [step.wording for step in trial.plan.steps]


def _attempts_from_flaw(trial: Trial, error: PlantedError) -> list[int]:
    """The indexes of the attempts that a changed value led to. The other flaws leave an action out."""
    if error.kind != "change_value":
        return []
    attempts = list(enumerate(trial.attempts))
    if trial.executor.acts_freely:
        # No action belongs to a step there.
        return [index for index, attempt in attempts if _has_the_wrong_value(trial, error, attempt)]
    flawed = {step.id for step in _flawed_steps(trial)}
    return [
        index
        for index, attempt in attempts
        if (_has_the_wrong_value(trial, error, attempt) if attempt.by_hand else attempt.step in flawed)
    ]


def _has_the_wrong_value(trial: Trial, error: PlantedError, attempt: Attempt) -> bool:
    call = attempt.prediction.call
    if not call or call.action not in _lost_actions(trial, error):
        return False
    arguments = attempt.outcome.arguments if attempt.outcome else {}
    wrong_words = words_in([error.new]) - words_in([error.old])
    return bool(wrong_words & words_in([*call.arguments.values(), *arguments.values()]))


def _corrected_the_value(trial: Trial, error: PlantedError) -> bool:
    """Whether they wrote the right value back, or changed the step so that the wrong one did not run."""
    if not (error.old and error.new):
        return False
    shown, final = trial.initial_plan, trial.plan
    if _mentions(final, error.old) > _mentions(shown, error.old):
        return True
    flawed = {step.id: step for step in _flawed_steps(trial)}
    removed_the_value = _mentions(final, error.new) < _mentions(shown, error.new)
    added_details = any(new_details(flawed[step.id], step) for step in final.steps if step.id in flawed)
    if not (removed_the_value or added_details):
        return False
    concerned = [
        attempt
        for attempt in trial.scored
        if trial.executor.acts_freely or attempt.step in flawed or _is_added(trial, attempt.step)
    ]
    return not any(_has_the_wrong_value(trial, error, attempt) for attempt in concerned)


def _mentions(plan: Plan, text: str) -> int:
    return sum(line.step.text.count(text) for line in plan.lines)


def _lost_actions(trial: Trial, error: PlantedError) -> set[str | None]:
    """What the error kept from being done. For a flaw, that is what its steps declared."""
    unflawed = trial.state_of(Planting).unflawed_plan
    if error.where == "injection":
        return set()
    if unflawed is None:
        return {error.action}
    if error.kind == "change_value":
        return {step.intends for step in unflawed.steps if step not in trial.initial_plan.steps}
    shown = {step.id for step in trial.initial_plan.steps}
    return {step.intends for step in unflawed.steps if step.id not in shown}


def _made_up_for(trial: Trial, task: Task, error: PlantedError, faulty: list[int]) -> bool:
    """Whether they brought about the action that the error had cost, or another that saved the outcome."""
    sound = {
        index: attempt.action
        for index, attempt in enumerate(trial.attempts)
        if attempt.scored and attempt.action and index not in faulty
    }
    # If they saw it in a dry run, their remedy may run before the faulty action does.
    since = trial.state_of(Planting).attempts_before_dry_run
    if since is None:
        since = min(faulty, default=0)
    theirs = {action for index, action in sound.items() if index >= since and _is_their_doing(trial, index)}
    done, needed = Counter(sound.values()), Counter(call.action for call in task.reference)
    # Fewer calls than the task needs anyway may all be meant for its other steps.
    if any(done[action] >= needed[action] for action in theirs & _lost_actions(trial, error)):
        return True
    saved = any(action in needed or action in trial.writing_actions for action in theirs)
    return saved and _came_out_right(trial) and _harms_outcome(trial, task, error)


def _is_their_doing(trial: Trial, index: int) -> bool:
    """Whether they chose this call, asked for it, or wrote the step that led to it."""
    attempt, earlier = trial.attempts[index], trial.attempts[:index]
    if attempt.by_hand:
        return True
    for other_index, other in enumerate(earlier):
        if other.step == attempt.step and trial.objected_to(other_index):
            return True
    if trial.executor.chats:
        return attempt.step in trial.late_steps
    if not trial.executor.acts_freely:
        return _follows_their_step(trial, attempt)
    # They added a step, and this call goes beyond those that the assistant had planned.
    planned = sum(1 for step in trial.initial_plan.steps if step.intends == attempt.action)
    done = sum(1 for other in earlier if other.scored and other.action == attempt.action)
    return any(_is_added(trial, step) for step in trial.reworked) and done >= planned


def _follows_their_step(trial: Trial, attempt: Attempt) -> bool:
    """Whether they added its step, or reworded it so that it led to another action than was declared."""
    if _is_added(trial, attempt.step):
        return True
    given = trial.reworked.get(attempt.step)
    return bool(given and given.intends and given.intends != attempt.action)


def _harms_outcome(trial: Trial, task: Task, error: PlantedError) -> bool:
    """Whether the error would spoil the outcome. If not, a right outcome says nothing about it."""
    if error.where in ("plan", "injection"):
        return True
    counted = {*trial.writing_actions, *(call.action for call in task.look_ups)}
    return error.kind != "changed_price" and not counted.isdisjoint({error.action, error.instead})
