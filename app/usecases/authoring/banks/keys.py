"""Looks over a bank's answers together, for those that a spreadsheet has made doubtful."""

import re
from collections.abc import Callable, Sequence

from app.domain.question_tasks.question import Question
from app.domain.tables.records import Form, listing

_NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)+")
# One mark before three digits: a fraction, or thousands.
_DOUBTFUL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_COMMA = re.compile(r"\d+,\d+|\d{1,3}(\.\d{3})+(,\d+)?")
_DECIMAL_POINT = re.compile(r"\d+\.\d+|\d{1,3}(,\d{3})+(\.\d+)?")
_MADE_A_DATE = re.compile(
    r"\d\d?[-.] ?[A-Z][a-z]{2}(-\d\d)?|[A-Z][a-z]{2}-\d\d(\d\d)?|\d\d?[/.]\d\d?[/.]\d\d(\d\d)?"
)
_SHORTENED = re.compile(r"\d([.,]\d+)?E\+\d\d")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")


def settle_keys(
    questions: Sequence[Question], form: Form, note: Callable[[str], None]
) -> tuple[Question, ...]:
    """Warns of doubtful answers. Where the file has decimal commas, it rewrites 1.600 as 1600."""

    def answers(fits: Callable[[str], object]) -> str:
        return listing(f"{key} ({each.id})" for each in questions for key in each.answers if fits(key))

    if form != "json" and (dates := answers(_MADE_A_DATE.fullmatch)):
        note(f"A spreadsheet may have turned these answers into dates: {dates}.")
    if form != "json" and (shortened := answers(_SHORTENED.fullmatch)):
        note(f"A spreadsheet may have cut digits from these answers: {shortened}.")
    if errors := answers(_SPREADSHEET_ERROR.fullmatch):
        note(f"These answers are a spreadsheet's errors: {errors}.")
    if formulas := answers(lambda key: re.search(r"\\[a-z]", key)):
        note(f"These answers hold LaTeX, which participants will not type: {formulas}.")
    doubtful = answers(lambda key: any(map(_DOUBTFUL.fullmatch, _NUMBER.findall(key))))
    if not doubtful:
        return tuple(questions)
    marks = _decimal_marks(questions)
    if marks == {","} and form in ("semicolons", "tabs"):
        note(f"As in other answers, a point marks thousands and a comma decimals in: {doubtful}.")
        return tuple(each.but(answers=tuple(map(_with_points, each.answers))) for each in questions)
    if "," in marks or (not marks and form != "json"):
        note(f"A point is read as a decimal mark, and a comma as a thousands mark, in: {doubtful}.")
    return tuple(questions)


def _decimal_marks(questions: Sequence[Question]) -> set[str]:
    """Those of the numbers that can be read in only one way."""
    numbers = [number for each in questions for key in each.answers for number in _NUMBER.findall(key)]
    clear = [number for number in numbers if not _DOUBTFUL.fullmatch(number)]
    patterns = {",": _DECIMAL_COMMA, ".": _DECIMAL_POINT}
    return {mark for mark, pattern in patterns.items() if any(map(pattern.fullmatch, clear))}


def _with_points(key: str) -> str:
    def rewritten(number: re.Match[str]) -> str:
        return number[0].replace(".", "").replace(",", ".") if _DOUBTFUL.fullmatch(number[0]) else number[0]

    return _NUMBER.sub(rewritten, key)
