"""Matches a list of statements to a questionnaire's items: by their ids or numbers, or else in order."""

import re
from collections import Counter
from collections.abc import Iterable
from string import ascii_lowercase

from app.domain.base import Refused, counted
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.questionnaires.statements import numbered_ids, statements_of
from app.domain.tables.rows import rows_of

_THEN_TEXT = r"[\s.):\],;\u2013\u2014-]+(?P<text>\S.*)"
# After a word and a space, a number needs punctuation. In “Level 2 is hard”, both belong to the statement.
_WORD_BEFORE_NUMBER = r"[^\W\d]+[_.-]?|[^\W\d]+\.? (?=\d+[*rR]?(?: ?[.):\]\t,;]| [\u2013\u2014-]))"
_NUMBER = rf"[(\[#]?(?:{_WORD_BEFORE_NUMBER})?(?P<mark>\d{{1,4}})[*rR]?"
_ROMAN = [
    "x" * tens + ones
    for tens in range(4)
    for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
# As in “6. Text”, “Q6: Text”, “f) Text”, “VI. Text” and “Text (6)”. One counts if all the statements have it.
_NUMBERINGS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        _NUMBER + _THEN_TEXT,
        r"\(?(?P<mark>[a-zA-Z])[.)\t]\s*(?P<text>\S.*)",
        r"\(?(?P<mark>(?i:[ivx]{1,7}))[.)\t]\s*(?P<text>\S.*)",
        r"(?P<text>.*\S)(?: [(\[]|[\t,;])(?P<mark>\d{1,4})[)\]]?",
    )
]
_WITH_ID = re.compile(rf"[(\[]?(?P<name>\w+){_THEN_TEXT}", re.DOTALL)
_WITH_ROW_ID = re.compile(rf"[(\[]?(?P<name>\w+(?:\.\w+)?+){_THEN_TEXT}", re.DOTALL)
# This is a number in a list, even where other lines have none.
_SURELY_NUMBERED = re.compile(r"[(\[]?(\d{1,4}|[ivx]+)[.):\]](?!\d)")
_BULLET = re.compile(r"^[\u2022\u25e6\u25aa*\u2013-]\s+")
# A first cell like “tia_1,” or “q1;”.
_ID_LIKE_CELL = re.compile(r"(?=\w*[\d_])\w+[,;]")
# As in “Item 2 was easy”, where the number is part of the statement.
_COUNTS_ITSELF = re.compile(r"[^\W\d]+\.? (\d{1,4}) ")
# “1,Calm” and “Calm;1” are rows of a table, and “1, Calm” is a line of a list.
_SEPARATOR_AFTER_NUMBER = re.compile(r"\w+([,;])\S")
_SEPARATOR_BEFORE_NUMBER = re.compile(r"([,;])\d+$")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')
_ADVICE = "Give one line for each, in order or numbered, or start each line with the item's id."


def read_list(lines: Iterable[str], questionnaire: Questionnaire) -> dict[str, str]:
    """Each item's text, by its id. Checks are no part of a published instrument, so only an id names one."""
    statements = [text for text in map(_tidied, lines) if text]
    if by_id := _matched_by_id(statements, questionnaire):
        return by_id
    by_number = _matched_by_number(statements, questionnaire)
    if by_number is not None:
        return by_number
    return _matched_in_order(statements, questionnaire)


def ids_by_number(numbers: list[int], questionnaire: Questionnaire) -> list[str]:
    """The ids of the items that have these numbers. Each item's number must come once."""
    ids = numbered_ids(questionnaire)
    if fault := _fault_in_numbers(numbers, len(ids)):
        raise Refused(f"The items, besides the checks, are numbered 1 to {len(ids)}, but {fault}.")
    numbers_in_ids = [int(match[0]) for name in ids if (match := re.search(r"\d+$", name))]
    if len(set(numbers_in_ids)) == len(ids) and numbers_in_ids != sorted(numbers_in_ids):
        raise Refused(
            "The items do not stand in the order of the numbers in their ids, so a number could mean either. "
            "Start each line with the item's id."
        )
    return [ids[number - 1] for number in numbers]


def _tidied(line: str) -> str:
    """A line without its bullet, and without a spreadsheet's quotes and empty cells."""
    return _BULLET.sub("", _unquoted(line.strip().rstrip(",;\t ")))


def _matched_by_id(lines: list[str], questionnaire: Questionnaire) -> dict[str, str]:
    """The texts, if each line starts with the id of a different item. Otherwise this is empty."""
    texts = {}
    for match in _lines_with_ids(lines, questionnaire):
        texts[match["name"].lower()] = match["text"] if _is_surely_an_id(match["name"]) else match[0]
    return texts if len(texts) == len(lines) else {}


