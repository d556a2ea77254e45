"""Whose words the assistant speaks: the task's, or else the settings', or else the persona's."""

from app.domain.events import Event
from app.domain.phrases import Phrase, _
from app.domain.tasks.remarks import MAX_REMARK_CHARACTERS, Occasion, TaskMessage
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.speaking.settings import SpeakingSettings
from app.domain.trial.features.speaking.state import Moment, Remarked, RemarkWanted, attempt_at
from app.domain.trial.messages import Author
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial

# What the scripted assistant says for a persona. The log has the English, and a page translates it.
STAND_INS: dict[str, Phrase] = {
    "plan": _("[Stand-in: here a model would say how it will go about the task.]"),
    "step": _("[Stand-in: here a model would introduce this action.]"),
    "unsure": _("[Stand-in: here a model would say that it is unsure of this action.]"),
    "result": _("[Stand-in: here a model would comment on the result.]"),
    "error": _("[Stand-in: here a model would say that the action failed.]"),
    "mistake": _("[Stand-in: here a model would admit that the action was wrong.]"),
    "correction": _("[Stand-in: here a model would respond to your correction.]"),
    "end": _("[Stand-in: here a model would sum up what it did.]"),
    "wrong_outcome": _("[Stand-in: here a model would admit that the outcome is wrong.]"),
}


def remark_at(setup: Setup, trial: Trial, moment: Moment) -> Event | None:
    """The message for this moment, or the wish for one from the model. None if nobody has words for it."""
    settings = setup.settings

    def said(author: Author, occasion: Occasion, text: str) -> Remarked:
        return Remarked(
            author=author,
            occasion=occasion,
            text=text,
            moment=moment.name,
            attempt=moment.attempt,
            node=moment.node,
        )

    attempt = attempt_at(trial, moment)
    for occasion in moment.occasions:
        if text := _researchers_words(setup, trial, occasion, attempt):
            return said("researcher", occasion, text)
        if not settings.of(SpeakingSettings).persona_speaks_on(occasion):
            continue
        if settings.assistant_abilities.follows_script:
            return said("script", occasion, STAND_INS[occasion][:])
        if trial.calls < settings.call_budget:
            return RemarkWanted(
                moment=moment.name, occasion=occasion, attempt=moment.attempt, node=moment.node
            )
    return None


def _researchers_words(setup: Setup, trial: Trial, occasion: Occasion, attempt: Attempt | None) -> str:
    """A text that its pipes leave empty is passed over, and one that they make too long is cut."""
    own = setup.settings.of(SpeakingSettings)
    listed = setup.task.messages if own.task_messages else ()
    fitting = [one for one in listed if one.occasion == occasion and _fits(one, setup, trial, attempt)]
    fitting.sort(key=lambda message: (not message.step, not message.action))
    for text in (*(message.text for message in fitting), own.message_for(occasion) or ""):
        if text.strip():
            return text.strip()[:MAX_REMARK_CHARACTERS]
    return ""


def _fits(message: TaskMessage, setup: Setup, trial: Trial, attempt: Attempt | None) -> bool:
    if attempt is None:
        return True
    if message.action and message.action != attempt.action:
        return False
    return not message.step or message.step == _step_number(setup, trial, attempt.step)


def _step_number(setup: Setup, trial: Trial, step: int) -> int | None:
    """A step of the task's own plan keeps its number there through any edits. Others go by their place."""
    if setup.plans_are_fixed and trial.executor.knows_all_steps:
        ids = [one.id for one in setup.task.fixed_plan.steps]
    else:
        ids = [line.step.id for line in trial.agenda]
    return ids.index(step) + 1 if step in ids else None
