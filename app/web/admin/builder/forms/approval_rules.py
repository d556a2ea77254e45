"""The part of a form for the rules by which an action waits for approval."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from app.domain.study.definition import Study
from app.domain.study.labels import told_apart
from app.domain.trial.value_rules import ValueRule
from app.web.admin.builder.forms.from_models import label_for, part_for, setting_part
from app.web.admin.builder.forms.inputs import Select
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.sheet import Entered
from app.web.http.context import installation


def setting_in(study: Study, name: str) -> Part:
    """The part for a setting. That for approval rules offers the actions of the study's tasks."""
    part = setting_part(name)
    if name == "approval_rules" and isinstance(part, Rows):
        return replace(part, members=partial(_rule, study))
    return part


def _rule(study: Study, entered: Entered) -> Iterator[Part]:
    worlds = installation().worlds
    tasks = filter(worlds.has_service, study.tasks)
    actions = [action for task in tasks for action in worlds.actions(task).values()]
    titles = {action.name: action.title for action in actions}
    yield _choice("action", "Every action, if not set", titles, refreshes=True)
    chosen = [action for action in actions if entered.text("action") in ("", action.name)]
    details = {name: words for action in chosen for name, words in action.details.items()}
    yield _choice("detail", "A search for words can do without, and then looks in all", details)
    yield from (part_for(ValueRule, name) for name in ("above", "below", "outside", "contains"))


def _choice(name: str, help: str, labels: dict[str, str], refreshes: bool = False) -> Select:
    options = list(told_apart(labels).items())
    return Select(
        name, label_for(ValueRule, name), help=help, options=options, required=False, refreshes=refreshes
    )
