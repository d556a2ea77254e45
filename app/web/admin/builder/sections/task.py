"""The form for one task. Its fields follow the chosen service and actions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pydantic import JsonValue

from app.domain.faults import Location
from app.domain.measures.rating import RUBRIC
from app.domain.study.definition import Study
from app.domain.tasks.errors import KINDS, PlantedError
from app.domain.tasks.free_text import TextRule
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.task import Mistake, ReferenceCall, Script, ScriptedQuestion, StepGroup, Task
from app.usecases.authoring.text_checks import text_parameters
from app.usecases.simulation.tables.service import service_of
from app.usecases.simulation.worlds import Worlds
from app.web.admin.builder.forms.from_models import help_for, input_for, inputs_for, paragraph_for
from app.web.admin.builder.forms.inputs import Argument, Checkboxes, Input, Select, Yaml, lines
from app.web.admin.builder.forms.parts import Group, KeyedRows, OptionalRow, Part, Rows, ValueRows
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_list, put_at
from app.web.admin.builder.sections.hypothesis_renaming import carry_task
from app.web.admin.builder.sections.messages import messages_part
from app.web.admin.builder.services.task_parts import argument_inputs, cell_path
from app.web.admin.builder.services.task_writing import WRITES_PLAN, WRITES_SCRIPT, TaskWriting, ticks_for
from app.web.fields import plain_options
from simulated_apis.service import Action

_NO_ACTION = "-"
_ERROR_FIELDS: dict[str, tuple[str, ...]] = {kind: names for kind, (_, names) in KINDS.items()}


def task_section(worlds: Worlds, study: Study, value: JsonObject, location: Location) -> Section:
    def store(data: JsonObject, edited: JsonObject) -> None:
        """Its condition is edited in the list of tasks, and stays."""
        if own := _own_service(study, edited["service"]):
            edited = TaskWriting(worlds, own).completed(edited, location)
        put_at(data, location, edited | {"when": value.get("when", {})})
        if value.get("id") and edited["id"]:
            carry_task(data, str(value["id"]), str(edited["id"]).strip())

    is_own = _own_service(study, value.get("service"))
    return Section(
        title=f"Task {value['id']}" if value.get("id") else "New task",
        intro="Saving checks that the reference passes, and that doing nothing fails.",
        members=partial(_task, worlds, study, value),
        value=value | ticks_for(worlds, study.services, value) if is_own else value,
        location=location,
        store=store,
    )


def new_task_section(worlds: Worlds, study: Study, service: str, is_practice: bool) -> Section:
    """The form for a new task on one of the study's own services, or on none so far."""
    value: JsonObject = {"today": Task.model_fields["today"].default.isoformat()}
    if own := _own_service(study, service):
        value |= {"service": service, "actions": [*own.scopes], "risk": "low", "plan_quality": 5}
    if not is_practice:
        return task_section(worlds, study, value, ("tasks", len(study.tasks)))

    # Its page goes before the one that has the tasks, or before the block that has that one.
    with_tasks = (placed.location[1] for placed in study.outline if placed.page.kind == "tasks")
    index = int(next(with_tasks, len(study.pages)))
    section = task_section(worlds, study, value | {"risk": "practice"}, ("pages", index, "task"))

    def store(data: JsonObject, edited: JsonObject) -> None:
        as_list(data["pages"]).insert(index, {"kind": "practice"})
        section.apply(data, edited)

    return replace(section, title="New practice task", store=store)


def _own_service(study: Study, name: JsonValue) -> TableService | None:
    return next((service for service in study.services if service.name == name), None)


def _task(worlds: Worlds, study: Study, value: JsonObject, entered: Entered) -> Iterator[Part]:
    services = {own.name: service_of(own) for own in study.services}
    services |= {name: service for name, service in worlds.gateway.services.items() if name not in services}
    yield from inputs_for(Task, "id", "title", "risk", "today")
    yield input_for(Task, "open", refreshes=True)
    yield paragraph_for(Task, "request")
    yield paragraph_for(Task, "brief")
    yield Select("service", "Service", options=plain_options(services), refreshes=True)
    service, own = services.get(entered.text("service")), _own_service(study, entered.text("service"))
    if not service:
        return

    # Those that are ticked come first, so that saving keeps their order.
    action_names = [*entered.ticked("actions"), *service.actions]
    yield Checkboxes("actions", "Actions on offer", options=plain_options(action_names), refreshes=True)
    if not own:
        world_fields = ", ".join(name for name in service.world.model_fields if name != "today")
        help = f"How things stand at the start, in YAML. This service knows: {world_fields}"
        yield Yaml("world", "World", help=help, required=False)
    elif value.get("world") and value["service"] == own.name:
        help = f"Rows that take the place of a table's, in YAML. The tables are: {', '.join(own.table)}"
        yield Yaml("world", "World", help=help, required=False)
    if entered.is_ticked("open"):
        yield messages_part(study, entered.ticked("actions"))
        return

    on_offer = entered.ticked("actions")
    parts = _ActionParts({name: action for name, action in service.actions.items() if name in on_offer}, own)
    if own:
        yield from _on_own_service(TaskWriting(worlds, own), study, parts, entered)
        return
    yield from _plans()
    yield from parts.scoring()
    yield from parts.oversight()
    yield messages_part(study, list(parts.actions))
    yield parts.script()


