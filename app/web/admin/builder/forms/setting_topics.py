"""The topics under which the builder shows and offers settings. Every setting is in exactly one."""

from typing import NamedTuple

from app.domain.settings import QuestionSettings, Settings, StimulusSettings
from app.domain.trial.features import FEATURES
from app.domain.trial.features.planted_errors.choosing import ErrorSettings
from app.domain.trial.features.speaking.settings import SpeakingSettings
from app.domain.trial.features.uncertainty import UncertaintySettings
from app.domain.trial.settings import ModelSettings, ModePrompts, ModeSettings


class Topic(NamedTuple):
    heading: str
    # The name of the section that shows it.
    section: str
    names: tuple[str, ...]
    # It waits in a fold until one of its settings is used.
    is_folded: bool = False


_PROMPTS = ("prompt_style", "may_decline", "outline_prompt", "plan_prompt", "action_prompt")
_ASSISTANT = (
    "assistant",
    "scripted_mistakes",
    "model",
    "plan_source",
    "pinned_answers",
    "least_reply_seconds",
)
_PARAMETERS = tuple(name for name in ModelSettings.model_fields if name not in (*_PROMPTS, *_ASSISTANT))
_OF_ASSISTANT = (
    Topic("The assistant", "assistant", _ASSISTANT),
    Topic("Doubt", "assistant", (*UncertaintySettings.model_fields,)),
    Topic("What the assistant says", "assistant", (*SpeakingSettings.model_fields,), is_folded=True),
)
_ERRORS = Topic("Planted errors", "interventions", (*ErrorSettings.model_fields, "grade_actions"))
_OTHERS = (
    Topic("Stimuli", "oversight", (*StimulusSettings.model_fields,)),
    Topic("Question tasks", "oversight", (*QuestionSettings.model_fields,)),
    Topic("Planning", "mode", (*ModeSettings.model_fields,)),
    Topic("Advanced: the model's provider and parameters", "assistant", _PARAMETERS, is_folded=True),
    Topic("Advanced: prompts", "assistant", _PROMPTS, is_folded=True),
    Topic("Advanced: prompts of ways of planning", "mode", (*ModePrompts.model_fields,), is_folded=True),
)
# A new design of oversight has its settings in one of these two topics, unless they are named above.
_NAMED = {name for topic in (*_OF_ASSISTANT, _ERRORS, *_OTHERS) for name in topic.names}
_OF_AIDS = {name for feature in FEATURES if feature.is_intervention for name in feature.settings.names()}
_REST = [name for name in Settings.model_fields if name not in _NAMED]
IN_A_TASK = Topic("In a task", "oversight", tuple(name for name in _REST if name not in _OF_AIDS))
_AIDS = Topic(
    "Aids against misplaced trust", "interventions", tuple(name for name in _REST if name in _OF_AIDS)
)

TOPICS = (IN_A_TASK, *_OF_ASSISTANT, _AIDS, _ERRORS, *_OTHERS)
