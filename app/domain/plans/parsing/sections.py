"""Joins lists that are the sections of one plan, so that each section's title is a primary step."""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from app.domain.plans.parsing import phrases
from app.domain.plans.parsing.text_lines import SECTION, TextLine
from app.domain.plans.parsing.text_lists import TextList, lists_in


def section_titles(lists: list[TextList], lines: list[TextLine]) -> list[TextLine]:
    """The titles of the sections, if that is what these lists are. A heading with no list is one too."""
    if len(lists) < 2:
        return _headings_as_steps(lists, lines)
    titles = _title_of_each(lists)
    if not titles:
        return []
    return titles + [line for line in _step_headings(lines) if line.heading_mark == titles[0].heading_mark]


def joined_as_sections(
    lines: list[TextLine], titles: list[TextLine], dropped: Iterable[TextList]
) -> list[TextList]:
    """The lists that the text has once its sections are one list, and the `dropped` ones are gone."""
    left_out = _positions_of(dropped)
    marked = _with_titles_as_steps([line for line in lines if line.position not in left_out], titles)
    return [joined for joined in lists_in(marked) if joined.has_sections or joined.is_called_work]


def _title_of_each(lists: list[TextList]) -> list[TextLine]:
    """One title for each list, or none unless every list could be a section."""
    all_have_headings = all(section.shares_heading_level(lists[0]) for section in lists)
    numbered = [section for section in lists if section.is_numbered]
    any_is_dotted = any(section.is_dotted for section in lists)

    def is_section(section: TextList, title: str) -> bool:
        if not (phrases.could_be_a_step(title) or phrases.names_notes(title)):
            return False
        if phrases.names_work(title) or section.is_between(numbered or lists) or section.has_instructions:
            return True
        is_bulleted_beside_numbers = bool(numbered) and not section.is_numbered
        is_flat_beside_dots = any_is_dotted and section.is_flat
        is_opening_notes = section is lists[0] and phrases.names_notes(title)
        return not (is_bulleted_beside_numbers or is_flat_beside_dots or is_opening_notes)

    titles = []
    for section in lists:
        title = section.heading if all_have_headings else section.plain_title
        if not title or not is_section(section, title.text):
            return []
        titles.append(title)
    return titles


def _headings_as_steps(lists: list[TextList], lines: list[TextLine]) -> list[TextLine]:
    """In a text with no numbers and at most one list, the headings of the commonest level."""
    headings = _step_headings(lines)
    if not headings or any(line.number for line in lines):
        return []
    commonest, count = Counter(line.heading_mark for line in headings).most_common(1)[0]
    if count == 1:
        return []
    headings = [line for line in headings if line.heading_mark == commonest]
    if any(only.position <= headings[0].position or only.is_called_the_plan for only in lists):
        return []
    return headings


def _step_headings(lines: list[TextLine]) -> list[TextLine]:
    """The headings that could be steps, unlike “Notes”, or “Trip planning tips” with no list right below."""
    headings = []
    for line, below in itertools.pairwise([*lines, TextLine(0, "")]):
        if not (line.is_heading and line.is_prose and phrases.could_be_a_step(line.text)):
            continue
        if not (below.is_prose and phrases.is_aside(line.text)):
            headings.append(line)
    return headings


def _positions_of(lists: Iterable[TextList]) -> set[int]:
    """The positions of the lines of some lists, from their titles on."""
    positions: set[int] = set()
    for text_list in lists:
        if text_list.heading and not phrases.names_notes(text_list.label):
            start = text_list.heading.position
        elif text_list.prose_above:
            start = text_list.prose_above[-1].position
        else:
            start = text_list.position
        positions.update(range(start, text_list.lines[-1].position + 1))
    return positions


def _with_titles_as_steps(lines: list[TextLine], titles: list[TextLine]) -> list[TextLine]:
    """The lines, with each title as a primary step above all that follows it. Notes are left out."""
    title_positions = {title.position for title in titles}
    marked = []
    in_notes = False
    for line in lines:
        if line.position in title_positions:
            marked.append(replace(line, indent=0, style=SECTION, heading_mark=line.heading_mark or ":"))
            in_notes = False
            continue
        is_level_with_titles = line.is_heading and line.heading_mark == titles[0].heading_mark
        if is_level_with_titles and line.is_prose and phrases.names_notes(line.text):
            in_notes = True
        if not in_notes:
            marked.append(line)
    return marked
