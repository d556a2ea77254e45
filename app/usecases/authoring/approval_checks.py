"""Warns of a rule for approval that can never hold, since no action has the detail that it tests."""

from collections.abc import Iterator

from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.trial.features.gated_approval import ApprovalSettings
from app.usecases.simulation.worlds import Worlds


def approval_checks(worlds: Worlds, study: Study) -> Iterator[Check]:
    actions = [action for task in study.tasks for action in worlds.actions(task).values()]
    in_force = [settings.of(ApprovalSettings) for settings in study.all_settings]
    rules = [rule for own in in_force if own.approval == "values" for rule in own.approval_rules]
    advice = []
    for rule in rules:
        if not any(rule.fits(action.name, action.details) for action in actions):
            known = sorted({name for one in actions if rule.concerns(one.name) for name in one.details})
            lacking = f"{rule.action} has no" if rule.action else "No action has a"
            advice.append(f"{lacking} detail “{rule.detail}”; there are: {', '.join(known) or 'none'}.")
    if advice:
        yield Check("warning", "A rule for approval fits no action", " ".join(dict.fromkeys(advice)))
    if not rules and any(own.approval_rules for own in in_force):
        yield Check(
            "warning",
            "The rules for approval are not used",
            "Under Oversight, approve risky actions, and ask about those that meet a rule.",
        )
