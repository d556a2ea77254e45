"""Settings that make no sense together, each with the reason."""

from collections.abc import Iterator, Sequence

from app.domain.tasks.task import Task
from app.domain.trial.features import FEATURES, active_features
from app.domain.trial.settings import TrialSettings


def clashes(settings: TrialSettings) -> Iterator[str]:
    if settings.plan_source == "live" and not settings.assistant_abilities.writes_plans:
        yield "plan_source live needs assistant llm"
    for feature in active_features(settings):
        yield from feature.clashes(settings)


def clashes_with_tasks(settings: TrialSettings, tasks: Sequence[Task]) -> Iterator[str]:
    for feature in FEATURES:
        yield from feature.clashes_with_tasks(settings, tasks)
