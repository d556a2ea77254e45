"""Which settings have an effect in a study, in any of its cells. The builder hides the others."""

from collections.abc import Iterator, Sequence
from functools import cache

from app.domain.settings import QuestionSettings, Settings, StimulusSettings
from app.domain.study.definition import Study
from app.domain.trial.clashes import all_clashes, clashes, clashing_settings
from app.domain.value_labels import value_labels

_USUAL = Settings()
_OF_TASKS = Settings.names() - QuestionSettings.names() - StimulusSettings.names()


def settings_with_effect(study: Study) -> set[str]:
    """The settings that someone could notice, were they changed. The study need not be a valid one.

    One that clashes with another counts too, since it keeps the study from being saved.
    """
    by_cell = study.all_settings
    about_its_work = set(_about_its_work(study))
    names: set[str] = set()
    for settings in by_cell:
        unsettled = about_its_work - names - settings.names_without_effect()
        names.update(name for name in unsettled if _can_differ_from_usual(name, settings))
    tested = {mention.key for mention in study.mentions} & Settings.names()
    return names | tested | {name for settings in by_cell for name in _in_clashes(study, settings)}


def clashes_in(study: Study) -> set[str]:
    """Why its settings make no sense together, in any of its cells."""
    return {reason for settings in study.all_settings for reason in all_clashes(settings, study.tasks)}


def _in_clashes(study: Study, settings: Settings) -> Iterator[str]:
    for reason in all_clashes(settings, study.tasks):
        yield from clashing_settings(settings, study.tasks, reason)


def has_tasks(study: Study) -> bool:
    """Whether it has tasks, or a page that waits for some."""
    return bool(study.all_tasks) or any(page.holds_a_task for page in study.all_pages)


def _about_its_work(study: Study) -> Iterator[str]:
    if has_tasks(study):
        yield from _OF_TASKS
    if study.questions_page:
        yield from QuestionSettings.names()
    if any(stimulus.run for stimulus in study.stimuli):
        yield "run_view"
    if any(not stimulus.run for stimulus in study.stimuli):
        # Without an assistant, a question comes with no advice.
        yield from ("first_answer", "assistant")


def _can_differ_from_usual(name: str, settings: Settings) -> bool:
    """False for a choice that stands at its usual value, where each of the others would clash."""
    others = _unusual_values(name)
    if not others or getattr(settings, name) != getattr(_USUAL, name):
        return True
    already = set(clashes(settings))
    return any(already.issuperset(clashes(settings.but(**{name: value}).in_effect)) for value in others)


@cache
def _unusual_values(name: str) -> Sequence[object]:
    values = (getattr(Settings.model_validate({name: text}), name) for text in value_labels(Settings, name))
    return [value for value in values if value != getattr(_USUAL, name)]
