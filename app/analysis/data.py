"""A study's data, ready for the tests: who counts, what was measured, and the design."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from app.analysis import derived, unusable, variables
from app.analysis.reading import TRIALS
from app.analysis.reading.people_and_trials import read_people, read_trials
from app.analysis.results import ALL
from app.analysis.variables import Variables
from app.domain.base import Refused
from app.domain.study.definition import Factor, Study


class QuestionnaireScores(NamedTuple):
    """The measures of one questionnaire page."""

    id: str
    measures: list[str]
    follows_tasks: bool


@dataclass(frozen=True)
class StudyData:
    """Both frames are indexed by participant. `versions` has the oldest first. `emptied` has a notice
    for each column of which values were left out.
    """

    versions: Mapping[int, Study]
    people: pd.DataFrame
    trials: pd.DataFrame
    of_people: Variables
    of_trials: Variables
    contradicted: Mapping[str, int]
    emptied: Sequence[str]

    @property
    def study(self) -> Study:
        return list(self.versions.values())[-1]

    def keeping(self, people: pd.Series) -> "StudyData":
        kept = self.people[people]
        return replace(self, people=kept, trials=self.trials[self.trials.index.isin(kept.index)])

    @cached_property
    def finished(self) -> "StudyData":
        return (
            replace(self, trials=self.trials[self.trials["finished"] != 0]) if self.has("finished") else self
        )

    @cached_property
    def included(self) -> "StudyData":
        return self.finished.keeping(self.people["included"] == 1)

    @cached_property
    def without_exclusions(self) -> "StudyData":
        """The included, and those of the others who did not withdraw and have data for the main tests."""
        reported = [name for block in self.blocks if block.follows_tasks for name in block.measures]
        has_data = self.answers[reported].notna().any(axis=1) | self.people.index.isin(
            self.finished.trials.index
        )
        stayed = ~self.people["status"].isin(["withdrawn", "erased"])
        return self.finished.keeping((stayed & has_data) | (self.people["included"] == 1))

    @cached_property
    def lacking_trials(self) -> list[str]:
        """Those who count as having completed a version with tasks, and yet have no row among the trials."""
        people = self.people[self.people["included"] == 1]
        people = people[people["status"].isna() | (people["status"] == "completed")]
        parts = derived.by_version(people, self.people["study_version"], self.versions)
        seen = set(self.trials.index)
        return sorted(name for study, part in parts if study.tasks for name in part.index if name not in seen)

    @cached_property
    def not_worsened(self) -> "StudyData":
        """An edited plan that has no rating may have got worse, so it is left out as well."""
        known = self.trials.reindex(columns=["plan_quality", "initial_plan_quality", "edits"])
        kept = (known["plan_quality"] >= known["initial_plan_quality"]) | (known["edits"] == 0)
        return replace(self, trials=self.trials[kept])

    @cached_property
    def pending_ratings(self) -> int:
        if self.has("plan_quality_basis"):
            awaits = self.trials["plan_quality_basis"].isin(["pending", "disputed"])
        else:
            awaits = ~self.trials["task"].isin([task.id for task in self.study.tasks if task.open])
        return (
            int((awaits & self.trials["plan_quality"].isna()).sum()) if "plan_quality" in self.trials else 0
        )

    @cached_property
    def _filled(self) -> set[str]:
        return {name for name, count in self.trials.count().items() if count}

    def has(self, *columns: str) -> bool:
        """Whether these columns of the trials each hold a value."""
        return self._filled.issuperset(columns)

    @cached_property
    def factors(self) -> list[Factor]:
        return [
            each for each in self.study.factors if each.name in (self.trials if each.within else self.people)
        ]

    @cached_property
    def between(self) -> list[Factor]:
        return [factor for factor in self.factors if not factor.within]

    @cached_property
    def cells(self) -> list[str]:
        """Those of the design, and any other that has people. A study of one cell has none."""
        if "condition" not in self.people or not self.between:
            return []
        seen = set(self.people["condition"])
        return [cell for cell in self.study.grid if cell in self.study.cells or cell in seen]

    @cached_property
    def tasks(self) -> list[str]:
        order = {task.id: at for at, task in enumerate(self.study.tasks)}
        return sorted(self._by_task, key=lambda task: (order.get(task, len(order)), task))

    @cached_property
    def outcomes(self) -> list[str]:
        """What is measured in every trial."""
        asked = [
            name
            for study in self._newest_first
            for each in variables.in_trials(study)
            for name in variables.scores_of(each)
        ]
        names = dict.fromkeys([*variables.OUTCOMES, *asked])
        return [name for name in names if self.has(name) and self.of_trials[name].is_numeric]

    @cached_property
    def blocks(self) -> list[QuestionnaireScores]:
        found, taken = dict[str, QuestionnaireScores](), set[str]()
        for study in self._newest_first:
            follows = not study.tasks
            for page in study.pages:
                follows |= page.kind == "tasks"
                if page.kind == "questionnaire":
                    names = map(self.personal, variables.scores_of(page.questionnaire))
                    block = found.setdefault(
                        page.questionnaire.id, QuestionnaireScores(page.questionnaire.id, [], follows)
                    )
                    block.measures.extend(
                        name for name in names if name in self.answers and name not in taken
                    )
                    taken.update(block.measures)
        return [block for block in found.values() if block.measures]

    @cached_property
    def scores(self) -> list[str]:
        """What is measured once for each participant."""
        return [name for block in self.blocks for name in block.measures]

    @property
    def unanswered(self) -> list[str]:
        """The study's scores of which the data has no value."""
        asked = (
            self.personal(name)
            for each in self.study.questionnaires
            for name in variables.scores_of(each)
            if self.of_people[name].is_numeric
        )
        return [name for name in asked if name not in self.answers]

    @property
    def changed_kind(self) -> list[str]:
        """The study's numeric items whose column also holds another version's words."""
        places = (
            (self.study.questionnaires, self.of_people),
            (variables.in_trials(self.study), self.of_trials),
        )
        return [
            item.id
            for asked, known in places
            for each in asked
            for item in each.items
            if item.is_numeric and known.get(item.id) == variables.TEXT
        ]

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The numeric answers and scale scores of the questionnaire pages."""
        pages = [each for study in self._newest_first for each in study.questionnaires]
        asked = {item.id for each in pages for item in each.items}
        asked |= {scale.id for each in pages for scale in each.scales}
        names = [name for name, each in self.of_people.items() if each.is_numeric and name in asked]
        return self.people.filter(names).dropna(axis=1, how="all").rename(columns=self.personal)

    def personal(self, name: str) -> str:
        """A page's item may share its name with a column of the trials."""
        return f"participants.{name}" if name in self.of_trials else name

    def is_binary(self, measure: str) -> bool:
        return (self.of_trials.get(measure) or self.of_people[measure.rpartition(".")[2]]).kind == "yes/no"

    def frame(self, task: str = ALL) -> pd.DataFrame:
        """A row per participant, with their levels: one task's trials, or their means and answers."""
        return self._means if task == ALL else self._by_task.get(task, self.trials.iloc[:0])

    def groups(self, frame: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
        """The rows of each cell and of each within-participant level, and then all of them."""
        yield from ((cell, frame[frame["condition"] == cell]) for cell in self.cells)
        for factor in self.factors:
            if factor.within and factor.name in frame:
                yield from ((f"{factor.name}={at}", frame[frame[factor.name] == at]) for at in factor.levels)
        yield ALL, frame

    @cached_property
    def group_names(self) -> list[str]:
        return [name for name, _ in self.groups(self.trials.iloc[:0])]

    def by_group(self, measure: str, task: str = ALL) -> dict[str, pd.Series]:
        """A value per participant, in each of the groups."""
        found = {name: rows[measure] for name, rows in self._groups_by_task[task].items()}
        for factor in self.factors if task == ALL and measure in self.trials else ():
            if factor.within:
                found |= {
                    f"{factor.name}={at}": means for at, means in self.by_level(measure, factor).items()
                }
        return found

    def by_level(self, measure: str, factor: Factor) -> pd.DataFrame:
        """Each participant's mean under each level of a within-participant factor."""
        means = self.trials.groupby(["participant", factor.name])[measure].mean().round(12)
        return means.unstack().reindex(columns=list(factor.levels))

    @property
    def _newest_first(self) -> list[Study]:
        return list(self.versions.values())[::-1]

    @cached_property
    def _by_task(self) -> dict[str, pd.DataFrame]:
        return dict(list(self.trials.groupby("task")))

    @cached_property
    def _groups_by_task(self) -> dict[str, dict[str, pd.DataFrame]]:
        return {task: dict(self.groups(self.frame(task))) for task in (*self.tasks, ALL)}

    @cached_property
    def _means(self) -> pd.DataFrame:
        numeric = [
            name
            for name in self.trials
            if self.of_trials[name].is_numeric and name != "finished" and self.has(name)
        ]
        # Rounding keeps ties, which the order of a sum could break.
        means = self.trials[numeric].groupby("participant").mean().round(12)
        design = self.people.filter(["condition", *(factor.name for factor in self.between)])
        return design.join(means).join(self.answers)


def read_data(folder: Path, versions: Mapping[int, Study]) -> StudyData:
    studies = list(versions.values())
    of_people, of_trials = variables.of_people(studies), variables.of_trials(studies)
    people = read_people(folder, studies[-1], of_people)
    trials = read_trials(folder, studies[-1], of_trials, people)
    defaults = {"included": 1.0, "status": None, "exclusion_reason": None, "study_version": None, "bot": 0.0}
    people = people.assign(**{name: value for name, value in defaults.items() if name not in people})
    version = people["study_version"]
    people, of_pages = unusable.without_enormous(people)
    trials, of_tasks = unusable.without_enormous(trials)
    trials, of_trials, of_trust = unusable.without_false_trust(trials, of_trials, version, versions)
    people, in_people = derived.derive(people, version, versions, derived.of_people)
    trials, in_trials = derived.derive(trials, version, versions, derived.of_trials)
    emptied = [*of_trust, *of_pages, *of_tasks]
    data = StudyData(versions, people, trials, of_people, of_trials, in_people | in_trials, emptied)
    if data.lacking_trials and not len(trials):
        raise Refused(
            f"{folder / TRIALS} has no rows below its header, though people completed the study's tasks."
            " Export again. If the data is of a study without tasks, name that with --study."
        )
    return data
