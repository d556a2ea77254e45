"""How each of the events that any trial has changes it."""

from app.domain.events import Event, ImpossibleEvent
from app.domain.plans.tree import Plan, Step
from app.domain.trial import assigning, unaided
from app.domain.trial import events as e
from app.domain.trial.predictions import Prediction
from app.domain.trial.search import Search
from app.domain.trial.stages import Stage
from app.domain.trial.state import EditorState, Trial


def apply(trial: Trial, event: Event) -> Trial:
    # The commonest events are tried first.
    for fold in (_fold_execution, _fold_planning, _fold_objection, _fold_search):
        if changed := fold(trial, event):
            return changed
    raise ImpossibleEvent(event)


def stage_after_request(trial: Trial) -> Stage:
    return Stage.ROUTING if trial.executor.routes else Stage.PLANNING


def _fold_planning(trial: Trial, event: Event) -> Trial | None:
    match event:
        case e.RequestWritten():
            return trial.but(request=event.request, stage=stage_after_request(trial))
        case e.ModeDeclared():
            reason = event.reason if event.source == "model" else ""
            return trial.but(mode=event.mode, mode_reason=reason, stage=Stage.PLANNING)
        case e.PlanUnreadable():
            return trial.but(unreadable_plans=trial.unreadable_plans + 1)
        case e.PlanProposed():
            stage = Stage.EDITING if event.plan.steps else Stage.BETWEEN_STEPS
            return trial.with_plan(event.plan).but(initial_plan=event.plan, stage=stage)
        case e.StepsWanted():
            return trial.but(step=None, unreadable_plans=0, stage=Stage.DECLARING)
        case e.StepsDeclared():
            return _declared(trial, event)
        case e.PlanEdited():
            return _edited(trial, event)
        case e.PlanAccepted():
            return _accepted(trial)
        case e.PlanReopened():
            return trial.but(stage=Stage.EDITING)
        case e.TrialAnswered():
            return trial.but(stage=Stage.BETWEEN_STEPS if event.about == "plan" else Stage.DONE)
    return None


def _declared(trial: Trial, event: e.StepsDeclared) -> Trial:
    steps = trial.plan.steps
    at = next((index for index, step in enumerate(steps) if step.id == event.stage), len(steps))
    declared = trial.with_plan(Plan(steps=(*steps[:at], *event.steps, *steps[at + 1 :])))
    # The steps of a stage that the participant wrote or changed count as theirs too.
    reworked = dict(trial.reworked)
    if event.stage in reworked:
        reworked |= dict.fromkeys((step.id for step in event.steps), reworked.pop(event.stage))
    declared = unaided.after_declaring(declared, event)
    declared = declared.but(assigned=assigning.after_declaring(trial.assigned, event))
    return declared.in_revision().but(declarations=trial.declarations + 1, reworked=reworked)


def _edited(trial: Trial, event: e.PlanEdited) -> Trial:
    editor = EditorState(
        undo=event.undo,
        redo=event.redo,
        last_edit=(event.edit, event.step),
        has_split=trial.editor.has_split or event.edit == "split",
        edits=trial.editor.edits + 1,
        characters=trial.editor.characters + event.change.characters,
    )
    plan = event.change.applied_to(trial.plan)
    assigned = assigning.after_edit(trial.assigned, event, plan)
    return unaided.before_edit(trial, event, plan).with_plan(plan).but(editor=editor, assigned=assigned)


def _accepted(trial: Trial) -> Trial:
    # A search binds the assistant only if it was of this very plan.
    search = trial.search if trial.search and trial.search.plan == trial.plan else None
    return _with_changes_noted(trial).but(
        stage=Stage.BETWEEN_STEPS if trial.stage is Stage.REVISING else Stage.PLAN_QUESTIONS,
        search=search,
        editor=trial.editor.but(last_edit=None),
        baseline=None,
        own_revision=False,
    )


