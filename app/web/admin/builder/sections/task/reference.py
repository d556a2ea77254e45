"""The parts of a task's form that say what is right: the reference's calls, and the required look-ups."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from app.domain.tasks.free_text import TextRule
from app.usecases.authoring.text_checks import text_parameters
from app.web.admin.builder.forms.boxes import ListBox
from app.web.admin.builder.forms.from_models import help_for, input_for
from app.web.admin.builder.forms.inputs import Select, lines
from app.web.admin.builder.forms.parts import Group, Part, Rows
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.sections.task.chosen import Chosen
from simulated_apis.service import Action


@dataclass(frozen=True, kw_only=True)
class _Steps(Rows):
    def view(self, sheet: Sheet, path: str) -> ListBox:
        """A step is added only by running it."""
        return replace(super().view(sheet, path), can_add=False)


def reference_part(chosen: Chosen) -> Rows:
    return _Steps(
        "reference",
        "Right outcome",
        noun="step",
        members=partial(_reference_call, chosen),
        summary=chosen.title_of,
    )


def look_ups_part(chosen: Chosen) -> Rows:
    return Rows(
        "look_ups",
        "Required look-ups",
        help="An outcome is right only if these were made too. If the task changes nothing"
        " and none is listed, its last step counts as one",
        noun="look-up",
        members=partial(_call, chosen),
        summary=chosen.title_of,
    )


def _call(chosen: Chosen, entered: Entered) -> Iterator[Part]:
    yield chosen.action()
    yield Group("arguments", members=chosen.arguments(entered.text("action")))


def _reference_call(chosen: Chosen, entered: Entered) -> Iterator[Part]:
    yield from _call(chosen, entered)
    action = chosen.service.actions.get(entered.text("action"))
    if not action or not action.labels:
        return
    if text_parameters(action):
        yield Rows(
            "texts",
            "Free text",
            help="A text must match word for word, unless a rule says what it has to contain."
            " A rule with “gern” accepts “gern” and “sehr gerne”",
            noun="rule for a text",
            members=list(_text_rule(action)),
            can_move=False,
        )
    yield Rows(
        "alternatives",
        "Other right values",
        help="Each alternative is just as right. Fill in only what differs",
        noun="alternative",
        members=chosen.arguments(action.name, all_optional=True),
        can_move=False,
    )


def _text_rule(action: Action) -> Iterator[Part]:
    names = text_parameters(action)
    # The free text, such as a reply's, tends to come after the numbers and addresses.
    usual = [name for name in names if name in action.required] or names
    options = [(name, action.labels[name]) for name in names]
    yield Select("argument", "Field", options=options, default=usual[-1])
    yield replace(input_for(TextRule, "match"), help="")
    yield lines("must", "Must contain", help=help_for(TextRule, "must"), required=False)
    yield lines("must_not", "Must not contain", help=help_for(TextRule, "must_not"), required=False)
