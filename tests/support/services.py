"""Calls the simulated services, in the worlds of the built-in tasks."""

from app.domain.tasks.task import Call
from tests.support.studies import ROOT, WORLDS, task

TASKS = sorted(file.stem for file in (ROOT / "tasks").glob("*.yaml"))


def last_call(name, index, **arguments):
    """Runs the reference up to a call, and that call with other arguments."""
    chosen = task(name)
    world = chosen.starting_world
    for call in chosen.reference[:index]:
        world = WORLDS.run(chosen, call, world).world or world
    call = chosen.reference[index]
    return WORLDS.run(chosen, Call(action=call.action, arguments=call.arguments | arguments), world)


class Visit:
    """Calls a task's service, starting from the world after the first `steps` calls of its reference."""

    def __init__(self, name, steps=0):
        self.task, self.world = task(name), task(name).starting_world
        for call in self.task.reference[:steps]:
            self(call.action, **call.arguments)

    def __call__(self, action, **arguments):
        reply = WORLDS.gateway.call(self.task.service, action, arguments, self.world)
        self.world = reply.world or self.world
        return reply.receipt

    @property
    def facts(self):
        return WORLDS.facts(self.task, self.world)
