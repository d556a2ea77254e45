"""Groups the lines of a text into its separate lists, each with the prose that leads up to it."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from app.domain.plans.parsing import phrases
from app.domain.plans.parsing.text_lines import DOTTED, LEVEL_INDENT, SECTION, TextLine

# These open the details of the step above them.
_DETAILS_LABEL = re.compile(
    r"(sub-?steps|details|parameters|teilschritte|detalles|subpasos|子步骤|详情|参数)[:\uff1a]", re.IGNORECASE
)
# So do these, but after an empty line they speak of the whole plan.
_STEPS_LABEL = re.compile(r"(steps|actions?|requirements|schritte|pasos|步骤)[:\uff1a]", re.IGNORECASE)


@dataclass(eq=False)
class TextList:
    """A numbered or bulleted list, with all its levels."""

    prose_above: list[TextLine]
    lines: list[TextLine]

    @cached_property
    def heading(self) -> TextLine | None:
        """The nearest heading in the prose above it."""
        return next((line for line in reversed(self.prose_above) if line.is_heading), None)

    @property
    def label(self) -> str:
        """The text of the line right above it."""
        return self.prose_above[-1].text if self.prose_above else ""

    @property
    def names(self) -> list[str]:
        """What it is called: its heading, if it has one, and its label."""
        return [self.heading.text, self.label] if self.heading else [self.label]

    @property
    def plain_title(self) -> TextLine | None:
        """The line right above it, unless that is a sentence."""
        if self.prose_above and phrases.is_title(self.label):
            return self.prose_above[-1]
        return None

    @property
    def title(self) -> TextLine | None:
        return self.heading or self.plain_title

    @property
    def position(self) -> int:
        return self.lines[0].position

    @property
    def items(self) -> list[str]:
        """The texts on its top level."""
        return [line.text for line in self.lines if line.is_sibling_of(self.lines[0])]

    @property
    def has_sections(self) -> bool:
        return self.lines[0].style == SECTION

    @property
    def is_numbered(self) -> bool:
        return bool(self.lines[0].number) or self.has_sections

    @property
    def is_dotted(self) -> bool:
        return any(line.style == DOTTED for line in self.lines)

    @property
    def is_flat(self) -> bool:
        return len(self.items) == len(self.lines)

    @property
    def has_instructions(self) -> bool:
        return any(map(phrases.is_instruction, self.items))

    @property
    def has_only_statements(self) -> bool:
        return all(map(phrases.is_statement, self.items))

    @property
    def is_called_the_plan(self) -> bool:
        return any(map(phrases.names_the_plan, self.names)) and not self.has_only_statements

    @property
    def is_called_work(self) -> bool:
        return any(phrases.names_work(name) and phrases.could_be_a_step(name) for name in self.names)

    def shares_heading_level(self, other: "TextList") -> bool:
        """Whether both have headings, of one level."""
        if not self.heading or not other.heading:
            return False
        return self.heading.heading_mark == other.heading.heading_mark

    def is_between(self, others: list["TextList"]) -> bool:
        return others[0].position < self.position < others[-1].position


def lists_in(lines: list[TextLine]) -> Iterator[TextList]:
    """The separate lists in a text. Prose inside a list joins the step above it; the rest is chatter."""
    counts_go_on = _counts_go_on(lines)
    prose_above: list[TextLine] = []
    current: list[TextLine] = []
    # The prose since the last line with a marker, and all earlier prose within the current list.
    prose: list[TextLine] = []
    earlier_prose: set[str] = set()
    for original, count_goes_on in zip(lines, counts_go_on, strict=True):
        if original.is_prose:
            prose.append(original)
            continue
        # Prose is joined to a copy, since the lines may be read a second time.
        line = replace(original)
        if not current:
            prose_above = prose
        elif count_goes_on.get(current[0].style) or not _starts_a_list(
            line, prose, current[0], earlier_prose
        ):
            earlier_prose.update(above.text for above in prose)
            between_primaries = line.is_sibling_of(current[0])
            _append_prose(
                current[-1], [above for above in prose if not _is_signpost(above, between_primaries)]
            )
        else:
            _append_prose(current[-1], _end_of_step(current[-1], prose))
            yield TextList(prose_above, current)
            prose_above, current, earlier_prose = prose, [], set()
        current.append(line)
        prose = []
    if current:
        _append_prose(current[-1], _end_of_step(current[-1], prose))
        yield TextList(prose_above, current)


def _counts_go_on(lines: list[TextLine]) -> list[dict[str, bool]]:
    """For each line and style, whether the next primary number in that style carries on a count."""
    ahead: dict[str, bool] = {}
    backwards = []
    for line in reversed(lines):
        if line.has_primary_number:
            ahead = ahead | {line.style: line.number[0] > 1}
        backwards.append(ahead)
    return backwards[::-1]


def _starts_a_list(line: TextLine, prose: list[TextLine], first: TextLine, earlier_prose: set[str]) -> bool:
    """Whether a line, with the prose right above it, ends the list that began with `first`."""
    if line.style == SECTION:
        return first.style != SECTION
    unindented = [above for above in prose if above.indent <= first.indent]
    if not unindented or len(line.number) > 1:
        return False
    is_sibling = line.is_sibling_of(first)
    if is_sibling and line.number > (1,):
        return False
    is_under_a_number = not is_sibling and (bool(first.number) or first.style == SECTION)
    if is_under_a_number and len(unindented) == 1 and _opens_details(unindented[0], earlier_prose):
        return False
    if phrases.names_notes(unindented[-1].text):
        return True
    if any(above.is_heading or phrases.is_aside(above.text) for above in unindented):
        return True
    return not first.is_heading and line.indent < first.indent + LEVEL_INDENT


def _opens_details(prose: TextLine, earlier_prose: set[str]) -> bool:
    """Whether a line opens the details of the step above it, as one does that stood under earlier steps."""
    text = prose.text
    if _DETAILS_LABEL.fullmatch(text) or text in earlier_prose:
        return True
    if prose.after_gap or prose.is_hash_heading:
        return False
    if _STEPS_LABEL.fullmatch(text):
        return True
    if prose.is_heading or not text.endswith(":") or len(text.split()) > 2:
        return False
    return phrases.is_title(text) and phrases.could_be_a_step(text) and not phrases.names_work(text)


def _is_signpost(prose: TextLine, between_primaries: bool) -> bool:
    """Whether a line belongs to no step: “Details:”, or a heading between two steps of one count."""
    if _DETAILS_LABEL.fullmatch(prose.text) or _STEPS_LABEL.fullmatch(prose.text):
        return True
    return between_primaries and prose.is_hash_heading


def _end_of_step(last: TextLine, prose: list[TextLine]) -> list[TextLine]:
    """Of the prose after a list, the wrapped or indented end of its last step."""

    def belongs_to_step(line: TextLine) -> bool:
        if phrases.is_aside(line.text):
            return False
        if line.indent > last.indent:
            return True
        if line.after_gap:
            return False
        return line.text[:1].islower() or last.is_heading or not last.text

    return list(itertools.takewhile(belongs_to_step, prose))


def _append_prose(step: TextLine, prose: list[TextLine]) -> None:
    step.text = " ".join(line.text for line in (step, *prose)).strip()
