"""Other displays of the plan: its headings alone, or its words as prose."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import regex
from pydantic import Field

from app.domain.columns import Column
from app.domain.plans.references import without_numbers
from app.domain.plans.tree import Plan
from app.domain.trial.feature import Feature, History
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.revising import Revising
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial
from app.domain.value_labels import Labels
from app.domain.values import AnyCase

NEEDS_A_PLAN = "plan_display and a checklist for the plan need a plan, and mode sequential has none"
_STOP = regex.compile(r"\p{Sentence_Terminal}")
_HAS_ROUND_STOP = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class PlanDisplaySettings(SettingsGroup):
    plan_display: Annotated[
        Literal["tree", "headings", "prose"],
        AnyCase,
        Labels(tree="Numbered steps with their sub-steps", headings="Main steps only", prose="Running text"),
    ] = Field("tree", title="Display of the plan", description="How a plan that cannot be edited is shown")


class PlanDisplayView(NamedTuple):
    # Empty unless the plan is shown as prose.
    prose: str


class PlanDisplay(Feature):
    template = "plan_display"
    settings = PlanDisplaySettings
    is_intervention = True

    def is_on(self, settings: TrialSettings) -> bool:
        return _display(settings) != "tree"

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if settings.planning == "user" or Revising().is_on(settings) or DryRun().is_on(settings):
            yield "plan_display must be tree where the plan can be edited"
        if settings.mode_abilities.declares_each_step:
            yield NEEDS_A_PLAN

    def shown(self, setup: Setup, trial: Trial) -> Trial:
        headings = tuple(step.but(children=()) for step in _worded(setup, trial.plan).steps)
        return trial.but(plan=Plan(steps=headings))

    def view(self, setup: Setup, trial: Trial) -> PlanDisplayView:
        if _display(setup.settings) != "prose":
            return PlanDisplayView("")
        lines = _worded(setup, trial.plan).lines
        return PlanDisplayView(" ".join(_as_sentence(line.step.text) for line in lines))

    def columns(self) -> list[Column[History]]:
        return [
            Column(
                "plan_display", "text", "How the plan was shown", lambda history: _display(history.settings)
            )
        ]


def _display(settings: TrialSettings) -> str:
    return settings.of(PlanDisplaySettings).plan_display


def _worded(setup: Setup, plan: Plan) -> Plan:
    """The plan without references to numbers that this display leaves out."""
    if _display(setup.settings) == "prose":
        return without_numbers(plan)
    return without_numbers(plan, shown=[line.number for line in plan.primaries])


def _as_sentence(text: str) -> str:
    if not text or _STOP.match(text[-1]):
        return text
    if _HAS_ROUND_STOP.search(text):
        return f"{text}。"
    return f"{text}."
