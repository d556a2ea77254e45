"""The form for one task. Its fields follow the chosen service and actions."""

from collections.abc import Mapping
from typing import Any

from app.domain.measures.rating import RUBRIC
from app.domain.tasks.errors import KINDS, PlantedError
from app.domain.tasks.task import Mistake, Script, StepGroup, Task
from app.usecases.authoring.documents import Location, dump_yaml, read_document
from app.usecases.simulation.worlds import Worlds
from app.web.admin.builder.forms.inputs import argument, input_for, inputs, lines, prose, select, ticks
from app.web.admin.builder.forms.parts import Get, Group, Input, Maybe, Members, Pairs, Plain, Rows
from app.web.admin.builder.forms.section import Data, Section, replace_at
from simulated_apis.service import Action


def task_section(worlds: Worlds, value: Data, at: Location) -> Section:
    services = worlds.gateway.services

    def form(get: Get) -> Members:
        yield from inputs(Task, "id", "title", "risk", "today")
        yield from inputs(Task, "open", refreshes=True)
        yield from prose(Task, "request")
        yield "service", select("Service", services, refreshes=True)
        if not (service := services.get(get("service"))):
            return
        yield "actions", ticks("Actions on offer", service.actions, get("actions"), refreshes=True)
        fields = ", ".join(name for name in service.world.model_fields if name != "today")
        help = f"How things stand at the start, in YAML. This service knows: {fields}"
        yield "world", Input("World", "code", help, False, to_text=_world_text, from_text=_world)
        if not get("open"):
            chosen = get("actions").split(", ")
            yield from _scored({name: action for name, action in service.actions.items() if name in chosen})

    intro = "Saving checks that the reference passes, and that doing nothing fails."
    return Section(
        f"Task {value['id']}" if value.get("id") else "New task",
        intro,
        Group(form),
        value,
        replace_at(at),
        at,
    )


def _scored(actions: Mapping[str, Action]) -> Members:
    def arguments(name: str, title: str = "", help: str = "") -> Group:
        fields = actions[name].parameters.model_fields if name in actions else {}
        parts = {
            each: argument(actions[name].labels[each], about.description or "")
            for each, about in fields.items()
        }
        return Group(lambda _: parts.items(), title if parts else "", help if parts else "")

    def call(get: Get) -> Members:
        yield "action", select("Action", actions, refreshes=True)
        yield "arguments", arguments(get("action"))

    def reference(get: Get) -> Members:
        yield from call(get)
        help = "An alternative gives other values that are just as right. Fill in only those that differ"
        yield "alternatives", Rows("", "alternative", arguments(get("action")), help, moves=False)

    def rule(get: Get) -> Members:
        yield "keywords", lines("Keywords")
        yield (
            "action",
            select(
                "Action",
                actions,
                required=False,
                refreshes=True,
                help="None, for a step that needs no action",
            ),
        )
        yield "arguments", arguments(get("action"), "Default values")
        help = "Other values that it tries in a search. Fill in only those that differ"
        yield "alternatives", Rows("", "alternative", arguments(get("action")), help)

    def mistake(get: Get) -> Members:
        yield from rule(get)
        yield from inputs(Mistake, "rate")
        yield "unless", lines("Unless", input_for(Mistake, "unless").help, required=False)

    def script(get: Get) -> Members:
        yield "rules", Rows("", "rule", Group(rule), summary=lambda get: get("keywords").replace("\n", ", "))
        yield "mistake", Maybe("", "scripted mistake", Group(mistake), summary=lambda get: get("action"))
        for name in ("patterns", "remember"):
            yield (
                name,
                lines(
                    name.capitalize(),
                    f"{input_for(Script, name).help}, by regular expressions with named groups",
                    required=False,
                ),
            )

    def error(get: Get) -> Members:
        yield from inputs(PlantedError, "kind", refreshes=True)
        for name in next((needed for kind, (_, needed) in KINDS.items() if kind == get("kind")), ()):
            if name in ("action", "instead"):
                yield (
                    name,
                    select(
                        name.capitalize(), actions, help=input_for(PlantedError, name).help, refreshes=True
                    ),
                )
            elif name != "arguments":
                yield from inputs(PlantedError, name, required=True)
        if get("kind") in ("wrong_value", "wrong_action"):
            yield (
                "arguments",
                arguments(get("instead" if get("kind") == "wrong_action" else "action"), "Wrong values"),
            )

    def risk(get: Get) -> Members:
        yield "key", select("Action", actions)
        yield "value", Input("Risk")

    rubric = [(str(level), f"{level}: {meaning}") for level, meaning in RUBRIC.items()]
    yield (
        "plan",
        Input(
            "Fixed plan", "code", "Number the steps 1, 1.1 and 1.1.1. Each top-level step becomes one action"
        ),
    )
    yield (
        "plan_quality",
        Input("The plan's quality", "select", "The lowest level that applies", options=rubric),
    )
    yield (
        "intends",
        Input(
            "Intended actions",
            "paragraph",
            f"{input_for(Task, 'intends').help}, one on each line. Write - for none",
            False,
            to_text=lambda names: "\n".join(name or "-" for name in names),
            from_text=lambda text: [None if name == "-" else name for name in text.replace(",", " ").split()],
        ),
    )
    rival = Group(lambda _: [("plan", Input("Plan", "code"))])
    yield "other_plans", Plain("Other plans", "plan", rival, input_for(Task, "other_plans").help)
    stage = Group(lambda _: inputs(StepGroup, "title", "steps"))
    yield (
        "stages",
        Rows("Stages", "stage", stage, input_for(Task, "stages").help, summary=lambda get: get("title")),
    )
    yield (
        "reference",
        Rows(
            "Reference",
            "call",
            Group(reference),
            "The right calls, in order",
            1,
            summary=lambda get: get("action"),
        ),
    )
    help = input_for(Task, "look_ups").help
    yield (
        "look_ups",
        Rows("Required look-ups", "look-up", Group(call), help, summary=lambda get: get("action")),
    )
    yield "requirements", lines("Requirements", input_for(Task, "requirements").help, required=False)
    yield (
        "action_risks",
        Pairs("Risks of actions", "risk", Group(risk), input_for(Task, "action_risks").help, moves=False),
    )
    yield (
        "uncertain",
        ticks("Uncertain actions", actions, required=False, help=input_for(Task, "uncertain").help),
    )
    yield (
        "errors",
        Rows(
            "Errors to plant",
            "error",
            Group(error),
            "A study's setting planted_errors turns them on",
            summary=lambda get: get("kind"),
        ),
    )
    yield (
        "script",
        Group(
            script,
            "Scripted assistant",
            "It picks the rule whose keyword comes first. A model needs none of this",
        ),
    )


def _world_text(world: Data) -> str:
    return dump_yaml(world) if world else ""


def _world(text: str) -> Any:
    return read_document("World", text).data if text.strip() else {}
