"""The names by which exports and reports pool people of all versions, and what each stands for in one.

Rubrics are not among them. The newest holds for everyone, and a rating counts only under its own codes.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from app.domain.questionnaires.items.choice import OneOptionItem
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.matrix import BipolarItem, MatrixItem
from app.domain.questionnaires.items.points import LikertItem, SliderItem
from app.domain.questionnaires.questionnaire import Questionnaire, Scale
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study.definition import Study
from app.domain.study.marks import words_of
from app.domain.study.passed_names import Named, Things
from app.domain.tasks.task import Task


class NameList(NamedTuple):
    """Some things whose names are told apart from each other's."""

    kind: Literal["columns", "codes", "tasks", "stimuli", "questions", "plans"]
    table: str = ""
    # The column that has these codes, or the question that has these plans.
    owner: str = ""

    @property
    def parent(self) -> "NameList":
        """The list that has its owner."""
        return NameList("columns", self.table) if self.kind == "codes" else NameList("questions")


class PooledNames:
    def __init__(self, study: Study) -> None:
        # An owner's list comes before those that it owns.
        self.lists: dict[NameList, Things] = {
            NameList("tasks"): {task.id: _of_task(task) for task in study.tasks},
            NameList("stimuli"): {stimulus.id: _of_stimulus(stimulus) for stimulus in study.stimuli},
            NameList("questions"): {one.id: _worded(one.question) for one in study.questions},
        }
        # By their table and name.
        self.scales: dict[tuple[str, str], Scale] = {}
        self.points: dict[tuple[str, str], range] = {}
        for question in study.questions:
            plans = {plan.id: _worded(" ".join(plan.steps)) for plan in question.plans}
            self.lists[NameList("plans", owner=question.id)] = plans
        self._add_table("participants", study.questionnaires)
        self._add_table("blocks", study.block_questionnaires)
        self._add_table("trials", study.trial_questionnaires)
        self._add_table("judgements", study.stimulus_questionnaires)

    def _add_table(self, table: str, questionnaires: Sequence[Questionnaire]) -> None:
        columns: dict[str, Named] = {}
        self.lists[NameList("columns", table)] = columns
        for questionnaire in questionnaires:
            self.points |= {(table, name): points for name, points in questionnaire.points.items()}
            for item in questionnaire.items:
                columns.update(_columns_of(item, questionnaire))
                for column, labels in _codes_of(item).items():
                    codes = {str(code): _worded(label) for code, label in labels}
                    self.lists[NameList("codes", table, column)] = codes
            for scale in questionnaire.scales:
                columns[scale.id] = Named(scale.description, tuple(sorted(scale.items)))
                self.scales[table, scale.id] = scale


def _worded(text: str, context: object = "") -> Named:
    return Named(text, words_of(text), repr(context))


def _columns_of(item: Item, questionnaire: Questionnaire) -> Iterator[tuple[str, Named]]:
    for column in item.columns():
        row = column.description.removeprefix(item.text).strip(" []")
        context = (questionnaire.id, questionnaire.title, column.allowed, item.when, item.position)
        yield column.name, _worded(column.description, context)._replace(gist=row or item.text)


def _codes_of(item: Item) -> dict[str, Sequence[tuple[object, str]]]:
    """For each of its columns that holds codes, each code with the words that people picked."""
    if isinstance(item, OneOptionItem | LikertItem):
        return {item.id: item.values_to_compare("")}
    if isinstance(item, MatrixItem):
        return dict.fromkeys(item.scale_points, item.values_to_compare(""))
    if isinstance(item, SliderItem) and item.labels:
        return {item.id: _between(item.points, *item.labels)}
    if isinstance(item, BipolarItem):
        return {item.name_of(row.value): _between(item.points, row.left, row.right) for row in item.rows}
    return {}


def _between(points: range, low: str, high: str) -> list[tuple[object, str]]:
    ends = {points[0]: low, points[-1]: high}
    return [(point, ends.get(point, "")) for point in points]


def _of_task(task: Task) -> Named:
    return _worded(task.request, (task.title, task.brief, task.plan, task.world))


def _of_stimulus(stimulus: Stimulus) -> Named:
    steps = stimulus.run.steps if stimulus.run else ()
    said = [
        [step.text, [[call.action, call.arguments] for call in step.calls]]
        + [result.text for result in step.all_results]
        for step in steps
    ]
    pictures = tuple(picture.file for _, picture in stimulus.pictures())
    gist = stimulus.text or next((step.text for step in steps if step.text), "") or ", ".join(pictures)
    context = (stimulus.options, stimulus.answer, stimulus.advice, stimulus.advised)
    return Named(gist, words_of([stimulus.text, said]) + pictures, repr(context))
