"""Puts what the participant and the assistant have said to each other into a prompt."""

import json
import re
from collections.abc import Sequence
from string import Template

from app.domain.trial.messages import Message

# Other messages only accompany the assistant's work, or are the request itself.
_RECALLED = ("question", "answer", "chat")
_HEADING = (
    "What you and the user have said since the request, each message in quotation marks."
    " Use what the user has told you:"
)
_UNANSWERED = "The user did not answer that. Do not ask it again."
# What JSON leaves as it is, though a model would read it as a new line or as the end of a turn.
_UNSAFE = re.compile(r"[\x85\u2028\u2029]|<(?=\|)")


def transcript(messages: Sequence[Message]) -> str:
    """The text for `$messages`, with one line for each. It is empty while nothing has been said."""
    said = [message for message in messages if message.occasion in _RECALLED]
    if not said:
        return ""
    lines = [_HEADING]
    for message, following in zip(said, [*said[1:], None], strict=True):
        speaker = "User" if message.sender == "participant" else "You"
        lines.append(f"{speaker}: {quoted(message.text)}")
        if message.occasion == "question" and not (following and following.sender == "participant"):
            lines.append(_UNANSWERED)
    return "\n".join(lines)


def quoted(text: str) -> str:
    """The text as a JSON string on one line, so that nothing in it can pass for a part of the prompt."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def with_place_for_messages(prompt: str) -> str:
    """The prompt with `$messages` in it: where it has that, or else below the request, or else at the top."""
    ends: dict[str, int] = {}
    for found in Template.pattern.finditer(prompt):
        ends.setdefault(found["named"] or found["braced"], found.end())
    if "messages" in ends:
        return prompt
    if "request" not in ends:
        return f"$messages\n\n{prompt}"
    line_end = f"{prompt}\n".index("\n", ends["request"])
    return f"{prompt[:line_end]}\n\n$messages{prompt[line_end:]}"
