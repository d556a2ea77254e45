"""Turns a draft that still has the blank study's task into a study of stimuli."""

from app.domain.base import Refused
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.usecases.authoring import arranging
from app.usecases.authoring.blank import blank_study
from app.usecases.authoring.drafts import data_of, revise, study_from_form
from app.usecases.authoring.stimuli.setting_up import instructions_for
from app.usecases.installation import Installation


def has_only_example_task(study: Study) -> bool:
    """Whether its one task is the blank study's, unchanged, so that nothing of the researcher's is in it."""
    example = blank_study().tasks
    if [task.id for task in study.all_tasks] != [task.id for task in example]:
        return False
    return [task.model_dump() for task in study.tasks] == [task.model_dump() for task in example]


def replace_example_task(installation: Installation, slug: str, who: str) -> None:
    """The stimuli take the task's page, unless they have one. Instructions change only if nobody has."""
    blank = blank_study()

    def change(draft: Study) -> Study:
        if not has_only_example_task(draft):
            raise Refused("The draft no longer has just the example task.")
        own = instructions_for(draft.stimuli)
        pages = [own if page == blank.pages[0] else page for page in draft.pages]
        data = data_of(draft.but(pages=tuple(pages)))
        data.update(tasks=[], task_draw=None)
        if draft.stimulus_pools:
            arranging.remove(data, _place_of_tasks(draft))
        else:
            page = arranging.page_at(data, _place_of_tasks(draft))
            del page["count"]
            page.update(StimuliPage().model_dump(mode="json", exclude={"when"}))
        if draft.settings.execution == blank.settings.execution:
            data["settings"]["execution"] = Settings().execution
        return study_from_form(installation, data)

    revise(installation, slug, who, "Put the stimuli in place of the example task", change)


def _place_of_tasks(study: Study) -> arranging.Place:
    return next(placed.place for placed in study.outline if placed.page.kind == "tasks")
