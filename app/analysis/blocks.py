"""What people answered in each of their blocks."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from app.analysis import variables
from app.analysis.results import Undefined
from app.analysis.statistics.estimates import DIGITS_OF_MEANS
from app.analysis.variables import Variable, Variables
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.values import Levels


class BlockQuestionnaire(NamedTuple):
    """The measures of a questionnaire that every block asks."""

    id: str
    # Its scales, and the items that are in none.
    scores: list[str]
    scale_items: list[str]

    @property
    def measures(self) -> list[str]:
        return [*self.scores, *self.scale_items]


def block_name(levels: Levels) -> str:
    """What results.csv calls a block: `style=short`, or `style=short, tone=warm` for two factors."""
    return ", ".join(f"{factor}={level}" for factor, level in levels.items())


def newest_with_blocks(versions: Mapping[int, Study]) -> Study | None:
    return next((study for study in reversed(list(versions.values())) if study.block_factors), None)


@dataclass(frozen=True)
class Blocks:
    """The rows of blocks.csv, indexed by participant. A study without blocks has none."""

    # The oldest comes first.
    versions: Mapping[int, Study]
    rows: pd.DataFrame
    variables: Variables
    # What is measured on other pages or in trials.
    names_taken: Collection[str]

    def of_people(self, participants: pd.Index) -> "Blocks":
        return replace(self, rows=self.rows[self.rows.index.isin(participants)])

    # The design

    @cached_property
    def study(self) -> Study | None:
        """The newest version that has blocks."""
        return newest_with_blocks(self.versions)

    @cached_property
    def factors(self) -> list[Factor]:
        if not self.study:
            return []
        return [factor for factor in self.study.factors if factor.name in self.study.block_factors]

    @cached_property
    def levels(self) -> dict[str, Levels]:
        """The levels of each block, by its name."""
        if not self.study:
            return {}
        return {block_name(levels): levels for levels in self.study.block_levels}

    def groups(self, rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
        """The rows of each block, by its name."""
        for name, levels in self.levels.items():
            yield name, rows[(rows[list(levels)] == pd.Series(levels)).all(axis=1).to_numpy()]

    # What was measured

    def measure_name(self, column: str) -> str:
        """What an item or a scale is called as a measure. It may not share a name with another table's."""
        return f"blocks.{column}" if column in self.names_taken else column

    @cached_property
    def measure_variables(self) -> dict[str, Variable]:
        """The variable of each measure that has a value."""
        return {self.measure_name(name): self.variables[name] for name in self._filled_columns}

    @cached_property
    def _filled_columns(self) -> list[str]:
        measured = [name for name in self.rows if self.variables[name].is_measure]
        return [name for name in measured if self.rows[name].count()]

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The rows, with each measure under its name."""
        return self.rows.rename(columns={name: self.measure_name(name) for name in self._filled_columns})

    @cached_property
    def questionnaires(self) -> list[BlockQuestionnaire]:
        """Those of every version. A measure belongs to the first that has it, in the newest version."""
        found: dict[str, BlockQuestionnaire] = {}
        unplaced = set(self._filled_columns)
        for study in reversed(list(self.versions.values())):
            for questionnaire in study.block_questionnaires:
                page = found.setdefault(questionnaire.id, BlockQuestionnaire(questionnaire.id, [], []))
                scores = variables.scores_of(questionnaire)
                for name in [*scores, *variables.items_in_scales(questionnaire)]:
                    if name in unplaced:
                        unplaced.remove(name)
                        measures = page.scores if name in scores else page.scale_items
                        measures.append(self.measure_name(name))
        return [page for page in found.values() if page.measures]

    @property
    def scores(self) -> list[str]:
        return [measure for page in self.questionnaires for measure in page.scores]

    @property
    def unanswered(self) -> list[str]:
        """The study's numeric scores of which the rows have no value."""
        asked = self.study.block_questionnaires if self.study else []
        scores = [name for questionnaire in asked for name in variables.scores_of(questionnaire)]
        numeric = [name for name in scores if self.variables[name].is_measure]
        return [self.measure_name(name) for name in numeric if name not in self._filled_columns]

    # A row per participant

    @cached_property
    def means(self) -> pd.DataFrame:
        """Each participant's mean over the blocks in which they answered."""
        measures = self.answers[list(self.measure_variables)]
        return measures.groupby(level=0).mean().round(DIGITS_OF_MEANS)

    def by_block(self, measure: str) -> pd.DataFrame:
        """Each participant's value in each block, with a column under each block's name."""
        return pd.DataFrame({name: rows[measure] for name, rows in self._answers_by_block.items()})

    @cached_property
    def _answers_by_block(self) -> dict[str, pd.DataFrame]:
        return dict(self.groups(self.answers))

    def by_level(self, measure: str, factor: Factor) -> pd.DataFrame:
        """Each participant's mean over those of a level's blocks in which they answered."""
        return self._level_means(self.by_block(measure), factor.name, list(factor.levels))

    def asked_levels(self, measure: str) -> dict[str, list[str]]:
        """Each factor's levels under which anyone has a value."""
        answered = self.answers[self.answers[measure].notna().to_numpy()]
        return {
            factor.name: [level for level in factor.levels if (answered[factor.name] == level).any()]
            for factor in self.factors
        }

    def crossed(self, measure: str) -> pd.DataFrame:
        """The values in every combination of the asked levels, of the people who have them all.

        The last factor's levels change fastest from column to column.
        """
        asked = self.asked_levels(measure)
        names = [
            name
            for name, levels in self.levels.items()
            if all(level in asked[factor] for factor, level in levels.items())
        ]
        values = self.by_block(measure)[names]
        if not values.count().all():
            raise Undefined("a combination of the factors' levels has no values")
        return values.dropna()

    def paired(self, measure: str, factor: Factor) -> pd.DataFrame:
        """The means by level that a test compares. Each is over the same levels of any other factor."""
        levels = self.asked_levels(measure)[factor.name]
        if len(levels) < 2:
            raise Undefined("it has values under only one level")
        return self._level_means(self.crossed(measure), factor.name, levels)

    def _level_means(self, by_block: pd.DataFrame, factor: str, levels: Sequence[str]) -> pd.DataFrame:
        means = {}
        for level in levels:
            names = [name for name in by_block if self.levels[name][factor] == level]
            means[level] = by_block[names].mean(axis=1).round(DIGITS_OF_MEANS)
        return pd.DataFrame(means)
