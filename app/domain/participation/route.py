"""The pages that one participant goes through, each with the settings that hold on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Literal

from app.domain.participation.page_models import Page
from app.domain.participation.state import State
from app.domain.question_tasks.question import Question
from app.domain.questionnaires.items.item import Item
from app.domain.settings import Settings
from app.domain.study.assignment import Slot, draw_questions
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.domain.values import Levels


@dataclass(frozen=True)
class RoutePage:
    """One page on a participant's route. `levels` has one entry on a trial, and one per trial elsewhere."""

    study: Study
    definition: Page
    name: str
    levels: tuple[Levels, ...]
    task_id: str = ""
    position: int = 0
    question_id: str = ""
    # A page of questions or of comparisons has several stops, and so many `of` each kind.
    part: Literal["comparison", "attempt"] | None = None
    of: int = 0

    @property
    def kind(self) -> str:
        return self.part or self.definition.kind

    @property
    def question(self) -> Question:
        return self.study.question[self.question_id]

    @property
    def task(self) -> Task:
        return self.study.task[self.task_id]

    @cached_property
    def settings(self) -> Settings:
        return self.study.settings_for(self.levels[0])

    @property
    def plans_are_fixed(self) -> bool:
        """Practice plans always are, so that the hints fit them."""
        return not self.task.open and (
            self.settings.plan_source == "fixed" or self.definition.kind == "practice"
        )

    def applies(self, when: dict[str, Any]) -> bool:
        return not when or any(self.study.settings_for(levels).meets(when) for levels in self.levels)

    def asked(self, items: Iterable[Item]) -> list[Item]:
        return [item for item in items if self.applies(item.when) and item.position in (None, self.position)]


_PARTS: tuple[Literal["comparison", "attempt"], ...] = ("comparison", "attempt")


def route(study: Study, state: State) -> list[RoutePage]:
    levels = tuple(state.levels | slot.levels for slot in state.schedule) or (state.levels,)
    stops, slots, sitting = [], enumerate(state.schedule), 1
    for page in study.pages:
        if page.kind == "tasks":
            stops += [
                RoutePage(study, page, f"task {index + 1}", (levels[index],), slot.task, index + 1)
                for index, slot in islice(slots, page.count)
            ]
        elif page.kind == "break":
            stops.append(RoutePage(study, page, f"break {sitting}", levels, position=sitting))
            sitting += 1
        elif page.kind == "comparisons":
            rivals = [slot.task for slot in state.schedule if study.task[slot.task].rival_plans]
            stops += [
                RoutePage(
                    study, page, f"comparison {at}", levels, task, at, part="comparison", of=len(rivals)
                )
                for at, task in enumerate(rivals, 1)
            ]
        elif page.kind == "questions":
            stops += [
                RoutePage(
                    study,
                    page,
                    f"question {at}: {part}",
                    levels,
                    "",
                    at,
                    question,
                    part,
                    len(state.questions),
                )
                for at, question in enumerate(state.questions, 1)
                for part in _PARTS
                if (page.compare if part == "comparison" else page.follow)
            ]
        elif page.kind == "practice":
            stops.append(RoutePage(study, page, "practice", levels[:1], page.task.id))
        else:
            stops.append(
                RoutePage(study, page, page.title if page.kind == "text" else page.questionnaire.id, levels)
            )
    return stops


def page_names(study: Study) -> list[str]:
    """They are the same for everyone, since a trial's page is named for its position."""
    anyone = State(
        schedule=tuple(Slot(task=task.id, levels={}) for task in study.tasks),
        questions=draw_questions(study, 0),
    )
    return [stop.name for stop in route(study, anyone)]
