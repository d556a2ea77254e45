"""A checklist: the participant holds the plan or the result against each requirement of the request."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, get_args

import regex
from pydantic import Field

from app.domain.columns import Column
from app.domain.phrases import _
from app.domain.trial.events import TrialAnswered
from app.domain.trial.feature import AddedQuestion, Feature, History, Subject
from app.domain.trial.features.plan_display import NEEDS_A_PLAN
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial
from app.domain.value_labels import Labels
from app.domain.values import AnyCase

# No study's own item can have a hyphen in its id.
PREFIX = "requirement-"
MOST_SENTENCES = 12
_OPTIONS = (("met", _("Yes")), ("not_met", _("No")), ("unsure", _("I cannot tell")))
# Chinese, Japanese, Arabic and Hindi have stops of their own. The first two put no space after them.
_SENTENCE_END = regex.compile(
    r"(?<=[.!?\u061f\u0964])\s+|(?<=[。\uff01\uff1f][”」』\uff09]?)(?![。\uff01\uff1f”」』\uff09])\s*"
)
# A point that ends no sentence: after an ordinal, as in “am 3. Oktober”, or in a short form, as in “z. B.”.
_NO_END = regex.compile(
    r"(?:\b(?:(?<!I )[Aa]m|[Vv]om|zum|de[mnrs]|die|das) \d\d?|\d\. (?:bis|und) \d\d?"
    r"|(?:^| )(?:z|z\. ?B|d|d\. ?h|bzw|Nr|p|p\. ?ej|núm|Sra))\.$"
)


class ChecklistSettings(SettingsGroup):
    checklist: Annotated[
        Literal["none", "plan", "result", "both"],
        AnyCase,
        Labels(
            none="No checklist",
            plan="For the plan",
            result="For the result",
            both="For the plan and the result",
        ),
    ] = Field(
        "none",
        title="Checklist of requirements",
        description="Participants check the assistant's work against each requirement of the request",
    )


class Checklist(Feature):
    template = "checklist"
    settings = ChecklistSettings
    is_intervention = True
    needs_assistant = False

    def is_on(self, settings: TrialSettings) -> bool:
        if settings.assistant_abilities.is_absent:
            return _is_checked(settings, "result")
        return settings.of(ChecklistSettings).checklist != "none"

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if _is_checked(settings, "plan") and settings.mode_abilities.declares_each_step:
            yield NEEDS_A_PLAN

    def added_questions(self, setup: Setup, trial: Trial, about: Subject) -> list[AddedQuestion]:
        if not _is_checked(setup.settings, about):
            return []
        return [
            AddedQuestion(f"{PREFIX}{about}-{number}", _question(about, requirement), _OPTIONS)
            for number, requirement in enumerate(_requirements(setup, trial), 1)
        ]

    def columns(self) -> list[Column[History]]:
        return [_answer_count(about, answer) for about in get_args(Subject) for answer in dict(_OPTIONS)]


def _is_checked(settings: TrialSettings, about: Subject) -> bool:
    return settings.of(ChecklistSettings).checklist in (about, "both")


def _question(about: Subject, requirement: str) -> str:
    if about == "plan":
        return _("Does the plan cover this? “{requirement}”", requirement=requirement)
    return _("Was this done? “{requirement}”", requirement=requirement)


def _requirements(setup: Setup, trial: Trial) -> Sequence[str]:
    """Those that the task lists, or else the sentences of the request."""
    if setup.task.requirements and not trial.request:
        return setup.task.requirements
    return _sentences(trial.request or setup.task.request)[:MOST_SENTENCES]


def _sentences(text: str) -> list[str]:
    sentences: list[str] = []
    for part in filter(None, _SENTENCE_END.split(text)):
        if sentences and _NO_END.search(sentences[-1]):
            sentences[-1] += f" {part}"
        else:
            sentences.append(part)
    return sentences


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
