"""What a study varies: its factors, their levels, and the cells that those make."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from operator import not_
from typing import Annotated

from pydantic import BeforeValidator, Field

from app.domain.base import Authored, when_authored
from app.domain.faults import FaultAt, Location
from app.domain.languages import OwnPhrases
from app.domain.settings import Settings, SomeSettings
from app.domain.values import ColumnName, Levels, OneLine, Shorthand

MAX_COMBINATIONS = 256

_EmptyIfMissing = Shorthand(lambda text: "" if text is None else text, json_schema_input_type=None)
# A level that changes no setting may have nothing after its name.
_LevelSettings = Annotated[
    SomeSettings, BeforeValidator(lambda given: given or {}, json_schema_input_type=Settings | None)
]


def _level_name(name: str) -> str:
    # Many scripts write their vowels as marks on a letter.
    letters = "".join(sign for sign in name if not unicodedata.category(sign).startswith("M"))
    if len(name) > 40 or not re.fullmatch(r"[^\W_]([\w .'+%-]*[\w.+%])?", letters):
        raise ValueError(
            "use up to 40 letters, digits, spaces, dots, hyphens and underscores, a letter or digit first"
        )
    return name


LevelName = Annotated[str, when_authored(_level_name)]


def _as_mapping(levels: object) -> object:
    """Levels that change no setting may be given as a list."""
    if isinstance(levels, str):
        raise ValueError("this should be a list, like `[tool, partner]`")
    if not isinstance(levels, list):
        return levels
    for index, name in enumerate(levels):
        if not isinstance(name, str | int | float):
            raise FaultAt((index,), "in a list a level is only its name; for settings, write `name: {...}`")
        if name in levels[:index]:
            raise FaultAt((index,), "this level is given twice")
    return {str(name): {} for name in levels}


class Factor(Authored):
    """Something that a study varies. A level changes some settings, or is a label for rules and pipes."""

    name: ColumnName = Field(description="Its column in the export")
    title: OneLine | None = Field(None, max_length=80, description="What reports call it", exclude_if=not_)
    within: bool = Field(
        False, title="Within participants", description="Vary it across each person's blocks or tasks"
    )
    levels: Annotated[
        dict[LevelName, _LevelSettings],
        Field(min_length=2),
        Shorthand(_as_mapping, json_schema_input_type=list[str]),
    ] = Field(
        description="Each level's name, with the settings that it changes. Levels that change none can be"
        " a list"
    )
    labels: dict[str, Annotated[OneLine, Field(max_length=80)]] = Field(
        default_factory=dict, description="What reports call each level", exclude_if=not_
    )
    texts: dict[ColumnName, dict[str, Annotated[str, _EmptyIfMissing]]] = Field(
        default_factory=dict,
        description="By a text's name, its wording for each level. A pipe puts it into a page",
    )
    phrases: dict[str, OwnPhrases] = Field(
        default_factory=dict, description="By a level's name, its own words for any of Planlab's phrases"
    )

    def check_rules(self) -> None:
        by_level: dict[Location, Iterable[str]] = {("texts", name): text for name, text in self.texts.items()}
        for location, levels in {**by_level, ("phrases",): self.phrases, ("labels",): self.labels}.items():
            for level in levels:
                if level not in self.levels:
                    reason = f"there is no such level; the levels are {', '.join(self.levels)}"
                    raise FaultAt((*location, level), reason)
        for name, text in self.texts.items():
            if lacking := [level for level in self.levels if level not in text]:
                raise FaultAt(("texts", name), f'level {lacking[0]} has no text; write "" for an empty one')

    @property
    def setting_names(self) -> set[str]:
        """The settings that any of its levels changes."""
        return set().union(*self.levels.values())


def level_combinations(factors: Sequence[Factor]) -> list[Levels]:
    """Every way to choose one level of each factor. With no factors there is one way."""
    names = [factor.name for factor in factors]
    choices = itertools.product(*(factor.levels for factor in factors))
    return [dict(zip(names, levels, strict=True)) for levels in choices]


def cell_name(levels: Iterable[str]) -> str:
    return "-".join(levels) or "all"
