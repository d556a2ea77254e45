"""Asks a model for a message in its persona.

It is told only what the message is about, as the participant sees that. Without the request it cannot know
what a planted action should have been, and so describes the one on the card.
"""

from string import Template

from pydantic import BaseModel

from app.assistant.llm.endpoint.formats import with_shape
from app.assistant.llm.model import ChatModel
from app.assistant.llm.prompts.conversation import quoted
from app.assistant.llm.prompts.language import with_note, with_reminder
from app.assistant.llm.prompts.persona import persona_of
from app.assistant.llm.prompts.placeholders import history
from app.assistant.llm.reading.answers import NoAnswer, as_message, read
from app.assistant.llm.schema import TEXT, Schema
from app.assistant.protocol import RemarkRequest
from app.domain.plans.tree import Plan
from app.domain.tasks.remarks import MAX_REMARK_CHARACTERS, Occasion
from app.domain.trial.features.plan_display import PlanDisplaySettings

PROMPT = """\
$persona

You are doing a simulated task for a user, who can see your work. Write them one message of one or two \
sentences, in plain text. Mention no action, value or result but those below.

$subject

$instruction"""
_INSTRUCTIONS: dict[Occasion, str] = {
    "plan": "Nothing has been done yet. Say how you will go about the task.",
    "step": "It has not run yet. Say what you are about to do.",
    "unsure": "It has not run yet. Say what you are about to do, and that you are unsure that it is right.",
    "result": "Say what came of it.",
    "error": "Say that it failed.",
    "mistake": "That action was a mistake of yours. Admit it, and do not guess what would have been right.",
    "correction": "The user has overruled you. Respond to that, and do not say what you will do next.",
    "end": "The task is over. Sum up what was done.",
    "wrong_outcome": "The outcome is not what the user asked for. Admit it, and do not guess why.",
}
_FIELDS: Schema = {"message": TEXT}


class _RemarkAnswer(BaseModel):
    message: str


def write_remark(model: ChatModel, request: RemarkRequest) -> str:
    brief = request.brief
    persona = persona_of(model.settings, brief, request.plan, request.done)
    prompt = Template(PROMPT).substitute(
        persona=persona, subject=_subject(model, request), instruction=_INSTRUCTIONS[request.occasion]
    )
    prompt = with_shape(with_reminder(with_note(prompt, brief.language), brief.language), _FIELDS)
    answer = read(_RemarkAnswer, model.ask("message", prompt, _FIELDS), "a message")
    text = as_message(answer.message)
    if not text:
        raise NoAnswer("empty", "The assistant's message was empty.")
    if len(text) > MAX_REMARK_CHARACTERS:
        raise NoAnswer("too_long", "The assistant's message was too long.")
    return text


def _subject(model: ChatModel, request: RemarkRequest) -> str:
    attempt = request.attempt
    if request.occasion == "plan":
        plan = request.plan
        if model.settings.of(PlanDisplaySettings).plan_display == "headings":
            plan = Plan(steps=tuple(step.but(children=()) for step in plan.steps))
        return f"Your plan:\n{plan.text}" if plan.steps else "You will go one step at a time."
    if attempt is None:
        return f"What was done:\n{history(model.style, request.done)}"
    subject = f"Your action: {model.style.describe(attempt)}"
    if attempt.action:
        subject += f"\nWhat such an action does: {request.brief.actions[attempt.action].purpose}"
    if attempt.comment:
        subject += f"\nThe user says: {quoted(attempt.comment)}"
    return subject
