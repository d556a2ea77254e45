"""Declaring a service: one typed function per action yields its route, its schema and its help."""

import inspect
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Annotated, Any, Generic, Literal, TypeVar, get_type_hints

from flask import Blueprint, Response, request
from pydantic import BaseModel, ConfigDict, JsonValue, TypeAdapter, ValidationError, create_model

from simulated_apis.display import label, show

Arguments = Mapping[str, JsonValue]
# From a listing's parameters: whose entries it shows, and the numbers of the days that it covers.
Covers = Callable[..., tuple[str, range]]


class Rejected(Exception):
    """Refuses a call. The message is shown to the participant, and the world stays as it was."""


class Receipt(BaseModel):
    """What a call reports: a sentence, then labelled details or a table."""

    message: str
    details: dict[str, str] = {}
    rows: list[dict[str, str]] = []


class Record(BaseModel):
    """A part of a world. A misspelt field in a task file is an error."""

    model_config = ConfigDict(extra="forbid")


class World(Record):
    """All that a service remembers during one trial."""

    today: date

    def facts(self) -> Iterable[str]:
        """What scoring compares, as a multiset: no generated ids and no logins."""
        raise NotImplementedError

    def panel(self) -> list[Receipt]:
        """What the side panel shows, when a study turns it on."""
        return []


class Reply(BaseModel):
    """The body of a service's answer. `world` is present only if the call changed it."""

    status: Literal["ok", "rejected", "invalid"]
    arguments: dict[str, JsonValue]
    receipt: Receipt
    world: dict[str, JsonValue] | None = None


@dataclass(frozen=True, eq=False)
class Action:
    """One thing that a service can do, as its decorator declared it."""

    name: str
    purpose: str
    writes: bool
    says: str
    parameters: type[BaseModel]
    run: Callable[..., Receipt]
    covers: Covers | None = None

    @property
    def title(self) -> str:
        return label(self.name)

    @cached_property
    def schema(self) -> dict[str, Any]:
        return self.parameters.model_json_schema()

    @cached_property
    def labels(self) -> dict[str, str]:
        return {name: field.title or label(name) for name, field in self.parameters.model_fields.items()}

    @cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(name for name, field in self.parameters.model_fields.items() if field.is_required())

    @cached_property
    def _readers(self) -> dict[str, TypeAdapter[Any]]:
        fields = self.parameters.model_fields.items()
        types: dict[str, Any] = {name: Annotated[field.annotation, field] for name, field in fields}
        return {name: TypeAdapter(annotation) for name, annotation in types.items()}

    def misfit(self, arguments: Arguments) -> str | None:
        """Why these arguments are no call of this action, whatever their values."""
        given = _given(arguments)
        if missing := [self.labels[name] for name in self.required if name not in given]:
            return f"“{self.title}” needs a value for: {', '.join(missing)}."
        if unknown := [name for name in given if name not in self.labels]:
            return f"“{self.title}” has no detail called “{unknown[0]}”."
        return None

    def read(
        self, arguments: Arguments, today: date, world: JsonValue = None
    ) -> tuple[dict[str, Any], dict[str, str]]:
        """The normalised values, and a reason for each parameter that has no usable one."""
        given = _given(arguments)
        context = {"today": today, "arguments": given, "world": world, "names": set(_texts_in(world))}
        values, reasons = {}, {}
        for name, reader in self._readers.items():
            if name in given:
                try:
                    values[name] = reader.validate_python(given[name], context=context)
                except ValidationError as error:
                    reasons[name] = error.errors()[0]["msg"].removeprefix("Value error, ")
            elif name in self.required:
                reasons[name] = "This is needed."
        return values, reasons

    def coverage(self, arguments: Arguments, today: date) -> tuple[str, range]:
        """What a listing over a period shows. Any other call covers no days."""
        if self.covers:
            values, reasons = self.read(arguments, today)
            if not reasons:
                return self.covers(**values)
        return "", range(0)

    def shown(self, arguments: Arguments, today: date) -> dict[str, str]:
        """The arguments as a person reads them. A value that cannot be normalised appears as given."""
        given = _given(arguments)
        normalised, _ = self.read(given, today)
        values = given | normalised
        return {name: show(values[name]) for name in self.labels if name in values}

    def sentence(self, shown: Mapping[str, str]) -> str:
        """The sentence on its card, with “…” for any value that is missing."""
        return self.says.format_map(dict.fromkeys(self.labels, "…") | dict(shown))

    def call(self, world: World, arguments: Arguments) -> Reply:
        """Runs the action on a world, which it may change."""
        if misfit := self.misfit(arguments):
            return Reply(status="invalid", arguments=dict(arguments), receipt=Receipt(message=misfit))
        before = world.model_dump(mode="json")
        values, reasons = self.read(arguments, world.today, before)
        normalised = _given(arguments) | {
            name: self._readers[name].dump_python(value, mode="json") for name, value in values.items()
        }
        try:
            if reasons:
                raise Rejected(" ".join(f"{self.labels[name]}: {why}" for name, why in reasons.items()))
            receipt = self.run(world, **values)
        except Rejected as rejection:
            return Reply(status="rejected", arguments=normalised, receipt=Receipt(message=str(rejection)))
        after = world.model_dump(mode="json")
        return Reply(
            status="ok", arguments=normalised, receipt=receipt, world=None if after == before else after
        )


