"""The parts of an action's form for its conditions, refusals and effects."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from app.domain.tasks.services.cells import NUMBERS, TEXTS, Kind
from app.domain.tasks.services.columns import Typed
from app.domain.tasks.services.scope import Scope
from app.domain.tasks.services.tables import Table
from app.web.admin.builder.forms.inputs import Input, Select, Tick
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.picks import PickOrType
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.services import choices

# By the name that an action uses for it, a value's description and its type.
Values = dict[str, tuple[str, Typed]]

_A_NUMBER = Typed(name="number", type="number")
_A_COUNT = Typed(name="count", type="whole_number")


class RuleParts:
    """They offer the values that the action can name, given its parameters."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        action = scope.action
        self.values: Values = {}
        for name, parameter in scope.parameters.items():
            self.values[name] = (f"The parameter {parameter.heading}", parameter)
            if not (action.takes_a_key and name == scope.table.key):
                self.values |= self._beyond(name, parameter)
        if not action.finds_rows:
            for name, (words, typed) in self._cells_of(scope.table).items():
                is_given = action.does == "add" and name.partition(".")[0] in scope.parameters
                if not is_given:
                    self.values[f"row.{name}"] = (words if "." in name else f"The row's {words}", typed)
        self.values["today"] = ("Today", Typed.model_construct(name="today", type="day"))

    @property
    def fill_ins(self) -> str:
        return fill_ins_help([name for name in self.values if name.count(".") <= 1])

    def conditions(self, label: str, table: Table | None, starts_with: int) -> Rows:
        tested = self._cells_of(table) if table else self.values
        return Rows(
            "where",
            label,
            help="All of these must hold",
            noun="condition",
            members=partial(self._condition, tested),
            starts_with=starts_with,
            can_move=False,
        )

    def refusals(self) -> Rows:
        return Rows(
            "refuse",
            "Rules for refusing",
            help="A refused call changes nothing. An unknown key or an unreadable value is always refused",
            noun="rule",
            members=self._refusal,
            summary=lambda rule: rule.text("say"),
        )

    def changes(self) -> Rows:
        help = "What it does besides, such as setting a status or lowering a stock"
        return Rows("changes", "Effects", help=help, noun="effect", members=self._change)

    def _cells_of(self, table: Table) -> Values:
        cells: Values = {}
        for column in table.columns:
            cells[column.name] = (column.heading, column)
            cells |= self._beyond(column.name, column)
        return cells

    def _beyond(self, name: str, typed: Typed) -> Values:
        """The cells of the row that a value names."""
        table = self.scope.tables.get(typed.row_of or "")
        others = [column for column in table.columns if column.name != table.key] if table else []
        return {
            f"{name}.{column.name}": (f"{column.heading} of the {typed.heading}", column) for column in others
        }

    def _refusal(self, entered: Entered) -> Iterator[Part]:
        yield Select(
            "table",
            "Look through a table",
            help="If not set, the conditions are about this call",
            options=choices.table_options(self.scope.tables.values()),
            required=False,
            refreshes=True,
        )
        table = self.scope.tables.get(entered.text("table"))
        label = "Refuse if"
        if table:
            yield Tick("if_none", "Refuse if there is no such row", refreshes=True)
            label = f"Refuse if {table.heading} has {'no' if entered.is_ticked('if_none') else 'a'} row where"
        yield self.conditions(label, table, starts_with=1)
        yield Input("say", "Reason", control="paragraph", help=f"What participants read. {self.fill_ins}")

    def _condition(self, tested: Values, entered: Entered) -> Iterator[Part]:
        yield Select("column", "This", options=_options(tested), refreshes=True)
        typed = self._type_of(entered.text("column"), tested)
        tests = [(test, words) for test, words in choices.TESTS.items() if _can_test(test, typed)]
        yield Select("test", "Test", options=tests, default="is", refreshes=True)
        if entered.text("test") not in ("is_empty", "is_not_empty"):
            is_free = entered.text("test") == "contains"
            yield self._value("value", "Compared with", Typed(name="text") if is_free else typed)

    def _change(self, entered: Entered) -> Iterator[Part]:
        targets = self._targets()
        yield Select("column", "Column", options=_options(targets), refreshes=True)
        typed = self._type_of(entered.text("column"), targets)
        can_add = not typed or typed.kind in (*NUMBERS, "day")
        ways = [(how, words) for how, words in choices.CHANGES.items() if can_add or how in ("set", "clear")]
        yield Select("how", "Change", options=ways, default="set", refreshes=True)
        if entered.text("how") == "clear":
            return
        counts_days = typed and typed.kind == "day" and entered.text("how") != "set"
        yield self._value("value", "Days" if counts_days else "Value", _A_COUNT if counts_days else typed)
        if counts_days or not typed or typed.kind in NUMBERS:
            yield replace(self._value("times", "Multiplied by", _A_NUMBER), required=False)

    def _targets(self) -> Values:
        table = self.scope.table
        own = [] if self.scope.action.does == "remove" else table.columns
        targets: Values = {one.name: (one.heading, one) for one in own if one.name != table.key}
        others = {name: value for name, value in self.values.items() if "." in name.removeprefix("row.")}
        return targets | others

    def _type_of(self, name: str, known: Values) -> Typed | None:
        found = known.get(name) or known.get(f"row.{name}")
        return found[1] if found else None

    def _value(self, name: str, label: str, wanted: Typed | None) -> PickOrType:
        options = [
            (f"{{{source}}}", words)
            for source, (words, typed) in self.values.items()
            if not wanted or _family(typed.kind) == _family(wanted.kind)
        ]
        field = Input("fixed", "That value", help=choices.EXAMPLES.get(wanted.kind, "") if wanted else "")
        if wanted and (fixed := choices.fixed_options(wanted)):
            field = Select("fixed", "That value", options=fixed)
        return PickOrType(name, label, options=options, otherwise="A fixed value…", field=field)


def _options(values: Values) -> list[tuple[str, str]]:
    return [(name, words) for name, (words, _) in values.items()]


def _family(kind: Kind) -> tuple[Kind, ...]:
    return next((family for family in (NUMBERS, TEXTS) if kind in family), (kind,))


def _can_test(test: str, typed: Typed | None) -> bool:
    if not typed or test.startswith("is"):
        return True
    if test == "contains":
        return typed.kind in TEXTS
    return typed.kind in (*NUMBERS, "day", "time")


def fill_ins_help(names: list[str]) -> str:
    return f"These are filled in: {' '.join(f'{{{name}}}' for name in names)}" if names else ""
