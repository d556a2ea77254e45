"""A study's pages as the overview lists them, for everyone or for one cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flask import url_for

from app.domain.participation.facts import Facts
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.trials import PracticePage, TasksPage
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study.labels import told_apart
from app.domain.study.outline import PlacedPage
from app.domain.study.rules_in_words import rule_in_words
from app.domain.study.ways import WAYS
from app.usecases.authoring.arranging import Place, number_of
from app.usecases.authoring.page_copies import KINDS_WITHOUT_COPIES
from app.web.admin.builder.editing import Link
from app.web.admin.builder.pages.in_words import opening, page_name, page_summary, questions_in
from app.web.admin.builder.pages.kinds import KINDS
from app.web.admin.builder.pages.places import pages_in
from app.web.admin.builder.sections.task_questions import MOMENTS

# A page's other tasks or stimuli are behind a link to their list.
_MOST_LISTED = 6


@dataclass(frozen=True, kw_only=True)
class Step:
    """A page, with the pages that it holds."""

    number: str
    # The number of the place after it.
    next_number: str
    kind: str
    name: str
    summary: str
    address: str
    # Who sees it, if that is not settled by what is known.
    only_if: str
    is_skipped: bool
    # Its tasks or stimuli, and the way to its other forms.
    contents: Sequence[Link]
    more: Sequence[Link]
    # The oversight and the questionnaires that come with each task or stimulus.
    with_each: Sequence[Link]
    inner: Sequence["Step"]
    # The places to which its arrows move it, or "" where it can go no further.
    above: str
    below: str
    can_be_copied: bool


@dataclass(frozen=True)
class Flow:
    slug: str
    facts: Facts

    def steps(self, holder: Place = ()) -> list[Step]:
        beside = pages_in(self.facts.study, holder)
        return [self._step(placed, len(beside)) for placed in beside]

    def _step(self, placed: PlacedPage, beside: int) -> Step:
        page, study = placed.page, self.facts.study
        *holder, own = placed.place
        inner = self.steps(placed.place) if page.inner_pages else []
        is_shown = self.facts.allow(page.when)
        # At either end of a block or a group, an arrow leads out of it.
        after_holder = (*holder[:-1], holder[-1] + 1) if holder else ()
        name, kind = page_name(page), KINDS[page.kind].name
        return Step(
            number=placed.number,
            next_number=number_of((*holder, own + 1)),
            kind="" if kind.lower() in name.lower() else kind,
            name=name,
            summary=page_summary(placed, self.facts),
            address=self._address(placed),
            only_if=rule_in_words(study, page.when) if is_shown is None else "",
            is_skipped=is_shown is False,
            contents=self._contents(placed),
            more=self._more(placed),
            with_each=self._with_each(placed),
            inner=inner,
            above=number_of((*holder, own - 1) if own > 1 else tuple(holder)),
            below=number_of((*holder, own + 2) if own < beside else after_holder),
            can_be_copied=page.kind not in KINDS_WITHOUT_COPIES and all(one.can_be_copied for one in inner),
        )

    def _url(self, endpoint: str, **values: Any) -> str:
        return url_for(f"admin.{endpoint}", slug=self.slug, **values)

    def _settings(self, placed: PlacedPage) -> str:
        return self._url("design.page.form", number=placed.number)

    def _address(self, placed: PlacedPage) -> str:
        """Where its name leads: to what is most often changed about it."""
        match page := placed.page:
            case QuestionnairePage():
                return self._url("design.questionnaire", name=page.questionnaire.id)
            case PracticePage():
                return self._url("design.task", name=page.task.id)
            case TasksPage():
                return self._url("design.section", name="tasks")
        return self._settings(placed)

    def _more(self, placed: PlacedPage) -> list[Link]:
        if placed.page.kind == "questions":
            return [Link("Question bank", self._url("texts.bank"))]
        if self._address(placed) == self._settings(placed):
            return []
        return [Link("Page settings", self._settings(placed))]

    def _lists_the_tasks(self, placed: PlacedPage) -> bool:
        """Several pages of tasks share the study's, so the first speaks for all."""
        return placed is next((one for one in self.facts.study.outline if one.page.holds_a_task), None)

    def _contents(self, placed: PlacedPage) -> list[Link]:
        study = self.facts.study
        if self._lists_the_tasks(placed):
            tasks = [task for task in study.tasks if self.facts.allow(task.when) is not False]
            titles = told_apart({task.id: opening(task.title) for task in tasks[:_MOST_LISTED]})
            links = [Link(title, self._url("design.task", name=name)) for name, title in titles.items()]
            return _with_the_rest(links, len(tasks), "tasks", self._url("design.section", name="tasks"))
        if isinstance(placed.page, StimuliPage):
            stimuli = study.stimulus_pools[placed.location].stimuli
            links = [self._stimulus(one) for one in stimuli[: _MOST_LISTED // 2]]
            return _with_the_rest(links, len(stimuli), "stimuli", self._url("stimuli.list.page"))
        return []

    def _stimulus(self, stimulus: Stimulus) -> Link:
        endpoint = "stimuli.run.page" if stimulus.run else "stimuli.question.page"
        return Link(opening(stimulus.text) or stimulus.id, self._url(endpoint, name=stimulus.id))

    def _with_each(self, placed: PlacedPage) -> list[Link]:
        page = placed.page
        if self._lists_the_tasks(placed):
            asked = zip(MOMENTS.values(), self.facts.study.trial_questionnaires, strict=True)
            return [self._oversight(), *(self._questions(moment, one) for moment, one in asked)]
        if isinstance(page, StimuliPage) and page.questionnaire:
            return [self._questions("With each answer", page.questionnaire)]
        return []

    def _oversight(self) -> Link:
        """The ways of oversight that hold, as far as the cell tells."""
        study, known = self.facts.study, self.facts.levels.items()
        possible = [study.settings_for(levels) for levels in study.all_levels if known <= levels.items()]
        ways = {tuple(way.title for way in WAYS.values() if way.is_on(one)) for one in possible}
        words = "; ".join(ways.pop()).lower() if len(ways) == 1 else "differs by condition"
        return Link(f"Oversight: {words}", self._url("design.section", name="oversight"))

    def _questions(self, moment: str, questionnaire: Questionnaire) -> Link:
        label = f"{moment}: {questions_in(questionnaire, self.facts).lower()}"
        return Link(label, self._url("design.questionnaire", name=questionnaire.id))


def _with_the_rest(links: list[Link], total: int, noun: str, address: str) -> list[Link]:
    if not total:
        return [Link(f"Add {noun}", address)]
    return [*links, Link(f"All {total:,} {noun}", address)] if total > len(links) else links
