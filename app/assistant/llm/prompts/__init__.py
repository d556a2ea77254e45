"""Which prompt a study uses for each kind of request."""

from collections.abc import Callable, Mapping
from string import Template
from typing import Any

from app.assistant.llm.prompts import original
from app.assistant.llm.prompts.chat import CHAT_PROMPT
from app.assistant.llm.prompts.conversation import with_place_for_messages
from app.assistant.llm.prompts.styles import style_of
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.tasks.task import Task
from simulated_apis.service import Action

ROUTE_EXAMPLES = """
Examples:
"Renew my library books and email me the new dates." is predefined.
"See whether the gym is open, and if it is not, book the pool." is sequential.
"Set up my new shop: the stock list, the prices, the opening hours and the staff rota." is hierarchical.
"Get me any hire car for which a child seat can still be added." is search.
"""
_IN_EVERY_MODE = ("plan_prompt", "outline_prompt", "action_prompt")


def template(settings: Settings, name: str) -> str:
    """The prompt for the setting of this name: the study's, or else Planlab's."""
    custom: str | None = getattr(settings, name)
    if custom:
        return custom
    # Only the original style has prompts for a plan in numbered lines.
    return (original.PROMPTS | defaults(settings))[name]


def filled_in(prompt: str, placeholders: Mapping[str, str]) -> str:
    """The prompt with its placeholders' text. It gets any messages even if it has no place for them."""
    if placeholders.get("messages"):
        prompt = with_place_for_messages(prompt)
    return Template(prompt).safe_substitute(placeholders)


def plan_prompt(settings: Settings) -> str:
    """The setting whose prompt asks for a whole plan. One for numbered lines goes first, if it is set."""
    in_lines = "intent_plan_prompt" if settings.declares_actions else "plan_prompt"
    if getattr(settings, in_lines) or settings.prompt_style == "original":
        return in_lines
    return "outline_prompt"


def defaults(settings: Settings) -> dict[str, str]:
    """The prompts that stand in for those that are left empty."""
    return style_of(settings).PROMPTS | {"chat_prompt": CHAT_PROMPT}


def common_text(settings: Settings, task: Task, actions: Mapping[str, Action]) -> str:
    """What most prompts about a task hold, whoever the participant is."""
    style = style_of(settings)
    parts = (style.catalogue(actions, None), style.today(task.today), task.request, task.plan or "")
    return "\n".join([template(settings, "action_prompt"), *parts])


def written_out(draft: Study) -> Study:
    """The draft with Planlab's own prompts in it, so that a later release cannot change them."""
    every_mode = any(settings.declares_actions for settings in draft.all_settings)
    unused = () if any(settings.mode_abilities.chats for settings in draft.all_settings) else ("chat_prompt",)

    def filled(values: dict[str, Any]) -> dict[str, Any]:
        """The values of some settings, with Planlab's prompt in place of each empty one that is used."""
        texts = defaults(draft.settings.but(**values))
        used = [name for name in values if name in texts and (every_mode or name in _IN_EVERY_MODE)]
        return values | {name: values[name] or texts[name] for name in used if name not in unused}

    style_factor = next((factor for factor in draft.factors if "prompt_style" in factor.setting_names), None)
    if not style_factor:
        factors = tuple(_with_levels(factor, filled) for factor in draft.factors)
        return draft.but(settings=draft.settings.but(**filled(dict(draft.settings))), factors=factors)
    # Each style has other prompts, so they go into the levels. No two factors may set the same one.
    taken = {name for factor in draft.factors if factor is not style_factor for name in factor.setting_names}
    shared = {name: text for name, text in draft.settings if name.endswith("_prompt") and name not in taken}
    with_prompts = _with_levels(style_factor, lambda level: filled(shared | level))
    return draft.but(
        factors=tuple(with_prompts if factor is style_factor else factor for factor in draft.factors)
    )


def _with_levels(factor: Factor, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Factor:
    return factor.but(levels={name: change(level) for name, level in factor.levels.items()})
