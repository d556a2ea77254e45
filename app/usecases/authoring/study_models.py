"""Trying a study's model before anyone takes part: the ways in which it is called, and drafting plans."""

from concurrent.futures import ThreadPoolExecutor

from app.assistant.factory import assistant_for, with_model
from app.assistant.llm.chat import Outage
from app.assistant.protocol import Brief, PlanRequest
from app.domain.base import Refused
from app.domain.languages.codes import ENGLISH
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.domain.trial.settings import ModelSettings, ModePrompts
from app.storage.queries import studies
from app.usecases.authoring.studies import filled_in
from app.usecases.installation import Installation, find_study
from app.usecases.participation.model_calls import ResearcherCaller

PLANS_DRAFTED = 3


def way_of_calling(settings: Settings) -> str:
    """A key that is equal for settings under which an endpoint gets the same kind of calls."""
    names = {"plan_source", "mode", "uncertainty", *ModelSettings.names(), *ModePrompts.names()}
    return settings.model_dump_json(include=names)


def model_settings(study: Study) -> list[Settings]:
    """Each different way in which the study calls a model."""
    used = (settings for settings in study.all_settings if settings.assistant_abilities.calls_model)
    return list({way_of_calling(settings): settings for settings in used}.values())


def main_model(study: Study) -> Settings:
    """The settings of a study's first model. A study that uses none gets the installation's."""
    return next(iter(model_settings(study)), with_model(study.settings))


def draft_plans(installation: Installation, slug: str, task: Task) -> list[str]:
    """The different readable plans among a few that the model writes."""
    study_id, study = filled_draft(installation, slug)
    settings = main_model(study)
    assistant = assistant_for(settings, ResearcherCaller(installation, study_id, task.id, settings))
    request = PlanRequest(brief_for(installation, task, study.language))
    with ThreadPoolExecutor(PLANS_DRAFTED) as pool:
        futures = [pool.submit(assistant.answer, request) for _ in range(PLANS_DRAFTED)]
    plans = []
    trouble = ""
    for future in futures:
        try:
            plans.append(future.result().text)
        except (Outage, Refused) as failure:
            trouble = str(failure)
    if not plans:
        raise Refused(f"The model gave no plan. {trouble}")
    return list(dict.fromkeys(plans))


def brief_for(installation: Installation, task: Task, language: str = ENGLISH) -> Brief:
    return Brief(task.request, task.today, installation.worlds.actions(task), language)


def filled_draft(installation: Installation, slug: str) -> tuple[int, Study]:
    """A study's id, and its draft as it would be opened."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        return study_id, filled_in(installation, studies.draft(db, study_id))
