"""Reads a plan from text as models write it: numbered, bulleted or in Markdown, with chatter around it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from app.domain.base import MAX_STEP_CHARACTERS, MAX_STEPS, Refused
from app.domain.plan import DEPTH, Plan, Step

MAX_CHARACTERS = 1_000_000

_MARKER = re.compile(
    r"(?P<heading>#{1,6} )?(?P<bullet>[-*+•◦▪\u2013] (?:\[[ x]\] )?)?"
    r"(?:(?P<word>(?:sub-?)?(?:step|phase|stage|task) ?)?\(?(?P<number>\d{1,3}(?:\.\d{1,3}){0,9})"
    r"(?P<mark>[.):、]{1,2}(?!\d) ?| [-\u2013—:] | |$)"
    r"|\(?(?P<letter>[a-z]|[ivx]{2,4})[.)] )?",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\W*(\w+ ){0,2}(notes?|plan|summary|tips?|assumptions?|explanation)\b", re.IGNORECASE)


@dataclass
class _Row:
    """One line. `style` is its kind of marker, and is empty for prose."""

    indent: int
    text: str
    style: str = ""
    number: tuple[int, ...] = ()
    heading: str = ""
    after_gap: bool = False
    children: list["_Row"] = field(default_factory=list)

    def beside(self, other: "_Row") -> bool:
        return self.style == other.style and abs(self.indent - other.indent) < 2


def parse_plan(text: str) -> Plan:
    if len(text) > MAX_CHARACTERS:
        raise Refused(f"The text is longer than {MAX_CHARACTERS:,} characters.")
    answer = text.rpartition("</think>")[2]
    lists = list(_lists(_with_headings(list(_rows(answer)))))
    if not lists:
        raise Refused("The text holds no numbered or bulleted steps.")
    rows = max(lists, key=lambda rows: (bool(rows[0].number), len(rows)))
    if len(rows) > MAX_STEPS:
        raise Refused(f"The plan has {len(rows):,} steps, and the limit is {MAX_STEPS}.")
    ids = itertools.count(1)
    return Plan(steps=tuple(_step(row, ids) for row in _nest(rows)))


def _rows(text: str) -> Iterator[_Row]:
    after_gap, primary = True, 0
    for raw in text.expandtabs(4).splitlines():
        line = re.sub(r"^(> ?)+", "", raw)
        plain = " ".join(re.sub(r"\*\*|`|^\s*__|__\s*$", "", line).split())
        if not re.search(r"\w", plain) or line.lstrip().startswith(("```", "~~~")):
            after_gap = True
            continue
        row = _row(plain, len(line) - len(line.lstrip()), primary)
        if not row.style and re.fullmatch(r"\*\*[^*]+\*\*:?", line.strip()):
            row.heading = "**"
        if len(row.number) == 1 and row.indent < 2:
            primary = row.number[0]
        row.after_gap, after_gap = after_gap, False
        yield row


def _row(plain: str, indent: int, primary: int) -> _Row:
    found = _MARKER.match(plain)
    assert found  # Every part of the pattern is optional.
    heading, text = found["heading"] or "", plain[found.end() :]
    number = tuple(map(int, found["number"].split("."))) if found["number"] else ()
    if number[1:] == (0,):
        number = number[:1]
    # "- 7.30 am" and "2 adults" begin with a value, not with a step's number.
    if len(number) > 1:
        numbered = not found["bullet"] or number[0] == primary
    else:
        marked = found["word"] or (found["mark"] or "").strip()
        numbered = bool(
            number and (marked or (number[0] == primary + 1 and text[:1].isupper() and indent < 2))
        )
    if numbered:
        style = "dotted" if len(number) > 1 else f"{heading}{(found['word'] or '').strip().lower()}1"
        return _Row(indent, text, style, number, heading)
    if found["letter"]:
        return _Row(indent, text, "A" if found["letter"].isupper() else "a", heading=heading)
    if found["bullet"]:
        return _Row(indent, plain[found.end("bullet") :], "-")
    return _Row(indent, plain.removeprefix(heading), heading=heading)


def _with_headings(rows: list[_Row]) -> list[_Row]:
    """Where no line has a number, repeated headings are the primary steps."""
    headings = [row for row in rows if row.heading and not row.style and not _ASIDE.match(row.text)]
    if headings and not any(row.number for row in rows):
        style, count = Counter(row.heading for row in headings).most_common(1)[0]
        for row in headings:
            if row.heading == style and count > 1:
                row.style = style
    return rows


def _lists(rows: list[_Row]) -> Iterator[list[_Row]]:
    """The separate lists in a text. Prose inside a list joins the step above it; the rest is chatter."""
    resumes = _resumes(rows)
    current: list[_Row] = []
    prose: list[_Row] = []
    for index, row in enumerate(rows):
        if not row.style:
            prose.append(row)
            continue
        if current and (resumes[index].get(current[0].style) or not _starts_anew(current[0], prose, row)):
            current[-1].text = " ".join(each.text for each in (current[-1], *prose)).strip()
        elif current:
            yield _closed(current, prose)
            current = []
        current.append(row)
        prose = []
    if current:
        yield _closed(current, prose)


def _resumes(rows: list[_Row]) -> list[dict[str, bool]]:
    """For each row and style: does the next outer number in that style carry on a count, or restart it?"""
    ahead: dict[str, bool] = {}
    answers = []
    for row in reversed(rows):
        if len(row.number) == 1 and row.indent < 2:
            ahead = ahead | {row.style: row.number[0] > 1}
        answers.append(ahead)
    return answers[::-1]


def _starts_anew(first: _Row, prose: list[_Row], row: _Row) -> bool:
    outer = [each for each in prose if each.indent <= first.indent]
    if not outer or len(row.number) > 1 or (row.beside(first) and row.number > (1,)):
        return False
    if any(each.heading or _ASIDE.match(each.text) for each in outer):
        return True
    return not first.heading and row.indent < first.indent + 2


def _closed(rows: list[_Row], prose: list[_Row]) -> list[_Row]:
    """The list, with the wrapped or indented end of its last step."""
    last = rows[-1]
    tail = itertools.takewhile(
        lambda row: (
            not _ASIDE.match(row.text)
            and (
                row.indent > last.indent
                or (not row.after_gap and (row.text[:1].islower() or bool(last.heading)))
            )
        ),
        prose,
    )
    last.text = " ".join(each.text for each in (last, *tail)).strip()
    return rows


def _nest(rows: list[_Row]) -> list[_Row]:
    primaries: list[_Row] = []
    above: list[_Row] = []
    for row in rows:
        del above[_depth(row, above) :]
        # Anything deeper than the third level joins the third.
        parents = above[: DEPTH - 1]
        (parents[-1].children if parents else primaries).append(row)
        above.append(row)
    return primaries


def _depth(row: _Row, above: list[_Row]) -> int:
    if len(row.number) > 1:
        if not above or above[0].number == (row.number[0] - 1,):
            raise Refused(f"Step {'.'.join(map(str, row.number))} has no primary step above it.")
        return next((d for d, each in enumerate(above) if len(each.number) >= len(row.number)), len(above))
    for depth, each in enumerate(above):
        if row.beside(each):
            return depth
    if above and row.style == above[0].style and above[0].number and row.number == (above[0].number[0] + 1,):
        return 0
    return next((depth for depth, each in enumerate(above) if each.indent > row.indent), len(above))


def _step(row: _Row, ids: Iterator[int]) -> Step:
    text = row.text.rstrip(": ")
    if not text:
        raise Refused("The plan has a step with no text.")
    if len(text) > MAX_STEP_CHARACTERS:
        raise Refused(f"A step has {len(text):,} characters, and the limit is {MAX_STEP_CHARACTERS:,}.")
    return Step(id=next(ids), text=text, children=tuple(_step(child, ids) for child in row.children))
