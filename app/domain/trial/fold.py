"""How each event changes a trial."""

from collections.abc import Sequence

from app.domain.participation import events as e
from app.domain.plans.tree import Plan, Step
from app.domain.trial import unaided
from app.domain.trial.attempts import Attempt, Prediction
from app.domain.trial.search import Search
from app.domain.trial.state import Trial


def start(event: e.TrialStarted) -> Trial:
    trial = Trial(task=event.task, position=event.position, mistake=event.mistake, world=event.world)
    first = "asking" if event.open else "routing" if event.mode == "routed" else "planning"
    return trial.but(
        stage=first, mode=event.mode, enforced=event.enforced, error=event.error, writing=event.writing
    )


def apply(trial: Trial, event: e.Event) -> Trial:
    if isinstance(event, e.Reply) and event.llm_call:
        trial = trial.but(calls=trial.calls + 1)
    return (
        _executed(trial, event)
        or _planned(trial, event)
        or _searched(trial, event)
        or _steered(trial, event)
        or _staged(trial, event)
        or trial
    )


def _planned(trial: Trial, event: e.Event) -> Trial | None:
    match event:
        case e.RequestWritten():
            return trial.but(request=event.request, stage="routing" if trial.mode == "routed" else "planning")
        case e.ModeDeclared():
            return trial.but(
                mode=event.mode, mode_reason=event.reason * (event.source == "model"), stage="planning"
            )
        case e.PlanUnreadable():
            return trial.but(unreadable_plans=trial.unreadable_plans + 1)
        case e.PlanProposed():
            return trial.with_plan(event.plan).but(
                initial_plan=event.plan, stage="editing" if event.plan.steps else "between_steps"
            )
        case e.StepsWanted():
            return trial.but(step=None, unreadable_plans=0, stage="declaring")
        case e.StepsDeclared():
            steps = trial.plan.steps
            at = next((index for index, step in enumerate(steps) if step.id == event.stage), len(steps))
            declared = trial.with_plan(Plan(steps=(*steps[:at], *event.steps, *steps[at + 1 :])))
            return _revising(unaided.after_declaring(declared, event)).but(
                declarations=trial.declarations + 1, reworked=_handed_down(trial, event)
            )
        case e.PlanEdited():
            edited = unaided.before_edit(trial, event).with_plan(event.after)
            return edited.but(
                undo=event.undo,
                redo=event.redo,
                last_edit=(event.edit, event.step),
                has_split=trial.has_split or event.edit == "split",
            )
        case e.PlanAccepted():
            # A preview binds the assistant only if it was of this very plan.
            preview = trial.search if trial.search and trial.search.plan == trial.plan else None
            stage = "between_steps" if trial.stage == "revising" else "plan_questions"
            return _reworked(trial).but(
                stage=stage, search=preview, last_edit=None, baseline=None, own_revision=False
            )
        case e.PlanReopened():
            return trial.but(stage="editing")
        case e.TrialAnswered():
            return trial.but(stage="between_steps" if event.about == "plan" else "done")
    return None


def _reworked(trial: Trial) -> Trial:
    """Notes how the plan now differs from what the assistant gave."""
    before = {step.id: step for step in (trial.baseline or trial.initial_plan).steps}
    after = {step.id: step for step in trial.plan.steps}
    reworked = {}
    for each in before | after | trial.reworked:
        given, now = trial.reworked.get(each, before.get(each)), after.get(each)
        if (given and given.wording) != (now and now.wording):
            reworked[each] = given
    moved = [each for each in before if each in after] != [each for each in after if each in before]
    # The first plan can be reopened, and is then compared with the same one again.
    earlier = trial.reordered and trial.baseline is not None
    return trial.but(reworked=reworked, reordered=moved or earlier)


def _handed_down(trial: Trial, event: e.StepsDeclared) -> dict[int, Step | None]:
    """The steps of a stage that the participant wrote or changed count as theirs too."""
    reworked = dict(trial.reworked)
    if event.stage in reworked:
        reworked |= dict.fromkeys((step.id for step in event.steps), reworked.pop(event.stage))
    return reworked


def _revising(trial: Trial) -> Trial:
    """Undo must not reach back to before steps that have run since."""
    return trial.but(stage="revising", step=None, search=None, baseline=trial.plan, undo=None, redo=None)


def _searched(trial: Trial, event: e.Event) -> Trial | None:
    match event, trial.search:
        case e.SearchBegan(steps=steps, dry=dry), _:
            new = Search(steps=steps, since=len(trial.attempts), dry=dry).but(then=trial.stage)
            return trial.but(
                search=new if new.then == "between_steps" else new.but(plan=trial.plan), stage="proposing"
            )
        case e.CandidatesProposed(candidates=candidates), Search() as search:
            return trial.but(
                search=search.but(candidates=candidates, rounds=search.rounds + 1), stage="trying"
            )
        case e.CandidatesTried(nodes=nodes, frontier=frontier, whole=whole), Search() as search:
            grown = search.but(nodes=search.nodes + nodes, frontier=frontier, whole=whole, candidates=())
            return trial.but(search=grown, stage="proposing" if frontier else "judging")
        case e.BranchChosen(end=end, by=by, reason=reason), Search() as search:
            chosen = search.but(chosen=end, reason=reason if by == "judge" else "")
            return trial.but(search=chosen, stage=search.then)
        case e.DryRunOffered(), Search() as search:
            return trial.but(search=search.but(offered=True), step=None, stage="previewing")
        case e.DryRunJudged(accepted=accepted), Search() as search:
            return trial.but(search=search.but(accepted=accepted), stage="between_steps")
    return None


