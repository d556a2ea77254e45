"""What a researcher should know about the assistant's messages before opening a study."""

from collections.abc import Iterator
from string import Template

from app.domain.piping import without_pipes
from app.domain.tasks.remarks import OCCASIONS, Occasion
from app.domain.trial.feature import LaunchWarning, StudyOutline
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.planted_errors.choosing import ErrorSettings
from app.domain.trial.features.speaking.settings import SpeakingSettings
from app.domain.trial.features.uncertainty import Uncertainty, UncertaintySettings, is_unsure_at_rates
from app.domain.trial.settings import TrialSettings


def launch_warnings(study: StudyOutline) -> Iterator[LaunchWarning]:
    with_persona = [settings for settings in study.settings if _own(settings).persona_prompt]
    if any(settings.assistant_abilities.follows_script for settings in with_persona):
        yield LaunchWarning(
            "The scripted assistant only stands in for the persona",
            "It does not read the persona, and shows a marked stand-in where a model would write.",
        )
    if any(map(_may_contradict_a_planted_error, with_persona)):
        yield LaunchWarning(
            "The persona may give a planted error away",
            "With $request, $plan or $history in the persona, the model can name the right value above"
            " a card that shows the wrong one.",
        )
    if any(_researcher_writes(study, settings) for settings in study.settings):
        yield LaunchWarning(
            "People will take your words for the assistant's", "Say in the debrief who wrote its messages."
        )
    says_tasks_messages = any(_own(settings).task_messages for settings in study.settings)
    if says_tasks_messages and not any(task.messages for task in study.tasks):
        yield LaunchWarning(
            "No task has messages", "List them in a task, or untick “Use each task's own messages”."
        )
    hedging = [settings for settings in study.settings if _has_words(study, settings, "unsure")]
    if hedging and not any(map(Uncertainty().is_on, hedging)):
        yield LaunchWarning(
            "The hedge would never be said", "Under Assistant, say when the assistant is unsure."
        )
    unsure = [settings for settings in study.settings if Uncertainty().is_on(settings)]
    if unsure and not hedging and not any(one.of(UncertaintySettings).uncertainty_mark for one in unsure):
        yield LaunchWarning(
            "Nobody would see that it is unsure",
            "Write a message for when it is unsure, let the persona speak then, or mark the card.",
        )
    if any(map(_has_a_dry_run_without_hedges, hedging)):
        yield LaunchWarning(
            "A dry run would show no hedge",
            "Whoever accepts it then meets none. Only doubt by chance puts them on its cards.",
        )
    for occasion in ("mistake", "wrong_outcome"):
        if any(_has_words(study, settings, occasion) for settings in study.settings):
            yield LaunchWarning(
                f"A message for {occasion} tells people that something is wrong",
                "Where it is said, error_caught and calibrated trust no longer show what they noticed"
                " by themselves.",
            )


def _own(settings: TrialSettings) -> SpeakingSettings:
    return settings.of(SpeakingSettings)


def _has_a_dry_run_without_hedges(settings: TrialSettings) -> bool:
    return DryRun().is_on(settings) and Uncertainty().is_on(settings) and not is_unsure_at_rates(settings)


def _may_contradict_a_planted_error(settings: TrialSettings) -> bool:
    named = Template(without_pipes(_own(settings).persona_prompt or "")).get_identifiers()
    return settings.of(ErrorSettings).planted_errors != "none" and bool(set(named) - {"today"})


def _researcher_writes(study: StudyOutline, settings: TrialSettings) -> bool:
    return any(_is_written(study, settings, occasion) for occasion in OCCASIONS)


def _has_words(study: StudyOutline, settings: TrialSettings, occasion: Occasion) -> bool:
    return _is_written(study, settings, occasion) or _own(settings).persona_speaks_on(occasion)


def _is_written(study: StudyOutline, settings: TrialSettings, occasion: Occasion) -> bool:
    in_tasks = any(message.occasion == occasion for task in study.tasks for message in task.messages)
    return bool(_own(settings).message_for(occasion)) or (_own(settings).task_messages and in_tasks)