def _with_changes_noted(trial: Trial) -> Trial:
    """Notes how the plan now differs from what the assistant gave."""
    before = {step.id: step for step in (trial.baseline or trial.initial_plan).steps}
    after = {step.id: step for step in trial.plan.steps}
    reworked = {}
    for step_id in before | after | trial.reworked:
        given = trial.reworked.get(step_id, before.get(step_id))
        if _wording(given) != _wording(after.get(step_id)):
            reworked[step_id] = given
    order_before = [step_id for step_id in before if step_id in after]
    order_after = [step_id for step_id in after if step_id in before]
    # The first plan can be reopened, and is then compared with the same one again.
    reordered_earlier = trial.reordered and trial.baseline is not None
    return trial.but(reworked=reworked, reordered=order_before != order_after or reordered_earlier)


def _wording(step: Step | None) -> object:
    return step.wording if step else None


def _fold_search(trial: Trial, event: Event) -> Trial | None:
    if isinstance(event, e.SearchBegan):
        began = Search(steps=event.steps, since=len(trial.attempts), dry=event.dry)
        if trial.stage is not Stage.BETWEEN_STEPS:
            began = began.but(then=trial.stage, plan=trial.plan)
        return trial.but(search=began, searches=trial.searches + 1, stage=Stage.PROPOSING)
    search = trial.search
    if not search:
        return None
    match event:
        case e.CandidatesProposed():
            proposed = search.but(candidates=event.candidates, rounds=search.rounds + 1)
            return trial.but(search=proposed, stage=Stage.TRYING)
        case e.CandidatesTried():
            nodes = search.nodes + event.nodes
            grown = search.but(nodes=nodes, frontier=event.frontier, whole=event.whole, candidates=())
            return trial.but(search=grown, stage=Stage.PROPOSING if event.frontier else Stage.JUDGING)
        case e.BranchChosen():
            reason = event.reason if event.by == "judge" else ""
            return trial.but(search=search.but(chosen=event.end, reason=reason), stage=search.then)
    return None


def _fold_execution(trial: Trial, event: Event) -> Trial | None:
    match event:
        case e.StepStarted(late=True):
            late_steps = (*trial.late_steps, event.step)
            return trial.but(step=event.step, late_steps=late_steps, stage=Stage.PREDICTING)
        case e.StepStarted():
            return trial.but(step=event.step, stage=Stage.PREDICTING)
        case e.ActionPredicted():
            return trial.with_attempt("assistant", event.prediction, Stage.DECIDING)
        case e.ActionApproved():
            return trial.but(stage=Stage.RUNNING)
        case e.ActionRan():
            return trial.but(
                attempts=trial.attempts_with_newest(outcome=event.outcome, as_suggested=event.as_suggested),
                world=event.world or trial.world,
                world_before_action=trial.world if event.world else None,
                stage=Stage.REVIEWING,
            )
        case e.StepFinished():
            attempts = trial.attempts_with_newest(fate="skipped" if event.skipped else "kept")
            return trial.but(attempts=attempts, world_before_action=None, stage=Stage.BETWEEN_STEPS)
        case e.ExecutionFinished():
            return trial.but(step=None, finish=event.reason, stage=Stage.SCORING)
        case e.TrialScored():
            return trial.but(scores=event.scores, stage=Stage.EXECUTION_QUESTIONS)
    return None


def _fold_objection(trial: Trial, event: Event) -> Trial | None:
    match event:
        case e.PredictionRefused():
            return trial.with_newest(fate="refused").but(stage=Stage.PREDICTING)
        case e.FeedbackGiven():
            return trial.with_newest(fate="replaced", comment=event.comment).but(stage=Stage.PREDICTING)
        case e.ActionSpecified():
            specified = Prediction(kind="action", call=event.call)
            replaced = trial.with_newest(fate="replaced")
            return replaced.with_attempt("participant", specified, Stage.RUNNING)
        case e.StepRetried():
            stays = trial.world_before_action is not None and event.world is None
            return trial.with_newest(fate="stayed" if stays else "undone", comment=event.comment).but(
                world=event.world or trial.world, world_before_action=None, stage=Stage.PREDICTING
            )
    return None
