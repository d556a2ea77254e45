"""Says in a line what happened after each frame of a replay."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from app.domain.events import Event, Narration
from app.domain.plans.differences import Marked, plan_difference
from app.domain.question_tasks.runs import ResultWritten
from app.domain.trial.events import PlanEdited, Reply
from app.usecases.fieldwork.replay import Frame

# The word at which a narration names an action.
_ACTION = re.compile(r"(?:(?<=suggested )|(?<=^Specified )|(?<=^Ran )|(?<=^Chose ))\w+")


class Caption(NamedTuple):
    what: str
    words: str = ""
    # The lines of the plan that an edit changed.
    difference: tuple[Marked, ...] = ()
    # For a model's reply: pinned, edited or live.
    origin: str = ""


def narrate(frame: Frame) -> Caption:
    cause = _cause(frame.then)
    narration = cause.narrate() if cause else None
    caption = Caption(*(narration or Narration("Went no further")))
    if isinstance(cause, Reply) and cause.llm_call:
        return caption._replace(origin=cause.origin or "live")
    if isinstance(cause, PlanEdited) and frame.state.trial:
        before = frame.state.trial.plan
        lines = plan_difference(before, cause.change.applied_to(before))
        changed = (line for line in lines if line.mark != "same")
        return caption._replace(difference=tuple(changed))
    return caption


def with_titles(caption: Caption, titles: Mapping[str, str]) -> Caption:
    """The caption with each action under the title that the participant saw. `titles` is by their names."""
    what = _ACTION.sub(
        lambda found: f"“{titles[found[0]]}”" if found[0] in titles else found[0], caption.what
    )
    return caption._replace(what=what)


def _cause(events: list[Event]) -> Event | None:
    """The event that tells a click best: as a rule the first, after any boxes that were saved on the way."""
    telling = [event for event in events if event.explains_click]
    substantial = [event for event in events if not isinstance(event, ResultWritten)]
    return next(iter(telling + substantial + events), None)
