"""Stand-ins for providers: what each refuses, how it wraps an answer, and how it fails.

They follow the providers' documentation and their users' reports. None was compared with the real thing.
"""

import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.support.model_server import Reply, says


def error(status, message, code=None, **more):
    return Reply({"error": {"message": message, "code": code, **more}}, status)


def finished(reason, content='{"call": {"act', **choice):
    reply = says(content, reason)
    reply.body["choices"][0] |= choice
    return reply


def costing(reply, **usage):
    return Reply(reply.body | {"usage": usage})


def google(status, message, name):
    return Reply([{"error": {"code": status, "message": message, "status": name}}], status)


def mistral(status, message, kind):
    return Reply({"object": "error", "message": message, "type": kind, "param": None, "code": None}, status)


def forbidden(name):
    detail = {"type": "extra_forbidden", "loc": ["body", name], "msg": "Extra inputs are not permitted"}
    return mistral(422, {"detail": [detail]}, "invalid_request_error")


def unconstrained(answer):
    """With no schema to hold it, a model chats, and writes a call in a form of its own."""
    call = json.loads(answer)["call"]
    bare = json.dumps({"name": call["action"], "parameters": call["arguments"]}, indent=2)
    return says(f"Certainly! I filled in each {{value}}:\n```json\n{bare}\n```\nAnything else?")


def in_chunks(answer):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": 'Or {"action": "finished"}?'}]}
    return says([thought, {"type": "text", "text": answer[:9]}, {"type": "text", "text": answer[9:]}])


@dataclass(frozen=True)
class Provider:
    """How one provider behaves.

    `refuses` is by parameter or type of response format, and `denies_access` by words of the reason given.
    `answer_format` is the one that the launch check should find.
    """

    failures: list[Reply]
    denies_access: dict[str, Reply]
    refuses: dict[str, Reply] = field(default_factory=dict)
    as_reply: Callable[[str], Reply] = says
    answer_format: str = "json_schema"

    def giving(self, *replies):
        """Answers requests with these in turn. Text is the model's answer, and a Reply goes as it is."""
        left = deque(replies)

        def serve(request):
            kind = request.get("response_format", {}).get("type")
            for name in (*request, kind):
                if name in self.refuses:
                    return self.refuses[name]
            if kind == "json_object" and "json" not in request["messages"][0]["content"].lower():
                return error(400, "Prompt must contain the word 'json'.")
            reply = left.popleft()
            return reply if isinstance(reply, Reply) else self.as_reply(reply)

        return serve


