"""One call to an OpenAI-compatible endpoint, with one deadline for the whole of it and no retries."""

import asyncio
import os
import re
import threading
import time
from contextlib import aclosing
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from typing import Any, Literal, NamedTuple

import httpx2
import openai
from pydantic import ValidationError

from app.assistant.llm.endpoint.bodies import Body, Usage
from app.assistant.llm.endpoint.errors import ErrorReport, error_in, error_of
from app.config import Config
from app.domain.settings import AZURE_HINT, Settings

LONGEST_RETRY_AFTER = 600
MAX_REPLY_BYTES = 2_000_000
# Of a failure, which may be repeated every few seconds.
MAX_FAILURE_CHARACTERS = 10_000
MAX_REASON_CHARACTERS = 400
IT_SAID = " It said: "
_SHORTEST_REAL_KEY = 8
_PUBLIC_ENDPOINT = "https://api.openai.com/v1"
_STARTING = threading.Lock()


Purpose = Literal["mode", "plan", "steps", "candidates", "judgement", "action", "sample", "rating"]


class ChatRequest(NamedTuple):
    purpose: Purpose
    prompt: str
    parameters: dict[str, Any]


class Completion(NamedTuple):
    """`completion_tokens` includes the thinking. `thoughts` is what came in a field of its own."""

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


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    model: str
    timeout: float

    def scrub(self, text: str) -> str:
        """Servers echo a bad key in their errors. A short one, such as “x”, is also part of other words."""
        if len(self.key) >= _SHORTEST_REAL_KEY:
            return text.replace(self.key, "[key]")
        return re.sub(rf"(?<!\w){re.escape(self.key)}(?!\w)", "[key]", text) if self.key else text

    def kept(self, raw: str) -> str:
        """What is stored of a failure's body. JSON may spell a key's slash with a backslash before it."""
        return self.scrub(raw.replace("\\/", "/"))[:MAX_FAILURE_CHARACTERS]

    def quoted(self, words: str) -> str:
        """The endpoint's own words, as one short sentence that is fit to show."""
        line = " ".join(self.scrub(words)[:MAX_FAILURE_CHARACTERS].split())
        line = "".join(filter(str.isprintable, line))
        if len(line) > MAX_REASON_CHARACTERS:
            line = line[:MAX_REASON_CHARACTERS] + "…"
        return f"{IT_SAID}“{line}”" if line else ""


def endpoint_for(settings: Settings, config: Config) -> Endpoint:
    """OPENAI_API_KEY goes only to the installation's own endpoint."""
    own_url = config.openai_base_url or _PUBLIC_ENDPOINT
    url, key = settings.base_url or own_url, ""
    if settings.key_variable:
        key = os.environ.get(settings.key_variable, "")
        if not key:
            raise Outage(
                f"The environment variable {settings.key_variable} is not set.",
                lasting=True,
                denies_access=True,
            )
    elif url.rstrip("/") == own_url.rstrip("/") and config.openai_api_key:
        key = config.openai_api_key.get_secret_value()
    if url == _PUBLIC_ENDPOINT and not key:
        raise Outage("No model endpoint is set up. Set OPENAI_BASE_URL or OPENAI_API_KEY.")
    if not (model := settings.model or config.planlab_model):
        raise Outage("No model is named. Set `model` in the study, or PLANLAB_MODEL.")
    return Endpoint(url, key.strip(), model, settings.timeout_seconds)


def ask(endpoint: Endpoint, question: ChatRequest) -> Completion:
    with _STARTING:
        loop = _loop()
    try:
        raw = asyncio.run_coroutine_threadsafe(_post(endpoint, question), loop).result()
    except (TimeoutError, openai.APITimeoutError):
        raise Outage(f"No answer within {endpoint.timeout:g} seconds.") from None
    except _TooLong:
        raise Outage(f"The reply was longer than the limit of {MAX_REPLY_BYTES:,} bytes.") from None
    except openai.APIStatusError as error:
        raw, wait = error.response.text, _retry_after(error.response.headers.get("retry-after", ""))
        failure = error_in(raw, error.status_code)
        return _failed(endpoint, failure, f"The endpoint answered HTTP {error.status_code}.", raw, wait)
    except openai.APIError as error:
        raise Outage(
            endpoint.scrub(f"The endpoint could not be reached: {error.__cause__ or error}")
        ) from None
    return _completion(raw, endpoint)


