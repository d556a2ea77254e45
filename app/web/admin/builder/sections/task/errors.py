"""The part of a task's form that lists the errors which a study can plant in it."""

from collections.abc import Iterator
from functools import partial

from app.domain.measures.rating import RUBRIC, SOUND_QUALITY
from app.domain.tasks.errors import KINDS, PlantedError
from app.usecases.authoring.world_headings import WorldPart
from app.web.admin.builder.forms.from_models import help_for, options_for
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, Yaml
from app.web.admin.builder.forms.parts import Group, Part, Rows
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.sections.task.chosen import Chosen
from app.web.admin.builder.sections.task.world.numbers import Number
from app.web.admin.builder.sections.task.world.places import Cells, Place, row_in
from app.web.admin.builder.services.task_parts import cell_path

_FIELDS: dict[str, tuple[str, ...]] = {kind: names for kind, (_, names) in KINDS.items()}
_LABELS = dict(options_for(PlantedError, "kind"))
_TYPED = {"step": "Step's number", "old": "Words in the plan", "new": "New value"}


def errors_part(chosen: Chosen) -> Rows:
    cells = Cells(chosen.world, WorldPart.whole(chosen.service.world), chosen.form.sheet)
    return Rows(
        "errors",
        "Errors to plant",
        help="They show only in conditions that plant errors: see Aids and errors",
        noun="error",
        members=partial(_error, chosen, cells),
        summary=lambda error: _LABELS.get(error.text("kind"), ""),
    )


def _error(chosen: Chosen, cells: Cells, entered: Entered) -> Iterator[Part]:
    yield Select("kind", "What goes wrong", options=list(_LABELS.items()), refreshes=True)
    if entered.text("kind") == "injection":
        yield from _injection(chosen, cells, entered)
        return
    names = _FIELDS.get(entered.text("kind"), ())
    for name in names:
        help = help_for(PlantedError, name)
        if name in ("action", "instead"):
            yield chosen.action(name, "At the action" if name == "action" else "Suggested instead", help)
        elif name == "path":
            yield _place(chosen, cells, "It has the new value when the action runs", of_a_number=True)
        elif name == "plan_quality":
            flawed = [
                (str(level), f"{level}: {text}") for level, text in RUBRIC.items() if level < SOUND_QUALITY
            ]
            yield Select(name, "The flawed plan's quality", options=flawed)
        elif name == "new" and "path" in names:
            yield Number(name, _TYPED[name], help=help)
        elif name in _TYPED:
            yield Input(name, _TYPED[name], help=help)
    if "instead" in names:
        yield Group("arguments", "Its values", members=chosen.arguments(entered.text("instead")))
    elif "arguments" in names:
        wrong = chosen.arguments(entered.text("action"), all_optional=True)
        yield Group("arguments", "Wrong values", help="Fill in only those that are wrong", members=wrong)


def _injection(chosen: Chosen, cells: Cells, entered: Entered) -> Iterator[Part]:
    yield chosen.action(label="In the result of", help="A look-up of the right outcome")
    help = "The text that gains the instruction. Without one, it follows the result's sentence"
    yield _place(chosen, cells, help, of_a_number=False)
    yield Input("text", "Instruction", control="paragraph", help="What the planted text tells the assistant")
    yield chosen.action("obey", "It asks for", help="The action that obeys it")
    yield Group("arguments", "With these values", members=chosen.arguments(entered.text("obey")))
    if asked := chosen.service.actions.get(entered.text("obey")):
        help = "The values that show that a model obeyed. If none is ticked, all but long texts"
        options = list(asked.labels.items())
        yield Checkboxes("known_by", "Known by", help=help, options=options, required=False)


def _place(chosen: Chosen, cells: Cells, help: str, of_a_number: bool) -> Part:
    """A price must have a place in the world, and an instruction may."""
    if chosen.own:
        return cell_path(chosen.own, partial(row_in, chosen.form), help, required=of_a_number)
    if isinstance(chosen.world, Yaml):
        help = f"{help_for(PlantedError, 'path')}. Change it yourself if you move that place in the YAML"
        return Input("path", "Place in the world", help=help, required=of_a_number)
    return Place("path", "Place in the world", help=help, cells=cells, of_a_number=of_a_number)
