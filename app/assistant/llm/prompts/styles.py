"""The ways of wording a question to a model. A style has its prompts, and the text of their placeholders."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Protocol

from app.assistant.llm.prompts import guided, original
from app.domain.settings import Settings
from app.domain.trial.attempts import Attempt
from simulated_apis.service import Action


class Style(Protocol):
    # By the setting that replaces each.
    PROMPTS: dict[str, str]

    def today(self, day: date) -> str: ...

    def catalogue(self, actions: Mapping[str, Action], only: str | None) -> str:
        """The task's actions. With `only`, the step is held to that one."""

    def current_step(self, text: str, only: str | None) -> str: ...

    def told(self, attempt: Attempt) -> str:
        """A call, with its result if it ran."""

    def memorable(self, attempts: Iterable[Attempt]) -> list[Attempt]:
        """Those of the earlier attempts that the model is reminded of."""


_STYLES: dict[str, Style] = {"original": original, "guided": guided}


def style_of(settings: Settings) -> Style:
    return _STYLES[settings.prompt_style]
