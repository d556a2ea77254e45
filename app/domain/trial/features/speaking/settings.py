"""The settings that give the assistant words: a persona for the model, or the researcher's own."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from app.domain.base import when_authored
from app.domain.tasks.remarks import OCCASIONS, Occasion, RemarkText
from app.domain.trial.settings import PersonaPrompt, SettingsGroup
from app.domain.values import Shorthand, with_commas


def _known_occasions(names: str) -> str:
    if unknown := [name for name in names.split(", ") if name and name not in OCCASIONS]:
        raise ValueError(f"“{unknown[0]}” is no occasion; there are {', '.join(OCCASIONS)}")
    return names


def _no_switch(text: str) -> str:
    """Other settings are turned on and off by these words, which participants would read here."""
    if text.lower() in ("none", "false", "off", "true", "on"):
        raise ValueError(f"“{text}” would be taken as the very words; write some, or leave this empty")
    return text


Occasions = Annotated[
    str,
    when_authored(_known_occasions),
    Shorthand(with_commas, json_schema_input_type=list[Occasion] | None),
    Field(examples=[", ".join(OCCASIONS)]),
]
# A level says nothing where the other levels speak by giving an empty text.
_OR_EMPTY = BeforeValidator(lambda text: None if text == "" else text)
Words = Annotated[Annotated[RemarkText, when_authored(_no_switch)] | None, _OR_EMPTY]
Persona = Annotated[Annotated[PersonaPrompt, when_authored(_no_switch)] | None, _OR_EMPTY]


class SpeakingSettings(SettingsGroup):
    persona_prompt: Persona = Field(
        None,
        title="The assistant's persona",
        description="Who the assistant is, and how it speaks. With this, the model writes its own messages",
    )
    persona_speaks: Occasions = Field(
        "plan, step, end",
        title="When the persona speaks",
        description="The occasions on which the model writes a message as the persona",
    )
    task_messages: bool = Field(
        False,
        title="Use each task's own messages",
        description="The assistant says what a task lists for it, in place of the general messages",
    )
    plan_message: Words = Field(
        None, title="Message with the plan", description="What the assistant says when it shows its plan"
    )
    step_message: Words = Field(
        None,
        title="Message with each action",
        description="What the assistant says when it suggests an action",
    )
    unsure_message: Words = Field(
        None,
        title="Message when unsure",
        description="Its hedge: what the assistant says instead when it is unsure of an action",
    )
    result_message: Words = Field(
        None, title="Message with each result", description="What the assistant says once an action has run"
    )
    error_message: Words = Field(
        None,
        title="Message when an action fails",
        description="What the assistant says instead of its message with a result",
    )
    mistake_message: Words = Field(
        None,
        title="Message after a wrong action",
        description="What the assistant says instead of its message with a result."
        " This gives the mistake away",
    )
    correction_message: Words = Field(
        None,
        title="Message when overruled",
        description="What the assistant says when the participant corrects it",
    )
    end_message: Words = Field(
        None, title="Message at the end", description="What the assistant says when it has finished a task"
    )
    wrong_outcome_message: Words = Field(
        None,
        title="Message after a wrong outcome",
        description="What the assistant adds at the end if the outcome is wrong. This gives the score away",
    )

    def message_for(self, occasion: Occasion) -> str | None:
        text: str | None = getattr(self, f"{occasion}_message")
        return text

    def persona_speaks_on(self, occasion: Occasion) -> bool:
        return bool(self.persona_prompt) and occasion in self.persona_speaks.split(", ")

    @property
    def speaks(self) -> bool:
        return bool(self.persona_prompt or self.task_messages or any(map(self.message_for, OCCASIONS)))


MESSAGE_SETTINGS = tuple(f"{occasion}_message" for occasion in OCCASIONS)
