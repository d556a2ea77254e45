"""A whole plan as structured output. Each primary step names its one action, so none can hold two."""

import re
from collections.abc import Iterator, Mapping

from pydantic import BaseModel, Field, JsonValue

from app.assistant.llm.chat import Completion
from app.assistant.llm.reading.answers import answer_in, read
from app.assistant.llm.schema import TEXT, Schema, one_of, record
from app.domain.base import MAX_STEP_CHARACTERS, MAX_STEPS, Refused
from app.domain.plans.parsing.intents import with_intents
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.parsing.text_lines import GERMAN_FIGURE
from app.domain.plans.tree import Plan, Step, renumbered
from simulated_apis.service import Action

# The page numbers the steps itself. “7.30 am” and “2 adults” begin with a value.
_OWN_NUMBER = re.compile(
    rf"^(?!{GERMAN_FIGURE})"
    r"(?:(?i:step|schritt|paso) \d+[.:] |\d{1,2}[.)] |\d\.\d\.? (?=[A-Z][a-z])"
    r"|(?:步骤 ?[\d一二三四五六七八九十]+|第 ?[\d一二三四五六七八九十]+ ?步)[.:、\uff1a\uff0c] ?"
    r"|\d{1,2}(?:、|[.\uff0e](?=[\u4e00-\u9fff])) ?)"
)
_AS_JSON = re.compile(r'"steps"\s*:\s*\[|^[ \t]*\[\s*\{\s*"', re.MULTILINE)
# Where the schema is ignored, models choose names of their own.
_HEADINGS = ("step", "title", "heading", "name", "description", "text")
_SENTENCES = (*_HEADINGS, "sentences", "details", "substeps", "sub_steps", "steps", "instructions")
_UNREAD = ("id", "number", "index", "step_number", "reason", "reasoning", "thought")


class _Outline(BaseModel):
    steps: list[dict[str, JsonValue] | str] = Field(min_length=1)


def fields(actions: Mapping[str, Action]) -> Schema:
    """The fields of an outline. Its lists have no `maxItems`, which some providers refuse."""
    sentences = {"type": "array", "items": TEXT}
    block = record({"step": TEXT, "action": one_of(actions), "sentences": sentences})
    return {"steps": {"type": "array", "items": block}}


def plan_in(reply: Completion, actions: Mapping[str, Action]) -> Plan:
    """The plan in a reply. Where an endpoint ignores the schema, it may be in numbered lines all the same."""
    answer = answer_in(reply)
    if not _AS_JSON.search(answer):
        return with_intents(parse_plan(answer), actions)
    steps = read(_Outline, reply, "a plan").steps
    blocks: list[dict[str, JsonValue]] = [{"step": step} if isinstance(step, str) else step for step in steps]
    plan = Plan(steps=renumbered((_primary(block, actions) for block in blocks), 1))
    if len(plan.lines) > MAX_STEPS:
        raise Refused(f"The plan has {len(plan.lines):,} steps, and the limit is {MAX_STEPS}.")
    return plan


def _primary(block: dict[str, JsonValue], actions: Mapping[str, Action]) -> Step:
    """A primary step. Whatever its block says beside its heading and its action becomes sub-steps."""
    rest = dict(block)
    if str(rest.get("step")).isdigit():
        del rest["step"]
    action = None
    if isinstance(name := rest.get("action"), str):
        action = actions.get(name)
        # An action that is given in words, and not by its name, is kept as text.
        if " " not in name:
            del rest["action"]
    heading = _take_heading(rest)
    if not heading and action:
        heading = action.title
    if not heading:
        raise Refused("The plan has a step with no text.")
    children = tuple(Step(id=0, text=text) for text in map(_one_line, _sentences(rest)) if text)
    return Step(id=0, text=heading, children=children, intends=action.name if action else None)


def _take_heading(block: dict[str, JsonValue]) -> str:
    """Removes the field that serves as the block's heading, and gives its text."""
    key = next((key for key in (*_HEADINGS, "action") if isinstance(block.get(key), str)), "")
    return _one_line(str(block.pop(key, "")))


def _sentences(value: JsonValue, label: str = "") -> Iterator[str]:
    """Each text in a value. That of a field with an unknown name is labelled with the name."""
    if isinstance(value, dict):
        for key, member in value.items():
            if key in _SENTENCES and not label:
                yield from _sentences(member)
            elif label or key not in _UNREAD:
                yield from _sentences(member, f"{key}: ")
    elif isinstance(value, list):
        for member in value:
            yield from _sentences(member, label)
    elif value not in (None, ""):
        yield f"{label}{value}"


def _one_line(text: str) -> str:
    line = _OWN_NUMBER.sub("", " ".join(text.split()))
    if len(line) > MAX_STEP_CHARACTERS:
        raise Refused(f"A step has {len(line):,} characters, and the limit is {MAX_STEP_CHARACTERS:,}.")
    return line