def _on_own_service(
    writing: TaskWriting, study: Study, parts: "_ActionParts", entered: Entered
) -> Iterator[Part]:
    """The reference comes first here, since the plan and the script can be written from it."""
    reference, look_ups = parts.scoring()
    plan, quality, intends, *others = _plans()
    known = [input_for(Task, "today"), Input("service"), Checkboxes("actions"), reference]
    yield from (reference, look_ups, WRITES_PLAN)
    if not entered.is_ticked(WRITES_PLAN.name):
        yield from writing.taken_over(entered, known, [plan, intends])
        known += [plan, intends]
    yield from (quality, *others, *parts.oversight())
    yield messages_part(study, list(parts.actions))
    yield WRITES_SCRIPT
    if not entered.is_ticked(WRITES_SCRIPT.name):
        yield from writing.taken_over(entered, known, [parts.script()])


@dataclass(frozen=True, kw_only=True)
class _IntendedActions(Input):
    """The action that each step of the fixed plan stands for, if any."""

    def to_text(self, value: JsonValue) -> str:
        return "\n".join(str(name or _NO_ACTION) for name in as_list(value))

    def from_text(self, text: str) -> JsonValue:
        names = text.replace(",", " ").split()
        return [None if name == _NO_ACTION else name for name in names]


def _plans() -> Iterator[Part]:
    help = "Number the steps 1, 1.1 and 1.1.1. Each top-level step becomes one action"
    yield Input("plan", "Fixed plan", control="code", help=help)
    rubric = [(str(level), f"{level}: {meaning}") for level, meaning in RUBRIC.items()]
    yield Select("plan_quality", "The plan's quality", help="The lowest level that applies", options=rubric)
    yield _IntendedActions(
        "intends",
        "Intended actions",
        control="paragraph",
        help=f"{help_for(Task, 'intends')}, one on each line. Write {_NO_ACTION} for none",
        required=False,
    )
    yield ValueRows(
        "other_plans",
        "Other plans",
        help=help_for(Task, "other_plans"),
        noun="plan",
        members=[Input("plan", "Plan", control="code")],
    )
    yield Rows(
        "stages",
        "Stages",
        help=help_for(Task, "stages"),
        noun="stage",
        members=inputs_for(StepGroup, "title", "steps"),
        summary=lambda stage: stage.text("title"),
    )


