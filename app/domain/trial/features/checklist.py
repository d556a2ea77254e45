"""The checklist with which someone holds a plan or a result against each requirement of the request."""

import re
from functools import lru_cache

from app.domain.questionnaires.items.choice import ChoiceItem
from app.domain.questionnaires.items.item import Item, Option
from app.domain.tasks.task import Task

# No study's own item can have a hyphen in its id.
PREFIX = "requirement-"
MOST = 12
_OPTIONS = (
    Option(value="met", label="Yes"),
    Option(value="not_met", label="No"),
    Option(value="unsure", label="I cannot tell"),
)


def items(task: Task, request: str | None, about: str) -> tuple[Item, ...]:
    listed = task.requirements if not request else ()
    return _items(listed or tuple(re.split(r"(?<=[.!?])\s+", request or task.request)[:MOST]), about)


@lru_cache(maxsize=256)
def _items(listed: tuple[str, ...], about: str) -> tuple[Item, ...]:
    question = "Does the plan cover this?" if about == "plan" else "Was this done?"
    return tuple(
        ChoiceItem(id="requirement", text=f"{question} “{text}”", options=_OPTIONS).but(
            id=f"{PREFIX}{about}-{number}"
        )
        for number, text in enumerate(listed, 1)
    )