def _given(arguments: Arguments) -> dict[str, JsonValue]:
    return {name: value for name, value in arguments.items() if not _is_left_out(value)}


def _is_left_out(value: JsonValue) -> bool:
    """Whether a value is empty, as is the null that a model writes or the empty box that a form sends."""
    if isinstance(value, str):
        return not value.strip()
    return value in (None, [])


def _texts_in(part: JsonValue) -> Iterator[str]:
    """Every text in a world, in lower case."""
    if isinstance(part, str):
        yield part.casefold()
    elif isinstance(part, dict):
        yield from _texts_in([*part, *part.values()])
    elif isinstance(part, list):
        for entry in part:
            yield from _texts_in(entry)


def _check_declaration(action: Action) -> None:
    """Raises ValueError for a faulty action, so that it shows on loading and not amid a study."""
    if not action.purpose:
        raise ValueError(f"action {action.name} needs a docstring, which participants read as its purpose")
    if "$defs" in action.schema:
        raise ValueError(f"action {action.name} may take only plain values, Literals and lists of them")
    try:
        action.sentence({})
    except LookupError as unknown:
        raise ValueError(f"action {action.name} says {unknown}, which is not among its parameters") from None


def _parameters_of(function: Callable[..., Receipt]) -> type[BaseModel]:
    """A model of a function's parameters after the first, which is the world."""
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for parameter in list(inspect.signature(function).parameters.values())[1:]:
        default = ... if parameter.default is parameter.empty else parameter.default
        fields[parameter.name] = (hints[parameter.name], default)
    return create_model(function.__name__, **fields)


W = TypeVar("W", bound=World, covariant=True)
F = TypeVar("F", bound=Callable[..., Receipt])


class Service(Generic[W]):
    """A simulated service: a kind of world, and a Flask blueprint with one POST route per action."""

    def __init__(self, name: str, world: type[W]) -> None:
        self.name = name
        self.world = world
        self.actions: dict[str, Action] = {}
        self.blueprint = Blueprint(name, __name__, url_prefix=f"/{name}")

    def action(self, *, says: str, writes: bool = False, covers: Covers | None = None) -> Callable[[F], F]:
        """Declare an action. The function takes the world, then the action's parameters.

        Its docstring is the purpose. `says` is the card's sentence, with parameters in braces.
        With `covers`, a listing over a longer period counts as a required look-up over a shorter one.
        """

        def declare(function: F) -> F:
            name = function.__name__
            purpose = inspect.getdoc(function) or ""
            action = Action(name, purpose, writes, says, _parameters_of(function), function, covers)
            _check_declaration(action)
            self.actions[name] = action
            self.blueprint.add_url_rule(f"/{name}", name, lambda: self._serve(action), methods=["POST"])
            return function

        return declare

    def _serve(self, action: Action) -> Response:
        body = json.loads(request.get_data())
        reply = action.call(self.world.model_validate(body["world"]), body["arguments"])
        status = {"ok": 200, "invalid": 400, "rejected": 422}[reply.status]
        return Response(reply.model_dump_json(), status, mimetype="application/json")
