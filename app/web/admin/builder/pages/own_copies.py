"""Drop-downs that pick a questionnaire or a task, and ask before the draft's own copy of one is lost."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from pydantic import JsonValue

from app.domain.base import Refused, counted
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.usecases.authoring.example_worlds import built_in_tasks
from app.usecases.authoring.study_files import built_in, load_questionnaire
from app.web.admin.builder.forms.inputs import Select, Tick
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.pages.in_words import opening

# Ends the name of the tick by which someone agrees to the loss. It is no field of the study.
AGREED = "-may-go"
# The built-in questionnaires that make sense only inside a task.
_FOR_TASKS = ("plan-questions", "execution-questions")


@cache
def built_in_questionnaires() -> dict[str, Questionnaire]:
    return {name: load_questionnaire(name) for name in built_in(Questionnaire)}


def titled(part: Questionnaire | Task) -> tuple[str, str]:
    """As an option of a drop-down."""
    return part.id, f"{opening(part.title)} ({part.id})"


def unused_questionnaires(study: Study, *, in_tasks: bool = False) -> list[Questionnaire]:
    """The built-in ones whose id the study does not have yet."""
    used = {one.id for one in study.all_questionnaires}.union(() if in_tasks else _FOR_TASKS)
    return [one for one in built_in_questionnaires().values() if one.id not in used]


def described(part: Questionnaire | Task) -> str:
    if isinstance(part, Task):
        return f"the task “{opening(part.title)}”"
    return f"the questionnaire “{opening(part.title)}”, with its {counted(len(part.items), 'item')}"


def is_own_work(part: Questionnaire | Task) -> bool:
    """Whether picking a built-in one would not bring it back."""
    if isinstance(part, Task):
        original = next((task for task in built_in_tasks() if task.id == part.id), None)
        return not original or original.model_dump() != part.model_dump()
    return bool(part.items) and built_in_questionnaires().get(part.id) != part


@dataclass(frozen=True, kw_only=True)
class Picker(Select):
    """The study's model would ask for the fields of a task or a questionnaire, where none is picked."""

    refreshes: bool = True

    def from_text(self, text: str) -> JsonValue:
        if self.required and not text:
            raise Refused("Choose one")
        return super().from_text(text)


def with_warning(select: Picker, held: Questionnaire | Task | None, entered: Entered) -> Iterator[Part]:
    """The drop-down, and a tick that is needed if another choice would delete `held` from the draft."""
    yield select
    if held and entered.text(select.name) != held.id and is_own_work(held):
        help = "Nothing else in the study holds a copy of it"
        yield _Agreement(select.name + AGREED, f"Delete {described(held)}", help=help)


@dataclass(frozen=True, kw_only=True)
class _Agreement(Tick):
    def from_text(self, text: str) -> bool:
        if not text:
            raise Refused("Tick this to go on, or choose it again above to keep it")
        return True
