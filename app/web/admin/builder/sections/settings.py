"""The four sections that share a study's settings between them. Every setting is in exactly one."""

from dataclasses import replace

from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.trial.features import FEATURES
from app.domain.trial.features.chat import ChatSettings
from app.domain.trial.settings import AssistantSettings, ModelSettings, ModePrompts, ModeSettings
from app.usecases.authoring.drafts import data_of
from app.web.admin.builder.forms.from_models import setting_part
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import pick


def assistant(study: Study) -> Section:
    intro = (
        "Who writes plans and suggests actions. Keys stay in the server's environment, and never in a study."
    )
    return _section(study, "Assistant", intro)


def mode(study: Study) -> Section:
    intro = (
        "How the assistant plans and acts. To compare modes, make the mode a factor. An empty prompt is"
        " Planlab's own."
    )
    return _section(study, "Mode", intro)


def oversight(study: Study) -> Section:
    return _section(
        study, "Oversight", "What participants can see and do in a task, unless a factor changes it."
    )


def interventions(study: Study) -> Section:
    intro = (
        "Aids against misplaced trust, and errors that are planted on purpose. Each task lists its own"
        " errors."
    )
    return _section(study, "Interventions", intro)


def _title_for(setting: str) -> str:
    """The title of the section that shows a setting. Nothing else in the admin pages reads their groups."""
    if setting in ModeSettings.names() | ModePrompts.names() | ChatSettings.names():
        return "Mode"
    if setting in AssistantSettings.names() | ModelSettings.names():
        return "Assistant"
    if any(setting in feature.settings.names() for feature in FEATURES if feature.is_intervention):
        return "Interventions"
    return "Oversight"


def _section(study: Study, title: str, intro: str) -> Section:
    names = [name for name in Settings.model_fields if _title_for(name) == title]
    factor_names = _factors_by_setting(study)
    parts = []
    for name in names:
        part = setting_part(name)
        if name in factor_names:
            part = replace(part, help=f"Factor {factor_names[name]} overrides this")
        parts.append(part)
    value = pick(data_of(study)["settings"], *names)
    return Section(title=title, intro=intro, members=parts, value=value, location=("settings",))


def _factors_by_setting(study: Study) -> dict[str, str]:
    factor_names: dict[str, str] = {}
    for factor in study.factors:
        for level in factor.levels.values():
            factor_names |= dict.fromkeys(level, factor.name)
    return factor_names
