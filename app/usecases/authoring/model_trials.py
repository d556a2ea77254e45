"""Trying a study's model before anyone takes part: the ways in which it is called, and drafting plans."""

from concurrent.futures import ThreadPoolExecutor

from app.assistant.llm.assistant import LlmAssistant
from app.assistant.llm.chat import Outage
from app.assistant.protocol import Brief
from app.domain.base import Refused
from app.domain.settings import MODEL_SETTINGS, Settings
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.storage.queries import studies
from app.usecases.authoring.studies import filled_in
from app.usecases.installation import Installation, find_study
from app.usecases.participation.model_calls import ResearcherCaller

CANDIDATES = 3


def way_of_calling(settings: Settings) -> str:
    return settings.model_dump_json(include={"plan_source", "mode", "uncertainty", *MODEL_SETTINGS})


def model_settings(study: Study) -> list[Settings]:
    """Each different way in which the study calls a model."""
    used = (settings for settings in study.all_settings if settings.assistant == "llm")
    return list({way_of_calling(each): each for each in used}.values())


def main_model(study: Study) -> Settings:
    return next(iter(model_settings(study)), study.settings)


def draft_plans(installation: Installation, slug: str, task: Task) -> list[str]:
    """The different readable plans among a few that the model writes."""
    study_id, study = filled_draft(installation, slug)
    settings = main_model(study)
    assistant = LlmAssistant(settings, ResearcherCaller(installation, study_id, task.id, settings))
    plans, trouble = [], ""
    with ThreadPoolExecutor(CANDIDATES) as pool:
        for asked in [pool.submit(assistant.plan, brief_for(installation, task)) for _ in range(CANDIDATES)]:
            try:
                plans.append(asked.result().text)
            except (Outage, Refused) as failure:
                trouble = str(failure)
    if not plans:
        raise Refused(f"The model gave no plan. {trouble}")
    return list(dict.fromkeys(plans))


def brief_for(installation: Installation, task: Task) -> Brief:
    return Brief(task.request, task.today, installation.worlds.actions(task))


def filled_draft(installation: Installation, slug: str) -> tuple[int, Study]:
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        return study_id, filled_in(installation, studies.draft(db, study_id))
