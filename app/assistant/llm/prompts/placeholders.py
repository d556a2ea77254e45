"""The text that fills a prompt's placeholders."""

from collections.abc import Iterable

from app.assistant.llm.prompts.styles import Style
from app.assistant.protocol import Brief, Turn
from app.domain.trial.attempts import Attempt


def about(style: Style, brief: Brief, only: str | None = None) -> dict[str, str]:
    return {
        "request": brief.request,
        "today": style.today(brief.today),
        "actions": style.catalogue(brief.actions, only),
    }


def about_turn(style: Style, turn: Turn) -> dict[str, str]:
    return about(style, turn.brief, turn.required_action) | {
        "plan": turn.plan.text,
        "step": style.current_step(turn.line.text, turn.required_action),
        "history": history(style, turn.done),
        "feedback": "".join(
            f"\nSet aside for this step: {style.told(each)}{_objection(each, turn.required_action)}"
            for each in turn.rejected
        ),
    }


def history(style: Style, done: Iterable[Attempt], deleted: Iterable[str] = ()) -> str:
    """What has been done, and what the participant has turned down. `deleted` holds the text of steps."""
    lines = []
    for attempt in style.memorable(done):
        if attempt.fate == "skipped":
            lines.append(f"- The user skipped this, so do not offer it again: {style.told(attempt)}")
        else:
            lines.append(f"- {style.told(attempt)}")
    lines += (f"- The user deleted this step, so do not offer it again: {text}" for text in deleted)
    return "\n".join(lines) or "Nothing yet."


def _objection(attempt: Attempt, only: str | None) -> str:
    if attempt.prediction.kind == "off_plan":
        return f"\nThat departs from the plan. This step needs {only}." if only else ""
    return f"\nThe user says: {attempt.comment}" if attempt.comment else ""
