"""The parts of a trial in which the participant steers: a dry run, revising, going back and ending."""

from app.domain.participation import commands as c
from app.domain.participation import events as e
from app.domain.participation.pages.page import Recall
from app.domain.participation.route import RoutePage
from app.domain.trial.modes import OPEN_ENDED
from app.domain.trial.state import Trial


def may_revise(stop: RoutePage, trial: Trial) -> bool:
    return trial.stage == "previewing" or (
        stop.settings.revise_plan and trial.stage in ("deciding", "reviewing")
    )


def may_end(trial: Trial) -> bool:
    """Where no plan marks the end, the assistant could go on offering what they do not want."""
    return trial.mode in OPEN_ENDED and trial.stage in ("revising", "deciding", "reviewing")


def earlier_steps(stop: RoutePage, trial: Trial) -> list[int]:
    """Those that they may go back to. Going back takes actions back, so the study must allow that."""
    allowed = (
        stop.settings.revise_plan
        and stop.settings.retry_restores_world
        and trial.stage in ("deciding", "reviewing")
    )
    return [step for step in trial.begun if step != trial.step] if allowed else []


def decide(
    stop: RoutePage, trial: Trial, command: c.Command, seq: int, recall: Recall
) -> list[e.Event] | None:
    match command:
        case c.Press(do="accept_run" | "step_through") if trial.stage == "previewing":
            return [e.DryRunJudged(accepted=command.do == "accept_run")]
        case c.Press(do="revise") if may_revise(stop, trial):
            if trial.stage == "reviewing":
                return [e.StepFinished(by="participant"), e.RevisionBegan()]
            return [e.RevisionBegan()]
        case c.Press(do="end_task") if may_end(trial):
            return [_closed(trial), e.ExecutionFinished(reason="participant")]
        case c.Press(do="preview") if (
            trial.stage in ("editing", "revising") and stop.settings.preview_actions and trial.remaining
        ):
            return [dry_run(stop, trial)]
        case c.Back(step=step) if step in earlier_steps(stop, trial):
            return [e.WentBack(step=step, world=_world_before(step, seq, recall))]
    return None


def follow(stop: RoutePage, trial: Trial) -> e.Event | None:
    """A dry run comes first where the plan is edited with a preview, and before anything runs."""
    settings, tree = stop.settings, trial.search
    if trial.stage in ("editing", "revising"):
        return dry_run(stop, trial) if settings.preview_actions and not tree and trial.remaining else None
    if not (settings.simulate_first and trial.remaining) or len(trial.begun) >= settings.step_budget:
        return None
    if not tree:
        return dry_run(stop, trial) if trial.mode == "predefined" else None
    return None if tree.offered else e.DryRunOffered()


def dry_run(stop: RoutePage, trial: Trial) -> e.SearchBegan:
    return e.SearchBegan(
        steps=tuple(step.id for step in trial.remaining[: stop.settings.step_budget]), dry=True
    )


def _closed(trial: Trial) -> e.Event:
    """An action that has run is kept, and one that has not is skipped."""
    if trial.stage == "revising":
        return e.PlanAccepted(by="participant")
    return e.StepFinished(by="participant", skipped=trial.stage == "deciding")


def _world_before(step: int, seq: int, recall: Recall) -> e.WorldState:
    """From the log, so that the state need not hold a world for every step."""
    earlier = map(recall, range(seq, 0, -1))
    next(each for each in earlier if isinstance(each, e.StepStarted) and each.step == step)
    kinds = (e.TrialStarted, e.ActionRan, e.StepRetried, e.WentBack)
    return next(each.world for each in earlier if isinstance(each, kinds) and each.world)
