"""The prompts of `prompt_style: guided`, which spell out what a small model would get wrong.

They hold nothing about any one task. All begin alike, so that a server can reuse what it has read.
"""

import json
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from typing import Any, get_args

from app.domain.trial.attempts import Attempt, Outcome
from simulated_apis.service import Action

DAYS_AHEAD = 7
_SPELLINGS = {
    date: "YYYY-MM-DD",
    datetime: "YYYY-MM-DD HH:MM, 24-hour clock",
    time: "keep AM or PM if the request has it",
}

_TASK = """\
You do a task for a user by means of actions. Every account, password and booking is simulated, so it is \
safe to use them.

Actions:
$actions

Today is $today.

Request: $request

"""
_CALL = '{"action": "NAME", "arguments": {"PARAMETER": VALUE}}'
_STEP = '{"step": "...", "action": "NAME"}'

OUTLINE_PROMPT = (
    _TASK
    + """\
Write a plan for this request. Each step is carried out by exactly one action, so an action that is needed \
twice takes two steps. Cover every part of the request, in order, and add nothing that was not asked for. If \
an action needs a code or a full number that the request does not give, look it up in an earlier step. Copy \
numbers and times exactly as the request has them. Never make up a value or a result. The user will read the \
plan, so give each step one to three short, plain sentences with its details.

Reply in JSON on one line, as in this example for "Hold the book Emma for me on both days of the weekend":
{"steps": [{"step": "Find the book", "action": "find_book", "sentences": ["Look for the title Emma"]}, \
{"step": "Hold the book", "action": "hold_book", "sentences": ["Use the code of the book that was found", \
"Hold it on Saturday and Sunday"]}]}"""
)

_PLANNED = (
    _TASK
    + """\
Plan:
$plan

Take each value from the request, the plan or an earlier result. Copy codes and numbers exactly.
"""
)

# Small models drift to an earlier step unless the current one comes last.
ACTION_PROMPT = f"""{_PLANNED}\
Reply in JSON on one line, with the one action that carries out the current step: {{"call": {_CALL}}}

Done so far:
$history

Current step:
$step
$feedback"""

CANDIDATES_PROMPT = f"""{_PLANNED}\
Reply in JSON on one line, with up to $count different actions that could each carry out the current step, \
the best first: {{"calls": [{_CALL}]}}
They will be tried on a copy. Give just one if there is no real choice.

Done so far:
$history

Current step:
$step"""

FREE_ACTION_PROMPT = f"""{_PLANNED}
Done so far:
$history
$feedback
Reply in JSON on one line, with the next action: {{"call": {_CALL}}}
If everything in the request is done, give "finished" as the action."""

ROUTE_PROMPT = f"""{_TASK}\
Choose how this task should be planned. Do not carry it out.

- predefined: write the whole plan first. For tasks whose steps are all known from the request.
- sequential: decide one step at a time. For tasks in which a result decides what comes next.
- hierarchical: name stages, and work out each when it is reached. For long tasks with separate parts.
- search: try several ways on a copy first. For tasks in which an early choice may be a dead end.
$examples
Reply in JSON on one line, with one sentence as the reason: {{"reason": "...", "mode": "NAME"}}"""

NEXT_STEP_PROMPT = f"""{_TASK}\
Done so far:
$history

Decide on the next step alone. Reply in JSON on one line, with one sentence that has the step's details, and \
the one action that it needs: {_STEP}
If everything in the request is done, give "finished" as the action."""

STAGES_PROMPT = f"""{_TASK}\
Name the task's stages, in order. A stage is one sentence that states a goal, and may take several actions. \
Use few stages, and do not name the actions yet. Reply in JSON on one line: {{"stages": ["..."]}}"""

BREAK_DOWN_PROMPT = f"""{_TASK}\
Earlier stages ended with:
$history

Plan one stage alone. A step is one sentence that has its details, and the one action that it needs. Reply \
in JSON on one line: {{"steps": [{_STEP}]}}

The stage:
$stage"""

