"""Asks a model to propose a plan's rating. It sees the rubric, and never the reference."""

from string import Template

from pydantic import BaseModel, Field

from app.assistant.llm.endpoint.formats import with_shape
from app.assistant.llm.model import ChatModel
from app.assistant.llm.prompts.placeholders import about_task
from app.assistant.llm.reading.answers import read
from app.assistant.llm.schema import TEXT, Schema
from app.assistant.protocol import ProposedRating, RatingRequest
from app.domain.measures.rating import RUBRIC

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


class _RatingAnswer(BaseModel):
    reason: str
    quality: int = Field(ge=1, le=5)


def propose_rating(model: ChatModel, request: RatingRequest) -> ProposedRating:
    rubric = "\n".join(f"{level}: {meaning}." for level, meaning in RUBRIC.items())
    placeholders = about_task(model.style, request.brief)
    prompt = Template(PROMPT).substitute(placeholders, rubric=rubric, plan=request.plan.text)
    answer = read(_RatingAnswer, model.ask("rating", with_shape(prompt, _FIELDS), _FIELDS), "a rating")
    return ProposedRating(answer.quality, answer.reason)
