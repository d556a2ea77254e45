"""The screens that are printed of each kind of page."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import cached_property

from app.domain.participation.judging.events import Judging
from app.domain.participation.pages.comparisons import ComparisonsPage, PlansShown
from app.domain.participation.pages.questions import QuestionsPage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.trials import TrialPage
from app.domain.question_tasks.runs import RunStarted, StepShown
from app.domain.settings import Settings
from app.usecases.materials.notes import notes_on_page
from app.usecases.materials.printed_page import MOMENT, OnePage, PrintedPage, Screen
from app.usecases.materials.trials import trial_screens
from app.usecases.simulation.worlds import Worlds


def screens_of(worlds: Worlds, page: PrintedPage) -> Iterator[Screen]:
    """A page with nothing to show in this cell has none."""
    match page.definition:
        case TrialPage():
            yield from trial_screens(worlds, page)
        case StimuliPage():
            yield from _stimulus(worlds, page)
        case ComparisonsPage():
            yield from _comparison(worlds, page)
        case QuestionsPage():
            yield from _question(worlds, page)
        case _:
            here = OnePage.at(worlds, page)
            if not here.is_left:
                yield Screen(here, notes=notes_on_page(page))


class _WithWholeRun(PrintedPage):
    @cached_property
    def settings(self) -> Settings:
        return super().settings.but(run_view="whole")


def _stimulus(worlds: Worlds, page: PrintedPage) -> Iterator[Screen]:
    here, example = OnePage.at(worlds, page), ("The participant's answer is an example.",)
    judging = here.state.state_of(Judging)
    assert judging
    yield Screen(here, "Before the advice" if judging.awaits_first_answer else "", notes_on_page(page))
    if judging.awaits_first_answer:
        here = here.after_a_click()
        yield Screen(here, "With the advice", example)
    if page.stimulus.run and page.settings.run_view != "whole":
        whole = _WithWholeRun.of(page)
        note = "Participants open these steps one by one, and do not get this view."
        yield Screen(OnePage.at(worlds, whole), "All steps of the run", (note,))
    assert isinstance(page.definition, StimuliPage)
    if page.definition.feedback and not (here := here.after_a_click()).is_left:
        yield Screen(here, "Feedback", example)


def _comparison(worlds: Worlds, page: PrintedPage) -> Iterator[Screen]:
    """As many pairs as it takes to show every plan."""
    plans = [plan.id for plan in page.question.plans] if page.question_id else list(page.task.rival_plans)
    note = f"Each person sees two of the {len(plans)} plans, drawn at random, on random sides."
    for index in range(0, len(plans), 2):
        shown = PlansShown(
            about="question" if page.question_id else "task",
            id=page.question_id or page.task_id,
            position=page.position,
            left=plans[index],
            right=plans[(index + 1) % len(plans)],
        )
        yield Screen(OnePage.at(worlds, page, [shown]), "Comparing plans", (*notes_on_page(page), note))


def _question(worlds: Worlds, page: PrintedPage) -> Iterator[Screen]:
    """The desk with one plan. The others are in the comparison, or else have a desk of their own."""
    assert isinstance(page.definition, QuestionsPage)
    before = OnePage.at(worlds, replace(page, position=1))
    yield Screen(before, "Before each question", notes_on_page(page))
    question = page.question
    deadline = MOMENT + timedelta(seconds=page.settings.question_seconds)
    note = f"Each person follows one of the {len(question.plans)} plans. Its steps appear one at a time."
    for plan in question.plans[: 1 if page.definition.compare else None]:
        started = RunStarted(
            question=question.id, position=page.position, plan=plan.id, at=MOMENT, deadline=deadline
        )
        steps = [StepShown(step=number) for number in range(2, len(plan.steps) + 1)]
        yield Screen(OnePage.at(worlds, page, [started, *steps]), "Following a plan", (note,))
