"""Makes the assistant that a study's settings name. Other code asks what it can do, and not its name."""

from app.assistant.llm.assistant import LlmAssistant
from app.assistant.llm.chat import CallModel, Outage, endpoint_for
from app.assistant.protocol import Assistant
from app.assistant.scripted.assistant import ScriptedAssistant
from app.config import Config
from app.domain.base import Refused
from app.domain.plans.tree import Plan
from app.domain.settings import Settings
from app.domain.tasks.task import Script
from app.domain.trial.state import NO_PLAN


def assistant_for(
    settings: Settings,
    call_model: CallModel | None = None,
    *,
    script: Script | None = None,
    makes_mistake: bool = False,
    unseen_plan: Plan = NO_PLAN,
) -> Assistant:
    """The assistant for these settings.

    One that `calls_model` needs `call_model`, through which its caller logs, caps and retries the calls.
    One that `follows_script` needs the task's script, and whether to make the script's mistake. In a
    chat, it also needs the task's fixed plan.
    """
    match settings.assistant:
        case "llm":
            assert call_model
            return LlmAssistant(settings, call_model)
        case "scripted":
            assert script
            return ScriptedAssistant(script, makes_mistake, unseen_plan)
        case "none":
            raise Refused("This needs an assistant, and the settings have assistant none.")


def with_model(settings: Settings) -> Settings:
    """The settings for work that only a model can do, whichever assistant they name."""
    return settings.but(assistant="llm")


def missing_set_up(settings: Settings, config: Config) -> str | None:
    """What the installation lacks for this assistant, such as a key. No call is made to find out."""
    if settings.assistant_abilities.calls_model:
        try:
            endpoint_for(settings, config)
        except Outage as outage:
            return str(outage)
    return None
