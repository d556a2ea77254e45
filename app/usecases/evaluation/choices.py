"""Which assistants, tasks and modes an evaluation compares, given what the researcher named."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from app.assistant.factory import missing_set_up, with_model
from app.config import Config
from app.domain.base import Refused
from app.domain.participation.facts import Facts
from app.domain.piping import Words
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.tasks.piped import filled_task
from app.domain.tasks.task import Task
from app.domain.trial.modes import ALL_MODES, PLANNING_MODES, Mode
from app.domain.trial.settings import ModelSettings, ModePrompts, ModeSettings
from app.usecases.authoring.study_files import built_in, load_task
from app.usecases.authoring.study_models import model_settings
from app.usecases.simulation.worlds import Worlds
from simulated_apis.gateway import BUILT_IN

# What concerns participants, and any planted errors, stays behind.
_ASSISTANT_SETTINGS = {
    "assistant",
    "scripted_mistakes",
    *ModelSettings.names(),
    *ModeSettings.names(),
    *ModePrompts.names(),
}
# A limit that the researcher gives replaces the study's, under either name.
_REPLY_LIMITS = {"max_tokens", "max_completion_tokens"}
# A fixed set, so that a new built-in task changes neither the figures nor the cost of an unchanged command.
STANDARD_TASKS = (
    "alarm",
    "balance",
    "birthday-lunch",
    "book-club",
    "car-loan",
    "catch-up",
    "credit-card",
    "currency",
    "customs-fee",
    "early-swim",
    "flight",
    "late-parcel",
    "leaking-washer",
    "loan-payoff",
    "month-end",
    "moving-week",
    "repair",
    "team-dinner",
    "trip",
    "two-parcels",
    "wedding-flight",
    "weekend-pickup",
)


def base_settings(study: Study | None) -> list[Settings]:
    """The settings to start from: one for each way in which the study calls a model."""
    if not study:
        return [Settings()]
    bases = model_settings(study) or [study.settings]
    if bases[0].assistant_abilities.is_absent:
        bases = [settings for settings in study.all_settings if not settings.assistant_abilities.is_absent]
    if not bases:
        raise Refused("This study has assistant none throughout, so there is no assistant to evaluate.")
    return [settings.with_prompts_filled(_first_levels(study)) for settings in bases]


def _first_levels(study: Study) -> Words:
    """Fills pipes where there is no participant: with each factor's first level, and no answers."""
    return Facts(study, {factor.name: next(iter(factor.levels)) for factor in study.factors}).words


def choose_assistants(
    config: Config, bases: Sequence[Settings], models: Sequence[str], overrides: Mapping[str, Any]
) -> list[Settings]:
    """The settings of each model, from the first base that names it. With no model, the scripted assistant.

    `models` replaces those that the bases name. An override of None is no override.
    """
    given = {name: value for name, value in overrides.items() if value is not None}
    by_model: dict[str, Settings] = {}
    for base in bases:
        settings = _assistant_part(base, given)
        for model in models or [settings.model or config.planlab_model or ""]:
            if model:
                by_model.setdefault(model, with_model(settings).but(model=model))
            else:
                by_model.setdefault("", settings.but(model=None))
    for settings in by_model.values():
        if missing := missing_set_up(settings, config):
            raise Refused(missing)
    return list(by_model.values())


def choose_tasks(worlds: Worlds, study: Study | None, names: Sequence[str]) -> list[Task]:
    """The named tasks, looked for in the study first. By default the study's, or else the standard ones."""
    in_study = {task.id: filled_task(task, _first_levels(study)) for task in study.tasks} if study else {}
    if list(names) == ["all"] and "all" not in in_study:
        return _runnable(worlds, built_in(Task))
    wanted = names or in_study
    if not wanted:
        return _runnable(worlds, STANDARD_TASKS)
    return [in_study.get(name) or load_task(name, worlds) for name in dict.fromkeys(wanted)]


def _runnable(worlds: Worlds, names: Iterable[str]) -> list[Task]:
    """These built-in tasks, unless a lab has replaced the service, or nobody is there to pass on a brief."""
    tasks = (load_task(name, None) for name in names)
    return [task for task in tasks if not task.brief and worlds.gateway.services[task.service] in BUILT_IN]


def choose_modes(names: Sequence[str]) -> list[Mode]:
    """The named modes in their usual order. With no names, all that plan."""
    wanted = {name.lower().replace("-", "_") for name in names}
    if unknown := wanted - set(ALL_MODES):
        raise Refused(f"There is no mode {min(unknown)}. The modes are {', '.join(ALL_MODES)}.")
    return [mode for mode in ALL_MODES if mode in (wanted or PLANNING_MODES)]


def _assistant_part(base: Settings, overrides: Mapping[str, Any]) -> Settings:
    values = base.model_dump(include=_ASSISTANT_SETTINGS)
    if overrides.keys() & _REPLY_LIMITS:
        values.update(dict.fromkeys(_REPLY_LIMITS))
    values.update(overrides)
    return Settings(**values)
