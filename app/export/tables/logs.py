"""events.csv and llm_calls.csv: the stored rows, as they are."""

from typing import Any, get_args

from app.domain.participation.events import Event
from app.export.columns import PARTICIPANT, Column, ColumnType, Table, private
from app.storage.queries import llm_calls

_EVENT_TYPES = "; ".join(kind.model_fields["type"].default for kind in get_args(Event))


def _stored(name: str, kind: ColumnType, description: str, allowed: str = "") -> Column[Any]:
    return Column(name, kind, description, lambda _, row: getattr(row, name), allowed)


_EVENTS = [
    PARTICIPANT,
    _stored("seq", "integer", "The event's place in the participant's log, from 1"),
    _stored("at", "time", "When it was stored"),
    _stored("type", "text", "What happened", _EVENT_TYPES),
    _stored("version", "integer", "The version of the event's format"),
    _stored("data", "json", "The event, with its results"),
]
_CALLS = [
    PARTICIPANT,
    _stored("id", "integer", "Events name the call that they came from as llm_call"),
    _stored("task", "text", "The task's id"),
    _stored("position", "integer", "The trial's position; 0 is practice"),
    _stored(
        "purpose", "text", "What was asked for", "mode; plan; steps; candidates; judgement; action; sample"
    ),
    _stored("model", "text", "The model asked for"),
    _stored("answered_by", "text", "The model that the reply names"),
    _stored("started_at", "time", "When the call began"),
    _stored(
        "finished_at", "time", "When it ended; empty if it is under way, or the server stopped during it"
    ),
    private(_stored("latency_ms", "integer", "How long it took")),
    _stored("prompt_tokens", "integer", "As the endpoint reported"),
    _stored("completion_tokens", "integer", "As the endpoint reported, with the thinking"),
    private(_stored("error", "text", "Why there was no answer. Such a call is repeated, and never scored")),
    _stored("parameters", "json", "All that was sent beside the model and the prompt"),
    private(_stored("prompt", "text", "The one user message")),
    private(_stored("reply", "text", "The raw body of the reply")),
]

EVENTS = Table(
    "events.csv", "A row per event", lambda who: who.entries, lambda _: _EVENTS, ("participant", "seq")
)
LLM_CALLS = Table(
    "llm_calls.csv",
    "A row per model call",
    lambda who: llm_calls.made_for(who.db, who.row.id),
    lambda _: _CALLS,
    ("id",),
)
