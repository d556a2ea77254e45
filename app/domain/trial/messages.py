"""What the assistant and the participant say to each other in a trial, beside plans and actions."""

from operator import not_
from typing import Literal

from pydantic import Field

from app.domain.base import Value
from app.domain.events import Narration
from app.domain.trial.events import Reply

MAX_MESSAGE_CHARACTERS = 2_000

Sender = Literal["assistant", "participant"]
# Whose words they are. `script` is the scripted assistant, standing in for a model.
Author = Literal["model", "researcher", "script", "participant"]


class Message(Value):
    """A message, with its place in the conversation."""

    sender: Sender
    author: Author
    # Why it was sent, such as `plan`, `question` or `chat`.
    occasion: str
    text: str
    before_execution: bool
    # The step under way, if there was one.
    step: int | None
    # How many attempts came before it.
    after: int
    # It was said in or after a step that is to be done again.
    void: bool = Field(False, exclude_if=not_)


class Spoken(Reply):
    """The base of every event that adds a message. A design of oversight gives each its `type`."""

    author: Author
    occasion: str
    text: str

    @property
    def sender(self) -> Sender:
        return "participant" if self.author == "participant" else "assistant"

    def narrate(self) -> Narration:
        return Narration("Wrote" if self.author == "participant" else "The assistant wrote", self.text)
