"""The spots of a study to which a preview can jump, and the keys that name them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from app.domain.participation.pages.comparisons import ComparisonsPage
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.questions import QuestionsPage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.trials import PracticePage
from app.domain.participation.route_so_far import order_key
from app.domain.study.definition import Study
from app.domain.study.labels import told_apart
from app.domain.study.outline import PlacedPage
from app.domain.study.plain_text import plain
from app.domain.trial.stages import Stage
from app.usecases.materials.notes import title_of

CONSENT, DEBRIEF = "consent", "debrief"
_LONGEST_OPENING = 50


@dataclass(frozen=True)
class Spot:
    """The consent, the ending, a page, or one task, stimulus or question."""

    key: str
    label: str
    # The pages of the study file at which it can come.
    pages: tuple[PlacedPage, ...] = ()
    task_id: str = ""
    stimulus_id: str = ""
    question_id: str = ""
    # The stage of a task that shows what was asked for.
    stage: Stage | None = None

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]

    @property
    def is_for_everyone(self) -> bool:
        return self.key in (CONSENT, DEBRIEF)


def spots_of(study: Study) -> Iterator[Spot]:
    """The pages in the order of the study file, and then the tasks, the stimuli and the questions."""
    shown = [placed for placed in study.outline if not placed.page.inner_pages]
    yield Spot(CONSENT, "Consent")
    for placed in shown:
        number = order_key(placed.location, 0)
        yield Spot(f"page:{number}", f"{number}. {plain(title_of(placed.page))}", (placed,))
    yield Spot(DEBRIEF, "Ending and debriefing")

    with_tasks = tuple(placed for placed in shown if placed.page.holds_a_task)
    titles = told_apart({task.id: plain(task.title) for task in study.tasks})
    for task in study.tasks:
        yield Spot(f"task:{task.id}", titles[task.id], with_tasks, task_id=task.id)
    comparing = tuple(placed for placed in shown if isinstance(placed.page, ComparisonsPage))
    for task in study.tasks if comparing else ():
        if task.rival_plans:
            yield Spot(f"comparison:{task.id}", titles[task.id], comparing, task_id=task.id)
    pools = [(pool.placed, pool.ids) for pool in study.stimulus_pools.values() if pool.places]
    for name, stimulus in study.stimulus.items():
        drawing = tuple(placed for placed, ids in pools if name in ids)
        yield Spot(f"stimulus:{name}", _with_opening(name, stimulus.text), drawing, stimulus_id=name)
    asking = tuple(placed for placed in shown if isinstance(placed.page, QuestionsPage))
    for question in study.questions:
        if asking and len(question.plans) > 1:
            label = _with_opening(question.id, question.question)
            yield Spot(f"question:{question.id}", label, asking, question_id=question.id)


def _with_opening(name: str, text: str) -> str:
    """There may be thousands, so their Markdown is not parsed."""
    opening = text if len(text) <= _LONGEST_OPENING else f"{text[:_LONGEST_OPENING]}…"
    return f"{name}: {opening}" if opening else name


def find_spot(study: Study, key: str) -> Spot | None:
    """The spot with this key, or the one that stands for it.

    Besides the keys of `spots_of`, it takes "" for the start, `tasks` for the first task, `questionnaire:ID`,
    a practice task's `task:ID`, and the `page:N` of a block or a group.
    """
    spots = list(spots_of(study))
    if exact := next((spot for spot in spots if spot.key == (key or CONSENT)), None):
        return exact
    kind, _, name = key.partition(":")
    stage = None
    if kind == "questionnaire" and name == study.plan_questions.id:
        key, stage = "tasks", Stage.PLAN_QUESTIONS
    elif kind == "questionnaire" and name == study.execution_questions.id:
        key, stage = "tasks", Stage.EXECUTION_QUESTIONS
    pages = (spot for spot in spots if spot.kind == "page")
    found = next((spot for spot in pages if _stands_for(spot, key)), None)
    return found and replace(found, stage=stage)


def _stands_for(spot: Spot, key: str) -> bool:
    match spot.pages[0].page:
        case QuestionnairePage(questionnaire=asked) | StimuliPage(questionnaire=asked) if asked:
            other_key = f"questionnaire:{asked.id}"
        case PracticePage(task=task):
            other_key = f"task:{task.id}"
        case page:
            other_key = "tasks" if page.holds_a_task else ""
    return key == other_key or spot.key.startswith(f"{key}.")


def after_edit(key: str, before: Study, after: Study) -> str:
    """The key of the same thing once a form is applied, which may have renamed it or only now made it."""
    kind, _, name = key.partition(":")
    old, new = _ids(before, kind), _ids(after, kind)
    added = [one for one in new if one not in old]
    return f"{kind}:{added[0]}" if added and name not in new else key


def _ids(study: Study, kind: str) -> list[str]:
    if kind == "questionnaire":
        return [questionnaire.id for questionnaire in study.all_questionnaires]
    return list(study.task) if kind == "task" else []
