"""Looks over a bank's answers together, for those that a spreadsheet has made doubtful."""

import re
from collections.abc import Callable, Sequence

from app.domain.question_tasks.question import Question
from app.domain.tables.records import FileForm, listing

_NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)+")
# One mark before three digits: a fraction, or thousands.
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_COMMA = re.compile(r"\d+,\d+|\d{1,3}(\.\d{3})+(,\d+)?")
_DECIMAL_POINT = re.compile(r"\d+\.\d+|\d{1,3}(,\d{3})+(\.\d+)?")
_MADE_A_DATE = re.compile(
    r"\d\d?[-.] ?[A-Z][a-z]{2}(-\d\d)?|[A-Z][a-z]{2}-\d\d(\d\d)?|\d\d?[/.]\d\d?[/.]\d\d(\d\d)?"
)
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?E\+\d\d")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")
_LATEX = re.compile(r"\\[a-z]")


def review_keys(
    questions: Sequence[Question], form: FileForm, note: Callable[[str], None]
) -> tuple[Question, ...]:
    """Warns of doubtful answers. Where the file has decimal commas, it rewrites 1.600 as 1600."""
    _note_damage(questions, form, note)
    ambiguous = _keys_where(_has_ambiguous_number, questions)
    if not ambiguous:
        return tuple(questions)
    marks = _decimal_marks(questions)
    if marks == {","} and form in ("semicolons", "tabs"):
        note(f"As in other answers, a point marks thousands and a comma decimals in: {ambiguous}.")
        return tuple(
            question.but(answers=tuple(map(_with_decimal_points, question.answers))) for question in questions
        )
    if "," in marks or (not marks and form != "json"):
        note(f"A point is read as a decimal mark, and a comma as a thousands mark, in: {ambiguous}.")
    return tuple(questions)


def _note_damage(questions: Sequence[Question], form: FileForm, note: Callable[[str], None]) -> None:
    if form != "json":
        if dates := _keys_where(_MADE_A_DATE.fullmatch, questions):
            note(f"A spreadsheet may have turned these answers into dates: {dates}.")
        if shortened := _keys_where(_SCIENTIFIC.fullmatch, questions):
            note(f"A spreadsheet may have cut digits from these answers: {shortened}.")
    if errors := _keys_where(_SPREADSHEET_ERROR.fullmatch, questions):
        note(f"These answers are a spreadsheet's errors: {errors}.")
    if formulas := _keys_where(_LATEX.search, questions):
        note(f"These answers hold LaTeX, which participants will not type: {formulas}.")


def _keys_where(fits: Callable[[str], object], questions: Sequence[Question]) -> str:
    """The answers that fit, with their questions' ids, as a list for a message."""
    return listing(
        f"{key} ({question.id})" for question in questions for key in question.answers if fits(key)
    )


def _has_ambiguous_number(key: str) -> bool:
    return any(map(_AMBIGUOUS.fullmatch, _NUMBER.findall(key)))


def _decimal_marks(questions: Sequence[Question]) -> set[str]:
    """The decimal marks that are shown by the numbers that can be read in only one way."""
    keys = [key for question in questions for key in question.answers]
    clear = [number for key in keys for number in _NUMBER.findall(key) if not _AMBIGUOUS.fullmatch(number)]
    patterns = {",": _DECIMAL_COMMA, ".": _DECIMAL_POINT}
    return {mark for mark, pattern in patterns.items() if any(map(pattern.fullmatch, clear))}


def _with_decimal_points(key: str) -> str:
    def rewritten(number: re.Match[str]) -> str:
        if _AMBIGUOUS.fullmatch(number[0]):
            return number[0].replace(".", "").replace(",", ".")
        return number[0]

    return _NUMBER.sub(rewritten, key)
