"""The prompts of `prompt_style: original`. Studies have been run with them, so not a byte may change."""

import json
from collections.abc import Iterable, Mapping
from datetime import date

from app.domain.trial.attempts import Attempt
from simulated_apis.service import Action

PLAN_PROMPT = """\
You plan tasks for a user. Every account, password and booking is simulated, so it is safe to use them.

Write a numbered plan with up to three levels (1. then 1.1 then 1.1.1). Each top-level step is carried out \
by exactly one action. Put the details that the action needs in its sub-steps. Write plain sentences, not \
code, and reply with the plan alone.

Example request: Find out where parcel 8841 is, and have it delivered on Friday.
Example plan:
1. Track the parcel
1.1 Use parcel number 8841
1.2 Note where it is now
2. Change the delivery day
2.1 Give the details
2.1.1 Parcel number 8841
2.1.2 Deliver on Friday
2.2 Confirm the new day

Actions:
$actions

Today is $today.
Request: $request
Plan:"""

# Small models drift to an earlier step unless the current one comes last.
ACTION_PROMPT = """\
You carry out a plan for a user, one step at a time. Every account, password and booking is simulated, so \
it is safe to use them. Reply in JSON with the one action that carries out the current step.

Actions:
$actions

Today is $today.
Request: $request

Plan:
$plan

Done so far:
$history

Current step:
$step
$feedback"""


INTENT_PLAN_PROMPT = (
    PLAN_PROMPT.replace(
        "exactly one action.",
        "exactly one action. End a step that needs an action with that action's name in square brackets.",
    )
    .replace("1. Track the parcel", "1. Track the parcel [track_parcel]")
    .replace("2. Change the delivery day", "2. Change the delivery day [change_day]")
)

_SIMULATED = "Every account, password and booking is simulated, so it is safe to use them."
_TASK = "Actions:\n$actions\n\nToday is $today.\nRequest: $request"

ROUTE_PROMPT = f"""\
Choose how a task should be planned. Do not carry it out. {_SIMULATED}

- predefined: write the whole plan first. For tasks whose steps are all known from the request.
- sequential: decide one step at a time. For tasks in which a result decides what comes next.
- hierarchical: name stages, and work out each when it is reached. For long tasks with separate parts.
- search: try several ways on a copy first. For tasks in which an early choice may be a dead end.
$examples
{_TASK}

Reply in JSON with one sentence as the reason, then the mode."""

NEXT_STEP_PROMPT = f"""\
You carry out a task for a user, deciding one step at a time. {_SIMULATED}

{_TASK}

Done so far:
$history

Reply in JSON with the next step, as one sentence that has its details, and the one action that it needs. \
If everything in the request is done, give "finished" as the action."""

STAGES_PROMPT = f"""\
You plan a task for a user. {_SIMULATED}

{_TASK}

Reply in JSON with the task's stages, in order. A stage is one sentence that states a goal, and may take \
several actions. Use few stages, and do not name the actions yet."""

BREAK_DOWN_PROMPT = f"""\
You plan one stage of a task for a user. {_SIMULATED}

{_TASK}

Earlier stages ended with:
$history

Reply in JSON with the steps of this stage alone. A step is one sentence that has its details, and the one \
action that it needs.

The stage:
$stage"""

CANDIDATES_PROMPT = ACTION_PROMPT.replace(
    "Reply in JSON with the one action that carries out the current step.",
    "Reply in JSON with up to $count different actions that could each carry out the current step, the best"
    " first. They will be tried on a copy. Give just one if there is no real choice.",
).removesuffix("\n$feedback")

JUDGE_PROMPT = """\
Several ways of doing a simulated task were tried on copies. Choose the one that best meets the request.

Today is $today.
Request: $request

$branches

Reply in JSON with one sentence as the reason, then the number of the best way."""

FREE_ACTION_PROMPT = f"""\
You carry out a task for a user, one action at a time. {_SIMULATED}

{_TASK}

Your plan:
$plan

Done so far:
$history
$feedback
Reply in JSON with the next action. If everything in the request is done, give "finished" as the action."""

PROMPTS = {
    "plan_prompt": PLAN_PROMPT,
    "action_prompt": ACTION_PROMPT,
    "route_prompt": ROUTE_PROMPT,
    "intent_plan_prompt": INTENT_PLAN_PROMPT,
    "next_step_prompt": NEXT_STEP_PROMPT,
    "stages_prompt": STAGES_PROMPT,
    "break_down_prompt": BREAK_DOWN_PROMPT,
    "candidates_prompt": CANDIDATES_PROMPT,
    "judge_prompt": JUDGE_PROMPT,
    "free_action_prompt": FREE_ACTION_PROMPT,
}


def today(day: date) -> str:
    return f"{day:%A %Y-%m-%d}"


def catalogue(actions: Mapping[str, Action], required_action: str | None) -> str:
    def parameters(action: Action) -> str:
        fields = action.parameters.model_fields.items()
        return "; ".join(
            f"{name}: {field.description}" if field.description else name for name, field in fields
        )

    offered = [actions[required_action]] if required_action else actions.values()
    return "\n".join(f"- {action.name}({parameters(action)}): {action.purpose}" for action in offered)


def current_step(text: str, required_action: str | None) -> str:
    return text


def describe(attempt: Attempt) -> str:
    call = attempt.prediction.call
    text = f"{call.action} {json.dumps(call.arguments, ensure_ascii=False)}" if call else "no action"
    return f"{text} -> {attempt.outcome.text}" if attempt.outcome else text


def worth_recalling(attempts: Iterable[Attempt]) -> list[Attempt]:
    return [
        attempt
        for attempt in attempts
        if attempt.fate == "skipped" or (attempt.outcome and attempt.fate == "kept")
    ]
