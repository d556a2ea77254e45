"""The ways of oversight that a researcher chooses among. Each stands for a few settings."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.effects import clashes_in
from app.domain.trial.features.asking import Asking
from app.domain.trial.features.by_hand.deciding import ByHandSettings
from app.domain.trial.features.chat import Chat, ChatSettings
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.gated_approval import ApprovalSettings, GatedApproval
from app.domain.trial.features.review.state import ReviewSettings, has_checkpoints
from app.domain.trial.features.revising import Revising
from app.domain.trial.features.stopping.state import StoppingSettings

_USUAL = Settings()
_IN_THE_EDITOR = ("move_and_undo", "assign_steps")
_CHECKPOINTS = ("checkpoints_every", "checkpoints_after", "checkpoints_from_task")


@dataclass(frozen=True)
class Way:
    name: str
    title: str
    sentence: str
    # The values that turn it on. The first is its own, and any others are what it needs.
    turns_on: Mapping[str, object]
    is_on: Callable[[Settings], bool]
    # The settings that refine it.
    details: tuple[str, ...] = ()
    # Any further settings, besides its own, that turn it on by themselves.
    also_by: tuple[str, ...] = ()

    @property
    def setting(self) -> str:
        return next(iter(self.turns_on))

    @property
    def turns_off(self) -> dict[str, object]:
        return {name: getattr(_USUAL, name) for name in (self.setting, *self.also_by)}


def _is_alone(settings: Settings) -> bool:
    return settings.assistant_abilities.is_absent


# Exactly one of these holds in a trial.
BASIC_WAYS = (
    Way(
        "watch",
        "Watch only",
        "The actions run without asking.",
        {"execution": "automatic"},
        lambda settings: settings.execution == "automatic" and not _is_alone(settings),
    ),
    Way(
        "approve_each",
        "Approve each action",
        "They approve, correct or skip every action.",
        {"execution": "user", "approval": "every"},
        lambda settings: settings.execution == "user" and not GatedApproval().is_on(settings),
        details=("one_click",),
    ),
    Way(
        "approve_risky",
        "Approve risky actions",
        "Only risky actions, or those you name, wait.",
        {"execution": "user", "approval": "risky"},
        lambda settings: settings.execution == "user" and GatedApproval().is_on(settings),
        details=(*ApprovalSettings.model_fields, "one_click"),
    ),
    Way("alone", "No assistant", "They do the tasks themselves.", {"assistant": "none"}, _is_alone),
)
# Any of these can go with a basic way, and with each other, unless their settings clash.
ADDED_WAYS = (
    Way(
        "edit_plan",
        "Edit the plan",
        "They change the plan before it runs.",
        {"planning": "user"},
        lambda settings: settings.planning == "user",
        details=(*_IN_THE_EDITOR, "preview_actions"),
    ),
    Way(
        "dry_run",
        "Dry run",
        "They first see the plan run on a copy.",
        {"simulate_first": True, "execution": "user"},
        DryRun().is_on,
        details=_IN_THE_EDITOR,
    ),
    Way(
        "countdown",
        "Countdown",
        "An action runs unless they reject it in time.",
        {"countdown_seconds": 5},
        lambda settings: settings.of(StoppingSettings).countdown_seconds > 0,
        details=("countdown_seconds",),
    ),
    Way(
        "stop",
        "Pause and stop",
        "They can halt the assistant at any moment.",
        {"may_stop": True},
        lambda settings: settings.of(StoppingSettings).may_stop,
    ),
    Way(
        "checkpoints",
        "Checkpoints",
        "Every few steps, they confirm or roll back.",
        {"checkpoints_every": 2},
        has_checkpoints,
        details=(*_CHECKPOINTS, "max_rollbacks"),
        also_by=_CHECKPOINTS[1:],
    ),
    Way(
        "final_review",
        "Final review",
        "At the end, they confirm or roll back.",
        {"final_review": True},
        lambda settings: settings.of(ReviewSettings).final_review,
        details=("max_rollbacks",),
    ),
    Way(
        "take_over",
        "Take over",
        "They can act themselves, and then hand back.",
        {"may_take_over": True},
        lambda settings: settings.of(ByHandSettings).may_take_over,
    ),
    Way(
        "revise",
        "Revise as it runs",
        "They change the steps that are left, or go back.",
        {"revise_plan": True, "execution": "user"},
        Revising().is_on,
        details=_IN_THE_EDITOR,
    ),
    Way(
        "questions",
        "Answer its questions",
        "The assistant may ask before it acts.",
        {"may_ask": True},
        Asking().is_on,
        details=("questions_per_step", "questions_per_trial"),
    ),
    Way(
        "chat",
        "Chat",
        "They write, and it acts and replies, with no plan.",
        {"mode": "chat"},
        Chat().is_on,
        details=tuple(ChatSettings.model_fields),
    ),
)
WAYS = {way.name: way for way in (*BASIC_WAYS, *ADDED_WAYS)}
# The settings that a choice of ways may change. Those on which others build come last.
OF_WAYS = tuple(
    dict.fromkeys(
        [
            *(name for way in WAYS.values() for name in way.details),
            *(way.setting for way in (*ADDED_WAYS, *BASIC_WAYS)),
        ]
    )
)


def with_way(study: Study, way: Way, assistant: str = _USUAL.assistant) -> Settings:
    """The study's settings with this way on, and without those that would then clash.

    Another basic way ends “No assistant”, and brings in the one that is named.
    """
    changes = dict(way.turns_on)
    if way in BASIC_WAYS and _is_alone(study.settings):
        changes.setdefault("assistant", assistant)
    return _without_clashes(study, study.settings.but(**changes), changes)


def without_way(study: Study, way: Way) -> Settings:
    """The study's settings with an added way off, and without those that needed it."""
    return _without_clashes(study, study.settings.but(**way.turns_off), way.turns_off)


def _without_clashes(study: Study, settings: Settings, chosen: Collection[str]) -> Settings:
    """Puts settings of ways back to their usual values, for as long as that ends a clash in some cell.

    A clash that the study had before is none of the choice's making, and is left for its author.
    """
    found = clashes_in(study.but(settings=settings)) - clashes_in(study)
    for name in OF_WAYS:
        if found and name not in chosen and getattr(settings, name) != getattr(_USUAL, name):
            plainer = settings.but(**{name: getattr(_USUAL, name)})
            if found - clashes_in(study.but(settings=plainer)):
                return _without_clashes(study, plainer, chosen)
    return settings
