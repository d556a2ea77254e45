"""The parts of a form that say which levels of a factor a hypothesis compares.

One drop-down holds the factor and both sides, so that the usual case needs no redrawing of the form.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from pydantic import JsonValue

from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.labels import factor_label, level_label
from app.web.admin.builder.forms.inputs import GroupedSelect
from app.web.admin.builder.forms.parts import Group, Part
from app.web.admin.builder.forms.rule import value_ticks
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object

# An option's value is a factor, or a factor and two levels, or a factor and `_POOLED`.
_BETWEEN = "|"
_POOLED = "*"
# With more levels than this, the pairs are too many to list, and the sides are ticked.
_MOST_LEVELS_IN_PAIRS = 8


class Comparison(NamedTuple):
    """The names of a hypothesis's two fields: that of the factor, and that of its sides."""

    factor: str
    sides: str

    def parts(self, study: Study, entered: Entered, label: str, help: str, required: bool) -> Iterator[Part]:
        picked = entered.text(self.factor)
        groups = {factor_label(one).capitalize(): dict[str, str]() for one in study.factors}
        for one in study.factors:
            groups[factor_label(one).capitalize()] |= _options(one, picked)
        yield GroupedSelect(self.factor, label, groups=groups, help=help, required=required, refreshes=True)
        name, *rest = entered.text(self.factor).split(_BETWEEN)
        if rest == [_POOLED] and name in study.factor:
            factor = study.factor[name]
            levels = [(level, level_label(factor, level)) for level in factor.levels]
            yield Group(
                self.sides,
                help="The levels on one side weigh equally",
                members=lambda sides: [
                    value_ticks(f"first-{name}", "First side", levels, sides),
                    value_ticks(f"second-{name}", "Second side", levels, sides),
                ],
            )

    def as_shown(self, hypothesis: JsonObject, study: Study) -> JsonObject:
        """The values of its parts, for a stored hypothesis."""
        name = str(hypothesis.get(self.factor) or "")
        sides = [as_list(side) for side in as_list(hypothesis.get(self.sides) or [])]
        if not sides:
            return {self.factor: name}
        factor = next((one for one in study.factors if one.name.casefold() == name.casefold()), None)
        first, second = sides
        if len(first) == len(second) == 1 and not (factor and len(factor.levels) > _MOST_LEVELS_IN_PAIRS):
            return {self.factor: _BETWEEN.join(map(str, [name, *first, *second]))}
        name = factor.name if factor else name
        ticked: JsonValue = {f"first-{name}": first, f"second-{name}": second}
        return {self.factor: f"{name}{_BETWEEN}{_POOLED}", self.sides: ticked}

    def as_stored(self, row: JsonObject) -> JsonObject:
        """The two fields, for what was read from its parts."""
        name, *levels = str(row[self.factor] or "").split(_BETWEEN)
        sides: list[JsonValue] = [[level] for level in levels]
        if self.sides in row:
            sides = list(as_object(row[self.sides]).values())
        elif levels == [_POOLED]:
            sides = []
        return {self.factor: name or None, self.sides: sides}


def _options(factor: Factor, picked: str) -> dict[str, str]:
    options = {}
    if len(factor.levels) <= _MOST_LEVELS_IN_PAIRS:
        for first, second in permutations(factor.levels, 2):
            value = _BETWEEN.join([factor.name, first, second])
            options[value] = f"{level_label(factor, first)} against {level_label(factor, second)}"
    # Two levels are offered only as a pair, which keeps its meaning when a third is added.
    if len(factor.levels) > 2 or picked == factor.name:
        options[factor.name] = f"All levels of {factor_label(factor)}, in one test"
    if len(factor.levels) > 2:
        options[f"{factor.name}{_BETWEEN}{_POOLED}"] = (
            f"Some levels of {factor_label(factor)} against others…"
        )
    return options
