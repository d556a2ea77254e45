"""Everything that can differ between cells or trials. Code reads these, and never a cell's name.

A study file writes them as one flat mapping. Here they are composed from named groups.
"""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo

from app.domain.piping import Words, filled, filled_prompt
from app.domain.trial.features import FEATURES, active_features
from app.domain.trial.features.speaking.settings import MESSAGE_SETTINGS
from app.domain.trial.settings import (
    AssistantSettings,
    ControlSettings,
    ModelSettings,
    ModePrompts,
    ModeSettings,
    SettingsGroup,
    TrialSettings,
)
from app.domain.value_labels import Labels
from app.domain.values import AnyCase


class QuestionSettings(SettingsGroup):
    """For question tasks."""

    question_seconds: float = Field(
        180,
        ge=1,
        le=3600,
        title="Time limit for a question, in seconds",
        description="How long participants have for each question task",
    )
    swap_plans: bool = Field(
        False,
        title="Participants can swap their plan",
        description="In a question task, they can give up their plan for another",
    )


class StimulusSettings(SettingsGroup):
    """For pages of stimuli."""

    run_view: Annotated[
        Literal["whole", "steps", "summary"],
        AnyCase,
        Labels(whole="All steps at once", steps="One step at a time", summary="A summary whose steps unfold"),
    ] = Field(
        "whole",
        title="View of a recorded run",
        description="How participants see the steps of an agent's run that they judge",
    )
    first_answer: bool = Field(
        False,
        title="Ask for an answer before the advice",
        description="Participants answer each question on their own, then see its advice and answer again",
    )


# In the order in which a stored study lists them.
GROUPS: tuple[type[SettingsGroup], ...] = (
    ControlSettings,
    *(feature.settings for feature in FEATURES),
    QuestionSettings,
    StimulusSettings,
    ModeSettings,
    AssistantSettings,
    ModelSettings,
    ModePrompts,
)

if TYPE_CHECKING:
    # A type checker cannot follow the list of features, whose settings are read with `of`.
    class _AllGroups(QuestionSettings, StimulusSettings): ...

else:
    # pydantic takes the fields of the last base class first.
    class _AllGroups(TrialSettings, *reversed(GROUPS)): ...


class Settings(_AllGroups, TrialSettings):
    def with_prompts_filled(self, words: Words) -> Self:
        """The settings with the pipes in their prompts, and in `PIPED_SETTINGS`, filled in."""
        prompts = {name: getattr(self, name) for name in PROMPTS}
        return self.but(
            **{name: filled_prompt(text, words) for name, text in prompts.items() if text},
            **{name: filled(getattr(self, name), words) for name in PIPED_SETTINGS},
        )

    @property
    def in_effect(self) -> Self:
        """Without an assistant, all that is about one has its default, whatever the study says."""
        return self.but(**ABOUT_THE_ASSISTANT) if self.assistant_abilities.is_absent else self

    def names_without_effect(self) -> set[str]:
        """The settings that change nothing in a trial, given the others. These are `in_effect` already."""
        names = {name for group in GROUPS for name in group.without_effect(self)}
        names.difference_update(*(feature.uses for feature in active_features(self)))
        return names | ABOUT_THE_ASSISTANT.keys() if self.assistant_abilities.is_absent else names


_ALSO_WITHOUT_ASSISTANT = {"assistant", "retry_restores_world", "show_world"}.union(
    QuestionSettings.names(),
    {"run_view"},
    *(feature.settings.names() for feature in FEATURES if not feature.needs_assistant),
)
# The settings that mean nothing without an assistant, with their defaults.
ABOUT_THE_ASSISTANT = {name: value for name, value in Settings() if name not in _ALSO_WITHOUT_ASSISTANT}
PROMPTS = tuple(name for name in Settings.model_fields if name.endswith("_prompt"))
# The other settings whose texts can hold pipes.
PIPED_SETTINGS = ("approval_rules", *MESSAGE_SETTINGS)


def _some_settings(given: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
    settings = Settings.model_validate(given, context=info.context)
    return {name: value for name, value in settings if name in settings.model_fields_set}


# Those that a factor's level changes.
SomeSettings = Annotated[dict[str, Any], AfterValidator(_some_settings)]
