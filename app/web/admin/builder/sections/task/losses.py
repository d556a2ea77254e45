"""What a task has that saving its form would remove, since a choice has put those fields out of view."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.study.plain_text import joined
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.task.plans import WRITES_PLAN
from app.web.admin.builder.sections.task.script import WRITES_SCRIPT

_OF_A_SCORED_TASK = {
    "reference": "right outcome",
    "plan": "plan",
    "script": "script",
    "look_ups": "required look-ups",
    "other_plans": "other plans",
    "stages": "stages",
}
_OF_A_SERVICE = {
    "world": "world",
    **_OF_A_SCORED_TASK,
    "errors": "errors to plant",
    "checkpoints": "checkpoints",
    "action_risks": "risks of actions",
    "uncertain": "uncertain actions",
    "messages": "messages",
}


class Loss(NamedTuple):
    parts: str
    cause: str

    @property
    def before_saving(self) -> str:
        return f"Saving removes the {self.parts} that this task had, since {self.cause}."

    @property
    def after_saving(self) -> str:
        return f"Removed, since {self.cause}: the {self.parts} that the task had. Undo takes this back."


def losses(stored: JsonObject, form: Entered) -> Iterator[Loss]:
    """`stored` is the task as its form opened with it."""
    if not stored.get("id") or not form.text("service"):
        return
    if form.text("service") != stored["service"]:
        yield from _loss(stored, _OF_A_SERVICE, "it is on another service now")
    elif form.is_ticked("open") and not stored["open"]:
        yield from _loss(stored, _OF_A_SCORED_TASK, "it is an open request now")
    elif not form.is_ticked("open"):
        for tick, name in ((WRITES_PLAN, "plan"), (WRITES_SCRIPT, "script")):
            if form.is_ticked(tick.name) and stored.get(tick.name) is False:
                yield from _loss(stored, {name: name}, f"“{tick.label}” is ticked")


def _loss(stored: JsonObject, words: dict[str, str], cause: str) -> Iterator[Loss]:
    if held := [word for name, word in words.items() if _holds_anything(stored.get(name))]:
        yield Loss(joined(held, len(held)), cause)


def _holds_anything(value: object) -> bool:
    """A task without a script has one whose fields are all empty."""
    return any(value.values()) if isinstance(value, dict) else bool(value)
