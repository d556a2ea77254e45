"""Settings that make no sense together, each with the reason."""

import re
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


def all_clashes(settings: TrialSettings, tasks: Sequence[Task]) -> Iterator[str]:
    """Those among the settings, and those between them and a study's tasks."""
    yield from clashes(settings)
    yield from clashes_with_tasks(settings, tasks)


def clashing_settings(settings: TrialSettings, tasks: Sequence[Task], reason: str) -> list[str]:
    """The settings in a clash: those that its rule names, and those whose default would end it."""
    fields = type(settings).model_fields
    named = [word for word in re.findall(r"\w+", rule_and_cause(reason)[0]) if word in fields]
    for name, usual in type(settings)():
        if getattr(settings, name) != usual and reason not in all_clashes(
            settings.but(**{name: usual}), tasks
        ):
            named.append(name)
    return list(dict.fromkeys(named))


def rule_and_cause(reason: str) -> tuple[str, str]:
    """A clash's reason in two: the rule, which names settings as a file does, and the prose after it."""
    rule = re.split(", (?:since|which|whose|or they|such as)|;", reason)[0]
    return rule, reason.removeprefix(rule)