_NO_SCHEMA = "This model does not support response format `json_schema`."
PROVIDERS = {
    "OpenAI": Provider(
        failures=[error(429, "Rate limit reached.", "rate_limit_exceeded"), error(500, "A server error.")],
        denies_access={
            "Incorrect API key": error(401, "Incorrect API key provided.", "invalid_api_key"),
            "does not exist": error(404, "The model `m` does not exist.", "model_not_found"),
            "current quota": error(429, "You exceeded your current quota.", "insufficient_quota"),
        },
        refuses={
            "logprobs": error(403, "You are not allowed to request logprobs from this model"),
            "max_tokens": error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        },
    ),
    "Azure": Provider(
        failures=[error(429, "Requests have exceeded the token rate limit.", "429")],
        denies_access={
            "subscription key": error(401, "Access denied due to invalid subscription key.", "401"),
            "deployment": error(404, "The API deployment does not exist.", "DeploymentNotFound"),
        },
        as_reply=lambda answer: finished(
            "stop", answer, content_filter_results={"hate": {"filtered": False}}
        ),
    ),
    "Anthropic": Provider(
        failures=[error(529, "Overloaded", type="overloaded_error")],
        denies_access={
            "Invalid Anthropic": error(401, "Invalid Anthropic API Key", "authentication_error"),
            "credit balance": error(400, "Your credit balance is too low to access the Anthropic API."),
        },
        as_reply=unconstrained,
        answer_format="prompt",
    ),
    "Gemini": Provider(
        failures=[
            google(503, "The model is overloaded.", "UNAVAILABLE"),
            google(429, "You exceeded your current quota.", "RESOURCE_EXHAUSTED"),
        ],
        denies_access={
            "key not valid": google(
                400, "API key not valid. Please pass a valid API key.", "INVALID_ARGUMENT"
            ),
            "reported as leaked": google(403, "Your API key was reported as leaked.", "PERMISSION_DENIED"),
            "suspended": google(403, "Consumer 'api_key:k' has been suspended.", "PERMISSION_DENIED"),
            "unregistered": google(403, "Method doesn't allow unregistered callers.", "PERMISSION_DENIED"),
            "are blocked": google(403, "Requests to this API are blocked.", "PERMISSION_DENIED"),
            "is not found": google(404, "models/m is not found.", "NOT_FOUND"),
        },
        refuses={"logprobs": google(400, 'Unknown name "logprobs": Cannot find field.', "INVALID_ARGUMENT")},
        as_reply=lambda answer: costing(
            says(f'<thought>Perhaps {{"action": "finished"}}</thought>{answer}'),
            prompt_tokens=120,
            completion_tokens=30,
            total_tokens=950,
        ),
    ),
    "OpenRouter": Provider(
        failures=[
            finished("error", error={"code": 502, "message": "Provider disconnected"}),
            Reply(error(502, "Provider returned error", 502).body),
            costing(says(""), prompt_tokens=0, completion_tokens=0),
        ],
        denies_access={
            "Insufficient credits": error(402, "Insufficient credits.", 402),
            "not a valid model": error(400, "m is not a valid model ID", 400),
            "No auth": Reply(error(401, "No auth credentials found", 401).body),
        },
        as_reply=lambda answer: says(answer, reasoning='I could say {"action": "finished"}.'),
    ),
    "DeepSeek": Provider(
        failures=[finished("insufficient_system_resource"), finished("aborted")],
        denies_access={"Insufficient Balance": error(402, "Insufficient Balance", "invalid_request_error")},
        refuses={"json_schema": error(400, "This response_format type is unavailable now")},
        as_reply=lambda answer: says(answer, reasoning_content='{"action": "finished"}'),
        answer_format="json_object",
    ),
    "Groq": Provider(
        failures=[error(498, "Flex tier capacity exceeded.", "capacity_exceeded")],
        denies_access={
            "decommissioned": error(400, "The model has been decommissioned.", "model_decommissioned")
        },
        refuses={
            "json_schema": error(400, _NO_SCHEMA, param="response_format"),
            "logprobs": error(400, "`logprobs` is not supported with this model"),
        },
        answer_format="json_object",
    ),
    "Mistral": Provider(
        failures=[finished("error"), mistral(429, "Service tier capacity exceeded.", "rate_limited")],
        denies_access={
            "Unauthorized": Reply({"detail": "Unauthorized"}, 401),
            "Invalid model": mistral(400, "Invalid model: m", "invalid_model"),
        },
        refuses={name: forbidden(name) for name in ("seed", "logprobs", "max_completion_tokens")},
        as_reply=in_chunks,
    ),
    "vLLM": Provider(
        failures=[finished("abort"), error(500, "The engine is dead.", 500)],
        denies_access={"does not exist": error(404, "The model `m` does not exist.", 404)},
        as_reply=lambda answer: says(None, reasoning=answer, tool_calls=[]),
    ),
    "Ollama": Provider(
        failures=[error(500, "model runner has unexpectedly stopped"), costing(says("", None))],
        denies_access={"not found": error(404, "model 'm' not found", type="not_found_error")},
    ),
    "LM Studio": Provider(
        failures=[
            Reply({"error": "Unexpected endpoint or method. (POST /chat/completions)"}),
            Reply({"error": "The model has crashed without additional information. (Exit code: 6)"}, 400),
        ],
        denies_access={"No models loaded": error(404, "No models loaded.", "model_not_found")},
        refuses={
            "json_object": Reply({"error": "'response_format.type' must be 'json_schema' or 'text'"}, 400)
        },
        as_reply=lambda answer: says("", reasoning_content=answer),
    ),
}
