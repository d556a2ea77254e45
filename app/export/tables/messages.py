"""messages.csv: all that the assistant and the participants wrote to each other."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple, get_args

from app.domain.columns import Column
from app.domain.measures.trial_record import TrialRecord
from app.domain.study.definition import Study
from app.domain.tasks.remarks import OCCASIONS
from app.domain.trial import machine
from app.domain.trial.features import active_features
from app.domain.trial.features.asking import Inquiry, QuestionAnswered, QuestionAsked, step_in_question
from app.domain.trial.features.chat.state import ChatReplied
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.speaking.state import Remarked
from app.domain.trial.messages import Message, Sender, Spoken
from app.domain.trial.state import Trial
from app.export.columns import BOT, PARTICIPANT, ExportTable, block_column, condition_column
from app.export.records import Record


class MessageRow(NamedTuple):
    record: TrialRecord
    number: int
    message: Message
    at: datetime
    # The number that its step had at the time.
    step: int | None
    in_dry_run: bool


def _rows(record: Record) -> Iterator[MessageRow]:
    for trial_record in record.trials:
        if trial_record.trial.messages:
            yield from _rows_of(trial_record)


def _rows_of(record: TrialRecord) -> Iterator[MessageRow]:
    """The trial is folded again, since a revision can renumber or delete a message's step."""
    trial = machine.start(record.started)
    for (_, event), at in zip(record.log, record.log_times, strict=True):
        if isinstance(event, Spoken) and event.text:
            index = len(trial.messages)
            step = _step_of(trial, event)
            number = next((line.path[0] + 1 for line in trial.agenda if line.step.id == step), None)
            is_dry = isinstance(event, Remarked) and event.node is not None
            yield MessageRow(record, index + 1, record.trial.messages[index], at, number, is_dry)
        trial = machine.apply(trial, event)


def _step_of(trial: Trial, event: Spoken) -> int | None:
    """The id of the step that a message is about. `trial` is as the event found it."""
    match event:
        case ChatReplied():
            # It ends the turn, where a step would have come.
            return None
        case Remarked() if trial.search and event.node is not None:
            return trial.search.nodes[event.node].attempt.step
        case QuestionAsked():
            return step_in_question(trial)
        case QuestionAnswered():
            return trial.state_of(Inquiry).steps[-1]
    return trial.step


_COLUMNS: list[Column[MessageRow]] = [
    Column("task", "text", "The task's id", lambda row: row.record.trial.task),
    Column(
        "position", "integer", "The trial's position; 0 is practice", lambda row: row.record.trial.position
    ),
    Column(
        "assistant",
        "text",
        "The trial's assistant: scripted is no model",
        lambda row: row.record.started.assistant,
    ),
    Column("number", "integer", "The message's place in its trial, from 1", lambda row: row.number),
    Column("at", "time", "When it was sent", lambda row: row.at),
    Column(
        "step",
        "integer",
        "The number of the primary step that it is about, as in actions.csv",
        lambda row: row.step,
    ),
    Column(
        "sender",
        "text",
        "Whom the page showed as its sender",
        lambda row: row.message.sender,
        "; ".join(get_args(Sender)),
    ),
    Column(
        "author",
        "text",
        "Whose words they are",
        lambda row: row.message.author,
        "model; researcher; participant; script = the scripted assistant or Planlab, standing in for a model",
    ),
    Column(
        "occasion",
        "text",
        "Why it was sent",
        lambda row: row.message.occasion,
        "; ".join((*OCCASIONS, "question", "answer", "request = what opens a chat", "chat")),
    ),
    Column(
        "void",
        "yes/no",
        "It was said in or after a step that was then done again",
        lambda row: row.message.void,
    ),
    Column("characters", "integer", "Its length", lambda row: len(row.message.text)),
    Column(
        "text",
        "text",
        "Its words; those of a stand-in are always in English",
        lambda row: row.message.text,
        private=True,
    ),
]


_IN_DRY_RUN: Column[MessageRow] = Column(
    "dry_run_hedge", "yes/no", "It is a hedge above a card of a dry run", lambda row: row.in_dry_run
)


def _columns(study: Study) -> list[Column[MessageRow]]:
    columns = list(_COLUMNS)
    if study.block_factors:
        columns.insert(0, block_column(study).via(lambda row: row.record.block))
    if any(map(DryRun().is_on, study.all_settings)):
        columns.append(_IN_DRY_RUN)
    return columns


def _can_have_messages(study: Study) -> bool:
    features = {feature for settings in study.all_settings for feature in active_features(settings)}
    return any(issubclass(event, Spoken) for feature in features for event in feature.events)


TABLE = ExportTable(
    "messages.csv",
    "A row per message",
    rows=_rows,
    participant_columns=lambda study: [PARTICIPANT, BOT, condition_column(study)],
    row_columns=_columns,
    is_for=_can_have_messages,
)
