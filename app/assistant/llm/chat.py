"""What a call to a model is made of: messages, an endpoint, and the completion or outage that follows."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from app.config import Config
from app.domain.settings import Settings

# A failure may be repeated, and stored, every few seconds.
MAX_FAILURE_CHARACTERS = 10_000
MAX_REASON_CHARACTERS = 400
# In an outage's message, this comes before the endpoint's words.
_IT_SAID = " It said: "
_SHORTEST_REAL_KEY = 8
_PUBLIC_ENDPOINT = "https://api.openai.com/v1"

Purpose = Literal["mode", "plan", "steps", "candidates", "judgement", "action", "sample", "rating", "message"]


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class ChatRequest(NamedTuple):
    """What is sent to a model. `parameters` holds the body's fields other than the model and the messages."""

    purpose: Purpose
    messages: tuple[Message, ...]
    parameters: dict[str, Any]

    @property
    def prompt(self) -> str:
        """The messages as one text, for the log of calls. Roles are named only if there are several."""
        if len(self.messages) == 1:
            return self.messages[0].content
        return "\n\n".join(f"{message.role}: {message.content}" for message in self.messages)


class Completion(NamedTuple):
    """A model's reply, with the body that it came in as `raw`.

    `completion_tokens` includes the thinking. `thoughts` is the thinking that came in a field of its own.
    """

    raw: str
    text: str = ""
    refused: bool = False
    cut_off: bool = False
    model: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    probability: float | None = None
    total_tokens: int | None = None
    thoughts: str = ""


# Makes one call, or raises `Outage`.
CallModel = Callable[[ChatRequest], Completion]


@dataclass(eq=False)
class Outage(Exception):
    """The model gave no answer. That is never its mistake, and is never scored.

    If it is `lasting`, the same request would fail again, and if it `denies_access`, so would any other.
    `unsupported` names the parameters that the endpoint blames, and `tokens` is what it charged.
    """

    message: str
    raw: str = ""
    retry_after: float = 0
    lasting: bool = False
    denies_access: bool = False
    unsupported: frozenset[str] = frozenset()
    tokens: int = 0

    def __str__(self) -> str:
        return self.message

    @property
    def cause(self) -> str:
        """The message without the endpoint's words, which may quote what a participant wrote."""
        return self.message.partition(_IT_SAID)[0]


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    model: str
    timeout: float

    def scrub(self, text: str) -> str:
        """The text without the key, which servers echo in their errors."""
        if not self.key:
            return text
        if len(self.key) >= _SHORTEST_REAL_KEY:
            return text.replace(self.key, "[key]")
        # A short key, such as “x”, is also part of other words.
        return re.sub(rf"(?<!\w){re.escape(self.key)}(?!\w)", "[key]", text)

    def storable(self, raw: str) -> str:
        """What is stored of a failure's body. JSON may spell a key's slash with a backslash before it."""
        return self.scrub(raw.replace("\\/", "/"))[:MAX_FAILURE_CHARACTERS]

    def quoted(self, words: str) -> str:
        """The endpoint's own words, as one short sentence that is fit to show."""
        line = " ".join(self.scrub(words)[:MAX_FAILURE_CHARACTERS].split())
        line = "".join(filter(str.isprintable, line))
        if len(line) > MAX_REASON_CHARACTERS:
            line = line[:MAX_REASON_CHARACTERS] + "…"
        return f"{_IT_SAID}“{line}”" if line else ""


def endpoint_for(settings: Settings, config: Config) -> Endpoint:
    """The endpoint that a study calls. Raises `Outage` if the installation lacks something for it."""
    default_url = config.openai_base_url or _PUBLIC_ENDPOINT
    url = settings.base_url or default_url
    key = ""
    if settings.key_variable:
        key = _key_from(settings.key_variable)
    elif url.rstrip("/") == default_url.rstrip("/") and config.openai_api_key:
        # OPENAI_API_KEY goes only to the installation's endpoint.
        key = config.openai_api_key.get_secret_value()
    if url == _PUBLIC_ENDPOINT and not key:
        raise Outage("No model endpoint is set up. Set OPENAI_BASE_URL or OPENAI_API_KEY.")
    model = settings.model or config.planlab_model
    if not model:
        raise Outage("No model is named. Set `model` in the study, or PLANLAB_MODEL.")
    return Endpoint(url, key.strip(), model, settings.timeout_seconds)


def _key_from(variable: str) -> str:
    if key := os.environ.get(variable):
        return key
    raise Outage(f"The environment variable {variable} is not set.", lasting=True, denies_access=True)
