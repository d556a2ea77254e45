"""Asks a model to propose a plan's rating. It sees the rubric, and never the reference."""

from collections.abc import Callable
from string import Template

from pydantic import BaseModel, Field

from app.assistant.llm.chat import ChatRequest, Completion
from app.assistant.llm.endpoint.formats import question, with_shape
from app.assistant.llm.prompts import placeholders
from app.assistant.llm.prompts.styles import style_of
from app.assistant.llm.reading.answers import read
from app.assistant.llm.schema import TEXT, Schema
from app.assistant.protocol import Brief
from app.domain.measures.rating import RUBRIC
from app.domain.settings import Settings

PROMPT = """\
Rate a plan for a simulated task. Each block (a top-level step with all beneath it) is carried out by \
exactly one action. Give the lowest level that applies:
$rubric

Actions:
$actions

Today is $today.
Request: $request

Plan:
$plan

Reply in JSON with one sentence as the reason, then the quality."""
_FIELDS: Schema = {"reason": TEXT, "quality": {"type": "integer", "enum": list(RUBRIC)}}


class Proposal(BaseModel):
    reason: str
    quality: int = Field(ge=1, le=5)


def propose(
    ask: Callable[[ChatRequest], Completion], settings: Settings, brief: Brief, plan: str
) -> Proposal:
    rubric = "\n".join(f"{level}: {meaning}." for level, meaning in RUBRIC.items())
    prompt = Template(PROMPT).substitute(
        placeholders.about(style_of(settings), brief), rubric=rubric, plan=plan
    )
    completion = ask(question(settings, "rating", with_shape(prompt, _FIELDS), _FIELDS))
    return read(Proposal, completion, "a rating")
