"""A study's factors after an edit, and which of the old ones each was."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from app.domain.study.definition import Study
from app.domain.values import Levels
from app.usecases.authoring.renaming.names import Data, KeptFactor, NewNames, new_names


@dataclass(frozen=True)
class NewDesign:
    factors: NewNames
    # These two are by a factor's old name.
    levels: Mapping[str, NewNames]
    texts: Mapping[str, NewNames]
    # Each factor's levels by its name, all as they are now, and in their order.
    all_levels: Mapping[str, list[str]]
    between: Sequence[str]

    @classmethod
    def of(cls, study: Study, entered: Sequence[Data], kept: Mapping[int, KeptFactor]) -> Self:
        places = {old: factor.place for old, factor in kept.items()}
        levels, texts = {}, {}
        for index, factor in kept.items():
            old, new = study.factors[index], entered[factor.place]
            levels[old.name] = new_names(list(old.levels), list(new["levels"]), factor.levels)
            texts[old.name] = new_names(list(old.texts), list(new["texts"]), factor.texts)
        return cls(
            factors=new_names(list(study.factor), [factor["name"] for factor in entered], places),
            levels=levels,
            texts=texts,
            all_levels={factor["name"]: list(factor["levels"]) for factor in entered},
            between=[factor["name"] for factor in entered if not factor["within"]],
        )

    def renamed(self, levels: Levels) -> Levels:
        """Some old factors' levels, with all names as they are now. One that is gone keeps its own."""
        return {
            self.factors.get(factor, factor): self.levels.get(factor, {}).get(level, level)
            for factor, level in levels.items()
        }

    def has(self, levels: Levels) -> bool:
        return all(level in self.all_levels.get(factor, ()) for factor, level in levels.items())

    def name_of(self, levels: Levels) -> str:
        """What a combination of its levels is called."""
        return "-".join(levels[factor] for factor in self.all_levels if factor in levels)
