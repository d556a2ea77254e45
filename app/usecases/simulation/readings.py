"""Holds the newest action against a study's rules for approval, with its values as the service reads them."""

from collections.abc import Iterator
from datetime import date

from app.domain.trial.features.gated_approval import ApprovalSettings, ValuesChecked
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial
from app.domain.trial.value_rules import Reading, ValueRule, entries_of, hits
from app.domain.values import Arguments
from app.usecases.simulation.worlds import Worlds
from simulated_apis.service import Action


def checked(worlds: Worlds, setup: Setup, trial: Trial) -> ValuesChecked:
    call, today = trial.newest.prediction.call, setup.task.today
    assert call
    action = worlds.actions(setup.task)[call.action]
    rules = [_as_read(rule, action, today) for rule in setup.settings.of(ApprovalSettings).approval_rules]
    values, unreadable = action.read(call.arguments, today, trial.world)
    # What is left out runs with the action's default.
    for name, field in action.parameters.model_fields.items():
        if name not in values and name not in unreadable:
            default = field.get_default(call_default_factory=True)
            if default not in (None, "", ()):
                values[name] = default
    shown = action.shown(call.arguments, today)
    details = {name: Reading(()) for name in unreadable}
    for name, value in action.as_json(values).items():
        if value not in (None, []):
            spellings = [*entries_of(call.arguments.get(name, "")), shown.get(name, "")]
            details[name] = Reading(entries_of(value), spellings)
    implied = worlds.implied(setup.task, call, trial.world)
    if implied is None:
        details |= {one.name: Reading(()) for one in action.implies}
    else:
        details |= {name: Reading(entries_of(value)) for name, value in implied.items()}
    return ValuesChecked(hits=hits(rules, call.action, details))


def _as_read(rule: ValueRule, action: Action, today: date) -> ValueRule:
    """The rule with the service's own spellings added to its list, so that “euros” lists EUR."""
    if not (rule.detail and rule.outside and rule.fits(action.name, action.labels)):
        return rule
    spellings = (text for entry in rule.outside for text in _read(action, {rule.detail: entry}, today))
    return rule.but(outside=(*rule.outside, *spellings))


def _read(action: Action, arguments: Arguments, today: date) -> Iterator[str]:
    for value in action.as_json(action.read(arguments, today)[0]).values():
        yield from entries_of(value)
