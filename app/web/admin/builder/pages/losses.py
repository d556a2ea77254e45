"""What would go from the draft with a page, in words."""

from collections.abc import Iterable, Iterator

from app.domain.base import counted
from app.domain.participation.page import Page
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.text import TextPage
from app.domain.participation.pages.trials import PracticePage, TrialPage
from app.domain.study.definition import Study
from app.domain.study.outline import PlacedPage
from app.domain.study.plain_text import joined
from app.usecases.authoring.arranging import number_of
from app.web.admin.builder.pages.in_words import opening, page_name
from app.web.admin.builder.pages.own_copies import described
from app.web.admin.builder.pages.places import page_numbered

_MOST_NAMED = 5


def losses(study: Study, removed: PlacedPage) -> Iterator[str]:
    going = [placed for placed in study.outline if placed.place[: len(removed.place)] == removed.place]
    staying = [placed.page for placed in study.outline if placed not in going]
    for page in (placed.page for placed in going if not placed.page.inner_pages):
        if isinstance(page, QuestionnairePage):
            yield described(page.questionnaire)
        elif isinstance(page, PracticePage):
            yield described(page.task)
        elif isinstance(page, TextPage):
            yield f"the page “{page_name(page)}”, with {counted(len(page.sections), 'passage')} of text"
        elif page.holds_a_task and study.tasks and not any(other.holds_a_task for other in staying):
            titles = joined((f"“{opening(task.title)}”" for task in study.tasks), _MOST_NAMED)
            yield f"all of the study's tasks, with any changes that you made to them: {titles}"
        elif isinstance(page, StimuliPage) and page.questionnaire and not _is_asked(page, staying):
            yield described(page.questionnaire)
        else:
            yield f"the settings of the page “{page_name(page)}”"
    if _has_trials(study.all_pages) and not _has_trials(staying):
        items = sum(len(asked.items) for asked in study.trial_questionnaires)
        if items:
            yield f"the questions in every task, with their {counted(items, 'item')}"
    holder = page_numbered(study, number_of(removed.place[:-1]))
    if holder and len(holder.page.inner_pages) == 1:
        yield f"the {holder.page.kind} around it, which holds nothing else"


def _has_trials(pages: Iterable[Page]) -> bool:
    return any(isinstance(page, TrialPage) for page in pages)


def _is_asked(page: StimuliPage, others: list[Page]) -> bool:
    return any(isinstance(one, StimuliPage) and one.questionnaire == page.questionnaire for one in others)
