"""The service that a task's form has chosen, and what the form's other parts take from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_origin

from pydantic import JsonValue, TypeAdapter

from app.domain.tasks.services.declaration import TableService
from app.usecases.authoring.example_worlds import examples_for
from app.web.admin.builder.forms.inputs import Argument, Checkboxes, Input, Select, Yaml
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.task.world.cells import Text, Ticks
from app.web.admin.builder.sections.task.world.of_models import annotation_of, unwrapped, world_of
from app.web.admin.builder.sections.task.world.of_tables import OwnRows
from app.web.admin.builder.services.task_parts import argument_inputs
from app.web.fields import Options
from simulated_apis.display import LongText
from simulated_apis.service import Action, Service, World


@dataclass(frozen=True)
class Chosen:
    service: Service[World]
    # Its declaration, if it is one of the study's own.
    own: TableService | None
    form: Entered
    # The world with which the form was opened, if that was on this service.
    stored_world: JsonValue

    @property
    def offered(self) -> Options:
        """The actions that are ticked."""
        actions = self.service.actions
        return [(name, actions[name].title) for name in self.form.ticked("actions") if name in actions]

    @property
    def starting_fields(self) -> JsonObject:
        """What a new task begins with."""
        examples = examples_for(self.service)
        return {"actions": [*self.service.actions], "world": examples[0].world if examples else {}}

    @cached_property
    def world(self) -> Part:
        if self.own:
            return OwnRows("world", "World", service=self.own)
        tables = world_of(self.service)
        if tables.holds(self.stored_world):
            return tables
        help = "This world is too large for tables, or has a shape that they cannot show. So it is in YAML"
        return Yaml("world", "World", help=help, required=False)

    def entered_world(self) -> JsonValue:
        """The world as the form has it. Reading it marks nothing."""
        return self.world.read(Sheet(self.form.sheet.texts), f"{self.form.path}.world", ())

    def actions_part(self) -> Checkboxes:
        actions = self.service.actions
        # Those that are ticked come first, so that saving keeps their order.
        names = dict.fromkeys([*self.form.ticked("actions"), *actions])
        options = [(name, actions[name].title) for name in names if name in actions]
        return Checkboxes(
            "actions", "Actions that can be taken in this task", options=options, refreshes=True
        )

    def action(self, name: str = "action", label: str = "Action", help: str = "") -> Select:
        return Select(name, label, help=help, options=self.offered, refreshes=True)

    def title_of(self, row: Entered) -> str:
        """That of the action which a row has chosen."""
        action = self.service.actions.get(row.text("action"))
        return action.title if action else ""

    def arguments(self, name: str, all_optional: bool = False) -> Sequence[Part]:
        """An input for each parameter of an action. There are none until an action is chosen."""
        action = self.service.actions.get(name)
        if not action:
            return []
        if self.own:
            return argument_inputs(self.own, name)
        return [replace(part, required=False) if all_optional else part for part in _inputs_of(action)]


@dataclass(frozen=True, kw_only=True)
class _SomeOptions(Ticks):
    def from_text(self, text: str) -> JsonValue:
        return super().from_text(text) or ""


@dataclass(frozen=True, kw_only=True)
class _Words(Text):
    """A text. A file may have given a list for it, which the service reads as one."""

    def to_text(self, value: JsonValue) -> str:
        return ", ".join(map(str, value)) if isinstance(value, list) else super().to_text(value)


def _inputs_of(action: Action) -> Iterator[Input]:
    """The fields that a participant gets for an action."""
    for name, field in action.parameters.model_fields.items():
        annotation = annotation_of(field)
        bare, marks = unwrapped(annotation)
        label, options = action.labels[name], list(action.options[name].items())
        is_list = get_origin(bare) is list
        part: Input = _Words(name, label, control="paragraph" if LongText in marks else "line")
        if options and is_list:
            part = _SomeOptions(name, label, options=options, reader=TypeAdapter(annotation))
        elif options:
            part = Select(name, label, options=options)
        elif is_list:
            part = Argument(name, label)
        yield replace(part, help=action.helps[name], required=name in action.required, if_empty="")
