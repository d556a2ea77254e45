"""A model as the handlers of requests use it: with a study's prompts, parameters and answer format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from app.assistant.llm import prompts
from app.assistant.llm.chat import CallModel, Completion, Message, Purpose
from app.assistant.llm.endpoint.formats import chat_request
from app.assistant.llm.prompts.language import with_note, with_reminder
from app.assistant.llm.prompts.styles import Style, style_of
from app.assistant.llm.schema import Schema
from app.domain.settings import Settings


@dataclass(frozen=True)
class ChatModel:
    settings: Settings
    call: CallModel

    @property
    def style(self) -> Style:
        return style_of(self.settings)

    def for_sample(self, number: int) -> "ChatModel":
        """The model for a further sample. With the same seed, its answer would be a copy."""
        if self.settings.seed is None:
            return self
        return replace(self, settings=self.settings.but(seed=self.settings.seed + number))

    def prompt(self, setting: str, placeholders: Mapping[str, str], language: str) -> str:
        """The study's prompt of this name, filled in. In a call for no participant, pipes stay as written."""
        filled = prompts.filled_in(prompts.template(self.settings, setting), placeholders)
        return with_note(filled, language)

    def prompt_for_prose(self, setting: str, placeholders: Mapping[str, str], language: str) -> str:
        """Likewise, for a reply whose sentences participants read."""
        return with_reminder(self.prompt(setting, placeholders, language), language)

    def ask(self, purpose: Purpose, prompt: str, fields: Schema | None = None) -> Completion:
        """The model's reply to one prompt. With `fields`, it is to be a JSON object that has them."""
        return self.reply_to(purpose, [Message("user", prompt)], fields)

    def reply_to(
        self, purpose: Purpose, messages: Sequence[Message], fields: Schema | None = None
    ) -> Completion:
        """The model's next message in a conversation."""
        return self.call(chat_request(self.settings, purpose, messages, fields))
