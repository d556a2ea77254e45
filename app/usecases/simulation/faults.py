"""A planted fault of a service. It strikes one call, and the next goes as usual."""

from collections.abc import Callable
from typing import cast

from app.domain.participation import events as e
from app.domain.tasks.errors import PlantedError, with_price

Run = Callable[[e.WorldState], e.ActionRan]
_MESSAGES = {
    "timeout": "The service did not answer in time.",
    "refusal": "The service declined this request. It may work if it is tried again.",
}


def faulty(error: PlantedError, run: Run, world: e.WorldState) -> e.ActionRan:
    if error.kind in _MESSAGES:
        lost = {"status": "rejected", "message": _MESSAGES[error.kind], "details": {}, "rows": ()}
        return e.ActionRan(outcome=run(world).outcome.but(**lost), world=None)
    ran = run(cast(e.WorldState, with_price(world, error.path or "", error.new)))
    # The price goes back afterwards, so that only this call has paid it.
    return ran.but(world=ran.world and with_price(ran.world, error.path or "", error.price_in(world)))


def would_strike(error: PlantedError, action: str, run: Run, world: e.WorldState) -> bool:
    """A fault waits for a call that would have succeeded, and whose result it changes."""
    if error.where != "service" or error.action != action:
        return False
    usual = run(world).outcome
    return usual.status == "ok" and faulty(error, run, world).outcome != usual
