"""What the page calls the groups, terms and tasks that results.csv gives by their codes."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from app.analysis.data import StudyData, cell_as_group
from app.analysis.results import ALL, ResultKey
from app.domain.study.labels import cell_label, factor_label, level_label, told_apart

_Value = TypeVar("_Value")
_TIMES = " \N{MULTIPLICATION SIGN} "


class Names:
    """The labels of one study. A code that it does not know stays as it is."""

    def __init__(self, data: StudyData) -> None:
        study = data.study
        self._factors = {factor.name: factor for factor in (*data.blocks.factors, *study.factors)}
        self._cells = {cell_as_group(study, cell): levels for cell, levels in study.grid.items() if levels}
        titles = {task.id: task.title for version in data.versions.values() for task in version.tasks}
        self._tasks = told_apart(titles)

    def task(self, task: str) -> str:
        return self._tasks.get(task, task)

    def factor(self, name: str) -> str:
        return factor_label(self._factors[name]) if name in self._factors else name

    def level(self, factor: str, level: str) -> str:
        return level_label(self._factors[factor], level) if factor in self._factors else level

    def groups(self, groups: Iterable[str]) -> dict[str, str]:
        """A label of its own for each of some groups, such as `UP-AE`, `style=short` and `all`."""
        labels = {group: ", ".join(map(self._part_of_group, group.split(", "))) for group in groups}
        return told_apart(labels) | ({ALL: ALL} if ALL in labels else {})

    def by_label(self, by_group: Mapping[str, _Value]) -> dict[str, _Value]:
        return {label: by_group[group] for group, label in self.groups(by_group).items()}

    def _part_of_group(self, part: str) -> str:
        if part in self._cells:
            return cell_label(self._factors.values(), self._cells[part])
        name, _, level = part.partition("=")
        if name not in self._factors or not level:
            return part
        if len(self._factors) == 1:
            return self.level(name, level)
        return f"{self.factor(name)}: {self.level(name, level)}"

    def term(self, key: ResultKey) -> str:
        """A factor or an interaction. Of a pair of levels, it gives their factor."""
        return _TIMES.join(map(self.factor, key.term.partition(": ")[0].split(":")))

    def pair(self, key: ResultKey) -> str:
        name, _, pair = key.term.partition(": ")
        levels = self._factors[name].levels if name in self._factors else {}
        # A level may have “vs” in its name, so the term cannot just be split there.
        for one in levels:
            other = pair.removeprefix(f"{one} vs ")
            if other != pair and other in levels:
                return f"{self.level(name, one)} vs {self.level(name, other)}"
        return key.term
