"""Puts what the participant and the assistant have said to each other into a prompt."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from string import Template

from app.domain.trial.messages import Message

# Other messages only accompany the assistant's work.
_RECALLED = ("request", "question", "answer", "chat")
_HEADING = (
    "What you and the user have said since the request, each message in quotation marks."
    " Use what the user has told you:"
)
_UNANSWERED = "The user did not answer that. Do not ask it again."
# What JSON leaves as it is, though a model would read it as a new line or as the end of a turn.
_UNSAFE = re.compile(r"[\x85\u2028\u2029]|<(?=\|)")


def transcript(messages: Sequence[Message]) -> str:
    """The text for `$messages`, with one line for each. It is empty while nothing has been said."""
    lines = [line for message, line in as_lines(messages) if message.occasion != "request"]
    return "\n".join([_HEADING, *lines]) if lines else ""


def as_lines(messages: Sequence[Message]) -> Iterator[tuple[Message, str]]:
    """Each line of what the two have told each other, with the message that it comes from."""
    said = [message for message in messages if message.occasion in _RECALLED]
    for message, following in zip_longest(said, said[1:]):
        speaker = "User" if message.sender == "participant" else "You"
        yield message, f"{speaker}: {quoted(message.text)}"
        if message.occasion == "question" and not (following and following.occasion == "answer"):
            yield message, _UNANSWERED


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