async def _post(endpoint: Endpoint, question: ChatRequest) -> str:
    # The client's own time-out is per read, so a server that trickles bytes could outlast it.
    async with asyncio.timeout(endpoint.timeout):
        # The typed method would walk and copy the whole schema at every call.
        body = {"model": endpoint.model, "messages": [{"role": "user", "content": question.prompt}]}
        reply = await _client(endpoint.url, endpoint.key).post(
            "/chat/completions",
            body=body | question.parameters,
            cast_to=httpx2.Response,
            options={"security": {"bearer_auth": True}},
        )
    return reply.text


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop


class _TooLong(openai.OpenAIError):
    """The client lets its own kind of error through as it is."""


class _BoundedClient(openai.DefaultAsyncHttpxClient):
    """Stops reading at the limit. The usual one holds any reply whole, an error's too."""

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        options["stream"] = True
        response, body = await super().send(request, **options), bytearray()
        async with aclosing(response):
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise _TooLong
        headers = response.headers.copy()
        headers.pop("content-encoding", None)
        return httpx2.Response(response.status_code, headers=headers, content=bytes(body), request=request)


@cache
def _client(url: str, key: str) -> openai.AsyncOpenAI:
    # The client refuses an empty key, and local servers ignore whatever they get.
    return openai.AsyncOpenAI(
        base_url=url, api_key=key or "none", max_retries=0, http_client=_BoundedClient()
    )


def _retry_after(header: str) -> float:
    """The header holds seconds or a date."""
    try:
        seconds = float(header)
    except ValueError:
        seconds = _seconds_until(header)
    return min(seconds, LONGEST_RETRY_AFTER) if seconds > 0 else 0


def _seconds_until(date: str) -> float:
    try:
        moment = parsedate_tz(date)
        return mktime_tz(moment) - time.time() if moment else 0
    except (ValueError, OverflowError):
        return 0


def _completion(raw: str, endpoint: Endpoint) -> Completion:
    try:
        body = Body.model_validate_json(raw)
    except ValidationError:
        body = Body()
    choice, usage = next(iter(body.choices or ()), None), body.usage or Usage()
    spent = usage.in_all or 0

    def outage(message: str) -> Outage:
        return Outage(message, endpoint.kept(raw), tokens=spent)

    if error := body.error or (choice and choice.error):
        failure = error_of(error, 200)
        return _failed(endpoint, failure, "The endpoint reported a failure in its reply.", raw, tokens=spent)
    if choice and choice.failed:
        raise outage("The endpoint broke off its reply." + endpoint.quoted(choice.ending))
    # Ollama ends like this when its model stops midway.
    if choice and choice.answer and choice.unfinished and usage.written == 0:
        raise outage("The endpoint broke off its reply.")
    if not choice or not (choice.message or choice.refused or choice.cut_off):
        raise outage(
            "The endpoint's reply was not a chat completion." + endpoint.quoted(error_in(raw, 200).message)
        )
    if not (choice.answer or choice.refused):
        # Whether the model stopped there or the server misfiled its answer cannot be told.
        if choice.thoughts.strip() and not choice.cut_off:
            raise outage("The reply held only reasoning, and no answer. Check the server's reasoning parser.")
        if not (usage.written or choice.thoughts):
            raise outage("The endpoint's reply was empty.")
    return Completion(
        raw=raw,
        text=choice.answer,
        refused=choice.refused,
        cut_off=choice.cut_off,
        model=body.model,
        prompt_tokens=usage.prompt_tokens,
        completion_tokens=usage.written,
        probability=choice.probability,
        total_tokens=usage.in_all,
        thoughts=choice.thoughts,
    )


def _failed(
    endpoint: Endpoint, failure: ErrorReport, what: str, raw: str, wait: float = 0, tokens: int = 0
) -> Completion:
    """Raises an outage, unless what the endpoint reports is the model's doing."""
    if failure.is_refusal or failure.is_garbled:
        text = endpoint.scrub(failure.withheld_call)
        return Completion(endpoint.kept(raw), text, refused=failure.is_refusal, total_tokens=tokens or None)
    message = what + endpoint.quoted(failure.message)
    is_azure = any(mark in endpoint.url for mark in (".azure.com", "/openai/deployments", "api-version"))
    if failure.status == 404 and is_azure and not endpoint.url.rstrip("/").endswith("/openai/v1"):
        message += f" {AZURE_HINT}."
    # OpenRouter's 402 comes with a time to wait if the credit is only held by calls under way.
    passing = failure.status == 402 and wait > 0
    raise Outage(
        message,
        endpoint.kept(raw),
        wait,
        lasting=failure.is_lasting and not passing,
        denies_access=failure.denies_access and not passing,
        unsupported=failure.unsupported,
        tokens=tokens,
    )
