"""Groups the rows of a text into its separate lists, each with the prose that leads up to it."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from app.domain.plans.parsing import titles
from app.domain.plans.parsing.text_lines import TextLine

_DETAILS = re.compile(r"(sub-?steps|details|parameters):", re.IGNORECASE)
# After an empty line, these speak of the whole plan.
_SIGNPOST = re.compile(r"(steps|actions?|requirements):", re.IGNORECASE)


@dataclass(eq=False)
class TextList:
    lead: list[TextLine]
    rows: list[TextLine]

    @cached_property
    def heading(self) -> TextLine | None:
        return next((row for row in reversed(self.lead) if row.heading), None)

    @property
    def label(self) -> str:
        """The line right above it."""
        return self.lead[-1].text if self.lead else ""

    @property
    def names(self) -> list[str]:
        return [self.heading.text, self.label] if self.heading else [self.label]

    @property
    def items(self) -> list[str]:
        return [row.text for row in self.rows if row.beside(self.rows[0])]

    @property
    def is_numbered(self) -> bool:
        return bool(self.rows[0].number) or self.rows[0].style == "section"

    @property
    def is_dotted(self) -> bool:
        return any(row.style == "dotted" for row in self.rows)

    @property
    def is_flat(self) -> bool:
        return len(self.items) == len(self.rows)

    @property
    def commands(self) -> bool:
        return any(map(titles.is_instruction, self.items))

    @property
    def only_states(self) -> bool:
        return all(map(titles.is_statement, self.items))

    def ranks_with(self, other: "TextList") -> bool:
        """Whether both have headings, of one level."""
        return bool(self.heading and other.heading and self.heading.heading == other.heading.heading)


def lists_in(rows: list[TextLine]) -> Iterator[TextList]:
    """The separate lists in a text. Prose inside a list joins the step above it; the rest is chatter."""
    resumes = _resumes(rows)
    lead: list[TextLine] = []
    current: list[TextLine] = []
    prose: list[TextLine] = []
    labels: set[str] = set()
    for index, given in enumerate(rows):
        if not given.style:
            prose.append(given)
            continue
        # Prose is joined to a copy, since the rows may be read a second time.
        row = replace(given)
        if not current:
            lead = prose
        elif resumes[index].get(current[0].style) or not _starts_anew(current[0], prose, row, labels):
            labels.update(each.text for each in prose)
            own = [each for each in prose if not _is_signpost(each, row.beside(current[0]))]
            current[-1].text = " ".join(each.text for each in (current[-1], *own)).strip()
        else:
            yield TextList(lead, _closed(current, prose))
            lead, current, labels = prose, [], set()
        current.append(row)
        prose = []
    if current:
        yield TextList(lead, _closed(current, prose))


def _is_signpost(prose: TextLine, between_primaries: bool) -> bool:
    """“Details:”, or a heading between two steps of one count, belongs to no step."""
    if _DETAILS.fullmatch(prose.text) or _SIGNPOST.fullmatch(prose.text):
        return True
    return between_primaries and prose.heading.startswith("#")


def _resumes(rows: list[TextLine]) -> list[dict[str, bool]]:
    """For each row and style: does the next outer number in that style carry on a count, or restart it?"""
    ahead: dict[str, bool] = {}
    answers = []
    for row in reversed(rows):
        if len(row.number) == 1 and row.indent < 2:
            ahead = ahead | {row.style: row.number[0] > 1}
        answers.append(ahead)
    return answers[::-1]


def _starts_anew(first: TextLine, prose: list[TextLine], row: TextLine, labels: set[str]) -> bool:
    outer = [each for each in prose if each.indent <= first.indent]
    if row.style == "section":
        return first.style != "section"
    if not outer or len(row.number) > 1 or (row.beside(first) and row.number > (1,)):
        return False
    is_counted = first.number or first.style == "section"
    if is_counted and not row.beside(first) and len(outer) == 1 and _labels_a_step(outer[0], labels):
        return False
    if titles.names_notes(outer[-1].text):
        return True
    if any(each.heading or titles.is_aside(each.text) for each in outer):
        return True
    return not first.heading and row.indent < first.indent + 2


def _labels_a_step(line: TextLine, labels: set[str]) -> bool:
    """Whether the line opens the details of the step above it. `labels` stood under earlier steps."""
    if _DETAILS.fullmatch(line.text) or line.text in labels:
        return True
    if line.after_gap or line.heading.startswith("#"):
        return False
    if _SIGNPOST.fullmatch(line.text):
        return True
    is_label = not line.heading and line.text.endswith(":") and titles.is_title(line.text)
    return (
        is_label
        and titles.could_be_a_step(line.text)
        and len(line.text.split()) <= 2
        and not titles.names_work(line.text)
    )


def _closed(rows: list[TextLine], prose: list[TextLine]) -> list[TextLine]:
    """The list, with the wrapped or indented end of its last step."""
    last = rows[-1]
    tail = itertools.takewhile(
        lambda row: (
            not titles.is_aside(row.text)
            and (
                row.indent > last.indent
                or (not row.after_gap and (row.text[:1].islower() or bool(last.heading) or not last.text))
            )
        ),
        prose,
    )
    last.text = " ".join(each.text for each in (last, *tail)).strip()
    return rows
