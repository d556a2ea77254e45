"""A model's reply that a study keeps, and gives to everyone who asks the same question."""

from operator import not_

from pydantic import Field

from app.domain.base import Value
from app.domain.participation.mentions import items_named_in
from app.domain.settings import PROMPTS, Settings
from app.domain.tasks.task import Task
from app.domain.trial.features.chat import ChatSettings
from app.domain.trial.predictions import Origin

MAX_PINS = 5_000


class Pin(Value):
    """It is no text of the study's: a pipe or a picture's name in it means nothing."""

    id: str = Field(description="Stands for the question: its prompt, model and parameters")
    task: str = Field(description="The task in which it was first asked")
    text: str = Field("", description="The reply that participants get")
    edited: bool = Field(False, exclude_if=not_, description="You have changed the reply")
    model: str | None = Field(None, exclude_if=not_, description="The model that gave the reply")
    refused: bool = Field(False, exclude_if=not_, description="The model refused to answer")
    cut_off: bool = Field(False, exclude_if=not_, description="The reply was cut off at the limit on tokens")
    probability: float | None = Field(
        None,
        ge=0,
        le=1,
        exclude_if=lambda value: value is None,
        description="The model's probability for its reply, if the endpoint gave one",
    )
    unrecorded: bool = Field(
        False,
        exclude_if=not_,
        description="It was drawn when someone needed it, as after a skip, so it need not lie on an"
        " untouched path",
    )

    @property
    def origin(self) -> Origin:
        return "edited" if self.edited else "pinned"


def why_always_live(task: Task, settings: Settings) -> str | None:
    """Why no reply in this task can be shared, if none can. Both are as written, with their pipes."""
    if task.open:
        return "People write their own request."
    if settings.mode_abilities.chats and settings.of(ChatSettings).chat_opening == "own":
        return "People open the chat in their own words."
    if items_named_in([task.request, task.plan, *(getattr(settings, name) for name in PROMPTS)]):
        return "A participant's answer is piped into the request, the plan or a prompt."
    return None