def _steered(trial: Trial, event: e.Event) -> Trial | None:
    match event:
        case e.RevisionBegan():
            undecided = [trial.step] if trial.stage == "deciding" else []
            return _revising(_voided(unaided.before_revising(trial), undecided)).but(
                own_revision=True, judged=trial.judged or trial.plan
            )
        case e.WentBack():
            again = _voided(trial, [*trial.begun[trial.begun.index(event.step) :]])
            return again.but(world=event.world, world_before_action=None, step=None, stage="between_steps")
        case e.GuessWanted():
            return trial.but(stage="guessing")
        case e.GuessMade():
            return trial.but(guesses=trial.guesses | {trial.step: event.call}, stage="predicting")
    return None


def _voided(trial: Trial, steps: list[int | None]) -> Trial:
    def void(attempt: Attempt) -> Attempt:
        standing = attempt.fate in ("open", "kept")
        return attempt.but(
            void=True, fate=("undone" if attempt.outcome else "replaced") if standing else attempt.fate
        )

    return trial.but(attempts=tuple(void(each) if each.step in steps else each for each in trial.attempts))


def _staged(trial: Trial, event: e.Event) -> Trial | None:
    """What the study adds to the assistant's work: marks, planted errors and feedback."""
    match event:
        case e.SampleWanted():
            return trial.but(stage="sampling")
        case e.SampleDrawn():
            return trial.but(samples=(*trial.samples, event.agrees), stage="deciding")
        case e.CertaintyFound():
            return trial.with_last(certainty=event.certainty).but(samples=())
        case e.ErrorPlanted(plan=Plan() as plan):
            return trial.but(struck=True, plan=plan, initial_plan=plan, unflawed=trial.plan)
        case e.ErrorPlanted(predictions=()):
            return trial.but(struck=True, struck_attempt=len(trial.attempts) - 1)
        case e.ErrorPlanted() if trial.stage == "trying" and trial.search:
            struck = _struck(trial, event, trial.search.candidates)
            if not trial.struck and trial.search.dry:
                struck = struck.but(attempts_before_dry_error=len(trial.attempts))
            return struck.but(search=trial.search.but(candidates=event.predictions))
        case e.ErrorPlanted():
            struck = _struck(trial, event, [trial.attempts[-1].prediction])
            return struck.with_last(prediction=event.predictions[0])
        case e.OutcomeShown():
            return trial.but(stage="outcome")
    return None


def _struck(trial: Trial, event: e.ErrorPlanted, own: Sequence[Prediction]) -> Trial:
    swaps = [
        (wrong.call, right.call)
        for wrong, right in zip(event.predictions, own, strict=True)
        if wrong != right and wrong.call and right.call
    ]
    displaced = (*swaps, *(each for each in trial.displaced if each not in swaps))
    return trial.but(struck=True, struck_step=trial.struck_step or event.step, displaced=displaced)


def _executed(trial: Trial, event: e.Event) -> Trial | None:
    match event:
        case e.StepStarted():
            return trial.but(step=event.step, stage="predicting")
        case e.ActionPredicted():
            return trial.with_new("assistant", event.prediction).but(stage="deciding")
        case e.PredictionRefused():
            return trial.with_last(fate="refused").but(stage="predicting")
        case e.ActionApproved():
            return trial.but(stage="running")
        case e.FeedbackGiven():
            return trial.with_last(fate="replaced", comment=event.comment).but(stage="predicting")
        case e.ActionSpecified():
            specified = Prediction(kind="action", call=event.call)
            return trial.with_last(fate="replaced").with_new("participant", specified).but(stage="running")
        case e.ActionRan():
            return trial.with_last(outcome=event.outcome, as_suggested=event.as_suggested).but(
                world=event.world or trial.world,
                world_before_action=trial.world if event.world else None,
                stage="reviewing",
            )
        case e.StepRetried():
            stays = trial.world_before_action is not None and event.world is None
            retried = trial.with_last(fate="stayed" if stays else "undone", comment=event.comment)
            return retried.but(world=event.world or trial.world, world_before_action=None, stage="predicting")
        case e.StepFinished():
            finished = trial.with_last(fate="skipped" if event.skipped else "kept")
            return finished.but(world_before_action=None, stage="between_steps")
        case e.ExecutionFinished():
            return trial.but(step=None, finish=event.reason, stage="scoring")
        case e.TrialScored():
            return trial.but(scores=event.scores, stage="execution_questions")
    return None
