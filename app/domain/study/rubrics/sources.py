"""Where a study has free text, and so in which table a rubric's result belongs."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from app.domain.columns import Column
from app.domain.faults import FaultAt
from app.domain.study.definition import Study
from app.domain.study.judged import Judged
from app.domain.study.rubrics.declaration import Rubric
from app.domain.trial.features import active_features
from app.domain.trial.features.asking import QuestionAnswered
from app.domain.trial.features.chat.state import ChatSent

TextTable = Literal["participants", "blocks", "trials", "judgements"]


class TypedAnswer(NamedTuple):
    """An answer that people type. Its column reads a judgement in that table, and elsewhere the answers."""

    table: TextTable
    column: Column[Any]

    @property
    def full_name(self) -> str:
        return f"{self.table}.{self.column.name}"


def typed_answers(study: Study) -> list[TypedAnswer]:
    """Those to text items, and what is typed beside an option such as “Other”."""
    columns: dict[TextTable, list[Column[Any]]] = {
        "participants": [column for asked in study.questionnaires for column in asked.columns()],
        "blocks": [column for asked in study.block_questionnaires for column in asked.columns()],
        "trials": [column for asked in study.trial_questionnaires for column in asked.columns()],
        "judgements": Judged(study).answer_columns,
    }
    if not study.tasks:
        del columns["trials"]
    return [
        TypedAnswer(table, column)
        for table, of_table in columns.items()
        for column in of_table
        if column.type == "text" and column.private
    ]


def answers_by_name(study: Study) -> dict[str, TypedAnswer]:
    """By the names that a rubric gives them, which have their table's in front only where two are alike."""
    answers = typed_answers(study)
    names = [answer.column.name for answer in answers]
    return {
        name if names.count(name) == 1 else answer.full_name: answer
        for name, answer in zip(names, answers, strict=True)
    }


def answer_for(rubric: Rubric, study: Study) -> TypedAnswer | None:
    """The answer that a rubric rates, if it rates one."""
    named = [one for one in typed_answers(study) if rubric.item in (one.column.name, one.full_name)]
    return named[0] if len(named) == 1 else None


def table_of(rubric: Rubric, study: Study) -> TextTable:
    answer = answer_for(rubric, study)
    return answer.table if answer else "trials"


def source_in_words(rubric: Rubric, study: Study) -> str:
    """What the text is. These words are the same in every condition, since no pipe is filled in."""
    if answer := answer_for(rubric, study):
        return f"The answer to “{answer.column.description}”"
    if rubric.source == "action":
        return f"What was written as {rubric.parameter} of {' or '.join(rubric.actions)} in one task"
    if rubric.source == "request":
        return "What the participant asked for in an open task"
    return f"The participant's {rubric.source} to the assistant in one task"


def source_faults(rubric: Rubric, study: Study) -> Iterator[FaultAt]:
    """Why the study could have no text for a rubric. The locations lead on from the rubric."""
    if rubric.source == "answer":
        yield from _answer_faults(rubric, study)
    elif not study.tasks:
        yield FaultAt(("source",), f"the source {rubric.source} needs a study with tasks")
    elif rubric.source == "request" and not any(task.open for task in study.tasks):
        yield FaultAt(("source",), "no task is open, so nobody writes a request")
    elif rubric.source == "messages" and not _people_write_messages(study):
        reason = "people write messages only in a chat, or where the assistant asks them; try feedback"
        yield FaultAt(("source",), reason)
    offered = sorted({action for task in study.tasks for action in task.actions})
    for index, action in enumerate(rubric.actions):
        if action not in offered:
            yield FaultAt(("actions", index), f"no task has {action}; they have: {', '.join(offered)}")


def _answer_faults(rubric: Rubric, study: Study) -> Iterator[FaultAt]:
    answer = answer_for(rubric, study)
    if not answer:
        known = ", ".join(answers_by_name(study))
        advice = f"choose from: {known}" if known else "the study has none"
        yield FaultAt(("item",), f"{rubric.item} does not name one text item; {advice}")
    elif rubric.show_context and answer.table not in ("trials", "judgements"):
        yield FaultAt(("show_context",), f"{rubric.item} is not asked with a task or a stimulus")


def _people_write_messages(study: Study) -> bool:
    features = {feature for settings in study.all_settings for feature in active_features(settings)}
    return any(event in (ChatSent, QuestionAnswered) for feature in features for event in feature.events)
