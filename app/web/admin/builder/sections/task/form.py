"""The parts of a task's form, in order, and how they follow the choice of a service."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.usecases.authoring.example_worlds import examples_for
from app.usecases.simulation.tables.service import service_of
from app.usecases.simulation.worlds import Worlds
from app.web.admin.builder.forms.boxes import GroupBox, ListBox
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import options_for
from app.web.admin.builder.forms.inputs import Input, Select, Tick
from app.web.admin.builder.forms.parts import Group, Part, Wrapper
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.task import plans, script, words
from app.web.admin.builder.sections.task.chosen import Chosen
from app.web.admin.builder.sections.task.extras import Extra, Extras, details
from app.web.admin.builder.sections.task.reference import reference_part
from app.web.admin.builder.sections.task.running import NEXT, next_part
from app.web.admin.builder.sections.task.world.places import forget_places
from app.web.admin.builder.sections.task.writing import TaskWriting
from app.web.fields import Field
from simulated_apis.service import Service, World

# The field that names a built-in task whose world is to be taken, and the note that all folds are shown.
EXAMPLE, SHOWS_ALL = f"{ROOT}:example", f"{ROOT}:shows-all"
# Each service has texts of its own for these.
_OF_A_SERVICE = (
    *("actions", "world", "reference", NEXT, "look_ups", "errors", "action_risks", "uncertain", "messages"),
    *("plan", "plan_quality", "intends", "other_plans", "stages", "checkpoints", "script"),
    *(plans.WRITES_PLAN.name, script.WRITES_SCRIPT.name),
)


@dataclass(frozen=True)
class TaskForm:
    worlds: Worlds
    study: Study
    # The task as the form opens with it.
    value: JsonObject

    def chosen(self, sheet: Sheet) -> Chosen | None:
        form = Entered(sheet, ROOT)
        name = form.text("service")
        if name not in self._services:
            return None
        own = next((service for service in self.study.services if service.name == name), None)
        stored_world = self.value.get("world") if self.value.get("service") == name else None
        return Chosen(self._services[name], own, form, stored_world)

    def members(self, entered: Entered) -> Iterator[Part]:
        yield Input("title", "Title", help="Participants see it above the task")
        help = "What participants ask the assistant for"
        yield Input("request", "Request", control="paragraph", help=help)
        options = [(name, words.service_name(name)) for name in self._services]
        yield Select("service", "Service", help="Where the task takes place", options=options, refreshes=True)
        yield Select(
            "risk", "Risk", help="What is at stake", options=options_for(Task, "risk"), default="low"
        )
        chosen = self.chosen(entered.sheet)
        if not chosen:
            yield from folded("Id, date and brief", details(), is_open=False)
            return
        extras = Extras(self.study, chosen)
        for extra in extras.general():
            yield from _fold(extra, entered.sheet)
        yield chosen.world
        if not entered.is_ticked("open"):
            yield from (reference_part(chosen), next_part(chosen))
        for extra in extras.others():
            yield from _fold(extra, entered.sheet)

    def follow_choices(self, sheet: Sheet) -> None:
        """Fills in what a new choice brings: a service's first world, or a plan that is taken over."""
        Entered(sheet, ROOT).keep_apart("service", *_OF_A_SERVICE)
        chosen = self.chosen(sheet)
        if not chosen:
            return
        if f"{ROOT}.actions" not in sheet.texts:
            Group(ROOT, members=[chosen.actions_part(), chosen.world]).write(
                sheet, ROOT, chosen.starting_fields
            )
        self._take_over(sheet, plans.WRITES_PLAN, "plan", list(plans.own_plan(chosen)))
        self._take_over(sheet, script.WRITES_SCRIPT, "script.rules", [script.own_script(chosen)])

    def use_example(self, sheet: Sheet) -> None:
        """Puts the world of a built-in task in place of the form's."""
        chosen = self.chosen(sheet)
        examples = {task.id: task for task in examples_for(chosen.service)} if chosen else {}
        if chosen and (example := examples.get(sheet.texts.pop(EXAMPLE, ""))):
            for path in [path for path in sheet.texts if path.startswith(f"{ROOT}.world.")]:
                del sheet.texts[path]
            chosen.world.write(sheet, f"{ROOT}.world", example.world)
            forget_places(chosen.form)

    def _take_over(self, sheet: Sheet, tick: Tick, first: str, parts: list[Part]) -> None:
        """Parts whose tick was just taken off begin as the builder would have written them."""
        path, texts = f"{ROOT}.{tick.name}", sheet.texts
        was_ticked = texts.get(f"{path}:was")
        texts[f"{path}:was"] = texts.get(path, tick.default)
        if not was_ticked or texts[f"{path}:was"] or texts.get(f"{ROOT}.{first}", "").strip():
            return
        with suppress(Refused):
            given = Group(ROOT, members=self.members).read(Sheet(texts | {path: "true"}), ROOT, ())
            stand_ins: JsonObject = {"id": "draft", "title": "Draft", "request": "-", NEXT: {}, "errors": []}
            written = TaskWriting(self.worlds, self.study).completed(given | stand_ins, stored_id="draft")
            Group(ROOT, members=parts).write(sheet, ROOT, written)

    @cached_property
    def _services(self) -> dict[str, Service[World]]:
        """The study's own come first, and win over installed ones of their names."""
        own = {service.name: service_of(service) for service in self.study.services}
        return own | {name: one for name, one in self.worlds.gateway.services.items() if name not in own}


def _fold(extra: Extra, sheet: Sheet) -> Iterator[Part]:
    is_shown = extra.applies or SHOWS_ALL in sheet.texts
    for part in folded(extra.label, extra.parts, is_open=False):
        yield part if is_shown else _Hidden(part.name, part=part)


@dataclass(frozen=True, kw_only=True)
class _Hidden(Wrapper):
    """A part of a fold that has no effect in this study. It keeps its value, and shows only if faulty."""

    def view(self, sheet: Sheet, path: str) -> Field | GroupBox | ListBox:
        fold = self.part.view(sheet, path)
        if isinstance(fold, GroupBox) and fold.fold == "closed":
            return replace(fold, children=(), fold=None)
        return fold
