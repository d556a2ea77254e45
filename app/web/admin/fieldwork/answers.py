"""A participant's answers on the study's pages, as a researcher reads them."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.columns import ColumnType
from app.domain.languages.codes import ENGLISH
from app.domain.measures.judgements.judgement import Judgement
from app.domain.participation.page import Page
from app.domain.participation.pages.outside import OutsidePage
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.route_so_far import order_key
from app.domain.piping import PIPE_START
from app.domain.questionnaires.items.checkboxes import CheckboxesItem
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.presentation import shown_name
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.labels import cell_label
from app.domain.values import Answers
from app.export.records import Record


class AnswerLine(NamedTuple):
    question: str
    answer: str
    # What a value stands for, or why there is none.
    remark: str = ""


class AnswerSheet(NamedTuple):
    name: str
    lines: list[AnswerLine]


def answer_sheets(record: Record) -> list[AnswerSheet]:
    """One for each page that they answered or were not shown: first outside the blocks, then in each."""
    summary = record.page_summary
    sheets = []
    for block, levels in enumerate([{}, *summary.blocks]):
        answers = summary.answers_in(block)
        where = f", block {block} ({cell_label(record.study.factors, levels)})" if block else ""
        for placed in record.study.outline:
            if placed.is_in_block == bool(block) and (sheet := _sheet(placed.page, answers)):
                sheets.append(sheet._replace(name=sheet.name + where))
    return [*sheets, *_sheets_of_stimuli(record)]


def _sheets_of_stimuli(record: Record) -> Iterator[AnswerSheet]:
    """One for each stimulus with which they answered the researcher's items."""
    pages = {order_key(at, block=0): pool.page for at, pool in record.study.stimulus_pools.items()}
    for judgement in record.judgements:
        shown = judgement.shown
        if lines := list(_lines_of_judgement(pages[shown.study_page], judgement)):
            position = "practice" if shown.is_practice else f"position {shown.position}"
            yield AnswerSheet(f"{shown.stimulus} ({position})", lines)


def _lines_of_judgement(page: StimuliPage, judgement: Judgement) -> Iterator[AnswerLine]:
    if first := judgement.first:
        for line in _lines_of_those_shown(page.first_questionnaire, first.answers | first.presentation):
            yield line._replace(question=f"With the first answer: {line.question}")
    if final := judgement.final:
        yield from _lines_of_those_shown(page.final_questionnaire, final.answers | final.presentation)


def _lines_of_those_shown(questionnaire: Questionnaire, answers: Answers) -> Iterator[AnswerLine]:
    for item in questionnaire.items:
        if answers.get(shown_name(item.id)) != 0:
            yield from _lines(item, answers)


def _name_of(questionnaire: Questionnaire) -> str:
    if PIPE_START.search(questionnaire.title):
        return questionnaire.id
    return f"{questionnaire.title} ({questionnaire.id})"


def _sheet(page: Page, answers: Answers) -> AnswerSheet | None:
    if isinstance(page, QuestionnairePage):
        name, items = _name_of(page.questionnaire), page.questionnaire.items
    elif isinstance(page, OutsidePage):
        name, items = page.id, ()
    else:
        return None
    of_items = {column.name for item in items for column in item.columns()}
    others = [
        AnswerLine(f"{column.description} ({column.name})", _as_read(value, column.type))
        for column in page.answer_columns(is_optional=False)
        if column.name not in of_items and not column.name.endswith(shown_name(""))
        if (value := column.get(answers)) is not None
    ]
    if not others and not any(item.id in answers or shown_name(item.id) in answers for item in items):
        return None
    return AnswerSheet(name, [*(line for item in items for line in _lines(item, answers)), *others])


def _lines(item: Item, answers: Answers) -> Iterator[AnswerLine]:
    if not item.is_question:
        return
    if item.id not in answers:
        yield AnswerLine(item.text, "", _why_missing(item, answers))
    elif isinstance(item, CheckboxesItem):
        yield AnswerLine(item.text, item.in_words(answers[item.id], "", ENGLISH))
    else:
        for column in item.columns():
            value = _as_text(column.get(answers))
            words = item.in_words(answers[item.id], column.name.partition(".")[2], ENGLISH)
            meaning = "" if words == value else f"({words})"
            yield AnswerLine(column.description, value, meaning if value else "left empty")


def _why_missing(item: Item, answers: Answers) -> str:
    was_shown = answers.get(shown_name(item.id))
    if was_shown is None and item.is_conditional:
        return "no answer"
    return "not shown" if was_shown == 0 else "left empty"


def _as_read(value: object, kind: ColumnType) -> str:
    """A value that Planlab worked out, such as a scale's score, or whether the time ran out."""
    if kind == "yes/no":
        return "Yes" if value else "No"
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return str(int(value) if isinstance(value, bool) else value)
