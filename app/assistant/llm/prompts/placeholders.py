"""The text that fills a prompt's placeholders."""

from collections.abc import Iterable

from app.assistant.llm.prompts.conversation import transcript
from app.assistant.llm.prompts.styles import Style
from app.assistant.protocol import Brief, Turn
from app.domain.trial.attempts import Attempt


def about_task(style: Style, brief: Brief, required_action: str | None = None) -> dict[str, str]:
    return {
        "request": brief.request,
        "today": style.today(brief.today),
        "actions": style.catalogue(brief.actions, required_action),
        "messages": transcript(brief.messages),
    }


def about_turn(style: Style, turn: Turn) -> dict[str, str]:
    return about_task(style, turn.brief, turn.required_action) | {
        "plan": turn.plan.text,
        "step": style.current_step(turn.line.text, turn.required_action),
        "history": history(style, turn.done),
        "feedback": _feedback(style, turn),
    }


def history(style: Style, done: Iterable[Attempt], deleted: Iterable[str] = ()) -> str:
    """What has been done, and what the participant has turned down. `deleted` holds the text of steps."""
    lines = []
    for attempt in style.worth_recalling(done):
        if attempt.fate == "skipped":
            lines.append(f"- The user skipped this, so do not offer it again: {style.describe(attempt)}")
        elif attempt.by_hand and attempt.outcome and attempt.outcome.status == "ok":
            lines.append(f"- The user did this themselves, so do not do it again: {style.describe(attempt)}")
        else:
            lines.append(f"- {style.describe(attempt)}")
    lines += (f"- The user deleted this step, so do not offer it again: {text}" for text in deleted)
    return "\n".join(lines) or "Nothing yet."


def _feedback(style: Style, turn: Turn) -> str:
    """The step's rejected attempts, each with the objection to it."""
    text = ""
    for attempt in turn.rejected:
        text += f"\nSet aside for this step: {style.describe(attempt)}"
        if attempt.prediction.kind == "off_plan":
            if turn.required_action:
                text += f"\nThat departs from the plan. This step needs {turn.required_action}."
        elif attempt.comment:
            text += f"\nThe user says: {attempt.comment}"
    return text
