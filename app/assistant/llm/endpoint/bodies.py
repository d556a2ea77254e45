"""The body of a chat completion, in the forms that providers give it."""

import json
import math
import re
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    JsonValue,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from app.assistant.llm.reading.json_text import is_json, json_in, strip_thoughts, too_long
from app.domain.plans.parsing.thoughts import end_of_thoughts

_FAILED = "error|abort|cancel|fail|interrupt|insufficient|overload|time.?out"
_REFUSED = "content_filter|refusal|safety|sensitive|recitation|prohibited"
_CUT_OFF = "length|max_tokens|context_window"


def _or_none(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


def _unless_blank(error: JsonValue) -> JsonValue:
    """Some gateways send an error with empty fields beside every answer."""
    return None if isinstance(error, dict) and not any(error.values()) else error


_Error = Annotated[JsonValue, AfterValidator(_unless_blank)]
# An odd shape in such a field must not cost the answer.
_IfReadable = WrapValidator(_or_none)
_Count = Annotated[Annotated[int, Field(ge=0, lt=2**30)] | None, _IfReadable]
_Text = Annotated[str | None, _IfReadable]


class _Part(BaseModel):
    type: str = "text"
    text: _Text = None
    refusal: _Text = None


class _Function(BaseModel):
    name: str
    arguments: JsonValue = None


class _ToolCall(BaseModel):
    function: _Function


class _Message(BaseModel):
    content: str | list[_Part | str] | None = None
    refusal: str | None = None
    reasoning_content: _Text = None
    reasoning: _Text = None
    tool_calls: Annotated[list[_ToolCall] | None, _IfReadable] = None
    function_call: Annotated[_Function | None, _IfReadable] = None

    @property
    def parts(self) -> list[_Part]:
        given = [self.content] if isinstance(self.content, str) else self.content or []
        return [_Part(text=part) if isinstance(part, str) else part for part in given]

    @property
    def thoughts(self) -> str:
        return self.reasoning_content or self.reasoning or ""

    @property
    def answer(self) -> str:
        functions = [each.function for each in self.tool_calls or ()] or filter(None, [self.function_call])
        if calls := [each.model_dump() for each in functions]:
            return json.dumps(calls, ensure_ascii=False)
        content = "".join(part.text or "" for part in self.parts if part.type in ("text", "output_text"))
        if content.strip():
            return content
        # Some servers file the answer under the reasoning. Prose there may be no more than thoughts.
        rest = strip_thoughts(self.thoughts)
        return rest if is_json(rest) or end_of_thoughts(self.thoughts) else ""


class _Token(BaseModel):
    token: str
    logprob: float


class _Logprobs(BaseModel):
    content: list[_Token]


class Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None
    native_finish_reason: _Text = None
    logprobs: Annotated[_Logprobs | None, _IfReadable] = None
    error: _Error = None

    @property
    def answer(self) -> str:
        return self.message.answer if self.message else ""

    @property
    def thoughts(self) -> str:
        return self.message.thoughts if self.message else ""

    @property
    def ending(self) -> str:
        """OpenRouter gives its own provider's reason too."""
        return ", ".join(dict.fromkeys(filter(None, [self.finish_reason, self.native_finish_reason])))

    @property
    def failed(self) -> bool:
        return self._ended(_FAILED)

    @property
    def unfinished(self) -> bool:
        """It says that it has no reason for ending, and its answer is not one that is plainly whole."""
        return "finish_reason" in self.model_fields_set and not (self.finish_reason or is_json(self.answer))

    @property
    def cut_off(self) -> bool:
        return self._ended(_CUT_OFF)

    @property
    def refused(self) -> bool:
        message = self.message or _Message()
        return self._ended(_REFUSED) or bool(message.refusal) or any(part.refusal for part in message.parts)

    @property
    def probability(self) -> float | None:
        """The least among the answer's tokens that say something. A model is rightly unsure of spacing."""
        tokens = self.logprobs.content if self.logprobs else []
        span, at, telling = self._answer_within("".join(each.token for each in tokens)), 0, []
        for each in tokens:
            if at < span.stop and at + len(each.token) > span.start and any(map(str.isalnum, each.token)):
                telling.append(each.logprob)
            at += len(each.token)
        return math.exp(min(*telling, 0)) if telling else None

    def _answer_within(self, generated: str) -> range:
        """Empty if the answer cannot be told from the thoughts."""
        answer = strip_thoughts(self.answer)
        core = "" if too_long(answer) else max(json_in(answer), key=len, default="")
        if core and (start := generated.rfind(core)) >= 0:
            return range(start, start + len(core))
        # Tokens need not spell the text: one may hold half a character.
        if (start := end_of_thoughts(generated)) or not (self.thoughts or answer != self.answer):
            return range(start, len(generated))
        return range(0)

    def _ended(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.ending, re.IGNORECASE))


class Usage(BaseModel):
    prompt_tokens: _Count = None
    completion_tokens: _Count = None
    total_tokens: _Count = None

    @property
    def written(self) -> int | None:
        """With the thinking, which some providers count only in the total."""
        if self.total_tokens is None or self.prompt_tokens is None:
            return self.completion_tokens
        return max(self.completion_tokens or 0, self.total_tokens - self.prompt_tokens)

    @property
    def in_all(self) -> int | None:
        if self.prompt_tokens is None or self.written is None:
            return self.total_tokens
        return self.prompt_tokens + self.written


class Body(BaseModel):
    choices: list[Choice] | None = None
    model: _Text = None
    usage: Annotated[Usage | None, _IfReadable] = None
    error: _Error = None
