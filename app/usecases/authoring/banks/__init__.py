"""Question banks as files: a table or JSON in, JSON Lines out. One faulty row refuses the whole file."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from app.domain.base import Refused
from app.domain.faults import field_name
from app.domain.plans.parsing.text import parse_plan
from app.domain.question_tasks.question import MAX_BANK_BYTES, MAX_QUESTIONS, Question
from app.domain.tables.records import DataSet, Fields, SourceRecord, listing, read_data_set, several
from app.domain.tables.rows import SuppliedTable
from app.usecases.authoring.banks.asked import ANSWER_FIELDS, QUESTION_FIELDS, read_asked
from app.usecases.authoring.banks.keys import review_keys
from app.usecases.authoring.banks.passages import read_passages
from app.usecases.authoring.reasons import reason_for

_LOG = logging.getLogger("planlab")
_PLAN_FIELD = re.compile(r"plan_?([a-h]|\d+)")


def read_bank(
    name: str, table: SuppliedTable, warn: Callable[[str], None] = _LOG.warning, for_a_study: bool = False
) -> tuple[Question, ...]:
    """The questions in a file. `warn` hears of fields left unread, and of answers that are in doubt.

    A bank that is `for_a_study` is refused at the first question that a study has no room for.
    """
    notes: list[str] = []
    try:
        data = read_data_set(table, _names_a_question, "the columns “question” and “answer”")
        read = _all_questions(data, notes.append)
        as_written = list(_fitting_a_study(read) if for_a_study else read)
    except Refused as refusal:
        raise Refused(f"{name}: {refusal}") from None
    questions = review_keys(as_written, data.form, notes.append)
    for note in dict.fromkeys(notes):
        warn(f"{name}: {note}")
    return questions


def bank_text(questions: Iterable[Question]) -> str:
    """The questions as JSON Lines, which `read_bank` reads back."""
    return "".join(f"{question.model_dump_json(exclude_defaults=True)}\n" for question in questions)


def _names_a_question(names: Set[str]) -> bool:
    return not names.isdisjoint(QUESTION_FIELDS) and not names.isdisjoint(ANSWER_FIELDS)


def _all_questions(data: DataSet, note: Callable[[str], None]) -> Iterator[Question]:
    place_by_id: dict[str, str] = {}
    unread = dict.fromkeys(data.around.unread)
    for record in data.records:
        for question in _questions_in(record, len(place_by_id) + 1, note):
            if earlier := place_by_id.get(question.id):
                raise Refused(f"{record.place}: the id {question.id} is already on {earlier.lower()}")
            place_by_id[question.id] = record.place
            yield question
        unread |= dict.fromkeys(record.fields.unread)
    if not place_by_id:
        raise Refused("the file holds no question")
    if unread:
        note(f"Left unread: {listing(unread)}.")


def _fitting_a_study(questions: Iterable[Question]) -> Iterator[Question]:
    size = 0
    for count, question in enumerate(questions, 1):
        size += len(question.model_dump_json().encode())
        if count > MAX_QUESTIONS:
            raise Refused(f"a study has at most {MAX_QUESTIONS:,} questions")
        if size > MAX_BANK_BYTES:
            raise Refused(
                f"a study's questions take at most {MAX_BANK_BYTES:,} bytes, which number {count} passes"
            )
        yield question


def _questions_in(record: SourceRecord, first_number: int, note: Callable[[str], None]) -> Iterator[Question]:
    """A record's questions. One without an id is named by its number in the file."""
    try:
        for number, (fields, passages) in enumerate(_with_passages(record.fields), first_number):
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
    """The fields and passages of each question in a record.

    A record is one question, or as in SQuAD an article whose paragraphs each have several.
    """
    if not set(fields.names).isdisjoint(QUESTION_FIELDS) or "paragraphs" not in fields.names:
        yield fields, read_passages(fields)
        return
    title = fields.take("title")
    for values in several(fields.take("paragraphs")):
        paragraph = fields.part("paragraphs", values if isinstance(values, dict) else {})
        questions = several(paragraph.take("qas"))
        if not questions or not all(isinstance(question, dict) for question in questions):
            raise Refused("question: this is needed")
        passages = read_passages(paragraph, title)
        for question in questions:
            yield paragraph.part("qas", question), passages


def _id(given: object, default: str) -> str:
    """A question's id. A data set's may hold slashes, dots or spaces, which Planlab's may not."""
    if given is None:
        return default
    return re.sub(r"[^\w-]+", "-", str(given).strip())


def _plans(fields: Fields) -> list[Any]:
    """The plans under `plans`, by id or in a list, and then those in fields like `plan_a`."""
    listed = fields.take("plans")
    if isinstance(listed, dict):
        with_ids = list(listed.items())
    else:
        with_ids = list(zip("abcdefghi", several(listed), strict=False))
    for name in sorted(fields.names):
        if match := _PLAN_FIELD.fullmatch(name):
            with_ids.append((match[1], fields.take(name)))
    return [
        plan if isinstance(plan, dict) else {"id": name, "steps": _steps(plan)} for name, plan in with_ids
    ]


def _steps(plan: Any) -> Any:
    """The steps in a plan's text: a numbered or bulleted list, or else a step on each line."""
    if not isinstance(plan, str):
        return plan
    lines = [line for line in plan.splitlines() if line.strip()]
    with suppress(Refused):
        primaries = parse_plan(plan).primaries
        steps = [" ".join(line.step.text for line in primary.walk()) for primary in primaries]
        # The reader of plans drops chatter, and a file's own text must not go missing.
        last_words = [line.split()[-1].strip("*`:") for line in lines]
        if all(word in " ".join(steps) for word in last_words):
            return steps
    return lines
