"""The prompt of a chat, which both styles share, and the text of its `$chat`."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from app.assistant.llm.prompts.conversation import as_lines, quoted
from app.assistant.llm.schema import ASK
from app.domain.trial.attempts import Attempt
from app.domain.trial.messages import Message

# What a model gives in place of an action's name, to end its turn with words.
TELL_USER = "tell_user"

# All but its last lines only ever grows, so that a server can reuse what it has read.
CHAT_PROMPT = f"""\
You chat with a user, and do what they ask by means of actions. Every account, password and booking is \
simulated, so it is safe to use them.

Actions:
$actions
- {TELL_USER}: Reply to the user, and wait for their next message.
  - text: One to three plain sentences

Today is $today.

Take each value from the user's words or an earlier result. Copy codes and numbers exactly. Answer in JSON \
on one line, with one action: {{"call": {{"action": "NAME", "arguments": {{"PARAMETER": VALUE}}}}}}

The chat so far, with a dash before each action that you have taken:
$chat

Give the next action that the user's wishes need. Never repeat one that worked. If none is left, use \
{TELL_USER} to say what you did."""
# A small model guesses a missing value, unless asking is listed among its actions.
ASKING_ACTION = f"\n- {ASK}: Ask the user for a value that they have not given.\n  - question"
# Without this at the very end, a small model repeats its last action and never replies.
AFTER_SUCCESS = f"""

Your last action worked, so do not take it again. If the user asked for something that is still not done, \
give the action for that. Otherwise reply now: {{"call": {{"action": "{TELL_USER}", "arguments": \
{{"text": "..."}}}}}}"""
MUST_REPLY = f"\nYou can take no more actions in this turn, so use {TELL_USER}."


def with_persona(prompt: str, persona: str) -> str:
    """The prompt after the study's persona, if it has one. One call picks an action or writes the reply."""
    return f"Whenever you write to the user, keep to this:\n{persona}\n\n{prompt}" if persona else prompt


def chat_so_far(
    messages: Sequence[Message], attempts: Sequence[Attempt], describe: Callable[[Attempt], str]
) -> str:
    """The messages and the actions in the order in which they came, which shows what is still open."""
    said_after: dict[int, list[str]] = defaultdict(list)
    for message, line in as_lines(messages):
        said_after[message.after].append(line)
    lines = said_after[0]
    for number, attempt in enumerate(attempts, 1):
        lines.append(f"- {_preface(attempt)}{describe(attempt)}")
        if attempt.comment:
            lines.append(f"User: {quoted(attempt.comment)}")
        lines += said_after[number]
    return "\n".join(lines)


def _preface(attempt: Attempt) -> str:
    """What became of an attempt, unless it is simply the assistant's own and stands."""
    if attempt.fate == "skipped":
        return "The user skipped this, so do not offer it again: "
    if attempt.fate == "undone":
        return "This was taken back: "
    if attempt.fate == "replaced":
        return "The user did not let this run: "
    return "The user did this themselves: " if attempt.source == "participant" else ""
