"""The default prompts, and the text that fills their placeholders."""

import json
from collections.abc import Mapping
from string import Template

from app.assistant.protocol import Brief, Turn
from app.domain.trial import Attempt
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


def plan_prompt(template: str, brief: Brief) -> str:
    return Template(template).substitute(about(brief))


def action_prompt(template: str, turn: Turn) -> str:
    history = [f"- {_attempt(each)}" for each in turn.done if each.outcome]
    feedback = [
        f"\nSet aside for this step: {_attempt(each)}"
        + (f"\nThe user says: {each.comment}" * bool(each.comment))
        for each in turn.rejected
    ]
    return Template(template).substitute(
        about(turn.brief),
        plan=turn.plan.text,
        step=turn.line.text,
        history="\n".join(history) or "Nothing yet.",
        feedback="".join(feedback),
    )


def about(brief: Brief) -> dict[str, str]:
    return {
        "request": brief.request,
        "today": f"{brief.today:%A %Y-%m-%d}",
        "actions": _catalogue(brief.actions),
    }


def _catalogue(actions: Mapping[str, Action]) -> str:
    def parameters(action: Action) -> str:
        fields = action.parameters.model_fields.items()
        return "; ".join(
            f"{name}: {field.description}" if field.description else name for name, field in fields
        )

    return "\n".join(f"- {name}({parameters(action)}): {action.purpose}" for name, action in actions.items())


def _attempt(attempt: Attempt) -> str:
    call = attempt.prediction.call
    said = f"{call.action} {json.dumps(call.arguments, ensure_ascii=False)}" if call else "no action"
    return f"{said} -> {attempt.outcome.text}" if attempt.outcome else said
