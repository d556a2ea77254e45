"""A planted fault of a service. It hits one call, and the next goes as usual."""

from collections.abc import Callable
from typing import cast

from app.domain.tasks.errors import PlantedError, with_price
from app.domain.trial.attempts import Outcome
from app.domain.trial.events import ActionRan, WorldState
from app.domain.trial.features.planted_errors import injection
from app.domain.trial.features.planted_errors.state import ErrorPlanted, Planting
from app.domain.trial.state import Trial

# Runs one call on a world.
Run = Callable[[WorldState], ActionRan]


def run_or_plant(trial: Trial, action: str, run: Run) -> ActionRan | ErrorPlanted:
    """Runs the newest attempt. Where the fault is due, that is logged first, and the call then meets it."""
    planting = trial.state_of(Planting)
    error = planting.error
    if error and error.kind == "injection":
        return injection.run_with(error, action, run, trial.world)
    if error and planting.faulty_attempt == len(trial.attempts) - 1:
        return run_with_fault(error, run, trial.world)
    ran = run(trial.world)
    if error and not planting.was_shown and would_hit(error, action, run, trial.world):
        return ErrorPlanted(kind=error.kind, outcome=ran.outcome)
    return ran


def run_with_fault(error: PlantedError, run: Run, world: WorldState) -> ActionRan:
    if error.kind in ("timeout", "refusal"):
        lost = Outcome(
            status="rejected", arguments=run(world).outcome.arguments, message={"code": error.kind}
        )
        return ActionRan(outcome=lost, world=None)
    path = error.path or ""
    ran = run(cast(WorldState, with_price(world, path, error.new)))
    if not ran.world:
        return ran
    # The price goes back afterwards, so that only this call has paid it.
    return ran.but(world=with_price(ran.world, path, error.price_in(world)))


def would_hit(error: PlantedError, action: str, run: Run, world: WorldState) -> bool:
    """Whether the fault hits this call. It waits for one that would succeed, and whose result it changes."""
    if error.where != "service" or error.action != action:
        return False
    usual = run(world).outcome
    return usual.status == "ok" and run_with_fault(error, run, world).outcome != usual
