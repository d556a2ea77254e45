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

# What providers give as the reason for a reply's end.
_FAILED = "error|abort|cancel|fail|interrupt|insufficient|overload|time.?out"
_REFUSED = "content_filter|refusal|safety|sensitive|recitation|prohibited"
_CUT_OFF = "length|max_tokens|context_window"


def _or_none(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


def _unless_blank(error: JsonValue) -> JsonValue:
    """None for an error whose fields are all empty, which some gateways send beside every answer."""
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
        if isinstance(self.content, str):
            return [_Part(text=self.content)]
        return [_Part(text=part) if isinstance(part, str) else part for part in self.content or []]

    @property
    def functions(self) -> list[_Function]:
        """The tools that the model called, in either generation of the API."""
        if self.tool_calls:
            return [call.function for call in self.tool_calls]
        return [self.function_call] if self.function_call else []

    @property
    def thoughts(self) -> str:
        return self.reasoning_content or self.reasoning or ""

    @property
    def answer(self) -> str:
        if self.functions:
            return json.dumps([function.model_dump() for function in self.functions], ensure_ascii=False)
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
        """Why the reply ended. OpenRouter gives its provider's reason beside its own."""
        return ", ".join(dict.fromkeys(filter(None, [self.finish_reason, self.native_finish_reason])))

    @property
    def failed(self) -> bool:
        return self._ended(_FAILED)

    @property
    def unfinished(self) -> bool:
        """Whether its reason for ending is there but empty, and its answer is not plainly whole."""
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
        """That of the answer's least likely token. Spacing and punctuation do not count."""
        tokens = self.logprobs.content if self.logprobs else []
        answer = self._answer_span("".join(token.token for token in tokens))
        logprobs = []
        start = 0
        for token in tokens:
            end = start + len(token.token)
            in_answer = start < answer.stop and end > answer.start
            if in_answer and any(character.isalnum() for character in token.token):
                logprobs.append(token.logprob)
            start = end
        return math.exp(min(*logprobs, 0)) if logprobs else None

    def _answer_span(self, generated: str) -> range:
        """Where the answer stands in all that was generated. Empty if it cannot be told from the thoughts."""
        answer = strip_thoughts(self.answer)
        longest_json = "" if too_long(answer) else max(json_in(answer), key=len, default="")
        if longest_json and (start := generated.rfind(longest_json)) >= 0:
            return range(start, start + len(longest_json))
        # Tokens need not spell the text: one may hold half a character.
        if start := end_of_thoughts(generated):
            return range(start, len(generated))
        has_thoughts = self.thoughts or answer != self.answer
        return range(0) if has_thoughts else range(len(generated))

    def _ended(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.ending, re.IGNORECASE))


class Usage(BaseModel):
    prompt_tokens: _Count = None
    completion_tokens: _Count = None
    total_tokens: _Count = None

    @property
    def written(self) -> int | None:
        """The tokens written, with the thinking, which some providers count only in the total."""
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
