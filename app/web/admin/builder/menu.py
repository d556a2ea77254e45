"""The builder's menu: its entries under the researcher's questions, and when each is in use."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from flask import url_for

from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.effects import has_tasks
from app.domain.trial.settings import ModePrompts, ModeSettings
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.stimuli.in_place_of_task import has_only_example_task
from app.web.admin.builder.sections import SECTIONS
from app.web.admin.builder.sections.settings import OF_STIMULI
from app.web.http.context import installation


def _always(study: Study) -> bool:
    return True


def _has_assisted_tasks(study: Study) -> bool:
    return has_tasks(study) and not all(one.assistant_abilities.is_absent for one in study.all_settings)


def _has_stimuli(study: Study) -> bool:
    return bool(study.stimuli or study.stimulus_pools)


def _may_have_stimuli(study: Study) -> bool:
    """A study that still has the blank one's task may yet become one of stimuli."""
    return _has_stimuli(study) or has_only_example_task(study)


def _has_bank(study: Study) -> bool:
    return bool(study.questions or study.questions_page)


def _has_work(study: Study) -> bool:
    """Whether people do more than read and fill in questionnaires."""
    return has_tasks(study) or _has_stimuli(study) or _has_bank(study)


def _has_own_mode(study: Study) -> bool:
    return has_tasks(study) and _changes_any(study, ModeSettings.names() | ModePrompts.names())


def _changes_any(study: Study, names: Collection[str]) -> bool:
    usual = Settings()
    is_varied = any(name in factor.setting_names for factor in study.factors for name in names)
    return is_varied or any(getattr(study.settings, name) != getattr(usual, name) for name in names)


def _has_model_to_evaluate(study: Study) -> bool:
    return bool(study.tasks) and any(one.assistant_abilities.calls_model for one in study.all_settings)


@dataclass(frozen=True)
class Entry:
    """An entry that is not in use waits under Advanced."""

    # Its pages give this as their `tab`.
    name: str
    label: str
    # A section needs none.
    endpoint: str = ""
    in_use: Callable[[Study], bool] = _always

    def address(self, slug: str) -> str:
        if self.name in SECTIONS:
            return url_for("admin.design.section", slug=slug, name=self.name)
        return url_for(self.endpoint, slug=slug)


_WHAT_PEOPLE_DO = "What do people do?"
MENU: dict[str, list[Entry]] = {
    "What do I compare?": [
        Entry("factors", "Factors and conditions"),
        Entry("cells", "Cells and targets"),
    ],
    _WHAT_PEOPLE_DO: [
        Entry("consent", "Consent and debriefing"),
        Entry("pages", "Pages", "admin.design.page.index"),
        Entry("tasks", "Tasks", in_use=has_tasks),
        Entry("stimuli", "Stimuli to judge", "admin.stimuli.list.page", _may_have_stimuli),
        Entry("services", "Your own services", "admin.services.index", lambda study: bool(study.services)),
        Entry("bank", "Question bank", "admin.texts.bank", _has_bank),
        Entry("media", "Pictures and media", "admin.media.page"),
        Entry("language", "Language", "admin.language.page"),
    ],
    "How does the assistant behave?": [
        Entry("assistant", "Assistant", in_use=has_tasks),
        Entry("oversight", "Oversight", in_use=_has_work),
        Entry("interventions", "Aids and errors", in_use=_has_assisted_tasks),
        Entry("mode", "Mode of planning", in_use=_has_own_mode),
        Entry(
            "pins", "Pinned answers", "admin.pins.page", lambda study: study.pins_answers or bool(study.pins)
        ),
    ],
    "What do I measure?": [
        Entry("questionnaires", "Questionnaires", "admin.design.questionnaires"),
        Entry("task-questions", "Questions in every task", in_use=has_tasks),
        Entry("rubrics", "Rubrics for free text", in_use=lambda study: bool(study.rubrics)),
        Entry("hypotheses", "Hypotheses"),
        Entry("rules", "Rules and exclusions"),
    ],
    "Whom do I recruit?": [
        Entry("sample-size", "Sample size and power", "admin.sizing.sample_size"),
        Entry("recruiting", "Recruiting"),
        Entry("costs", "Costs and bonuses"),
    ],
}
_ALWAYS_ADVANCED = [
    Entry("evaluation", "Evaluate a model", "admin.evaluation.index"),
    Entry("file", "The study as YAML", "admin.texts.yaml"),
]


class Menu(NamedTuple):
    """The menu of one draft. A question with no entry in use is left out."""

    groups: dict[str, list[Entry]]
    advanced: list[Entry]
    # Whether Evaluate is among the study's tabs.
    offers_evaluation: bool


def menu_of(slug: str) -> Menu:
    study = draft_of(installation(), slug)
    groups: dict[str, list[Entry]] = {}
    advanced = []
    for question, entries in MENU.items():
        for entry in entries:
            if entry.name == "oversight" and study.has_only_stimuli:
                beside = groups[_WHAT_PEOPLE_DO]
                place = [one.name for one in beside].index("stimuli") + 1
                beside.insert(place, replace(entry, label=OF_STIMULI))
            elif entry.in_use(study):
                groups.setdefault(question, []).append(entry)
            else:
                advanced.append(entry)
    return Menu(groups, [*advanced, *_ALWAYS_ADVANCED], _has_model_to_evaluate(study))
