"""The parts of a task's form that hold all that the scripted assistant knows of it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from app.domain.tasks.task import Mistake, Script, ScriptedQuestion
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import help_for, input_for, paragraph_for
from app.web.admin.builder.forms.inputs import Checkboxes, Tick, lines
from app.web.admin.builder.forms.parts import Group, OptionalRow, Part, Rows
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.sections.task.chosen import Chosen

WRITES_SCRIPT = Tick(
    "writes_script",
    "Write the script for me",
    help="The scripted assistant then follows the plan, and takes up values that people change",
    default="true",
    refreshes=True,
)


def script_parts(chosen: Chosen) -> Iterator[Part]:
    yield WRITES_SCRIPT
    if not chosen.form.is_ticked(WRITES_SCRIPT.name):
        yield own_script(chosen)


def own_script(chosen: Chosen) -> Group:
    return Group("script", members=partial(_script, chosen))


def _script(chosen: Chosen, _: Entered) -> Iterator[Part]:
    yield Rows(
        "rules",
        "Rules",
        help="For each step, it follows the rule whose keyword comes first in the step's words",
        noun="rule",
        members=partial(_rule, chosen),
        summary=lambda rule: rule.text("keywords").replace("\n", ", "),
        clear_label="Remove all rules",
    )
    yield OptionalRow(
        "mistake",
        "A mistake that it makes",
        noun="scripted mistake",
        members=partial(_mistake, chosen),
        summary=chosen.title_of,
    )
    yield Rows(
        "questions",
        "Questions that it asks",
        help="In conditions where the assistant may ask",
        noun="question",
        members=partial(_question, chosen),
        summary=lambda question: question.text("text"),
    )
    how = "by regular expressions with named groups"
    patterns = (
        lines(name, name.capitalize(), help=f"{help_for(Script, name)}, {how}", required=False)
        for name in ("patterns", "remember")
    )
    yield from folded("Patterns that find values", patterns, is_open=False)


def _rule(chosen: Chosen, entered: Entered) -> Iterator[Part]:
    yield lines("keywords", "Keywords")
    yield replace(chosen.action(help="None, for a step that needs no action"), required=False)
    arguments = chosen.arguments(entered.text("action"), all_optional=True)
    yield Group("arguments", "Default values", members=arguments)
    help = "Other values that it tries in a search. Fill in only those that differ"
    yield Rows("alternatives", help=help, noun="alternative", members=arguments)


def _mistake(chosen: Chosen, entered: Entered) -> Iterator[Part]:
    yield from _rule(chosen, entered)
    yield input_for(Mistake, "rate")
    yield lines("unless", "Unless", help=help_for(Mistake, "unless"), required=False)


def _question(chosen: Chosen, entered: Entered) -> Iterator[Part]:
    yield chosen.action(label="Before the action")
    action = chosen.service.actions.get(entered.text("action"))
    parameters = list(action.labels.items()) if action else []
    yield Checkboxes("about", "About", help=help_for(ScriptedQuestion, "about"), options=parameters)
    yield paragraph_for(ScriptedQuestion, "text")
    yield paragraph_for(ScriptedQuestion, "again")
