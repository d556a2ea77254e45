"""Settings that make no sense together, each with the reason."""

from collections.abc import Iterator

from app.domain.settings import Settings
from app.domain.trial.modes import STEPWISE


def clashes(settings: Settings) -> Iterator[str]:
    return (reason for reason, holds in _rules(settings).items() if holds)


def _rules(s: Settings) -> dict[str, bool]:
    watches, scripted = s.execution == "automatic", s.assistant == "scripted"
    sampled, gated = s.uncertainty in ("logprobs", "samples"), s.approval != "every"
    return {
        "plan_source live needs assistant llm": s.plan_source == "live" and scripted,
        "simulate_first needs execution user, since someone must accept the dry run": (
            s.simulate_first and watches
        ),
        "simulate_first needs mode predefined or search, since the whole plan must be known first": (
            s.simulate_first and s.mode not in ("predefined", "search")
        ),
        "revise_plan needs execution user, since automatic execution never stops": s.revise_plan and watches,
        "revise_plan does nothing in mode plan_react, whose actions follow no steps": (
            s.revise_plan and s.mode == "plan_react"
        ),
        "preview_actions needs planning user, since it shows while the plan is edited": (
            s.preview_actions and s.planning != "user"
        ),
        "preview_actions needs mode predefined, since other modes choose their actions later": (
            s.preview_actions and s.mode != "predefined"
        ),
        "approval needs execution user, since automatic execution asks about nothing": gated and watches,
        "decide_first needs execution user and approval every, since it asks before each action": (
            s.decide_first and (watches or gated)
        ),
        "decide_first cannot go with a dry run, a preview or a search, which show the actions first": (
            s.decide_first and (s.simulate_first or s.preview_actions or s.mode in ("search", "routed"))
        ),
        "uncertainty from logprobs or samples needs assistant llm; a script is always sure": (
            sampled and scripted
        ),
        "uncertainty from samples needs a temperature above 0, or they would all agree": (
            s.uncertainty == "samples" and s.temperature == 0
        ),
        "plan_display must be tree where the plan can be edited": (
            s.plan_display != "tree" and (s.planning == "user" or s.revise_plan or s.simulate_first)
        ),
        "plan_display and a checklist for the plan need a plan, and mode sequential has none": (
            s.mode == "sequential" and (s.plan_display != "tree" or s.checklist in ("plan", "both"))
        ),
        "planted_errors plan needs mode predefined, search or plan_react, which have a plan of actions": (
            s.planted_errors == "plan" and s.mode in (*STEPWISE, "routed")
        ),
    }
