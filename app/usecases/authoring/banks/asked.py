"""Finds a question and its answers in the shapes that public data sets give them."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import regex

from app.domain.question_tasks.answers import can_be_judged
from app.domain.tables.records import Fields, several
from app.usecases.authoring.banks.options import chosen, options_in_columns, read_options

QUESTION = ("question", "problem", "question_text", "squestion", "query", "input", "prompt")
_OWN_ANSWERS = ("answer", "answers")
_OTHER_ANSWERS = (
    *("final_answer", "correct_answer", "golden_answers", "gold_answer", "target", "lsolutions"),
    *("answerkey", "answer_key", "correct"),
)
ANSWER = (*_OWN_ANSWERS, *_OTHER_ANSWERS)
_BRACES = regex.compile(r"\{((?:[^{}]++|(?R))*+)\}")


def read_asked(fields: Fields, note: Callable[[str], None]) -> dict[str, Any]:
    """The `question` as a participant sees it, with its story and options, and the accepted `answers`."""
    question, choices = fields.take(*QUESTION), _listed(fields.take("choices", "options"))
    if isinstance(question, dict):
        inner = fields.part("question", question)
        question, choices = inner.take("stem", "text"), choices or inner.take("choices")
    if not isinstance(question, str):
        return {"question": question, "answers": _given(fields, note)}
    if isinstance(body := fields.take("body"), str):
        question = f"{body} {question}"
    elif body is not None:
        fields.pass_over("body")
    given = _given(fields, note)
    options = options_in_columns(fields, given) if choices is None else read_options(choices, fields)
    if options:
        question += "".join(f"\n{label}) {text}" for label, text in options.items())
        if any(isinstance(each, int | float) for each in several(choices)):
            # Among options that are bare numbers, a bare number is one of them and no position.
            given = list(map(str, given))
        given = [each for answer in given for each in chosen(answer, options, note)]
    answers = [text for each in given for text in _spellings(each)]
    answers += _aliases(_listed(fields.take("answer_aliases", "aliases")))
    return {"question": question, "answers": list({str(each): each for each in answers}.values()) or None}


def _given(fields: Fields, note: Callable[[str], None]) -> list[Any]:
    # Of `answer` and `answers`, the later one counts.
    own = [name for name in fields.names if name in _OWN_ANSWERS]
    value = fields.take(*reversed(own), *_OTHER_ANSWERS)
    if value is None and "solution" in fields.names:
        # MATH has only a worked solution, with its answer in the last box.
        box = _BRACES.match(str(fields.take("solution")).rpartition("\\boxed")[2])
        return [_without_latex(box[1])] if box else []
    if isinstance(value, str) and isinstance(value := _listed(value), list):
        note("An answer like ['x', 'y'] is read as a list of accepted answers.")
    if isinstance(value, str):
        # In GSM8K a worked solution comes first, and the answer follows ####.
        return [_without_latex(each) for each in value.rpartition("####")[2].split("|") if each.strip()]
    found = []
    for each in several(value):
        if isinstance(each, dict):
            part = fields.part("answer", each)
            found += several(part.take("value", "text")) + _aliases(part.take("aliases"))
        else:
            found += several(each)
    return found


def _aliases(given: Any) -> list[str]:
    """One that nobody could type is left out."""
    listed = given.split("|") if isinstance(given, str) else several(given)
    texts = [text for each in listed for text in _spellings(each)]
    return [text for text in texts if isinstance(text, str) and can_be_judged(text)]


def _listed(value: Any) -> Any:
    """A list of texts that was written into a table's cell, as pandas does it."""
    if isinstance(value, str) and re.fullmatch(r"""\[(['"])[^\\]*['"]\]""", value):
        with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            # NumPy leaves out the commas, and Python would then join the texts.
            return ast.literal_eval(re.sub(r"""(?<=['"])\s+(?=['"])""", ", ", value))
    return value


def _without_latex(answer: str) -> str:
    """Only its commonest marks. An answer that has others is warned of."""
    answer = re.sub(r"(?<=\d)(?=\\[dt]?frac)", " ", answer.strip())
    answer = re.sub(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}", r"\1/\2", answer)
    answer = re.sub(r"\\text\{([^{}]*)\}|\\([$%])|\\!|\{(,)\}", r"\1\2\3", answer)
    return re.sub(r"\^\\circ|\^\{\\circ\}", "°", answer)


def _spellings(answer: Any) -> list[Any]:
    match answer:
        case bool():
            return ["yes", "true"] if answer else ["no", "false"]
        case int():
            return [str(answer)]
        case float():
            return [f"{answer:.15g}"]
    return [answer]
