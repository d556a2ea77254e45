"""The folds of a task's form: all that a first task can do without, each with a line that sums it up."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.domain.trial.features.checklist import ChecklistSettings
from app.domain.trial.features.gated_approval import ApprovalSettings
from app.domain.trial.features.review.state import ReviewSettings
from app.domain.trial.features.speaking.settings import SpeakingSettings
from app.domain.trial.features.uncertainty import UncertaintySettings
from app.usecases.authoring.script_checks import uses_scripts
from app.web.admin.builder.forms.from_models import help_for
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, Tick, lines
from app.web.admin.builder.forms.parts import KeyedRows, Part
from app.web.admin.builder.sections.task import plans, script
from app.web.admin.builder.sections.task.chosen import Chosen
from app.web.admin.builder.sections.task.errors import errors_part
from app.web.admin.builder.sections.task.messages import messages_part
from app.web.admin.builder.sections.task.reference import look_ups_part
from app.web.admin.builder.sections.task.running import TODAY
from app.web.admin.builder.sections.task.words import ACTION_RISKS, counted_or_none


@dataclass(frozen=True)
class Extra:
    label: str
    summary: str
    parts: Iterable[Part]
    # Whether it has any effect in this study.
    applies: bool = True


@dataclass(frozen=True)
class Extras:
    study: Study
    chosen: Chosen

    def general(self) -> Iterator[Extra]:
        """Those on which the rest of the form depends."""
        form, actions = self.chosen.form, self.chosen.service.actions
        offered = len(self.chosen.offered)
        some = f"All {offered}" if offered == len(actions) else f"{offered} of {len(actions)}"
        yield Extra("Actions on offer", some, [self.chosen.actions_part()])
        said = [
            form.text("id") or "Id from the title",
            form.text("today"),
            "open request" if form.is_ticked("open") else "",
            "with a brief" if form.text("brief").strip() else "",
        ]
        yield Extra("Id, date and brief", ", ".join(filter(None, said)), details())

    def others(self) -> Iterator[Extra]:
        is_scored = not self.chosen.form.is_ticked("open")
        if is_scored:
            yield from self._of_a_scored_task()
        yield self._list(errors_part(self.chosen), "error")
        yield from self._of_oversight()

    def _of_a_scored_task(self) -> Iterator[Extra]:
        chosen, form, written = self.chosen, self.chosen.form, "Written for you"
        whose = written if form.is_ticked(plans.WRITES_PLAN.name) else "Its own"
        yield Extra(
            "Plan", f"{whose}, quality {form.text('plan_quality') or 5} of 5", plans.plan_parts(chosen)
        )
        rules = counted_or_none(len(form.rows("script.rules")), "rule")
        yield Extra(
            "Scripted assistant",
            written if form.is_ticked(script.WRITES_SCRIPT.name) else rules,
            script.script_parts(chosen),
            uses_scripts(self.study),
        )
        yield self._list(look_ups_part(chosen), "look-up")
        compares = any(page.kind == "comparisons" for page in self.study.all_pages)
        yield self._list(plans.other_plans_part(), "plan", compares)
        has_stages = self._somewhere(lambda one: one.mode_abilities.has_stages or one.mode_abilities.routes)
        yield self._list(plans.stages_part(), "stage", has_stages)

    def _of_oversight(self) -> Iterator[Extra]:
        chosen, form = self.chosen, self.chosen.form
        requirements = [line for line in form.text("requirements").splitlines() if line.strip()]
        yield Extra(
            "Checklist",
            counted_or_none(len(requirements), "requirement") if requirements else "The request's sentences",
            [lines("requirements", "Requirements", help=help_for(Task, "requirements"), required=False)],
            self._somewhere(lambda settings: settings.of(ChecklistSettings).checklist != "none"),
        )
        steps = ", ".join(form.text("checkpoints").replace(",", " ").split())
        yield Extra(
            "Checkpoints",
            f"After step {steps}" if steps else "None",
            [lines("checkpoints", "Review after these steps", help="Their numbers", required=False)],
            self._somewhere(lambda settings: settings.of(ReviewSettings).checkpoints_from_task),
        )
        risks = KeyedRows(
            "action_risks",
            "Risks of actions",
            help=help_for(Task, "action_risks"),
            noun="risk",
            members=[
                Select("key", "Action", options=chosen.offered),
                Select("value", "Risk", options=list(ACTION_RISKS.items())),
            ],
            can_move=False,
        )
        yield self._list(
            risks, "risk", self._somewhere(lambda one: one.of(ApprovalSettings).approval == "risky")
        )
        help = "Their cards say that the assistant is unsure"
        yield Extra(
            "Uncertain actions",
            counted_or_none(len(form.ticked("uncertain")), "action"),
            [
                Checkboxes(
                    "uncertain", "Marked as uncertain", help=help, options=chosen.offered, required=False
                )
            ],
            self._somewhere(lambda settings: settings.of(UncertaintySettings).uncertainty == "researcher"),
        )
        speaks = self._somewhere(lambda settings: settings.of(SpeakingSettings).task_messages)
        yield self._list(messages_part(self.study, chosen), "message", speaks)

    def _list(self, part: Part, noun: str, applies: bool = True) -> Extra:
        return Extra(
            part.label, counted_or_none(len(self.chosen.form.rows(part.name)), noun), [part], applies
        )

    def _somewhere(self, holds: Callable[[Settings], object]) -> bool:
        return any(map(holds, self._all_settings))

    @cached_property
    def _all_settings(self) -> list[Settings]:
        return self.study.all_settings


def details() -> Iterator[Part]:
    help = "Its name in the export. A new task without one gets it from its title"
    yield Input("id", "Id", help=help, required=False)
    yield TODAY
    yield Input("brief", "Brief", control="paragraph", help=help_for(Task, "brief"), required=False)
    help = f"{help_for(Task, 'open')}. The request above then says what they can ask for"
    yield Tick("open", "An open request", help=help, refreshes=True)