JUDGE_PROMPT = """\
Several ways of doing a simulated task were tried on copies. Choose the one that best meets the request.

Today is $today.

Request: $request

$branches

Reply in JSON on one line, with one sentence as the reason, then the number of the best way: \
{"reason": "...", "best": NUMBER}"""

PROMPTS = {
    "outline_prompt": OUTLINE_PROMPT,
    "action_prompt": ACTION_PROMPT,
    "route_prompt": ROUTE_PROMPT,
    "next_step_prompt": NEXT_STEP_PROMPT,
    "stages_prompt": STAGES_PROMPT,
    "break_down_prompt": BREAK_DOWN_PROMPT,
    "candidates_prompt": CANDIDATES_PROMPT,
    "judge_prompt": JUDGE_PROMPT,
    "free_action_prompt": FREE_ACTION_PROMPT,
}


def today(day: date) -> str:
    """The date with the coming days, since models cannot count them."""
    first, tomorrow, *later = (f"{day + timedelta(ahead):%A %Y-%m-%d}" for ahead in range(DAYS_AHEAD + 1))
    return f"{first}. Tomorrow is {tomorrow}. Then come {', '.join(later)}"


def catalogue(actions: Mapping[str, Action], required_action: str | None) -> str:
    """Every action, also where the step is held to one, so that all prompts of a trial begin alike."""
    lines = []
    for action in actions.values():
        lines.append(f"- {action.name}: {action.purpose}")
        lines += (f"  - {name}{_explain_parameter(action, name)}" for name in action.labels)
    return "\n".join(lines)


def current_step(text: str, required_action: str | None) -> str:
    return f"{text}\nIts action is {required_action}." if required_action else text


def describe(attempt: Attempt) -> str:
    call, outcome = attempt.prediction.call, attempt.outcome
    text = f"{call.action} {json.dumps(call.arguments, ensure_ascii=False)}" if call else "no action"
    if outcome and attempt.fate == "stayed":
        return f"{text} -> {_result(outcome)}\n    This was not undone."
    if outcome:
        return f"{text} -> {_result(outcome)}"
    if attempt.prediction.kind == "invalid":
        return f"{text} -> Failed. {attempt.prediction.reason}"
    return text


def worth_recalling(attempts: Iterable[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if attempt.tried or attempt.fate == "skipped"]


def _explain_parameter(action: Action, name: str) -> str:
    """What a parameter means, and how to write it."""
    field = action.parameters.model_fields[name]
    forms = [
        _SPELLINGS[kind] for kind in (field.annotation, *_inner_types(field.annotation)) if kind in _SPELLINGS
    ]
    forms += _forms(action.schema["properties"][name])
    if not field.is_required():
        forms.append("or null")
    meaning = f": {field.description}" if field.description else ""
    return f"{meaning} ({', '.join(forms)})" if forms else meaning


def _inner_types(annotation: Any) -> list[Any]:
    """The types inside an optional one, or a list."""
    types = []
    for argument in get_args(annotation):
        if isinstance(argument, type) or get_args(argument):
            types += [argument, *_inner_types(argument)]
    return types


def _forms(schema: Mapping[str, Any]) -> list[str]:
    """What a schema allows, in words."""
    if "anyOf" in schema:
        return [form for option in schema["anyOf"] for form in _forms(option)]
    if "enum" in schema:
        return [f"one of {', '.join(map(str, schema['enum']))}"]
    if "items" in schema:
        options = schema["items"].get("enum")
        return [f"a list of all that apply, from {', '.join(map(str, options))}" if options else "a list"]
    words = {"number": "a number", "integer": "a whole number", "boolean": "true or false"}
    return [words[schema["type"]]] if schema.get("type") in words else []


def _result(outcome: Outcome) -> str:
    """The message, and then each detail and each row of a table on a line of its own."""
    lines = [outcome.message if outcome.status == "ok" else f"Failed. {outcome.message}"]
    lines += (f"{label}: {value}" for label, value in outcome.details.items())
    lines += ("; ".join(f"{label}: {value}" for label, value in row.items()) for row in outcome.rows)
    return "\n    ".join(lines)
