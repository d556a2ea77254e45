"""A checklist: the participant holds the plan or the result against each requirement of the request."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, get_args

from pydantic import Field

from app.domain.columns import Column
from app.domain.trial.events import TrialAnswered
from app.domain.trial.feature import AddedQuestion, Feature, History, Subject
from app.domain.trial.features.plan_display import NEEDS_A_PLAN
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial
from app.domain.values import AnyCase

# No study's own item can have a hyphen in its id.
PREFIX = "requirement-"
MOST_SENTENCES = 12
_OPTIONS = (("met", "Yes"), ("not_met", "No"), ("unsure", "I cannot tell"))
_QUESTIONS: dict[Subject, str] = {"plan": "Does the plan cover this?", "result": "Was this done?"}


class ChecklistSettings(SettingsGroup):
    checklist: Annotated[Literal["none", "plan", "result", "both"], AnyCase] = Field(
        "none", description="Have people check these against each requirement of the request"
    )


class Checklist(Feature):
    template = "checklist"
    settings = ChecklistSettings
    is_intervention = True

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(ChecklistSettings).checklist != "none"

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if _is_checked(settings, "plan") and settings.mode_abilities.declares_each_step:
            yield NEEDS_A_PLAN

    def added_questions(self, setup: Setup, trial: Trial, about: Subject) -> list[AddedQuestion]:
        if not _is_checked(setup.settings, about):
            return []
        return [
            AddedQuestion(f"{PREFIX}{about}-{number}", f"{_QUESTIONS[about]} “{requirement}”", _OPTIONS)
            for number, requirement in enumerate(_requirements(setup, trial), 1)
        ]

    def columns(self) -> list[Column[History]]:
        return [_answer_count(about, answer) for about in get_args(Subject) for answer, _ in _OPTIONS]


def _is_checked(settings: TrialSettings, about: Subject) -> bool:
    return settings.of(ChecklistSettings).checklist in (about, "both")


def _requirements(setup: Setup, trial: Trial) -> Sequence[str]:
    """Those that the task lists, or else the sentences of the request."""
    if setup.task.requirements and not trial.request:
        return setup.task.requirements
    return re.split(r"(?<=[.!?])\s+", trial.request or setup.task.request)[:MOST_SENTENCES]


def _answer_count(about: Subject, answer: str) -> Column[History]:
    def count(history: History) -> int | None:
        given = [
            value
            for answered in history.events(TrialAnswered)
            for item, value in answered.answers.items()
            if item.startswith(f"{PREFIX}{about}")
        ]
        return given.count(answer) if given else None

    description = f"Answers “{answer.replace('_', ' ')}” in the {about}'s checklist"
    return Column(f"{about}_requirements_{answer}", "integer", description, count)
