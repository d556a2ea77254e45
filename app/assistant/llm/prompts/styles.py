"""The ways of wording a request to a model. A style has its prompts, and the text of their placeholders."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Protocol

from app.assistant.llm.prompts import guided, original
from app.domain.settings import Settings
from app.domain.trial.attempts import Attempt
from simulated_apis.service import Action


class Style(Protocol):
    """What the module of a style defines."""

    # By the setting that replaces each.
    PROMPTS: dict[str, str]

    def today(self, day: date) -> str: ...

    def catalogue(self, actions: Mapping[str, Action], required_action: str | None) -> str:
        """The task's actions. With `required_action`, the step is held to that one."""

    def current_step(self, text: str, required_action: str | None) -> str: ...

    def describe(self, attempt: Attempt) -> str:
        """A call, with its result if it ran."""

    def worth_recalling(self, attempts: Iterable[Attempt]) -> list[Attempt]:
        """Those of the earlier attempts that the model is reminded of."""


_STYLES: dict[str, Style] = {"original": original, "guided": guided}


def style_of(settings: Settings) -> Style:
    return _STYLES[settings.prompt_style]
