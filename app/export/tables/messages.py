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
from app.domain.trial.messages import Message, Sender, Spoken
from app.export.columns import BOT, PARTICIPANT, ExportTable, block_column, condition_column
from app.export.records import Record


class MessageRow(NamedTuple):
    record: TrialRecord
    number: int
    message: Message
    at: datetime
    # The number that its step had at the time.
    step: int | None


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
            step = next((line.path[0] + 1 for line in trial.agenda if line.step.id == trial.step), None)
            yield MessageRow(record, index + 1, record.trial.messages[index], at, step)
        trial = machine.apply(trial, event)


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
        "The number of the primary step that was under way, as in actions.csv",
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


def _columns(study: Study) -> list[Column[MessageRow]]:
    if not study.block_factors:
        return _COLUMNS
    return [block_column(study).via(lambda row: row.record.block), *_COLUMNS]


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
