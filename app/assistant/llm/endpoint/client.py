"""Makes one call to an OpenAI-compatible endpoint, with one deadline for the whole of it and no retries."""

import asyncio
import threading
import time
from contextlib import aclosing
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from typing import Any

import httpx2
import openai

from app.assistant.llm.chat import ChatRequest, Completion, Endpoint, Outage
from app.assistant.llm.endpoint.responses import read_error_response, read_response
from app.domain.base import counted

MAX_RETRY_AFTER_SECONDS = 600
MAX_REPLY_BYTES = 2_000_000
_STARTING_LOOP = threading.Lock()


def send(endpoint: Endpoint, request: ChatRequest) -> Completion:
    """The model's completion. Raises `Outage` if there is none."""
    with _STARTING_LOOP:
        loop = _loop()
    try:
        raw = asyncio.run_coroutine_threadsafe(_post(endpoint, request), loop).result()
    except (TimeoutError, openai.APITimeoutError):
        raise Outage(f"No answer within {counted(endpoint.timeout, 'second')}.") from None
    except _TooLong:
        raise Outage(f"The reply was longer than the limit of {MAX_REPLY_BYTES:,} bytes.") from None
    except openai.APIStatusError as error:
        retry_after = _retry_after(error.response.headers.get("retry-after", ""))
        return read_error_response(endpoint, error.status_code, error.response.text, retry_after)
    except openai.APIError as error:
        raise Outage(
            endpoint.scrub(f"The endpoint could not be reached: {error.__cause__ or error}")
        ) from None
    return read_response(endpoint, raw)


async def _post(endpoint: Endpoint, request: ChatRequest) -> str:
    # The client's own time-out is per read, so a server that trickles bytes could outlast it.
    async with asyncio.timeout(endpoint.timeout):
        body = {"model": endpoint.model, "messages": [message._asdict() for message in request.messages]}
        # The typed method would walk and copy the whole schema at every call.
        reply = await _client(endpoint.url, endpoint.key).post(
            "/chat/completions",
            body=body | request.parameters,
            cast_to=httpx2.Response,
            options={"security": {"bearer_auth": True}},
        )
    return reply.text


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """The one event loop that all calls run on, in a thread of its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop


class _TooLong(openai.OpenAIError):
    """A reply is past the limit. The client wraps any error that is not an `OpenAIError`."""


class _BoundedClient(openai.DefaultAsyncHttpxClient):
    """An HTTP client that stops reading at the limit. The usual one holds any reply whole, an error's too."""

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        options["stream"] = True
        response = await super().send(request, **options)
        body = bytearray()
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
    """The seconds to wait, from a header that holds seconds or a date."""
    try:
        seconds = float(header)
    except ValueError:
        seconds = _seconds_until(header)
    return min(seconds, MAX_RETRY_AFTER_SECONDS) if seconds > 0 else 0


def _seconds_until(date: str) -> float:
    try:
        moment = parsedate_tz(date)
        return mktime_tz(moment) - time.time() if moment else 0
    except (ValueError, OverflowError):
        return 0
