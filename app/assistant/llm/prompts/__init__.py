"""Which prompt a study uses for each kind of question."""

from collections.abc import Callable
from typing import Any

from app.assistant.llm.prompts import original
from app.assistant.llm.prompts.styles import style_of
from app.domain.settings import Settings
from app.domain.study.definition import Factor, Study

ROUTE_EXAMPLES = """
Examples:
"Renew my library books and email me the new dates." is predefined.
"See whether the gym is open, and if it is not, book the pool." is sequential.
"Set up my new shop: the stock list, the prices, the opening hours and the staff rota." is hierarchical.
"Get me any hire car for which a child seat can still be added." is search.
"""
_IN_EVERY_MODE = ("plan_prompt", "outline_prompt", "action_prompt")


def template(settings: Settings, name: str) -> str:
    """`name` is a setting. Only the original style has prompts for a plan in numbered lines."""
    own: str | None = getattr(settings, name)
    return own or (original.PROMPTS | style_of(settings).PROMPTS)[name]


def plan_prompt(settings: Settings) -> str:
    """The setting whose prompt asks for a whole plan. One for numbered lines goes first, if it is set."""
    in_lines = "intent_plan_prompt" if settings.declares_actions else "plan_prompt"
    if getattr(settings, in_lines) or settings.prompt_style == "original":
        return in_lines
    return "outline_prompt"


def defaults(settings: Settings) -> dict[str, str]:
    """The prompts that stand in for those that are left empty."""
    return style_of(settings).PROMPTS


def written_out(draft: Study) -> Study:
    """The draft with Planlab's own prompts in it, so that a later release cannot change them."""
    every_mode = any(settings.declares_actions for settings in draft.all_settings)

    def filled(own: dict[str, Any]) -> dict[str, Any]:
        texts = defaults(draft.settings.but(**own))
        wanted = [name for name in own if name in texts and (every_mode or name in _IN_EVERY_MODE)]
        return own | {name: own[name] or texts[name] for name in wanted}

    styling = next((each for each in draft.factors if "prompt_style" in _set_by(each)), None)
    if not styling:
        factors = [_with_levels(each, filled) for each in draft.factors]
        return draft.but(settings=draft.settings.but(**filled(dict(draft.settings))), factors=tuple(factors))
    # Each style has other prompts, so they go into the levels. No two factors may set the same one.
    taken = {name for each in draft.factors if each is not styling for name in _set_by(each)}
    shared = {name: text for name, text in draft.settings if name.endswith("_prompt") and name not in taken}
    styled = _with_levels(styling, lambda level: filled(shared | level))
    return draft.but(factors=tuple(styled if each is styling else each for each in draft.factors))


def _set_by(factor: Factor) -> set[str]:
    return set().union(*factor.levels.values())


def _with_levels(factor: Factor, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Factor:
    return factor.but(levels={name: change(level) for name, level in factor.levels.items()})
