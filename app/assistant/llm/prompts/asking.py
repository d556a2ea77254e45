"""Tells a model that it may ask the participant, whether the prompt is Planlab's or the researcher's."""

from app.assistant.llm.prompts.language import with_reminder
from app.assistant.llm.schema import ASK

# It comes last, since small models heed little else, and so that the prompt begins as without it.
_LEAVE = f"""

If the action needs a value that nothing above gives, and that only the user can know, do not guess. Ask for \
it in one short question instead: {{"action": "{ASK}", "arguments": {{"question": "..."}}}}
Never ask for what you have been told."""


def with_leave_to_ask(prompt: str, language: str) -> str:
    return with_reminder(prompt.rstrip() + _LEAVE, language)
