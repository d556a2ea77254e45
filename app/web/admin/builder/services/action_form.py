"""The form for one action. Whatever names a column or a parameter is chosen from those that there are."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from pydantic import JsonValue

from app.domain.faults import Location
from app.domain.tasks.services.actions import Parameter, TableAction
from app.domain.tasks.services.cells import NUMBERS, Kind
from app.domain.tasks.services.columns import name_from
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.services.scope import WORDS, Scope
from app.domain.tasks.services.tables import Table
from app.web.admin.builder.forms.from_models import input_for
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, Tick, lines
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.picks import PickOrType
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import as_objects
from app.web.admin.builder.services import choices
from app.web.admin.builder.services.rule_parts import RuleParts, fill_ins_help

_PARAMETERS_HELP = {
    "search": "A row is found if it has these values",
    "list": "A row is listed if it has these values",
    "add": "One that stands for a column is put into the new row. The row gets the next free key",
    "change": "One that stands for a column is put into the row",
}


def action_section(service: TableService, action: TableAction, location: Location) -> Section:
    value = action.model_dump(mode="json")
    for parameter in as_objects(value.get("parameters", [])):
        if parameter.get("options"):
            parameter["type"] = "choice"
    return Section(
        title=f"Action: {action.name}",
        intro=choices.doing(action.does, service.table[action.table]),
        members=_ActionForm(service, action).members,
        value=value,
        location=location,
        headings=dict.fromkeys(("says", "result", "purpose", "columns", "on_card"), "What participants read"),
    )


@dataclass(frozen=True, kw_only=True)
class _Name(Input):
    """Takes “How many” for how_many."""

    def from_text(self, text: str) -> JsonValue:
        return name_from(text) or None


@dataclass(frozen=True)
class _ActionForm:
    service: TableService
    action: TableAction

    @property
    def table(self) -> Table:
        return self.service.table[self.action.table]

    def members(self, entered: Entered) -> Iterator[Part]:
        yield _Name("name", "Name", help="For the model and the export")
        yield Input("label", "Title", help="For participants. If empty, the name", required=False)
        yield Rows(
            "parameters",
            "Parameters",
            help="What the assistant fills in. " + _PARAMETERS_HELP.get(self.action.does, ""),
            noun="parameter",
            members=self._parameter,
            summary=lambda row: self._entered_parameter(row).heading,
        )
        scope = self._scope(entered)
        rules = RuleParts(scope)
        if self.action.finds_rows:
            yield rules.conditions("Only rows where", self.table, starts_with=0)
        yield rules.refusals()
        if self.action.writes:
            yield rules.changes()
        yield from self._wording(scope, rules)

    def _wording(self, scope: Scope, rules: RuleParts) -> Iterator[Part]:
        help = f"Shown before it runs. {fill_ins_help(list(scope.parameters))}"
        yield Input("says", "Card's sentence", control="paragraph", help=help, required=False)
        help = f"Shown afterwards. If empty, Planlab's own. {rules.fill_ins}"
        yield Input("result", "Result's sentence", control="paragraph", help=help, required=False)
        help = "Tells participants and the model what it is for. If empty, Planlab's own"
        yield Input("purpose", "Purpose", control="paragraph", help=help, required=False)
        yield _InOrder(
            "columns",
            "Columns in the result",
            help="If none is ticked, all",
            options=choices.column_options(self.table),
            first=self.action.columns,
            required=False,
        )
        besides = [(name, words) for name, (words, _) in rules.values.items() if "." in name]
        if besides or self.action.on_card:
            help = "If none is ticked, the name of each row that a change refers to"
            yield _InOrder(
                "on_card",
                "Also on the card",
                help=help,
                options=besides,
                first=self.action.on_card,
                required=False,
            )

    @property
    def _stands_for(self) -> PickOrType:
        options = [(name, f"The column {heading}") for name, heading in choices.column_options(self.table)]
        if self.action.finds_rows and WORDS not in self.table.column:
            options.insert(0, (WORDS, "Words to look for in any column"))
        return PickOrType(
            "name", "Stands for", options=options, otherwise="Something else…", field=_Name("own", "Its name")
        )

    def _parameter(self, entered: Entered) -> Iterator[Part]:
        yield self._stands_for
        column = self.table.column.get(self._stands_for.value_in(entered))
        usual = choices.KINDS[column.kind if column else "text"]
        yield Input("label", "Label", help="For participants. If empty, its name", required=False)
        options = list(choices.KINDS.items())
        yield Select(
            "type", "Type", help=f"If not set: {usual}", options=options, required=False, refreshes=True
        )
        kind = entered.text("type") or (column.kind if column else "text")
        if kind == "choice":
            yield lines("options", "Options", required=not (column and column.options))
        if kind == "money":
            yield Input("currency", "Currency", help="Such as EUR. If empty, the table's", required=False)
        if kind in NUMBERS:
            yield Input("least", "Lowest value", help="If empty, 0", required=False)
        if kind in ("text", "choice"):
            yield Select(
                "row_of",
                "Names a row of",
                help="Then it must be a key of that table",
                options=choices.table_options(self.service.tables),
                required=False,
                refreshes=True,
            )
        yield input_for(Parameter, "help")
        yield Tick("optional", "May be left out")

    def _entered_parameter(self, entered: Entered) -> Parameter:
        """As much of a parameter as the other fields depend on. It may not be valid."""
        kind = entered.text("type") if entered.text("type") in choices.KINDS else None
        name = self._stands_for.value_in(entered)
        column = self.table.column.get(name)
        return Parameter.model_construct(
            name=name,
            label=entered.text("label") or (column.label if column else None),
            type=cast(Kind | None, kind),
            options=tuple(filter(None, entered.text("options").split("\n"))) if kind == "choice" else (),
            row_of=entered.text("row_of") or None,
        )

    def _scope(self, entered: Entered) -> Scope:
        given = map(self._entered_parameter, entered.rows("parameters"))
        return Scope(self.action.but(parameters=tuple(one for one in given if one.name)), self.service.table)


@dataclass(frozen=True, kw_only=True)
class _InOrder(Checkboxes):
    """Keeps the order that a file gave to those that stay ticked."""

    first: tuple[str, ...]

    def from_text(self, text: str) -> JsonValue:
        ticked = self.chosen(text)
        return [*dict.fromkeys([*(name for name in self.first if name in ticked), *ticked])]