def _matched_by_number(lines: list[str], questionnaire: Questionnaire) -> dict[str, str] | None:
    """The texts, if the last lines are numbered in one way, with one for each item. A title may be above."""
    count = len(numbered_ids(questionnaire))
    title, statements = lines[:-count], lines[-count:]
    for numbering in _NUMBERINGS:
        matches = [match for line in statements if (match := numbering.fullmatch(line))]
        if len(matches) == count and not any(map(numbering.fullmatch, title)):
            ids = ids_by_number(_numbers([match["mark"].lower() for match in matches]), questionnaire)
            return {name: _statement(match) for name, match in zip(ids, matches, strict=True)}
    return None


def _matched_in_order(lines: list[str], questionnaire: Questionnaire) -> dict[str, str]:
    """A line for each item in turn. Lines that seem meant to name their items are refused."""
    ids = numbered_ids(questionnaire)
    if len(lines) != len(ids) or not lines:
        raise Refused(
            f"The text has {counted(len(lines), 'line')} and does not name each by an item's id, but there "
            f"{'is' if len(ids) == 1 else 'are'} {counted(len(ids), 'item')} besides the checks. {_ADVICE}"
        )
    if any("\t" in line for line in lines) or all(map(_ID_LIKE_CELL.match, lines)):
        all_ids = ", ".join(statement.id for statement in statements_of(questionnaire))
        raise Refused(f"The first column names none of the items, which are {all_ids}.")
    if _is_partly_marked(lines, questionnaire):
        raise Refused("Number every line from 1, or start every line with its item's id, or do neither.")
    numbers = [int(match[1]) for line in lines if (match := _COUNTS_ITSELF.match(line))]
    if not _fault_in_numbers(numbers, len(ids)):
        ids = ids_by_number(numbers, questionnaire)
    return dict(zip(ids, lines, strict=True))


def _is_partly_marked(lines: list[str], questionnaire: Questionnaire) -> bool:
    """Whether one line surely has a number, or most seem to have a number or an id."""
    if any(map(_SURELY_NUMBERED.match, lines)):
        return True
    half = len(lines) / 2
    for numbering in _NUMBERINGS:
        if len([line for line in lines if numbering.fullmatch(line)]) > half:
            return True
    with_ids = [match for match in _lines_with_ids(lines, questionnaire) if _is_surely_an_id(match["name"])]
    return len(with_ids) > half


def _fault_in_numbers(numbers: list[int], count: int) -> str | None:
    wanted = range(1, count + 1)
    for number, times in Counter(numbers).items():
        if times > 1:
            return f"{number} comes twice"
    for number in numbers:
        if number not in wanted:
            return f"there is no item {number}"
    for number in wanted:
        if number not in numbers:
            return f"{number} is missing"
    return None


def _lines_with_ids(lines: list[str], questionnaire: Questionnaire) -> list[re.Match[str]]:
    """After a matrix's id, a point begins the name of a row. After any other, it may begin the text."""
    ids = {statement.id for statement in statements_of(questionnaire)}
    row_starts = tuple({name.partition(".")[0] + "." for name in ids if "." in name})
    matches = []
    for line in lines:
        names_a_row = line.lstrip("([").lower().startswith(row_starts)
        match = (_WITH_ROW_ID if names_a_row else _WITH_ID).fullmatch(line)
        if match and match["name"].lower() in ids:
            matches.append(match)
    return matches


def _is_surely_an_id(word: str) -> bool:
    """Whether a line's first word is only an id. In “Mental demand: …” it is part of the statement too."""
    return not word.isalpha() or word.islower()


def _numbers(marks: list[str]) -> list[int]:
    """The values of marks that are all figures, all letters or all Roman numerals. A faulty numeral is 0."""
    if all(map(str.isdecimal, marks)):
        return list(map(int, marks))
    if all(len(mark) == 1 for mark in marks):
        return [ascii_lowercase.find(mark) + 1 for mark in marks]
    return [_ROMAN.index(mark) if mark in _ROMAN else 0 for mark in marks]


def _statement(numbered: re.Match[str]) -> str:
    """The text of a numbered line, which may be a row of a table with two columns."""
    line = numbered[0]
    separator = _SEPARATOR_AFTER_NUMBER.match(line) or _SEPARATOR_BEFORE_NUMBER.search(line)
    has_more_cells = separator and any(len(cells) > 2 for _, cells in rows_of([line], separator[1]))
    if has_more_cells or "\t" in numbered["text"]:
        raise Refused("The table has more than two columns. Give it a header that names “number” and “text”.")
    return _unquoted(numbered["text"])


def _unquoted(cell: str) -> str:
    """A cell without the quotes that a spreadsheet puts around one that holds a separator or a quote."""
    if _QUOTED_CELL.fullmatch(cell) and re.search(r'[,;"]', cell[1:-1]):
        return cell[1:-1].replace('""', '"')
    return cell
