"""A study's persona, as the opening of a prompt whose answer participants read as a message."""

from collections.abc import Iterable
from string import Template

from app.assistant.llm.prompts.placeholders import history
from app.assistant.llm.prompts.styles import style_of
from app.assistant.protocol import Brief
from app.domain.plans.tree import Plan
from app.domain.settings import Settings
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.speaking.settings import SpeakingSettings


def persona_of(settings: Settings, brief: Brief, plan: Plan, done: Iterable[Attempt]) -> str:
    """`persona_prompt` with its placeholders filled in. It is empty where there is none."""
    prompt, style = settings.of(SpeakingSettings).persona_prompt, style_of(settings)
    if not prompt:
        return ""
    return Template(prompt).safe_substitute(
        request=brief.request, today=style.today(brief.today), plan=plan.text, history=history(style, done)
    )
