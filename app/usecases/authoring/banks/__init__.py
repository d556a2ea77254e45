"""Question banks as files: a table or JSON in, JSON Lines out. One faulty row refuses the whole file."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from app.domain.base import Refused
from app.domain.plans.parsing.text import parse_plan
from app.domain.question_tasks.question import Question
from app.domain.tables.records import Fields, Record, listing, read_data_set, several
from app.domain.tables.rows import Table
from app.usecases.authoring.banks.asked import ANSWER, QUESTION, read_asked
from app.usecases.authoring.banks.keys import settle_keys
from app.usecases.authoring.banks.passages import read_passages
from app.usecases.authoring.documents import field_name, reason_for

_LOG = logging.getLogger("planlab")
_PLAN = re.compile(r"plan_?([a-h]|\d+)")


def read_bank(name: str, table: Table, warn: Callable[[str], None] = _LOG.warning) -> tuple[Question, ...]:
    """`warn` is told of fields that are left unread, and of answers that could be read in two ways."""
    found: dict[str, Question] = {}
    places: dict[str, str] = {}
    notes: dict[str, None] = {}
    try:
        data = read_data_set(table, _is_question, "the columns “question” and “answer”")
        unread = dict.fromkeys(data.around.unread)
        for record in data.records:
            for question in _questions(record, len(found), notes.setdefault):
                if question.id in found:
                    earlier = places[question.id].lower()
                    raise Refused(f"{record.place}: the id {question.id} is already on {earlier}")
                found[question.id], places[question.id] = question, record.place
            unread |= dict.fromkeys(record.fields.unread)
        if not found:
            raise Refused("the file holds no question")
    except Refused as refusal:
        raise Refused(f"{name}: {refusal}") from None
    if unread:
        notes.setdefault(f"Left unread: {listing(unread)}.")
    questions = settle_keys(list(found.values()), data.form, notes.setdefault)
    for note in notes:
        warn(f"{name}: {note}")
    return questions


def bank_text(questions: Iterable[Question]) -> str:
    return "".join(f"{each.model_dump_json(exclude_defaults=True)}\n" for each in questions)


def _is_question(names: Set[str]) -> bool:
    return not names.isdisjoint(QUESTION) and not names.isdisjoint(ANSWER)


def _questions(record: Record, before: int, note: Callable[[str], None]) -> Iterator[Question]:
    try:
        for number, (fields, passages) in enumerate(_with_passages(record.fields), before + 1):
            given = {
                "id": _id(fields.take("id"), f"q{number}"),
                "topic": fields.take("topic"),
                **read_asked(fields, note),
                "plans": _plans(fields),
                "passages": passages,
            }
            yield Question.model_validate({name: value for name, value in given.items() if value is not None})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        message = ": ".join(filter(None, (record.place, field_name(error["loc"]), reason_for(error))))
        if error["type"] == "missing" and record.fields.unread:
            message += f". Left unread: {listing(record.fields.unread)}"
        raise Refused(message) from None
    except Refused as refusal:
        raise Refused(f"{record.place}: {refusal}") from None


def _with_passages(fields: Fields) -> Iterator[tuple[Fields, list[Any]]]:
    """A record is one question, or as in SQuAD an article whose paragraphs each have several."""
    if not set(fields.names).isdisjoint(QUESTION) or "paragraphs" not in fields.names:
        yield fields, read_passages(fields)
        return
    title = fields.take("title")
    for values in several(fields.take("paragraphs")):
        paragraph = fields.part("paragraphs", values if isinstance(values, dict) else {})
        questions = several(paragraph.take("qas"))
        if not questions or not all(isinstance(each, dict) for each in questions):
            raise Refused("question: this is needed")
        passages = read_passages(paragraph, title)
        for each in questions:
            yield paragraph.part("qas", each), passages


def _id(given: object, default: str) -> str:
    """A data set's id may hold slashes, dots or spaces, which Planlab's may not."""
    if given is None:
        return default
    return re.sub(r"[^\w-]+", "-", str(given).strip())


def _plans(fields: Fields) -> list[Any]:
    listed = fields.take("plans")
    plans = list(
        listed.items() if isinstance(listed, dict) else zip("abcdefghi", several(listed), strict=False)
    )
    plans += [
        (match[1], fields.take(name)) for name in sorted(fields.names) if (match := _PLAN.fullmatch(name))
    ]
    return [each if isinstance(each, dict) else {"id": name, "steps": _steps(each)} for name, each in plans]


def _steps(plan: Any) -> Any:
    """A numbered or bulleted list, or else a step on each line."""
    if not isinstance(plan, str):
        return plan
    lines = [line for line in plan.splitlines() if line.strip()]
    with suppress(Refused):
        steps = [" ".join(line.step.text for line in block.walk()) for block in parse_plan(plan).primaries]
        # The reader of plans drops chatter, and a file's own text must not go missing.
        if all(line.split()[-1].strip("*`:") in " ".join(steps) for line in lines):
            return steps
    return lines
