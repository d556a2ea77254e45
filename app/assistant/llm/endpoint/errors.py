"""What an endpoint's report of a failure means. Each provider words and wraps its own differently."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from pydantic import JsonValue
from pydantic_core import from_json

_REFUSAL_CODES = {"content_filter", "content_policy_violation", "invalid_prompt"}
_REFUSAL_WORDS = (
    "requires moderation|input was flagged|content exists risk|content (management|filtering) policy"
)
_GARBLED_CODES = {"json_validate_failed", "tool_use_failed", "output_parse_failed"}
_ACCESS_DENIED_CODES = {
    "insufficient_quota",
    "billing_hard_limit_reached",
    "invalid_api_key",
    "invalid_model",
    "model_not_found",
    "model_decommissioned",
    "organization_restricted",
    # Gemini's 403 for a key that is leaked, suspended or restricted.
    "PERMISSION_DENIED",
}
# Gemini, Anthropic, DeepSeek and OpenRouter say these with HTTP 400 or 403, and no code.
_ACCESS_DENIED_WORDS = (
    "api key (not valid|expired)|pass a valid api key|credit balance is too low|specified api usage limits"
    "|model not exist|not a valid model id|key limit exceeded"
)
_LASTING_STATUSES = {400, 403, 405, 410, 413, 415, 422}
# LM Studio says these with HTTP 400, and loads the model again at the next call.
_PASSING_WORDS = "model has crashed|model (is )?unloaded"
_FORMAT_WORDS = r"response.?(format|schema)|json.?(schema|object|mode)|structured.?output|\bschemas?\b"
_PARAMETER_WORDS = {"logprobs": "log.?prob", "response_format": _FORMAT_WORDS}
_ADDRESS = re.compile(r"https?://\S+|\bschema\.org\b")
_HTML_PAGE = re.compile("<(!doctype|html|head|body|script)", re.IGNORECASE)
# OpenRouter's 404 where `require_parameters` leaves no provider. It does not say which parameter.
_NO_ROUTE_WORDS = "no endpoints found that can handle the requested parameters"
_FUNCTION_TAG = re.compile(r"\s*<function=(\w+)[>=( ]{0,3}(\{.*\})", re.DOTALL)


@dataclass(frozen=True)
class ErrorReport:
    """A failure as an endpoint reports it, in one form for all providers.

    `withheld_call` is a tool call that the model made and the provider would not pass on.
    """

    status: int
    message: str
    codes: frozenset[str] = frozenset()
    parameter: str = ""
    flagged: bool = False
    is_json: bool = True
    withheld_call: str = ""

    @property
    def is_refusal(self) -> bool:
        """The provider will not have this prompt, or the model's answer to it."""
        if self.status not in (200, 400, 403):
            return False
        return bool(self.codes & _REFUSAL_CODES) or self.flagged or self._says(_REFUSAL_WORDS)

    @property
    def is_garbled(self) -> bool:
        """The model answered, and the provider kept the answer back for being malformed."""
        return bool(self.codes & _GARBLED_CODES) or self._says("|".join(_GARBLED_CODES))

    @property
    def denies_access(self) -> bool:
        """The key, the model's name or the account is wrong, so every other call will fail too."""
        if self._says(_NO_ROUTE_WORDS):
            return False
        if self.status in (401, 402, 404) or self.codes & _ACCESS_DENIED_CODES:
            return True
        return self.status in (400, 403) and self._says(_ACCESS_DENIED_WORDS)

    @property
    def is_lasting(self) -> bool:
        """The same request would fail again."""
        if self.denies_access or self._says(_NO_ROUTE_WORDS):
            return True
        return self.status in _LASTING_STATUSES and not self._says(_PASSING_WORDS)

    @property
    def unsupported(self) -> frozenset[str]:
        """Those of Planlab's own parameters that it blames."""
        # A proxy's page may hold any word, also where a gateway quotes it in JSON.
        if self.denies_access or not self.is_json or _HTML_PAGE.search(self.message):
            return frozenset()
        if self._says(_NO_ROUTE_WORDS):
            return frozenset(_PARAMETER_WORDS)
        if self.status not in (400, 403, 422, 501):
            return frozenset()
        text = _ADDRESS.sub(" ", f"{self.parameter} {self.message}")
        return frozenset(
            name for name, pattern in _PARAMETER_WORDS.items() if re.search(pattern, text, re.IGNORECASE)
        )

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, f"{self.parameter} {self.message}", re.IGNORECASE))


def error_in(body: str, status: int) -> ErrorReport:
    """The failure that a response's body reports."""
    with suppress(ValueError):
        return error_of(from_json(body), status)
    # A proxy's page of HTML.
    return ErrorReport(status, re.sub("<[^<>]*>", " ", body), is_json=False)


def error_of(error: JsonValue, status: int) -> ErrorReport:
    """The failure that a JSON value reports."""
    if isinstance(error, list) and error:
        return error_of(error[0], status)
    if not isinstance(error, dict):
        return ErrorReport(status, _words(error))
    if isinstance(error.get("error"), dict):
        return error_of(error["error"], status)
    code = str(error.get("code"))
    if status == 200 and re.fullmatch("[45][0-9][0-9]", code):
        # Some gateways answer with HTTP 200, and give the real status as the code.
        status = int(code)
    metadata = error.get("metadata")
    if not isinstance(metadata, dict):
        metadata = {}
    message = error.get("message") or error.get("detail") or error.get("error") or error
    return ErrorReport(
        status=status,
        # OpenRouter passes on the words of its own provider as `raw`.
        message=f"{_words(message)} {_words(metadata.get('raw'))}",
        codes=frozenset({code, str(error.get("type")), str(error.get("status"))}),
        parameter=_words(error.get("param")),
        flagged="flagged_input" in metadata or "reasons" in metadata,
        withheld_call=_as_json(_words(error.get("failed_generation"))) if code == "tool_use_failed" else "",
    )


def _as_json(call: str) -> str:
    """A call as JSON. Llama's models write one as <function=NAME>{...}</function>."""
    if call.count("<function=") == 1 and (found := _FUNCTION_TAG.match(call)):
        return f'{{"name": "{found[1]}", "arguments": {found[2]}}}'
    return call


def _words(value: JsonValue) -> str:
    if not value:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
