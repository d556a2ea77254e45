"""A study's data, ready for the tests: who counts, what was measured, and the design."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from app.analysis import derived, routes, variables
from app.analysis.blocks import Blocks
from app.analysis.judgements import Judgements
from app.analysis.reading.people_and_trials import is_unassigned
from app.analysis.results import ALL
from app.analysis.statistics.estimates import DIGITS_OF_MEANS
from app.analysis.variables import Variable, Variables
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.values import Levels


class QuestionnaireScores(NamedTuple):
    """The measures of one questionnaire page."""

    id: str
    measures: list[str]
    follows_tasks: bool


@dataclass(frozen=True)
class StudyData:
    """A study's participants, trials, blocks and judgements. All frames are indexed by participant."""

    # The oldest comes first.
    versions: Mapping[int, Study]
    people: pd.DataFrame
    trials: pd.DataFrame
    blocks: Blocks
    judgements: Judgements
    people_variables: Variables
    trial_variables: Variables
    # For each derived column, in how many rows the file's value differs from what the raw answers give.
    contradicted: Mapping[str, int]
    # A notice for each column of which values were left out.
    unusable_notices: Sequence[str]
    # Why there are no answers from the blocks, if the folder is to blame.
    why_no_blocks: str | None
    # Everyone's attempts at questions, if a hypothesis is about them.
    attempts: pd.DataFrame

    @property
    def study(self) -> Study:
        """The newest version."""
        return self._newest_first[0]

    @property
    def _newest_first(self) -> list[Study]:
        return list(self.versions.values())[::-1]

    # Who counts

    @cached_property
    def finished(self) -> "StudyData":
        """Everyone, with only their finished trials."""
        if not self.has("finished"):
            return self
        return replace(self, trials=self.trials[self.trials["finished"] != 0])

    @cached_property
    def included(self) -> "StudyData":
        """The included participants, with their finished trials."""
        return self.finished._of_people(self.people["included"] == 1)

    @cached_property
    def without_exclusions(self) -> "StudyData":
        """The included, and those of the others who did not withdraw and have data for the main tests."""
        reported = [name for page in self.questionnaires if page.follows_tasks for name in page.measures]
        has_answers = self.answers[reported].notna().any(axis=1)
        has_answers |= self.people.index.isin(self.blocks.means.dropna(how="all").index)
        has_trials = self.people.index.isin(self.finished.trials.index)
        has_trials |= self.people.index.isin(self.judgements.rows.index)
        stayed = ~self.people["status"].isin(["withdrawn", "erased"]) & ~is_unassigned(self.people)
        is_included = self.people["included"] == 1
        return self.finished._of_people(is_included | (stayed & (has_answers | has_trials)))

    @cached_property
    def not_worsened(self) -> "StudyData":
        """Without the trials whose plan got worse.

        An edited plan that has no rating may have got worse, so it is left out as well.
        """
        plans = self.trials.reindex(columns=["plan_quality", "initial_plan_quality", "edits"])
        no_worse = (plans["plan_quality"] >= plans["initial_plan_quality"]) | (plans["edits"] == 0)
        return replace(self, trials=self.trials[no_worse])

    def _of_people(self, is_kept: pd.Series) -> "StudyData":
        people = self.people[is_kept]
        trials = self.trials[self.trials.index.isin(people.index)]
        blocks, judgements = self.blocks.of_people(people.index), self.judgements.of_people(people.index)
        return replace(self, people=people, trials=trials, blocks=blocks, judgements=judgements)

    # Judgements as trials

    @cached_property
    def judged(self) -> "StudyData":
        """The same people, with their judgements in place of the trials, for the tests of trials."""
        judgements = self.judgements
        return replace(
            self,
            trials=judgements.as_trials,
            trial_variables=judgements.trial_variables,
            judgements=judgements.of_people(pd.Index([])),
        )

    def holding(self, measure: str) -> "StudyData":
        """The data whose trials, blocks or pages have a measure."""
        return self.judged if self.is_of_judgements(measure) else self

    def is_of_judgements(self, measure: str) -> bool:
        return measure in self.judgements.measure_variables

    # What is missing

    def has(self, *columns: str) -> bool:
        """Whether these columns of the trials each hold a value."""
        return self._filled_columns.issuperset(columns)

    @cached_property
    def _filled_columns(self) -> set[str]:
        return {name for name, count in self.trials.count().items() if count}

    @cached_property
    def lacking_trials(self) -> list[str]:
        """Those who count as having completed, and must have done a task, and yet have no trial."""
        return sorted(self._completed_with(routes.surely_has_a_task) - set(self.trials.index))

    @cached_property
    def lacking_blocks(self) -> list[str]:
        """Those who count as having completed, and must have begun every block, and yet lack one."""
        if self.why_no_blocks:
            return []
        names = {factor.name for factor in self.blocks.factors}

        def has_blocks(study: Study, levels: Levels) -> bool:
            return set(study.block_factors) == names and routes.surely_has_every_block(study, levels)

        counts = self.blocks.rows.index.value_counts()
        return sorted(self._completed_with(has_blocks) - set(counts.index[counts == len(self.blocks.levels)]))

    @cached_property
    def lacking_judgements(self) -> list[str]:
        """Those who count as having completed, and must have judged a stimulus, and yet have not."""
        return sorted(self._completed_with(routes.surely_has_a_stimulus) - set(self.judgements.rows.index))

    def _completed_with(self, holds: Callable[[Study, Levels], bool]) -> set[str]:
        """The included who count as having completed, and of whose version and levels something holds."""
        included = self.people[self.people["included"] == 1]
        completed = included[included["status"].isna() | (included["status"] == "completed")]
        names = [factor.name for factor in self.between_factors]
        found: set[str] = set()
        for study, people in self.by_version(completed):
            cells = people.groupby(names) if names else [((), people)]
            for levels, in_cell in cells:
                if holds(study, dict(zip(names, levels, strict=True))):
                    found.update(in_cell.index)
        return found

    @cached_property
    def pending_ratings(self) -> int:
        """How many trials have a plan that still awaits its rating."""
        if "plan_quality" not in self.trials:
            return 0
        if self.has("plan_quality_basis"):
            is_to_be_rated = self.trials["plan_quality_basis"].isin(["pending", "disputed"])
        else:
            open_tasks = [task.id for task in self.study.tasks if task.open]
            is_to_be_rated = ~self.trials["task"].isin(open_tasks)
        return int((is_to_be_rated & self.trials["plan_quality"].isna()).sum())

    @property
    def unanswered(self) -> list[str]:
        """The study's numeric scores of which the data has no value."""
        measures = [
            self.page_measure(name)
            for questionnaire in self.study.questionnaires
            for name in variables.scores_of(questionnaire)
            if self.people_variables[name].is_measure
        ]
        return [measure for measure in measures if measure not in self.answers]

    @property
    def changed_kind(self) -> list[str]:
        """The study's numeric items whose column also holds another version's words."""
        on_pages = _numeric_items_read_as_text(self.study.questionnaires, self.people_variables)
        in_trials = _numeric_items_read_as_text(self.study.trial_questionnaires, self.trial_variables)
        in_blocks = _numeric_items_read_as_text(self.study.block_questionnaires, self.blocks.variables)
        return [*on_pages, *in_trials, *in_blocks]

    # The design

    @cached_property
    def factors(self) -> list[Factor]:
        """The study's factors that the data has a column for."""

        def has_column(factor: Factor) -> bool:
            frame = self.trials if factor.within else self.people
            return factor.name in frame

        return list(filter(has_column, self.study.factors))

    @cached_property
    def between_factors(self) -> list[Factor]:
        return [factor for factor in self.factors if not factor.within]

    @cached_property
    def within_factors(self) -> list[Factor]:
        return [factor for factor in self.factors if factor.within]

    @cached_property
    def cells(self) -> list[str]:
        """The cells of the design, and any that is left out of it but has people. One cell counts as none."""
        if "condition" not in self.people or not self.between_factors:
            return []
        with_people = set(self.people["condition"])
        names = {cell: cell_as_group(self.study, cell) for cell in self.study.grid}
        return [name for cell, name in names.items() if cell in self.study.cells or name in with_people]

    @cached_property
    def tasks(self) -> list[str]:
        """The tasks that have trials, in the study's order. Those that the study lacks come last."""
        order = {task.id: position for position, task in enumerate(self.study.tasks)}
        return sorted(self._trials_by_task, key=lambda task: (order.get(task, len(order)), task))

    # What was measured

    @cached_property
    def outcomes(self) -> list[str]:
        """What is measured in every trial."""
        names = list(variables.OUTCOMES)
        for study in self._newest_first:
            for questionnaire in study.trial_questionnaires:
                names += variables.scores_of(questionnaire)
        return [
            name for name in dict.fromkeys(names) if self.has(name) and self.trial_variables[name].is_measure
        ]

    @cached_property
    def questionnaires(self) -> list[QuestionnaireScores]:
        """The questionnaire pages of every version. A measure belongs to the first page that has it."""
        pages: dict[str, QuestionnaireScores] = {}
        unplaced = set(self.answers)
        for study in self._newest_first:
            for questionnaire, follows_tasks in routes.questionnaire_pages(study):
                if questionnaire.id not in pages:
                    pages[questionnaire.id] = QuestionnaireScores(questionnaire.id, [], follows_tasks)
                measures = map(self.page_measure, variables.scores_of(questionnaire))
                new = [measure for measure in measures if measure in unplaced]
                pages[questionnaire.id].measures.extend(new)
                unplaced.difference_update(new)
        return [page for page in pages.values() if page.measures]

    @cached_property
    def scores(self) -> list[str]:
        """What is measured once for each participant."""
        return [measure for page in self.questionnaires for measure in page.measures]

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The numeric answers and scale scores of the questionnaire pages."""
        asked: set[str] = set()
        for study in self._newest_first:
            for questionnaire in study.questionnaires:
                asked.update(column.name for column in questionnaire.columns())
        numeric = [name for name, variable in self.people_variables.items() if variable.is_measure]
        answers = self.people.filter([name for name in numeric if name in asked])
        return answers.dropna(axis=1, how="all").rename(columns=self.page_measure)

    def page_measure(self, name: str) -> str:
        """What a page's item or scale is called as a measure. It may not share a name with the trials'."""
        return f"participants.{name}" if name in self.trial_variables else name

    def is_of_blocks(self, measure: str) -> bool:
        return measure in self.blocks.measure_variables

    def is_binary(self, measure: str) -> bool:
        return self.variable(measure).kind == "yes/no"

    def variable(self, measure: str) -> Variable:
        of_judgements, of_blocks = self.judgements.measure_variables, self.blocks.measure_variables
        for known in (of_judgements, self.trial_variables, of_blocks, self.people_variables):
            if measure in known:
                return known[measure]
        return self.people_variables[measure.removeprefix("participants.")]

    # Rows and groups

    def frame(self, task: str = ALL) -> pd.DataFrame:
        """A row per participant, with their levels: one task's trials, or their means and answers."""
        if task == ALL:
            return self._participant_means
        return self._trials_by_task.get(task, self.trials.iloc[:0])

    def by_version(self, frame: pd.DataFrame) -> Iterator[tuple[Study, pd.DataFrame]]:
        """Each version, the oldest first, with the rows of its participants."""
        return derived.by_version(frame, self.people["study_version"], self.versions)

    def groups(self, frame: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
        """The rows of each cell and of each within-participant level, and then all of them."""
        for cell in self.cells:
            yield cell, frame[frame["condition"] == cell]
        for factor in self.within_factors:
            if factor.name in frame:
                for level in factor.levels:
                    yield f"{factor.name}={level}", frame[frame[factor.name] == level]
        yield ALL, frame

    @cached_property
    def group_names(self) -> list[str]:
        return [name for name, _ in self.groups(self.trials.iloc[:0])]

    def by_group(self, measure: str, task: str = ALL) -> dict[str, pd.Series]:
        """A value per participant, in each of the groups."""
        values = {name: rows[measure] for name, rows in self._groups_by_task[task].items()}
        if task == ALL and measure in self.trials:
            for factor in self.within_factors:
                for level, means in self.by_level(measure, factor).items():
                    values[f"{factor.name}={level}"] = means
        if self.is_of_blocks(measure):
            for factor in self.blocks.factors:
                for level, means in self.blocks.by_level(measure, factor).items():
                    values[f"{factor.name}={level}"] = means
            values |= dict(self.blocks.by_block(measure).items())
        return values

    def by_level(self, measure: str, factor: Factor) -> pd.DataFrame:
        """Each participant's mean under each level of a within-participant factor."""
        means = self.trials.groupby(["participant", factor.name])[measure].mean().round(DIGITS_OF_MEANS)
        return means.unstack().reindex(columns=list(factor.levels))

    @cached_property
    def _trials_by_task(self) -> dict[str, pd.DataFrame]:
        return dict(list(self.trials.groupby("task")))

    @cached_property
    def _groups_by_task(self) -> dict[str, dict[str, pd.DataFrame]]:
        return {task: dict(self.groups(self.frame(task))) for task in (*self.tasks, ALL)}

    @cached_property
    def _participant_means(self) -> pd.DataFrame:
        numeric = [
            name
            for name in self.trials
            if self.trial_variables[name].is_measure and name != "finished" and self.has(name)
        ]
        means = self.trials[numeric].groupby("participant").mean().round(DIGITS_OF_MEANS)
        design = self.people.filter(["condition", *(factor.name for factor in self.between_factors)])
        return design.join(means).join(self.answers).join(self.blocks.means).join(self.judgements.means)


def cell_as_group(study: Study, cell: str) -> str:
    """What the report calls a cell. A level named “all” must not pass for all cells together."""
    if cell == ALL and study.between_factors:
        return f"{study.between_factors[0].name}={ALL}"
    return cell


def _numeric_items_read_as_text(questionnaires: Sequence[Questionnaire], columns: Variables) -> list[str]:
    items = [item for questionnaire in questionnaires for item in questionnaire.items]
    answers = [column for item in items if not variables.is_counted(item) for column in item.columns()]
    return [one.name for one in answers if one.type != "text" and columns.get(one.name) == variables.TEXT]
