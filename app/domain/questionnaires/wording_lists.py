"""Matches a list of statements to a questionnaire's items: by their ids or numbers, or else in order."""

import re
from collections import Counter
from collections.abc import Iterable
from string import ascii_lowercase

from app.domain.base import Refused
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.tables.rows import rows_of

_TEXT = r"[\s.):\],;\u2013\u2014-]+(?P<text>\S.*)"
# After a word and a space, a number needs punctuation. In “Level 2 is hard”, both belong to the statement.
_LABEL = r"[^\W\d]+[_.-]?|[^\W\d]+\.? (?=\d+[*rR]?(?: ?[.):\]\t,;]| [\u2013\u2014-]))"
_NUMBER = rf"[(\[#]?(?:{_LABEL})?(?P<mark>\d{{1,4}})[*rR]?"
_ROMAN = [
    "x" * tens + ones
    for tens in range(4)
    for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
# As in “6. Text”, “Q6: Text”, “f) Text”, “VI. Text” and “Text (6)”. One counts if all the statements have it.
_NUMBERINGS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        _NUMBER + _TEXT,
        r"\(?(?P<mark>[a-zA-Z])[.)\t]\s*(?P<text>\S.*)",
        r"\(?(?P<mark>(?i:[ivx]{1,7}))[.)\t]\s*(?P<text>\S.*)",
        r"(?P<text>.*\S)(?: [(\[]|[\t,;])(?P<mark>\d{1,4})[)\]]?",
    )
]
_NAMED = re.compile(rf"[(\[]?(?P<name>\w+){_TEXT}", re.DOTALL)
# This is a number in a list, even where other lines have none.
_SURELY_NUMBERED = re.compile(r"[(\[]?(\d{1,4}|[ivx]+)[.):\]](?!\d)")
_BULLET = re.compile(r"^[\u2022\u25e6\u25aa*\u2013-]\s+")
_ADVICE = "Give one line for each, in order or numbered, or start each line with the item's id."


def read_list(lines: Iterable[str], questionnaire: Questionnaire) -> dict[str, str]:
    """Each item's text. Checks are no part of a published instrument, so only an id can name one."""
    lines = [text for line in lines if (text := _BULLET.sub("", _unquoted(line.strip().rstrip(",;\t "))))]
    names, ids = _numbered_items(questionnaire), [item.id for item in questionnaire.items]
    named = [match for line in lines if (match := _NAMED.fullmatch(line)) and match["name"].lower() in ids]
    if lines and len({match["name"].lower() for match in named}) == len(lines):
        return {match["name"].lower(): match["text"] if _is_label(match) else match[0] for match in named}
    for numbering in _NUMBERINGS:
        # Lines before the last so many may be a title.
        matches = [match for line in lines[-len(names) :] if (match := numbering.fullmatch(line))]
        if len(matches) == len(names) and not any(map(numbering.fullmatch, lines[: -len(names)])):
            found = by_number(_numbers([match["mark"].lower() for match in matches]), questionnaire)
            return {name: _statement(match) for name, match in zip(found, matches, strict=True)}
    if len(lines) != len(names) or not lines:
        raise Refused(
            f"The text has {len(lines)} lines and does not name each by an item's id, but there are "
            f"{len(names)} items besides the checks. {_ADVICE}"
        )
    if any("\t" in line for line in lines) or all(re.match(r"(?=\w*[\d_])\w+[,;]", line) for line in lines):
        raise Refused(f"The first column names none of the items, which are {', '.join(ids)}.")
    mostly = any(sum(bool(each.fullmatch(line)) for line in lines) > len(lines) / 2 for each in _NUMBERINGS)
    if mostly or any(map(_SURELY_NUMBERED.match, lines)) or sum(map(_is_label, named)) > len(lines) / 2:
        raise Refused("Number every line from 1, or start every line with its item's id, or do neither.")
    counted = [int(match[1]) for line in lines if (match := re.match(r"[^\W\d]+\.? (\d{1,4}) ", line))]
    if sorted(counted) == list(range(1, len(names) + 1)):
        names = by_number(counted, questionnaire)
    return dict(zip(names, lines, strict=True))


def by_number(numbers: list[int], questionnaire: Questionnaire) -> list[str]:
    """The ids of the items that have these numbers. Each item's number must come once."""
    names = _numbered_items(questionnaire)
    wanted = list(range(1, len(names) + 1))
    if sorted(numbers) != wanted:
        faults = [
            *(f"{number} comes twice" for number, count in Counter(numbers).items() if count > 1),
            *(f"there is no item {number}" for number in numbers if number not in wanted),
            *(f"{number} is missing" for number in wanted if number not in numbers),
        ]
        raise Refused(f"The items, besides the checks, are numbered 1 to {len(names)}, but {faults[0]}.")
    in_ids = [int(match[0]) for name in names if (match := re.search(r"\d+$", name))]
    if len(set(in_ids)) == len(names) and in_ids != sorted(in_ids):
        raise Refused(
            "The items do not stand in the order of the numbers in their ids, so a number could mean either. "
            "Start each line with the item's id."
        )
    return [names[number - 1] for number in numbers]


def _is_label(named: re.Match[str]) -> bool:
    """An id that is a plain word may be the statement's own first word, as in “Mental demand: …”."""
    return not named["name"].isalpha() or named["name"].islower()


def _numbered_items(questionnaire: Questionnaire) -> list[str]:
    return [item.id for item in questionnaire.items if not item.check]


def _numbers(marks: list[str]) -> list[int]:
    """Of marks that are all figures, all single letters or all Roman numerals. A faulty numeral is 0."""
    if all(map(str.isdecimal, marks)):
        return list(map(int, marks))
    if all(len(mark) == 1 for mark in marks):
        return [ascii_lowercase.find(mark) + 1 for mark in marks]
    return [_ROMAN.index(mark) if mark in _ROMAN else 0 for mark in marks]


def _statement(numbered: re.Match[str]) -> str:
    # “1,Calm” and “Calm;1” are rows of a table, and “1, Calm” is a line of a list.
    cut = re.match(r"\w+([,;])\S", numbered[0]) or re.search(r"([,;])\d+$", numbered[0])
    has_more_cells = cut and any(len(cells) > 2 for _, cells in rows_of([numbered[0]], cut[1]))
    if has_more_cells or "\t" in numbered["text"]:
        raise Refused("The table has more than two columns. Give it a header that names “number” and “text”.")
    return _unquoted(numbered["text"])


def _unquoted(cell: str) -> str:
    """A spreadsheet puts quotes around a cell that holds a separator or a quote."""
    if re.fullmatch(r'"(?:[^"]|"")*"', cell) and re.search(r'[,;"]', cell[1:-1]):
        return cell[1:-1].replace('""', '"')
    return cell