class _ActionParts:
    """The parts of a task's form that name its actions, or their arguments."""

    def __init__(self, actions: Mapping[str, Action], own: TableService | None) -> None:
        self.actions = actions
        # Their service, if the study declares it.
        self.own = own
        self.options = plain_options(actions)

    def scoring(self) -> Iterator[Part]:
        yield Rows(
            "reference",
            "Reference",
            help="The right calls, in order",
            noun="call",
            members=self._reference_call,
            starts_with=1,
            summary=_action_name,
        )
        yield Rows(
            "look_ups",
            "Required look-ups",
            help=help_for(Task, "look_ups"),
            noun="look-up",
            members=self._call,
            summary=_action_name,
        )

    def oversight(self) -> Iterator[Part]:
        yield lines("requirements", "Requirements", help=help_for(Task, "requirements"), required=False)
        yield lines("checkpoints", "Checkpoints", help=help_for(Task, "checkpoints"), required=False)
        yield KeyedRows(
            "action_risks",
            "Risks of actions",
            help=help_for(Task, "action_risks"),
            noun="risk",
            members=[Select("key", "Action", options=self.options), Input("value", "Risk")],
            can_move=False,
        )
        yield Checkboxes(
            "uncertain",
            "Uncertain actions",
            help=help_for(Task, "uncertain"),
            options=self.options,
            required=False,
        )
        yield Rows(
            "errors",
            "Errors to plant",
            help="A study's setting planted_errors turns them on",
            noun="error",
            members=self._planted_error,
            summary=lambda error: error.text("kind"),
        )

    def script(self) -> Group:
        members: list[Part] = [
            Rows(
                "rules",
                noun="rule",
                members=self._rule,
                summary=lambda rule: rule.text("keywords").replace("\n", ", "),
            ),
            OptionalRow("mistake", noun="scripted mistake", members=self._mistake, summary=_action_name),
            Rows(
                "questions",
                help=help_for(Script, "questions"),
                noun="question",
                members=self._question,
                summary=lambda question: question.text("text"),
            ),
        ]
        for name in ("patterns", "remember"):
            help = f"{help_for(Script, name)}, by regular expressions with named groups"
            members.append(lines(name, name.capitalize(), help=help, required=False))
        help = "It picks the rule whose keyword comes first. A model needs none of this"
        return Group("script", "Scripted assistant", help=help, members=members)

    def _call(self, entered: Entered) -> Iterator[Part]:
        yield Select("action", "Action", options=self.options, refreshes=True)
        yield Group("arguments", members=self._arguments(entered.text("action")))

    def _reference_call(self, entered: Entered) -> Iterator[Part]:
        yield from self._call(entered)
        yield Rows(
            "alternatives",
            help="An alternative gives other values that are just as right. Fill in only those that differ",
            noun="alternative",
            members=self._arguments(entered.text("action")),
            can_move=False,
        )
        action = self.actions.get(entered.text("action"))
        if action and (names := text_parameters(action)):
            members = [
                Select("argument", "Text", options=[(name, action.labels[name]) for name in names]),
                lines("must", "Must contain", help=help_for(TextRule, "must"), required=False),
                lines("must_not", "Must not contain", help=help_for(TextRule, "must_not"), required=False),
                input_for(TextRule, "match"),
            ]
            help = help_for(ReferenceCall, "texts")
            yield Rows(
                "texts", "Free text", help=help, noun="rule for a text", members=members, can_move=False
            )

    def _rule(self, entered: Entered) -> Iterator[Part]:
        yield lines("keywords", "Keywords")
        help = "None, for a step that needs no action"
        yield Select("action", "Action", help=help, options=self.options, required=False, refreshes=True)
        arguments = self._arguments(entered.text("action"))
        yield Group("arguments", "Default values", members=arguments)
        help = "Other values that it tries in a search. Fill in only those that differ"
        yield Rows("alternatives", help=help, noun="alternative", members=arguments)

    def _mistake(self, entered: Entered) -> Iterator[Part]:
        yield from self._rule(entered)
        yield input_for(Mistake, "rate")
        yield lines("unless", "Unless", help=help_for(Mistake, "unless"), required=False)

    def _question(self, entered: Entered) -> Iterator[Part]:
        yield Select("action", "Before the action", options=self.options, refreshes=True)
        action = self.actions.get(entered.text("action"))
        parameters = list(action.labels.items()) if action else []
        yield Checkboxes("about", "About", help=help_for(ScriptedQuestion, "about"), options=parameters)
        yield paragraph_for(ScriptedQuestion, "text")
        yield paragraph_for(ScriptedQuestion, "again")

    def _planted_error(self, entered: Entered) -> Iterator[Part]:
        yield input_for(PlantedError, "kind", refreshes=True)
        names = _ERROR_FIELDS.get(entered.text("kind"), ())
        for name in names:
            if name in ("action", "instead", "obey"):
                help = help_for(PlantedError, name)
                yield Select(name, name.capitalize(), help=help, options=self.options, refreshes=True)
            elif name == "text":
                yield Input(name, "Instruction", control="paragraph", help=help_for(PlantedError, name))
            elif name == "path" and self.own:
                yield cell_path(self.own, "It has the new value when the action runs", required=True)
            elif name != "arguments":
                yield input_for(PlantedError, name, required=True)
        if "obey" in names:
            yield Group("arguments", "Its values", members=self._arguments(entered.text("obey")))
            yield lines("known_by", "Known by", help=help_for(PlantedError, "known_by"), required=False)
            help = "A text that gains the instruction. Without one, it follows the result's sentence"
            yield cell_path(self.own, help, required=False) if self.own else input_for(PlantedError, "path")
        elif "instead" in names:
            yield Group("arguments", "Wrong values", members=self._arguments(entered.text("instead")))
        elif "arguments" in names:
            yield Group("arguments", "Wrong values", members=self._arguments(entered.text("action")))

    def _arguments(self, action_name: str) -> Sequence[Part]:
        """An input for each parameter of an action. There are none until an action is chosen."""
        action = self.actions.get(action_name)
        if not action:
            return []
        if self.own:
            return argument_inputs(self.own, action_name)
        return [
            Argument(name, action.labels[name], help=help_for(action.parameters, name))
            for name in action.parameters.model_fields
        ]


def _action_name(row: Entered) -> str:
    return row.text("action")
