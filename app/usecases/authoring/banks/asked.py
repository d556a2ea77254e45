"""Finds a question and its answers in the shapes that public data sets give them."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import regex

from app.domain.question_tasks.answers import can_be_judged
from app.domain.tables.records import Fields, several
from app.usecases.authoring.banks.options import Options, options_in_columns, read_options, ways_to_answer

QUESTION_FIELDS = ("question", "problem", "question_text", "squestion", "query", "input", "prompt")
_USUAL_ANSWER_FIELDS = ("answer", "answers")
_OTHER_ANSWER_FIELDS = (
    *("final_answer", "correct_answer", "golden_answers", "gold_answer", "target", "lsolutions"),
    *("answerkey", "answer_key", "correct"),
)
ANSWER_FIELDS = (*_USUAL_ANSWER_FIELDS, *_OTHER_ANSWER_FIELDS)
# As in ['a', 'b'].
_PYTHON_LIST = re.compile(r"""\[(['"])[^\\]*['"]\]""")
# A pair of braces, with any pairs inside it.
_BRACES = regex.compile(r"\{((?:[^{}]++|(?R))*+)\}")


def read_asked(fields: Fields, note: Callable[[str], None]) -> dict[str, Any]:
    """The `question` as a participant sees it, with its story and options, and the accepted `answers`."""
    question = fields.take(*QUESTION_FIELDS)
    choices = _list_in_cell(fields.take("choices", "options"))
    if isinstance(question, dict):
        inner = fields.part("question", question)
        question = inner.take("stem", "text")
        choices = choices or inner.take("choices")
    if not isinstance(question, str):
        # Validation will say what is wrong with it.
        return {"question": question, "answers": _take_answers(fields, note)}
    question = _with_story(question, fields)
    answers = _take_answers(fields, note)
    options = options_in_columns(fields, answers) if choices is None else read_options(choices, fields)
    if options:
        question += "".join(f"\n{label}) {text}" for label, text in options.items())
        answers = _among_options(answers, options, choices, note)
    accepted = [text for answer in answers for text in _as_texts(answer)]
    accepted += _aliases(_list_in_cell(fields.take("answer_aliases", "aliases")))
    distinct = {str(answer): answer for answer in accepted}
    return {"question": question, "answers": list(distinct.values()) or None}


def _with_story(question: str, fields: Fields) -> str:
    story = fields.take("body")
    if isinstance(story, str):
        return f"{story} {question}"
    if story is not None:
        fields.pass_over("body")
    return question


def _among_options(
    answers: list[Any], options: Options, choices: Any, note: Callable[[str], None]
) -> list[Any]:
    """Every way to give the options that the answers name."""
    if any(isinstance(choice, int | float) for choice in several(choices)):
        # Among options that are bare numbers, a bare number is one of them and no position.
        answers = list(map(str, answers))
    return [way for answer in answers for way in ways_to_answer(answer, options, note)]


def _take_answers(fields: Fields, note: Callable[[str], None]) -> list[Any]:
    # Of `answer` and `answers`, the later one counts.
    usual = [name for name in fields.names if name in _USUAL_ANSWER_FIELDS]
    value = fields.take(*reversed(usual), *_OTHER_ANSWER_FIELDS)
    if value is None and "solution" in fields.names:
        return _boxed_answer(str(fields.take("solution")))
    if isinstance(value, str):
        value = _list_in_cell(value)
        if isinstance(value, list):
            note("An answer like ['x', 'y'] is read as a list of accepted answers.")
    if isinstance(value, str):
        # In GSM8K a worked solution comes first, and the answer follows ####.
        _, _, after_solution = value.rpartition("####")
        return [_without_latex(answer) for answer in after_solution.split("|") if answer.strip()]
    answers = []
    for entry in several(value):
        if isinstance(entry, dict):
            inner = fields.part("answer", entry)
            answers += several(inner.take("value", "text")) + _aliases(inner.take("aliases"))
        else:
            answers += several(entry)
    return answers


def _boxed_answer(solution: str) -> list[str]:
    """The answer in a worked solution's last box, as in MATH."""
    _, _, from_last_box = solution.rpartition("\\boxed")
    box = _BRACES.match(from_last_box)
    return [_without_latex(box[1])] if box else []


def _aliases(given: Any) -> list[str]:
    """Further accepted answers. One that nobody could type is left out."""
    listed = given.split("|") if isinstance(given, str) else several(given)
    texts = [text for alias in listed for text in _as_texts(alias)]
    return [text for text in texts if isinstance(text, str) and can_be_judged(text)]


def _list_in_cell(value: Any) -> Any:
    """The list of texts that pandas wrote into a table's cell. Any other value stays as it is."""
    if isinstance(value, str) and _PYTHON_LIST.fullmatch(value):
        with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            # NumPy leaves out the commas, and Python would then join the texts.
            return ast.literal_eval(re.sub(r"""(?<=['"])\s+(?=['"])""", ", ", value))
    return value


def _without_latex(answer: str) -> str:
    """The answer without LaTeX's commonest marks. One that has others is warned of."""
    answer = re.sub(r"(?<=\d)(?=\\[dt]?frac)", " ", answer.strip())
    answer = re.sub(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}", r"\1/\2", answer)
    answer = re.sub(r"\\text\{([^{}]*)\}|\\([$%])|\\!|\{(,)\}", r"\1\2\3", answer)
    return re.sub(r"\^\\circ|\^\{\\circ\}", "°", answer)


def _as_texts(answer: Any) -> list[Any]:
    match answer:
        case bool():
            return ["yes", "true"] if answer else ["no", "false"]
        case int():
            return [str(answer)]
        case float():
            return [f"{answer:.15g}"]
    return [answer]
