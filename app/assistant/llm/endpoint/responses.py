"""Tells whether an endpoint's response is the model's doing, which is scored, or an outage, which is not."""

from pydantic import ValidationError

from app.assistant.llm.chat import Completion, Endpoint, Outage
from app.assistant.llm.endpoint.bodies import Body, Choice, Usage
from app.assistant.llm.endpoint.errors import ErrorReport, error_in, error_of
from app.domain.trial.settings import AZURE_HINT

_AZURE_MARKS = (".azure.com", "/openai/deployments", "api-version")


def read_response(endpoint: Endpoint, raw: str) -> Completion:
    """The completion in a response with HTTP 200. Raises `Outage` if it holds none after all."""
    try:
        body = Body.model_validate_json(raw)
    except ValidationError:
        body = Body()
    choice = body.choices[0] if body.choices else Choice()
    usage = body.usage or Usage()
    tokens = usage.in_all or 0
    if error := body.error or choice.error:
        summary = "The endpoint reported a failure in its reply."
        return _read_error(endpoint, error_of(error, 200), summary, raw, tokens=tokens)
    if fault := _endpoints_fault(endpoint, choice, usage, raw):
        raise Outage(fault, endpoint.storable(raw), tokens=tokens)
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


def read_error_response(endpoint: Endpoint, status: int, raw: str, retry_after: float) -> Completion:
    """The model's refusal or garbled answer in a response with an error status. Any other raises `Outage`."""
    return _read_error(
        endpoint, error_in(raw, status), f"The endpoint answered HTTP {status}.", raw, retry_after
    )


def _endpoints_fault(endpoint: Endpoint, choice: Choice, usage: Usage, raw: str) -> str | None:
    """Why a response that reports no error cannot be taken as the model's answer, if it cannot."""
    if choice.failed:
        return "The endpoint broke off its reply." + endpoint.quoted(choice.ending)
    # Ollama ends like this when its model stops midway.
    if choice.answer and choice.unfinished and usage.written == 0:
        return "The endpoint broke off its reply."
    if not (choice.message or choice.refused or choice.cut_off):
        return "The endpoint's reply was not a chat completion." + endpoint.quoted(error_in(raw, 200).message)
    if choice.answer or choice.refused:
        return None
    # Whether the model stopped there or the server misfiled its answer cannot be told.
    if choice.thoughts.strip() and not choice.cut_off:
        return "The reply held only reasoning, and no answer. Check the server's reasoning parser."
    if not (usage.written or choice.thoughts):
        return "The endpoint's reply was empty."
    return None


def _read_error(
    endpoint: Endpoint, error: ErrorReport, summary: str, raw: str, retry_after: float = 0, tokens: int = 0
) -> Completion:
    if error.is_refusal or error.is_garbled:
        text = endpoint.scrub(error.withheld_call)
        return Completion(endpoint.storable(raw), text, refused=error.is_refusal, total_tokens=tokens or None)
    message = summary + endpoint.quoted(error.message)
    if error.status == 404 and _is_old_azure_address(endpoint.url):
        message += f" {AZURE_HINT}."
    # OpenRouter's 402 comes with a time to wait if the credit is only held by calls under way.
    will_pass = error.status == 402 and retry_after > 0
    raise Outage(
        message,
        endpoint.storable(raw),
        retry_after,
        lasting=error.is_lasting and not will_pass,
        denies_access=error.denies_access and not will_pass,
        unsupported=error.unsupported,
        tokens=tokens,
    )


def _is_old_azure_address(url: str) -> bool:
    return any(mark in url for mark in _AZURE_MARKS) and not url.rstrip("/").endswith("/openai/v1")
